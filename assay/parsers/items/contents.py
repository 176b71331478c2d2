"""Tables of contents and cross-reference indexes. Their lines are no headings, but they place Items that have none."""

import re
from collections.abc import Iterator

from assay.parsers.items.forms import TELLING_LETTERS, Form, Item, letters
from assay.parsers.items.headings import Mention, readings
from assay.parsers.items.report import Mark, Report, Span

_FOLIO = r"(?:[A-Z]-)?\d{1,3}"
_RANGE = re.compile(rf"({_FOLIO})(?: ?[-–—] ?({_FOLIO}))?")
_PAGES = re.compile(rf"(?:^|[ .|])({_RANGE.pattern}(?:(?:,|, and| and) ?{_RANGE.pattern})*)(?:,? ?\([a-z]\))*[ |]*$")
_NO_PAGES = re.compile(r"(?:N/A|None|Not applicable)\W*$", re.I)
_OPENING = re.compile(r"^[ |]*(?:\d\d?[A-K]?\.[ |]+)?([A-Z].{0,60})", re.M)
_LONGEST_LINE = 250
_WIDEST_GAP = 1500
# A title may wrap, or head a list of its own, before the first page number.
_TITLE_LINES = 3


def set_apart(report: Report, lines: list[Mention]) -> tuple[list[Mention], list[Mention]]:
    """The lines that stand in a list, and the rest. A list is a close, ascending run with many page numbers."""
    runs: list[list[Mention]] = []
    for line in lines:
        last = runs[-1][-1] if runs else None
        if last and line.start - last.start < _WIDEST_GAP and _rank(last) < _rank(line):
            runs[-1].append(line)
        else:
            runs.append([line])
    listed: list[Mention] = []
    unlisted: list[Mention] = []
    for run in runs:
        (listed if _is_list(report, run) else unlisted).extend(run)
    return listed, unlisted


def _rank(line: Mention) -> tuple[int, str]:
    return int(line.numbers[0].rstrip("ABCDEFGHIJK")), line.numbers[0]


def _is_list(report: Report, run: list[Mention]) -> bool:
    if len(run) == 1:
        return bool(re.search(rf"(?:\.\.|\|) *{_FOLIO}[ |]*$", run[0].rest))
    paged = sum(bool(_ranges(report, line, _TITLE_LINES)) for line in run)
    return paged >= max(2, 0.4 * len(run))


def _ranges(report: Report, line: Mention, depth: int | None = None) -> list[tuple[str, str]]:
    """The printed pages that an entry gives, on its own line or else on those below."""
    if _NO_PAGES.search(line.rest):
        return []
    own_folio = report.pages[report.page_at(line.start)].printed_page
    found: list[tuple[str, str]] = []
    for place, text in enumerate([line.rest, *line.below][:depth]):
        if len(text) > _LONGEST_LINE or (place and re.search(r"[a-z]{2}\.$|^\W*(?i:part|signature)", text)):
            break
        if (pages := _PAGES.search(text[-80:])) and not (place and pages[1] == own_folio):
            found += _RANGE.findall(pages[1])
            if not place:
                break
    return found


def locate(report: Report, form: Form, listed: list[Mention], marks: list[Mark]) -> tuple[list[Mark], list[Span]]:
    """Place the Items that have no heading. Contents say where each starts, and an index gives all of its pages."""
    placed = {item.number for mark in marks for item in mark.items}
    folios = {page.printed_page: index for index, page in reversed(list(enumerate(report.pages)))}
    wanted: dict[Item, list[tuple[int, int]]] = {}
    for line in listed:
        if not all(placed.issuperset(form.numbered(number)) for number in line.numbers):
            pages = [(folios[a], folios.get(b, folios[a])) for a, b in _ranges(report, line) if a in folios]
            for items, titled in readings(line, form):
                wanted |= {item: pages for item in items if titled and pages and item.number not in placed}
    if any(first < last for pages in wanted.values() for first, last in pages):
        return [], list(_indexed(report, wanted))
    taken, found = {report.page_at(mark.start) for mark in marks}, []
    for item, pages in wanted.items():
        page = min(pages)[0]
        # An Item that shows no title on a page where another starts has been left out.
        if (start := _start(report, item, page)) or page not in taken:
            found.append(Mark(start or report.starts[page], (item,)))
    return found, []


def _indexed(report: Report, wanted: dict[Item, list[tuple[int, int]]]) -> Iterator[Span]:
    """Whole pages, cut at the Item's title on the first, and at the next Item's on the last."""
    titles = {(item, first): _start(report, item, first) for item, pages in wanted.items() for first, _ in pages}
    for item, pages in wanted.items():
        for first, last in pages:
            start = titles[item, first] or report.starts[first]
            later = (title for title in titles.values() if title and title > start and title >= report.starts[last])
            yield Span(item, start, min([report.starts[last + 1], *later]))


def _start(report: Report, item: Item, page: int) -> int | None:
    """Where a line of the page opens with the Item's title, or with its bare number and then the title."""
    title, lines = letters(item.title)[:TELLING_LETTERS], _OPENING.finditer(report.pages[page].text)
    return next((report.starts[page] + line.start() for line in lines if letters(line[1]).startswith(title)), None)
