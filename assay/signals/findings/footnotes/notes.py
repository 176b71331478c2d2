"""Each note and sub-note of a report, by topic, as stretches of its pages."""

import re
from collections.abc import Container, Iterator, Sequence
from itertools import groupby
from textwrap import shorten
from typing import Any, NamedTuple

import pandas as pd

from assay.model.footnotes import NoteSpan, Topic
from assay.model.locator import row_cells
from assay.signals.findings import as_frame
from assay.signals.findings.footnotes.outline import Line, Note, in_margin, lines_of, notes_in, title_of
from assay.signals.findings.footnotes.topics import topics_of
from assay.signals.prose import Pages, Prose, paragraphs, with_pages
from assay.signals.timelines import rows_of

_LETTER = re.compile(r"(?:(?P<letter>[A-Z])(?P<below>\d)?\.|\(?[a-z]{1,3}[.)]) ")
_LONGEST_SUBTITLE = 90
_PROSE = re.compile(r"(?:[a-z)]|\d{4})\.(?: |$)|follows\b|:$")
_IN_A_TABLE = re.compile(r"\d\d(?:$| [$(\d])|\.{3}")
# Cases have headings of their own, so legal proceedings run on until one of these.
_AFTER_LEGAL = re.compile(
    r"(?i)commitment|guarant|indemnif|\blease|purchase|licens\w+ agree|royalt|obligation|^other(?: conting\w+)?$"
    r"|insurance"
    r"|employment agree|letters? of credit|contingent consid"
)


class _Subtitle(NamedTuple):
    at: int
    title: str
    lettered: bool


def note_spans(texts: pd.DataFrame, pages: pd.DataFrame, headings: pd.DataFrame) -> pd.DataFrame:
    """The notes to each report's statements, by topic."""
    bold = {doc_id: set(zip(own.page_no, own.position, strict=True)) for doc_id, own in headings.groupby("doc_id")}
    found = (_spans(text, own, bold.get(text.doc_id, set())) for text, own in with_pages(texts, pages))
    return as_frame(NoteSpan, (span for spans in found for span in spans))


def _spans(text: Any, pages: Pages, bold: Container[tuple[int, int]]) -> Iterator[NoteSpan]:
    lines = lines_of(pages)
    parts: list[tuple[Note, Sequence[Topic], str | None]] = []
    for note in notes_in(lines, pages, bold):
        parts.append((note, topics_of(note.title) or ["other"], None))
        parts.extend((sub, topics, note.title) for sub, topics in _sub_notes(note, lines, pages, bold))
    for note_no, (note, topics, parent) in enumerate(parts, 1):
        after = lines[note.stop] if note.stop < len(lines) else None
        for page_no, on_page in groupby(lines[note.start : note.stop], key=lambda line: line.page_no):
            start = next(on_page).position
            stop = after.position if after and after.page_no == page_no else len(pages[page_no].text)
            for topic in topics:
                yield NoteSpan(
                    doc_id=text.doc_id,
                    valid_from=text.valid_from,
                    note_no=note_no,
                    topic=topic,
                    number=note.number,
                    title=note.title,
                    parent=parent,
                    page_no=page_no,
                    position=start,
                    length=stop - start,
                )


def _sub_notes(
    note: Note, lines: Sequence[Line], pages: Pages, bold: Container[tuple[int, int]]
) -> Iterator[tuple[Note, list[Topic]]]:
    """Those on a topic that the note's own title does not name."""
    subtitles = list(_subtitles(note, lines, pages, bold))
    covered = dict.fromkeys(topics_of(note.title), note.stop)
    for index, (at, title, lettered) in enumerate(subtitles):
        if topics := [topic for topic in topics_of(title) if covered.get(topic, 0) <= at]:
            later = [each for each in subtitles[index + 1 :] if each.at > at + 1]
            if lettered:
                later = [each for each in later if each.lettered]
            elif "legal" in topics and covered.get("contingencies") == note.stop:
                later = [each for each in later if _AFTER_LEGAL.search(each.title)]
            stop = later[0].at if later else note.stop
            covered |= dict.fromkeys(topics, stop)
            # The label of a group of rows has no sentence under it.
            if any(_PROSE.search(line.text) for line in lines[at:stop]):
                yield Note(note.number, title, at, stop), topics


