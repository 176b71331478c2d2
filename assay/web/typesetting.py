"""A page's stored text as headings, paragraphs, tables and fields, with the cited stretches marked.

Every piece is a slice of the text, so that a position in it is a place on the screen.
"""

import json
import re
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from itertools import groupby, pairwise
from typing import NamedTuple

from assay.evidence.marks import Marks
from assay.model.locator import row_cells

_BAR = re.compile(r"(?<!\S)\|(?!\S)")
_FIGURE = re.compile(r"(?i)(?:US)?[$€£¥(<>≤≥+−–\s-]*(?:\.?\d[\d,.\s%()/:–−-]*|[—–-]+|N/?[AM])[\s%)x*†‡§]*(?:\(\w\))*")
_YEAR = re.compile(r"(?:19|20)\d\d(?: ?\(\w\))?")
_BULLET = re.compile(r"\s*[•●▪■◦○·*-]\s")
_NAMED = re.compile(r"([^\W\d][^:|.]{0,100}): ")
_KEY = re.compile(r'[{,]\s*"([^"]*)":\s*')
_COLUMN_GAP = re.compile(r"[^\s.] {3,}\S|\.{5}")
# A typewritten filing's lines are no longer than this.
_TYPED_WIDTH = 135
_LONGEST_HEADING = 200
_MOST_HEADER_ROWS = 5
# EDGAR's names for the fields of a fact.
_SPELLED_OUT = {"val": "value", "accn": "accession", "fy": "fiscal year", "fp": "fiscal period"}


class Run(NamedTuple):
    text: str
    marked: bool = False
    cited: bool = False
    """The first mark, to which the browser scrolls."""
    number: str = ""
    """The cited number inside a quote. It follows `text`, and `rest` follows it."""
    rest: str = ""


class Cell(NamedTuple):
    runs: list[Run]
    style: str
    span: int = 1


class Block(NamedTuple):
    kind: str
    """heading, paragraph, bullet, typed, table or fields."""
    runs: Sequence[Run] = ()
    head: Sequence[list[Cell]] = ()
    rows: Sequence[list[Cell]] = ()


