"""A document as it is read: paragraphs and sentences that run over page breaks, and can still be quoted."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import pandas as pd

from assay.evidence import margins
from assay.model.locator import Passage, row_cells
from assay.signals.timelines import rows_of

Pages = Mapping[int, Passage]

_ABBREVIATED = r"[A-Za-z]|Inc|Corp|Co|Ltd|Bros|Nos?|Dr|Mrs?|Ms|[JS]r|St|vs|al|Sec|Del|Fed|Cir|App|approx"
_STOP = re.compile(r"(?P<stop>[.!?][”’\")]*) (?=[“‘\"(]?(?:[A-Z•●]|[a-z][A-Z]))")
_NO_STOP = re.compile(rf"\b(?:{_ABBREVIATED})$")
# After "U.S." or "Inc." a capital is as often a name. These words only ever start a sentence.
_OPENER = re.compile(r"(?:The|This|These|We|Our|It|If|In|As|For|On|Any|Such|However|Additionally|Further\w*|There)\b")
_ENDED = re.compile(r"[.!?:;][”’\")]*(?: and| or)?$")
_BULLET = re.compile(r"[•●◦▪■·*]|[-–—o] |\(?\w{1,3}\) ")
_COLUMNS = re.compile(r"\S {4,}[$(\d].* {2,}|\.{4}|[-=_]{4}")
# Plain text is wrapped within this many characters.
_WRAPPED = 135
_LONGEST_HEADING = 100
_LONGEST_QUOTE = 600


class Place(NamedTuple):
    locator: str
    quote: str


@dataclass(frozen=True)
class Prose:
    """A paragraph, a heading, a table's row or a part of one, on one line with single spaces."""

    doc_id: str
    text: str
    page_no: int
    """The page on which it starts."""
    position: int
    """Where its paragraph starts, on the page on which that starts."""
    breaks: tuple[int, ...] = ()
    """Where in `text` each further page begins."""

    @property
    def is_row(self) -> bool:
        return bool(row_cells(self.text))

    def part(self, start: int, stop: int) -> "Prose":
        breaks = tuple(at - start for at in self.breaks if start < at < stop)
        page_no = self.page_no + bisect_right(self.breaks, start)
        return Prose(self.doc_id, self.text[start:stop], page_no, self.position, breaks)

    def sentences(self) -> Iterator["Prose"]:
        start = 0
        for match in _STOP.finditer(self.text):
            abbreviated = _NO_STOP.search(self.text, max(0, match.start() - 8), match.start())
            if not abbreviated or _OPENER.match(self.text, match.end()):
                yield self.part(start, match.end("stop"))
                start = match.end()
        yield self.part(start, len(self.text))

    def place(self, start: int = 0, stop: int | None = None, longest: int = _LONGEST_QUOTE) -> Place:
        """The page that has most of a stretch of the text, and as many whole words around it as that page has."""
        stop = len(self.text) if stop is None else stop
        edges = [0, *self.breaks, len(self.text)]
        page = max(range(len(edges) - 1), key=lambda n: min(stop, edges[n + 1]) - max(start, edges[n]))
        first, last = edges[page], edges[page + 1]
        if last - first > longest:
            start = max(first, start)
            lead = max(0, longest - (stop - start)) // 2
            first = max(first, self.text.rfind(" ", 0, max(0, min(start - lead, last - longest))) + 1)
            last = min(last, (self.text + " ").find(" ", min(last, first + longest + lead // 4)))
        return Place(f"{self.doc_id}#p{self.page_no + page}", self.text[first:last].strip())


def with_pages(documents: pd.DataFrame, pages: pd.DataFrame) -> Iterator[tuple[Any, Pages]]:
    """Each row of `documents`, with its rows of `stg_pages` by page number."""
    held: dict[str, dict[int, Passage]] = {}
    for page in rows_of(pages.sort_values("page_no")):
        held.setdefault(page.doc_id, {})[page.page_no] = Passage(f"p{page.page_no}", page.printed_page, page.text)
    for document in rows_of(documents.sort_values("doc_id")):
        yield document, held.get(document.doc_id, {})


def paragraphs(doc_id: str, pages: Pages) -> list[Prose]:
    """Without running headers and page numbers. Lines that a margin or a page's end cut apart are joined again."""
    found: list[Prose] = []
    last_line, last_page = "", 0
    for page_no in sorted(pages):
        lines = _body(pages, page_no)
        width = max((len(line) for _, line in lines), default=0)
        for index, (position, line) in enumerate(lines):
            text = " ".join(line.split())
            at_top = index == 0
            if found and page_no - last_page == at_top and _runs_on(last_line, line, width, at_top):
                above = found[-1]
                breaks = (*above.breaks, len(above.text) + 1) if at_top else above.breaks
                found[-1] = replace(above, text=f"{above.text} {text}", breaks=breaks)
            else:
                found.append(Prose(doc_id, text, page_no, position))
            last_line, last_page = line, page_no
    return found


def sentences(doc_id: str, pages: Pages) -> Iterator[Prose]:
    """Those of every paragraph and heading. Tables have none."""
    return (s for paragraph in paragraphs(doc_id, pages) if not paragraph.is_row for s in paragraph.sentences())


def _body(pages: Pages, page_no: int) -> list[tuple[int, str]]:
    lines = [(match.start(), match[0].rstrip()) for match in re.finditer(r"(?m)^.*\S.*", pages[page_no].text)]
    kept = margins.body(pages, page_no)
    lines = lines[kept.start : kept.stop]
    # Rules, and the trade marks that a PDF sets on a line of their own.
    worded = [index for index, (_, line) in enumerate(lines) if re.search(r"[^\W_]", line)]
    return lines[worded[0] : worded[-1] + 1] if worded else []


def _runs_on(above: str, line: str, width: int, at_top: bool) -> bool:
    words = line.lstrip()
    if above[0] == "|" or words[0] == "|" or (_BULLET.match(words) and _ENDED.search(above)):
        return False
    if width <= _WRAPPED:
        is_full = len(above) + len(words.split()[0]) > 0.8 * width
        indented = len(line) - len(words) > len(above) - len(above.lstrip())
        if _COLUMNS.search(above) or _COLUMNS.search(line) or (above.isupper() != line.isupper() and not is_full):
            return False
        if _ENDED.search(above):
            return is_full and words[0].islower() and not indented
        return (is_full and len(above) > _LONGEST_HEADING / 2) or words[0].islower()
    if words[0] in "•●◦▪■":
        return False
    if words[0].islower():
        return not _ENDED.search(above) or (at_top and bool(_NO_STOP.search(above[-9:-1])))
    # A PDF in small type is wrapped too, and its next line may start with a name or a number.
    is_full = width <= 2 * _WRAPPED and len(above) > 0.8 * width and not _COLUMNS.search(above)
    return (at_top or is_full) and len(above) > _LONGEST_HEADING and not _ENDED.search(above)
