"""Which lines of a page are its folio and its running headers and footers.

A quote may leave these out, so a line in doubt is body text.
"""

import re
from collections.abc import Mapping
from functools import lru_cache

from assay.model.locator import Passage, row_cells

NEARBY = 4
"""Facing pages have different headers, so it takes four pages to see one twice more."""

_DEEPEST = 5
_LONGEST = 120
_DECORATION = r"[-–—()\[\].|\s]*"
_SENTENCE = re.compile(r"(?<!\b[A-Z])(?<!\b(?i:co))(?<!\b(?i:inc|ltd|plc))(?<!\b(?i:corp))\.$")
_FOLIO_MARK = "\0"


@lru_cache(maxsize=4 * NEARBY)
def lines_of(page: Passage) -> tuple[str, ...]:
    """Each page is compared with all of its neighbours, and they with it."""
    return tuple(filter(str.strip, page.text.split("\n")))


def body(pages: Mapping[int, Passage], page_no: int) -> range:
    """The indexes, in `lines_of` a page, of what lies between its header and its footer."""
    page, lines = pages[page_no], lines_of(pages[page_no])
    others = [(other, lines_of(other)) for n, other in pages.items() if 0 < abs(n - page_no) <= NEARBY]
    enough = 2 if len(others) > 2 else 1
    numbered = False

    def in_margin(index: int) -> bool:
        nonlocal numbered
        line = _masked(page, lines[index])
        if re.fullmatch(rf"(?i){_DECORATION}(?:page )?{_FOLIO_MARK}(?: of \d+)?{_DECORATION}", line):
            # A page has one folio. The same number again is a figure.
            found = not numbered
        else:
            same = (_masked(other, own[index]) == line for other, own in others if -len(own) <= index < len(own))
            found = _could_run(line) and sum(same) >= enough
        numbered |= found and _FOLIO_MARK in line
        return found

    stop = len(lines)
    while stop > max(0, len(lines) - _DEEPEST) and in_margin(stop - 1 - len(lines)):
        stop -= 1
    start = 0
    while start < min(stop, _DEEPEST) and in_margin(start):
        start += 1
    return range(start, stop)


def blanked(pages: Mapping[int, Passage], page_no: int) -> str:
    """A page's text with spaces for the line that prints its number, so that everything else keeps its position."""
    page, kept = pages[page_no], body(pages, page_no)
    lines = page.text.split("\n")
    for index, place in enumerate(place for place, line in enumerate(lines) if line.strip()):
        if index not in kept and _FOLIO_MARK in _masked(page, lines[place]):
            lines[place] = " " * len(lines[place])
    return "\n".join(lines)


def _masked(page: Passage, line: str) -> str:
    """The line without the page's number, so that a footer reads the same on every page."""
    line = " ".join(line.split())
    if not page.printed_page or page.printed_page.rpartition("-")[2] not in line:
        return line
    # A label's page goes by its section's name, and that heading is no folio.
    if not re.fullmatch(r"(?i)(?:.+-)?(?:\d+|[ivxl]+)", page.printed_page):
        return line
    folio = " ?[-–‑]? ?".join(map(re.escape, page.printed_page.split("-")))
    return re.sub(rf"(?<![\w,$]){folio}(?![\w%]|[.,]\d)", _FOLIO_MARK, line, count=1)


def _could_run(line: str) -> bool:
    """Body text repeats too: "Not applicable.", the end of a wrapped sentence, a table's row of totals."""
    if len(line) > _LONGEST or not re.search(r"[^\W\d]", line):
        return False
    is_row = sum(map(bool, row_cells(line))) > 1
    return _FOLIO_MARK in line or not (is_row or line[0].islower() or _SENTENCE.search(line))