def _subtitles(
    note: Note, lines: Sequence[Line], pages: Pages, bold: Container[tuple[int, int]]
) -> Iterator[_Subtitle]:
    for at in range(note.start + 1, note.stop):
        line, above = lines[at], lines[at - 1]
        letter = _LETTER.match(line.text)
        text = line.text[letter.end() if letter else 0 :]
        title = title_of(text)
        if (
            not title
            or len(title) > _LONGEST_SUBTITLE
            or not title[0].isupper()
            or _IN_A_TABLE.search(line.text[: len(title) + 12])
        ):
            continue
        words = re.findall(r"[^\W\d]{5,}", title)
        is_set_off = line[:2] in bold or (bool(words) and all(word[0].isupper() for word in words))
        is_wrapped = len(above.text) > _LONGEST_SUBTITLE / 2 and above.text[-1].isalpha() and not above.is_row
        stands_alone = title == text and above.text.endswith(".") and len(title.split()) <= 6
        runs_in = len(text) > len(title) + 2 and len(title.split()) <= 6 and above.text.endswith(".") and is_set_off
        is_heading = line[:2] in bold or letter or runs_in or stands_alone or (is_set_off and not is_wrapped)
        if is_heading and not (line.is_row and not letter) and not in_margin(line, pages):
            yield _Subtitle(at, title, bool(letter and letter["letter"] and not letter["below"]))


class Notes:
    """A document's notes, as `note_spans` has them."""

    def __init__(self, doc_id: str, pages: Pages, spans: pd.DataFrame) -> None:
        self.doc_id, self.pages = doc_id, pages
        self._spans: dict[int, list[Any]] = {}
        for span in rows_of(spans[spans.doc_id == doc_id].sort_values(["note_no", "topic"])):
            self._spans.setdefault(span.page_no, []).append(span)

    def at(self, page_no: int, position: int) -> Any:
        """The span of the innermost note that holds a place, or None."""
        around = [span for span in self._spans.get(page_no, []) if 0 <= position - span.position < span.length]
        return around[-1] if around else None

    def paragraphs(self) -> Iterator[tuple[Prose, Any]]:
        for paragraph in paragraphs(self.doc_id, {n: page for n, page in self.pages.items() if n in self._spans}):
            if not paragraph.is_row and (span := self.at(paragraph.page_no, paragraph.position)):
                yield paragraph, span


def name_of(span: Any) -> str:
    """As people cite it: "Note 11, Legal proceedings"."""
    title = span.title.capitalize() if span.title.isupper() else span.title
    title = shorten(title, _LONGEST_SUBTITLE * 2 // 3, placeholder="…")
    return f"Note {span.number}, {title}" if span.number else title


def sentences_with(cue: re.Pattern[str], doc_id: str, pages: Pages) -> Iterator[Prose]:
    """The sentences that have a cue, in the notes or anywhere else."""
    cued = [page_no for page_no, page in pages.items() if cue.search(page.text.replace("\n", " "))]
    # It takes a page's neighbours to tell its running header.
    near = {page_no: page for page_no, page in pages.items() if any(abs(page_no - each) <= 2 for each in cued)}
    for paragraph in paragraphs(doc_id, near):
        # A release sets its bullets as a table.
        is_table = sum(len(cell) > 1 for cell in row_cells(paragraph.text)) > 1
        if not is_table and cue.search(paragraph.text):
            yield from (sentence for sentence in paragraph.sentences() if cue.search(sentence.text))
