"""Words and their places on a page, to paragraphs and table rows.

A PDF nearly always draws its text in reading order, so that order is kept. Geometry decides only where a word, a cell,
a line or a paragraph ends.
"""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import groupby
from typing import NamedTuple

LINE_END_HYPHEN = "\ufffe"
"""Stands for a hyphen that may be part of the word or only of the typesetting."""
TOUCHING = "\uffff"
"""Stands for a space with no width, which may lie between two words or inside one."""

_FIGURE = re.compile(r"[$€£¥(\[ \uffff+−–-]*(?:\d[\d,.\uffff]*|\.\d+|[—–-]+|N/?[AM])[ %)\]x*]*(?:\(\w\))*|[$€£¥]")
_OPENER = re.compile(r"(?:US)?[$€£¥]\(?|\(")
_CLOSER = re.compile(r"[)%]+")
_SPACE_IN_FIGURE = re.compile(
    rf"[ {TOUCHING}](?:(?<=[$€£¥(].)(?=[\d(])|(?<=[\d)].)(?=[)%]))|{TOUCHING}(?:(?<=\d.)(?=[\d,.]))"
)
_BULLET = re.compile(r"[•●▪■◦○·*☐☒➢þ¨]|[ox] |\(?\w{1,2}\) |\d\d?\. ")
_RULE = re.compile(r"[\W_]+")
_TITLE = re.compile(r"(?:item\s+\d{1,2}[a-c]?|part\s+[ivx]+)\s*(?:[.:—–-]|$)", re.I)
# Gaps, as shares of the text's height. A space is about a quarter.
_KERNING, _BETWEEN_FIGURES, _BETWEEN_CELLS, _BETWEEN_PARAGRAPHS, _DOUBLE_SPACED = 0.08, 0.45, 0.9, 0.5, 1.5
_LONGEST_HEADING = 200
_LONGEST_LABEL = 120
_SHORTEST_PROSE = 25
_LINES_SEARCHED = 150


@dataclass(slots=True)
class Span:
    """A word, or words that belong together. Distances run from the top left, as the text is read."""

    text: str
    left: float
    top: float
    right: float
    bottom: float
    bold: bool = False

    @property
    def height(self) -> float:
        return self.bottom - self.top

    def level_with(self, other: "Span") -> bool:
        return min(self.bottom, other.bottom) - max(self.top, other.top) > 0.4 * min(self.height, other.height)

    def extend(self, other: "Span", space: str = " ") -> None:
        # A bullet or a footnote mark says nothing of its line's size or weight.
        if len(self.text) < 3:
            self.top, self.bottom = other.top, other.bottom
        self.text += space + other.text
        self.right = other.right
        self.bold &= other.bold


Row = list[Span]


class Line(NamedTuple):
    text: str
    heading: bool
    size: float = 0


def lay_out(words: Iterable[Span]) -> list[Line]:
    """A line for each paragraph, and for each row of a table, which reads `| a | b |` as it does from HTML."""
    rows = [_cells(row) for row in _columns_apart(_figures_beside_labels(_rows(words)))]
    lines = []
    for _, block in groupby(_paragraphs(rows), key=lambda row: len(row) == 1 and len(row[0].text) > _LONGEST_LABEL):
        lines += _lines(list(block))
    return lines


def _rows(words: Iterable[Span]) -> list[Row]:
    rows: list[Row] = []
    for word in words:
        last = rows[-1][-1] if rows else None
        if not last or word.left < last.left or not last.level_with(word):
            rows.append([word])
            continue
        gap = (word.left - last.right) / (max(last.height, word.height) or 1)
        figures = gap > _BETWEEN_FIGURES and _is_figure(word) and _is_figure(last)
        if figures or gap > _BETWEEN_CELLS or (word.text == "$" and _is_figure(last)):
            rows[-1].append(word)
        else:
            last.extend(word, TOUCHING if abs(gap) < _KERNING else " ")
    return rows


def _is_figure(span: Span) -> bool:
    return bool(_FIGURE.fullmatch(span.text) or _CLOSER.fullmatch(span.text))


def _figures_beside_labels(rows: list[Row]) -> list[Row]:
    """Some tables are drawn a column or a cell at a time, so that a row's figures come long after its label."""
    numeric = [all(map(_is_figure, row)) for row in rows]
    joined: list[Row] = []
    for n, row in enumerate(rows):
        if numeric[n]:
            first, earlier = row[0], joined[-_LINES_SEARCHED:]
            beside = [other for other in earlier if other[-1].right <= first.left and other[-1].level_with(first)]
            if label := max(beside, key=lambda other: other[-1].right, default=None):
                # Words that follow between the two belong to another column of the page, and so do the figures.
                ahead = range(n, min(n + _LINES_SEARCHED, len(rows)))
                following = next((rows[k][0] for k in ahead if not numeric[k]), None)
                if not following or following.left < label[-1].right:
                    label += row
                    # The column's header, drawn just before its first figure, belongs above that figure's row.
                    header = joined[-1][0]
                    if header.left > label[0].right and header.top < first.top and not header.level_with(first):
                        joined.insert(joined.index(label), joined.pop())
                    continue
        joined.append(row)
    return joined


