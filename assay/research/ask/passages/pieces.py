"""Pages as the pieces that can be quoted whole: sentences, list items and table rows, each with its surroundings."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from itertools import pairwise

from assay.model.locator import Passage, row_cells
from assay.search.shelf import Shelved
from assay.signals import prose
from assay.signals.prose import Prose

_LONGEST_HEADING, _LONGEST_SENTENCE, _DEEPEST_HEADER = 110, 700, 4
_HEADING_REACH = 8
_ITEM = re.compile(r"[•●◦▪■·*]|[-–—] |\(?\w{1,3}\) |\d\d?\. ")
_FIGURE = re.compile(r"(?<![\w.,-])(?!(?:19|20)\d\d\b|[0-3]?\d,(?!\d)|\(\d\))\(?\$?\d[\d,.]*(?![\w-])")
# A PDF's row has no bars: a label, and then only figures.
_BARE_ROW = re.compile(r"[^.]{2,80}?(?: [$(]*[\d—–*][\d,.]*\)? ?%?\)?| \$){3,}")
# A line of a table of contents, or of a list of exhibits.
_INDEX = re.compile(r"(?i)[| ]*(?:(?:item |note )?\d+[A-C]?\.(?:\d+\W*)?|part I+\.?) \|")
_FIELD = re.compile(r"[A-Z][^:.]{2,40}: \S")
_CLAUSE = re.compile(
    r"(?<=[;:]) (?=\S)| (?=\([a-z]{1,4}\) |WHEREAS)|(?<=,) (?=provided|which|and|including|without|subject)"
)
_UNITS = re.compile(r"(?i)\b(?:dollars |amounts )?in (?:thousands|millions|billions)\b")


@dataclass(frozen=True)
class Turn:
    speaker: str
    role: str
    affiliation: str | None
    asked: str
    """The analyst's question to which it replies."""


@dataclass(eq=False)
class Piece:
    document: Shelved
    page: Passage
    text: str
    paragraph: str
    order: int
    """Its place among the pieces of its page."""
    heading: str = ""
    frame: tuple["Piece", ...] = ()
    """What it cannot be read without: a row's header and group, or the words that open a list."""
    before: "Piece | None" = None
    """The sentence before it in its paragraph."""
    after: "Piece | None" = None
    items: list["Piece"] = field(default_factory=list)
    """The list that it opens."""
    is_row: bool = False
    is_heading: bool = False
    turn: Turn | None = None
    cover: str = ""
    """The first page of a trial record or an agreement, which says what the rest is about."""

    @property
    def locator(self) -> str:
        return f"{self.document.row['doc_id']}#{self.page.part}"


def pieces(document: Shelved, pages: Mapping[int, Passage]) -> list[Piece]:
    """Those of a run of pages, in order."""
    found: list[Piece] = []
    heading, since_heading = "", 0
    opener: Piece | None = None
    table = _Table()
    for paragraph in _paragraphs(document, pages):
        text = paragraph.text

        def piece(part: Prose, whole: str = text) -> Piece:
            page = pages[int(part.place().locator.rpartition("#p")[2])]
            order = found[-1].order + 1 if found and found[-1].page is page else 0
            found.append(Piece(document, page, part.text, whole, order))
            return found[-1]

        since_heading += 1
        if paragraph.is_row or _BARE_ROW.fullmatch(text):
            is_text = sum(map(bool, row_cells(text))) <= 2 and len(text) > _LONGEST_HEADING
            if _INDEX.match(text):
                continue
            if not is_text:
                table.add(piece(paragraph), heading, found)
                continue
            paragraph = paragraph.part(2, len(text) - 2)
        is_item = bool(_ITEM.match(paragraph.text)) or bool(opener and not opener.items and len(text) < 200)
        if not is_item and _is_heading(text, document):
            title = piece(paragraph)
            title.is_heading = True
            heading, since_heading = f"{heading} {text}"[-200:] if since_heading == 1 else text, 0
            opener = title if text.endswith(":") else None
            table.interrupt(title)
            continue
        # A record describes an arm or an endpoint on the line after its name.
        describes = document.kind == "trial record" and not (is_item or _FIELD.match(text))
        table, before = _Table(), found[-1] if describes and found and _FIELD.match(found[-1].text) else None
        for part in _sentences(paragraph):
            own = piece(part)
            own.heading, own.before = heading if since_heading <= _HEADING_REACH else "", before
            if before:
                before.after = own
            if is_item and opener:
                own.frame = (opener,)
                opener.items += [] if before else [own]
            before = own
        opener = before if text.endswith(":") else opener if is_item else None
    return found


