"""A report as sentences, each in its section and under its heading."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

from assay.model.locator import row_cells
from assay.signals.findings.drift.reports import RISKS, Report, only_points
from assay.signals.findings.drift.words import telling
from assay.signals.prose import Prose, paragraphs

_ENDS = re.compile(r"[.;:!?][”’\")*]*(?: and| or)?$")
_BULLET = re.compile(r"[•●◦▪■·–—-]|o |\(?\w{1,3}\) ")
_REFERS = re.compile(
    r"(?i)\W*(?:(?:please )?(?:see|refer to)\b|for (?:\w+ ){0,2}(?:information|discussion|details)\b.*\b(?:see|refer))"
)
_WARNS = re.compile(r"\b(?:may|could|might|would|risks?|subject to|depend\w*)\b")
_LEANS = re.compile(
    r"(?:Any of|These|This|Such|In addition|Additionally|Further|Moreover|Also|As a result|For example)"
)
_SHORTEST_CELL = 12
_SHORTEST_SENTENCE = 2
_SHORTEST_UNENDED = 8
_LONGEST_HEADING = 600


@dataclass(eq=False)
class Sentence:
    prose: Prose
    text: str
    index: int
    """Its place in the report."""
    paragraph: int
    section: str | None
    heading: "Sentence | None"
    is_heading: bool

    @property
    def words(self) -> tuple[str, ...]:
        return telling(self.text)

    @property
    def is_statement(self) -> bool:
        """Not a label, a cross-reference, or the line of a table that a PDF gives as text."""
        worded = sum(word.isalpha() for word in self.words)
        if _REFERS.match(self.text):
            return False
        if self.is_heading and self.section == RISKS:
            return worded > 0 and not only_points(self.text)
        if _BULLET.match(self.text) or _ENDS.search(self.text):
            return worded >= max(1 if _BULLET.match(self.text) else _SHORTEST_SENTENCE, len(self.words) / 2)
        return worded >= max(_SHORTEST_UNENDED, 0.85 * len(self.words))


# A report is read as the newer one, and then up to four times as an earlier one.
@lru_cache(maxsize=4)
def read(report: Report) -> list[Sentence]:
    found: list[Sentence] = []
    heading = None
    blocks = list(_blocks(report))
    for number, (section, is_bold, parts) in enumerate(blocks):
        following = blocks[number + 1][2] if number + 1 < len(blocks) else []
        is_heading = is_bold or (section == RISKS and _states_a_risk(parts, following, found[-1] if found else None))
        if found and found[-1].section != section:
            heading = None
        own = [
            Sentence(part, part.text, len(found) + n, number, section, heading, is_heading)
            for n, part in enumerate(parts)
        ]
        if is_heading:
            heading = own[0]
            for sentence in own:
                sentence.heading = heading
        found += own
    return found


def _blocks(report: Report) -> Iterator[tuple[str | None, bool, list[Prose]]]:
    """Each paragraph's section, whether it is set as a heading, and its sentences."""
    sections: dict[tuple[str, int], list[tuple[range, str]]] = {}
    for name, spans in report.spans.items():
        for source_id, page_no, start, stop in spans:
            sections.setdefault((source_id, page_no), []).append((range(start, stop), name))
    for source_id, pages in report.pages.items():
        bold = {(page.page_no, at) for page in report.sources[source_id] for at in json.loads(page.headings)}
        for paragraph in paragraphs(source_id, pages):
            on_page = sections.get((source_id, paragraph.page_no), [])
            section = next((name for span, name in on_page if paragraph.position in span), None)
            if parts := [sentence for prose in _prose(paragraph) for sentence in prose.sentences()]:
                is_bold = (paragraph.page_no, paragraph.position) in bold and len(paragraph.text) <= _LONGEST_HEADING
                yield section, is_bold and any(map(str.isalpha, paragraph.text)), parts


def _prose(paragraph: Prose) -> Iterator[Prose]:
    """Some filers lay out lists and footnotes as tables."""
    if not (cells := row_cells(paragraph.text)):
        yield paragraph
    for cell in cells:
        if cell.count(" ") >= _SHORTEST_CELL and (start := paragraph.text.find(cell)) >= 0:
            yield paragraph.part(start, start + len(cell))


def _states_a_risk(parts: list[Prose], following: list[Prose], above: Sentence | None) -> bool:
    """A heading too long to be known by its type: one sentence of what may happen, and then a paragraph about it."""
    text = parts[0].text
    if len(parts) > 1 or len(following) < 2 or _BULLET.match(text) or _BULLET.match(following[0].text) or not above:
        return False
    under_a_risk = above.is_heading and above.text.endswith(".")
    is_sentence = text[0].isupper() and text.rstrip("*").endswith(".")
    return is_sentence and not under_a_risk and bool(_WARNS.search(text)) and not _LEANS.match(text)