def _columns_apart(rows: list[Row]) -> Iterator[Row]:
    """Columns of prose that were drawn straight across the page, one after the other."""

    def prose_columns(row: Row) -> int:
        return len(row) if all(len(span.text) >= _SHORTEST_PROSE for span in row) else 1

    start = 0
    while start < len(rows):
        end, first = start + 1, rows[start]
        if prose_columns(first) > 1:
            while end < len(rows) and all(_column_of(span, first) is not None for span in rows[end]):
                end += 1
        block, start = rows[start:end], end
        spans = [span for row in block for span in row]
        # Sentences run on from line to line, as a table's cells do not.
        if len(block) > 2 and sum(span.text[0].islower() for span in spans) > len(spans) / 4:
            yield from ([span] for span in sorted(spans, key=lambda span: _column_of(span, first) or 0))
        else:
            yield from block


def _column_of(span: Span, columns: Row) -> int | None:
    under = [n for n, column in enumerate(columns) if span.left < column.right and column.left < span.right]
    return under[0] if len(under) == 1 else None


def _cells(row: Row) -> Row:
    """Signs join their numbers. What is then no row of a table, such as a bullet and its text, becomes one span."""
    cells = row[:1]
    for span in row[1:]:
        if (_OPENER.fullmatch(cells[-1].text) and _is_figure(span)) or _CLOSER.fullmatch(span.text):
            cells[-1].extend(span, "")
        else:
            cells.append(span)
    if len(cells) == 2 and not (_is_figure(cells[1]) or all(cell.text[-4:].isdigit() for cell in cells)):
        cells[0].extend(cells.pop())
    for cell in cells:
        cell.text = _SPACE_IN_FIGURE.sub("", cell.text)
    return cells


def _paragraphs(rows: list[Row]) -> list[Row]:
    joined: list[Row] = []
    above: Span | None = None
    for row in rows:
        first = row[0]
        if above and _runs_on(above, row):
            start = joined.pop()[0]
            space = "" if re.search(rf"\w[{LINE_END_HYPHEN}–—/-]$", start.text[-2:]) else " "
            whole = Span(start.text + space + first.text, start.left, start.top, first.right, start.bottom, start.bold)
            whole.bold &= first.bold
            row = [whole, *row[1:]]
        joined.append(row)
        above = first if len(row) == 1 else None
    return joined


def _runs_on(above: Span, row: Row) -> bool:
    """Whether a line continues the paragraph, or the label of a table's row, that the line above is part of."""
    below = row[0]
    if above.text.endswith(LINE_END_HYPHEN):
        return True
    if below.top <= above.top or below.left > above.right or _BULLET.match(below.text) or _is_figure(below):
        return False
    if _RULE.fullmatch(above.text) or _RULE.fullmatch(below.text):
        return False
    gap, long = (below.top - above.bottom) / (above.height or 1), len(above.text) > _SHORTEST_PROSE
    if below.text[0].islower():
        return gap < (_DOUBLE_SPACED if long else _BETWEEN_PARAGRAPHS)
    if gap > _BETWEEN_PARAGRAPHS or not long:
        return False
    if len(row) > 1 or above.bold != below.bold or (_TITLE.match(below.text) and above.text[-1] in ".:"):
        return False
    first_word = (below.right - below.left) * (len(below.text.partition(" ")[0]) + 2) / len(below.text)
    # With nothing wider to show where the margin is, a short line may only be one of a list.
    full = above.right + first_word > below.right and (len(above.text) > 2 * _SHORTEST_PROSE or _ends_open(above))
    return full and not _TITLE.match(above.text) and above.text[-1] != ":"


def _ends_open(line: Span) -> bool:
    last = line.text.rpartition(" ")[2]
    return last.islower() and len(last) <= 4 and last[-1] not in ".;"


def _lines(rows: list[Row]) -> Iterator[Line]:
    widest = max(reversed(rows), key=len)
    for row in rows:
        if len(row) > 1:
            yield Line(f"| {' | '.join(_aligned(row, widest))} |", False)
        else:
            text = row[0].text
            marked = row[0].bold or text.isupper() or _TITLE.match(text)
            yield Line(text, bool(marked) and len(text) <= _LONGEST_HEADING, row[0].height)


def _aligned(row: Row, widest: Row) -> list[str]:
    """A row's cells under those of the fullest row, so that an empty cell shifts no figure to another year."""

    def distance(cell: Span, column: Span) -> float:
        return max(cell.left, column.left) - min(cell.right, column.right)

    if len(row) < len(widest):
        placed = {min(range(len(widest)), key=lambda n: distance(cell, widest[n])): cell.text for cell in row}
        if len(placed) == len(row) and list(placed) == sorted(placed):
            return [placed.get(n, "") for n in range(len(widest))]
    return [cell.text for cell in row]