class Typesetter:
    def __init__(self, text: str, marks: Marks) -> None:
        self._text = text
        self._marks = marks.words or marks.numbers
        self._numbers = marks.numbers if marks.words else ()
        self._has_cited = False

    def page(self, headings: Collection[int], *, has_fields: bool = False) -> list[Block]:
        """`headings` are positions in the text. With `has_fields`, a line such as "Phase: 3" is a field."""
        lines = [slice(*match.span()) for match in re.finditer(r".*\S.*", self._text)]
        texts = [self._text[line] for line in lines]
        is_typed = not has_fields and max(map(len, texts), default=0) <= _TYPED_WIDTH and not any(map(row_cells, texts))
        if is_typed and sum(bool(_COLUMN_GAP.search(text)) for text in texts) > 2:
            # Its columns are made of spaces.
            return [Block("typed", self._runs(slice(0, len(self._text))))]
        if is_typed and 4 * sum(text[0].islower() for text in texts) > len(texts):
            lines = self._unwrapped(lines, headings)

        def shape(line: slice) -> tuple[str, int]:
            text = self._text[line]
            if row_cells(text):
                return "table", len(_BAR.findall(text))
            if line.start in headings and len(text) <= _LONGEST_HEADING:
                return "heading", 0
            if _BULLET.match(text):
                return "bullet", 0
            return "fields" if has_fields and _NAMED.match(text) else "paragraph", 0

        blocks = []
        for (kind, _), group in groupby(lines, shape):
            if kind == "table":
                blocks.append(self._table([self._cells(line) for line in group]))
            elif kind == "fields":
                blocks.append(Block(kind, rows=[self._field(*self._named(line)) for line in group]))
            else:
                blocks += [Block(kind, self._runs(line)) for line in group]
        return blocks

    def row(self) -> list[Block]:
        """A dataset's row, whether it is JSON or cells between bars."""
        edges = [-1, *(bar.start() for bar in _BAR.finditer(self._text)), len(self._text)]
        cells = (self._stripped(start + 1, stop) for start, stop in pairwise(edges))
        fields = (not edges[2:] and self._json_fields()) or map(self._named, cells)
        return [Block("fields", rows=[self._field(name, value) for name, value in fields])]

    def _json_fields(self) -> list[tuple[slice, slice]]:
        start = at = self._text.find("{")
        fields = [(slice(0, 0), self._stripped(0, start))] if start > 0 else []
        with suppress(ValueError, RecursionError):
            while start >= 0 and (key := _KEY.match(self._text, at)):
                value, at = json.JSONDecoder().raw_decode(self._text, key.end())
                quoted = isinstance(value, str)
                fields.append((slice(*key.span(1)), slice(key.end() + quoted, at - quoted)))
        return fields if self._text[at:] == "}" and at > start >= 0 else []

    def _named(self, place: slice) -> tuple[slice, slice]:
        name = _NAMED.match(self._text, place.start, place.stop)
        return (slice(*name.span(1)), slice(name.end(), place.stop)) if name else (slice(0, 0), place)

    def _field(self, name: slice, value: slice) -> list[Cell]:
        worded = [run._replace(text=_SPELLED_OUT.get(run.text, run.text.replace("_", " "))) for run in self._runs(name)]
        return [Cell(worded, "name"), Cell(self._runs(value), "value")]

    def _unwrapped(self, lines: list[slice], headings: Collection[int]) -> list[slice]:
        width = max(line.stop - line.start for line in lines)
        paragraphs = lines[:1]
        for before, line in pairwise(lines):
            text, is_full = self._text[line], before.stop - before.start > 0.75 * width
            opens = line.start > before.stop + 1 or text[0].isspace() or _BULLET.match(text) or line.start in headings
            if (is_full or text[0].islower()) and not opens and before.start not in headings:
                paragraphs[-1] = slice(paragraphs[-1].start, line.stop)
            else:
                paragraphs.append(line)
        return paragraphs

    def _cells(self, line: slice) -> list[slice]:
        bars = _BAR.finditer(self._text, line.start, line.stop)
        return [self._stripped(left.end(), right.start()) for left, right in pairwise(bars)]

    def _table(self, places: list[list[slice]]) -> Block:
        texts = [[self._text[place] for place in row] for row in places]
        depth = _header_depth(texts)
        columns = [list(filter(None, column)) for column in zip(*texts[depth:], strict=True)]
        numeric = {n for n, column in enumerate(columns) if n and 2 * sum(map(_is_figure, column)) > len(column)}
        rows = []
        for row_no, (row, said) in enumerate(zip(places, texts, strict=True)):
            is_title = row_no >= depth and not any(said[1:])
            cells = []
            # A heading that spans columns is followed by empty cells.
            for n, span in _spans(said) if row_no < depth - 1 or is_title else ((n, 1) for n in range(len(row))):
                style = "title" if is_title else "spanning" if span > 1 else "numeric" if n in numeric else "text"
                if style == "numeric" and row_no >= depth:
                    # Words in a column of figures may wrap, and a parenthesis hangs so that the digits line up.
                    style += " closed" * said[n].endswith(")") if _is_figure(said[n]) else " worded"
                cells.append(Cell(self._runs(row[n]), style, span))
            rows.append(cells)
        return Block("table", head=rows[:depth], rows=rows[depth:])

    def _stripped(self, start: int, stop: int) -> slice:
        text = self._text[start:stop]
        start += len(text) - len(text.lstrip())
        return slice(start, start + len(text.strip()))

    def _runs(self, place: slice) -> list[Run]:
        runs, done = [], place.start
        for start, stop in _within(self._marks, place):
            left, right = next(_within(self._numbers, slice(start, stop)), (stop, stop))
            words, number, rest = self._text[start:left], self._text[left:right], self._text[right:stop]
            runs += [Run(self._text[done:start]), Run(words, True, not self._has_cited, number, rest)]
            done, self._has_cited = stop, True
        return [run for run in [*runs, Run(self._text[done : place.stop])] if run.text or run.marked]


def _within(marks: Sequence[slice], place: slice) -> Iterator[tuple[int, int]]:
    overlaps = ((max(mark.start, place.start), min(mark.stop, place.stop)) for mark in marks)
    return ((start, stop) for start, stop in overlaps if start < stop)


def _is_figure(text: str) -> bool:
    return bool(_FIGURE.fullmatch(text)) and not _YEAR.fullmatch(text)


def _header_depth(rows: list[list[str]]) -> int:
    """The rows above the first that has a figure or only a title. A table of words has one at most."""
    if not any(_is_figure(text) for row in rows for text in row[1:]):
        return int(len(rows) > 2 and any(rows[0][1:]) and max(map(len, rows[0])) < 60)
    is_body = (any(map(_is_figure, row[1:])) or (n > 0 and not any(row[1:])) for n, row in enumerate(rows))
    depth = list(is_body).index(True)
    return depth if depth <= _MOST_HEADER_ROWS else 1


def _spans(row: list[str]) -> Iterator[tuple[int, int]]:
    """Each cell's column, and how many it covers. The column of labels is never part of a heading."""
    starts = [n for n, text in enumerate(row) if text or not n or (n == 1 and any(row[1:]))]
    return ((start, stop - start) for start, stop in pairwise([*starts, len(row)]))
