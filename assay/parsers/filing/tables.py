"""An HTML table as readable lines.

Filers spread one figure over three cells (`$`, `(1,234`, `)`) and pad with empty ones. Here each figure is one
cell again, and columns line up under their headers.
"""

from bisect import bisect_left
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

_OPENERS = frozenset({"$", "(", "$(", "$ (", "US$", "€", "£", "¥"})
_CLOSERS = frozenset({")", "%", ")%", "%)", ") %"})
_WIDEST_SPAN = 200


# Its text, whether that is bold, its colspan and its rowspan. A plain tuple, because a report has tens of thousands.
Cell = tuple[str, bool, str | None, str | None]


class _Placed(NamedTuple):
    first: int
    last: int
    text: str
    bold: bool


def table_lines(rows: list[list[Cell]]) -> Iterator[tuple[str, bool]]:
    """Each row's text, and whether it is all bold. Rows of a real grid read `| a | b |`."""
    placed = [row for row in _place(rows) if row]
    if len(placed) == 1 or all(len(row) == 1 or (len(row) == 2 and len(row[0].text) <= 3) for row in placed):
        # Bullets, footnotes, footers and headings are laid out as tables too.
        for row in placed:
            yield " ".join(cell.text for cell in row), all(cell.bold for cell in row)
        return
    columns = _columns(placed)
    for row in placed:
        texts = [""] * len(columns)
        for cell in row:
            texts[bisect_left(columns, cell.first)] = cell.text
        yield f"| {' | '.join(texts)} |", False


@lru_cache(maxsize=256)
def _span(attribute: str | None) -> int:
    return min(int(attribute), _WIDEST_SPAN) or 1 if attribute and attribute.isdecimal() else 1


def _place(rows: list[list[Cell]]) -> Iterator[list[_Placed]]:
    """Find the grid columns that each cell with text covers, joining signs to their numbers."""
    covered_until: dict[int, int] = {}
    for row_no, row in enumerate(rows):
        placed: list[_Placed] = []
        column = 0
        for text, bold, colspan, rowspan in row:
            while covered_until and covered_until.get(column, 0) > row_no:
                column += 1
            first, column = column, column + (_span(colspan) if colspan else 1)
            if rowspan:
                covered_until.update(dict.fromkeys(range(first, column), row_no + _span(rowspan)))
            if not text:
                continue
            if placed and text in _CLOSERS and placed[-1].last >= first - 2:
                placed[-1] = placed[-1]._replace(text=placed[-1].text + text)
            elif placed and placed[-1].text in _OPENERS and placed[-1].last >= first - 2 and text not in _OPENERS:
                placed[-1] = _Placed(placed[-1].first, column - 1, placed[-1].text + text, bold)
            else:
                placed.append(_Placed(first, column - 1, text, bold))
        yield placed


def _columns(rows: list[list[_Placed]]) -> list[int]:
    """The fewest grid columns such that every cell covers one."""
    columns: list[int] = []
    for last, first in sorted({(cell.last, cell.first) for row in rows for cell in row}):
        if not columns or columns[-1] < first:
            columns.append(last)
    return columns