class _Table:
    def __init__(self) -> None:
        self._header: list[Piece] = []
        self._group: Piece | None = None
        self._has_body = False

    def interrupt(self, title: Piece) -> None:
        """A PDF's header and groups are lines like any heading."""
        if self._has_body and not re.search(r"\b(?:19|20)\d\d\b|(?i:ended)", title.text):
            self._group = title
        else:
            self._head(title)

    def _head(self, row: Piece) -> None:
        if self._has_body:
            self._header, self._group, self._has_body = [], None, False
        self._header = [*self._header, row][-_DEEPEST_HEADER:]

    def add(self, row: Piece, heading: str, earlier: list[Piece]) -> None:
        cells = [cell for cell in row_cells(row.text) if cell] or [row.text]
        row.is_row, row.heading = True, heading
        has_figures = any(_FIGURE.search(cell) for cell in cells[1:] or cells) and not _UNITS.search(row.text)
        is_dated = all(re.search(r"(?:19|20)\d\d|(?i:ended|change)", cell) for cell in cells[:2])
        if len(cells) == 1 and not has_figures and not is_dated and self._header:
            row.is_heading, self._group = True, row
        elif not has_figures and (is_dated or not self._header or not (self._has_body or _has_data(row.text))):
            row.is_heading = True
            self._head(row)
        else:
            self._has_body = True
            row.frame = (*self._header, *filter(None, [self._group]))
            if caption := next((piece for piece in earlier[::-1] if not (piece.is_row or piece.is_heading)), None):
                row.heading = f"{heading} {caption.text if caption.text.endswith(':') else ''}"


def _has_data(row: str) -> bool:
    """A table of patents has only years in its body."""
    return bool(re.search(r"\d", row)) and not _UNITS.search(row)


def _paragraphs(document: Shelved, pages: Mapping[int, Passage]) -> Iterator[Prose]:
    doc_id = document.row["doc_id"]
    if document.kind not in ("label", "trial record", "paper"):
        yield from prose.paragraphs(doc_id, pages)
        return
    # These were never wrapped, so each line is a paragraph.
    for page_no, page in pages.items():
        for line in page.text.splitlines():
            if line.strip() and not re.fullmatch(r"\[[\w ]+\]", line):
                yield Prose(doc_id, " ".join(line.split()), page_no, 0)


def _is_heading(text: str, document: Shelved) -> bool:
    if document.kind == "call" or _FIELD.match(text):
        return False
    is_short = len(text) <= (_LONGEST_HEADING if text[-1] != ":" or document.drugs else _LONGEST_HEADING / 3)
    return is_short and not re.search(r"[.!?;][”’\")]*$|\b(?:is|are)\b.*:$", text)


def _sentences(paragraph: Prose) -> Iterator[Prose]:
    """A contract's sentence can fill a page, so a long one goes by its clauses."""
    for sentence in paragraph.sentences():
        start, end = 0, len(sentence.text)
        cuts = [*(match.start() for match in _CLAUSE.finditer(sentence.text)), end]
        for cut, following in pairwise(cuts):
            if following - start > _LONGEST_SENTENCE and cut > start:
                yield sentence.part(start, cut)
                start = cut + 1
        yield sentence.part(start, end)
