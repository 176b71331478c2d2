"""What lies below a header: which lines are data, and each one's values."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import date
from functools import lru_cache
from typing import TYPE_CHECKING, Any

from assay.model.decisions import Decision
from assay.model.errors import Unreadable
from assay.model.identifiers import as_cik, as_ticker
from assay.model.metadata import complaint
from assay.model.numbers import Notation, read_number
from assay.model.parsed import Cited, FromDocument
from assay.parsers.draft import Draft
from assay.parsers.sheet.grids import Grid, Line
from assay.parsers.sheet.spelling import SCALE, Spellings, day_comes_first, header_key, notations, read_date
from assay.parsers.sieve import RawRow

if TYPE_CHECKING:
    from assay.parsers.sheet import Layout

_NOTHING = frozenset({"", "-", "--", "—", "–", "n/a", "#n/a", "na", "nan", "nat", "null", "none", "\\n"})
_TICKERS = {("ticker", symbol) for symbol in ("NA", "NAN", "NAT")}
# SUM is a ticker too.
_TOTAL = re.compile(r"(?i:(?:grand |sub)?totals?):?|Sum:?")
# Later filings repeat most values.
_number = lru_cache(4096)(read_number)


class Sheet:
    """One table: a grid, and the line of it that is a layout's header."""

    def __init__(self, layout: "Layout", grid: Grid, header_line: int, header: list[str]) -> None:
        self.layout = layout
        self.grid = grid
        self.header_line = header_line
        self.header = header
        self.columns = layout.find(header)
        self.day_first = False
        self.notations: dict[str, Notation] = dict.fromkeys(layout.numbers, "dot")
        self.lines_in = self.asides = 0
        """How many lines lie below the header, and how many of them are comments, totals and the like."""
        self._keys = [header_key(cell) for cell in header]

    def rows(self) -> list["Row"]:
        """The data rows. All of them together settle how dates and numbers are spelled."""
        self._check_header()
        lines = [line for line in self.grid.rows() if line[0] > self.header_line]
        if self.grid.separator:
            self._check_delimited(lines, self.grid.separator)
        self.lines_in, self.asides = len(lines), 0
        rows: list[Row] = []
        for line, cells in lines:
            if not self._is_data(line, cells):
                self.asides += 1
                continue
            row = Row(f"{self.grid.prefix}{line}", self._values(cells), sheet=self, line=line, cells=cells)
            # One line of a wide table is a row for each of its tickers.
            if rows and rows[-1].line == line:
                row.key += f"/{''.join(cells[1].split())}"
            row.overflows = bool(self.grid.separator and any(cells[len(self.header) :]))
            rows.append(row)

        def spellings(*columns: str) -> Spellings:
            first: Spellings = {}
            for row in rows:
                for name in columns:
                    if name in row.values and not row.overflows:
                        first.setdefault(row.values[name], row.line)
            return first

        us_dates = self.layout.month_first_if and header_key(self.layout.month_first_if) in self._keys
        self.day_first = day_comes_first(spellings(*self.layout.dates), False if us_dates else None)
        self.notations = notations({name: spellings(name) for name in self.layout.numbers}, self.grid.separator)
        return rows

    def _check_header(self) -> None:
        for place in self.columns.values():
            self._check_unscaled(self.header_line, [self.header[place]])
            if self._keys.count(self._keys[place]) > 1:
                raise Unreadable(f"line {self.header_line}: two columns are named {self.header[place]!r}. Rename one")
        for line, cells in self.grid.top:
            if line < self.header_line:
                self._check_unscaled(line, cells)

    def _check_unscaled(self, line: int, cells: list[str]) -> None:
        if self.layout.numbers and (scale := SCALE.search(" ".join(cells))):
            raise Unreadable(f"line {line} says {scale[0]!r}, but values must be in whole dollars and shares")

    def _check_delimited(self, lines: list[Line], separator: str) -> None:
        width = len(self.header)
        for line, cells in lines:
            # An open quote takes the following lines into its cell.
            if self.grid.odd_quotes and any(cell.count(separator) >= max(width - 1, 1) for cell in cells):
                raise Unreadable(f'line {line} opens a quote (") that never closes. Close or remove it')
        if lines and self.grid.cut_short and self.layout.numbers:
            line, cells = lines[-1]
            # A footnote is words, and the start of a row seldom is.
            if len(cells) < width and not re.search(r"[^\W\d]:? ", cells[0]):
                raise Unreadable(f"truncated: line {line} ends before its last column")

    def _is_data(self, line: int, cells: list[str]) -> bool:
        # Files joined end to end repeat their header.
        if cells[-1].casefold() == self.header[-1].casefold() and list(map(header_key, cells)) == self._keys:
            return False
        # A catalog's row may be a path alone, but a row of numbers is never one cell.
        if _is_comment(cells) or (self.layout.numbers and (not any(cells[1:]) or _TOTAL.fullmatch(cells[0]))):
            self._check_unscaled(line, cells)
            return False
        return True

    def _values(self, cells: list[str]) -> dict[str, str]:
        return {
            column: cells[place]
            for column, place in self.columns.items()
            if place < len(cells) and (cells[place].lower() not in _NOTHING or (column, cells[place]) in _TICKERS)
        }


def read_rows(draft: Draft, sheets: list[Sheet], kind: type[FromDocument], read: Callable[["Row"], None]) -> None:
    """Read all worksheets as one table, as they can contradict each other as rows can."""

    def read_whole(row: Row) -> None:
        row.check_width()
        read(row)

    rows = [row for sheet in sheets for row in sheet.rows()]
    rows_in, asides = sum(sheet.lines_in for sheet in sheets), sum(sheet.asides for sheet in sheets)
    draft.read(kind, rows, read_whole, rows_in=rows_in, passed_over=asides)


def note_empty(draft: Draft, lines: list[int]) -> None:
    if lines:
        draft.notes.append(f"has rows with no value, which are skipped: {len(lines):,}, from line {lines[0]}")


def _is_comment(cells: list[str]) -> bool:
    """#N/A and #1 can start a row of data."""
    return cells[0].startswith("# ") or (cells[0].startswith("#") and not any(cells[1:]))


@dataclass(slots=True, kw_only=True)
class Row(RawRow):
    """Its `values` are the layout's columns that are filled in."""

    values: dict[str, str] = field(kw_only=False)
    sheet: Sheet
    line: int
    cells: list[str]
    overflows: bool = False

    @property
    def place(self) -> str:
        return f"line {self.line}" + (f" of worksheet {self.sheet.grid.prefix[:-1]}" if self.sheet.grid.prefix else "")

    def worded(self) -> str:
        return self.wording or " | ".join([*filter(None, self._named()), *self._surplus()])

    def _surplus(self) -> Iterator[str]:
        return filter(None, self.cells[len(self.sheet.header) :])

    def _named(self) -> list[str]:
        return [cell and f"{name}: {cell}" for name, cell in zip(self.sheet.header, self.cells, strict=False)]

    def correct(self, decision: Decision, number: str | None, names: Sequence[str]) -> None:
        filled = [column for column in self.sheet.layout.numbers if column in self.values]
        RawRow.correct(self, decision, filled[0] if len(filled) == 1 else None, list(self.sheet.columns))
        self.values = {column: text for column, text in self.values.items() if text}
        # Its cells may have slipped, so no number is taken from them.
        self.overflows &= not (self.corrected or {}).keys() >= set(filled)

    def check_width(self) -> None:
        if self.overflows:
            separator = self.sheet.grid.separator
            raise ValueError(f"it has more cells than the header. Put quotes around a value with a {separator!r} in it")

    def text(self, column: str) -> str | None:
        return self.values.get(column)

    def need(self, column: str) -> str:
        if column not in self.values:
            raise ValueError(f"{column} is empty")
        return self.values[column]

    def date(self, column: str) -> date:
        return read_date(self.need(column), self.sheet.day_first)

    def number(self, column: str) -> float:
        try:
            corrected = self.corrected and column in self.corrected
            return _number(self.need(column), "dot" if corrected else self.sheet.notations[column])
        except ValueError as error:
            raise ValueError(f"{column} {error}. Write it in full, like 1234.5, or leave the cell empty") from None

    def company(self, draft: Draft) -> tuple[str | None, str | None]:
        """The row's CIK and ticker or, in a table with neither column, the file's."""
        if "cik" in self.sheet.columns or "ticker" in self.sheet.columns:
            return _company(self.values.get("cik"), self.values.get("ticker"))
        if not draft.metadata.cik and not draft.metadata.ticker:
            raise Unreadable("it has no ticker column. Give --ticker or --cik, or those columns in a catalog")
        return draft.metadata.cik, draft.metadata.ticker

    def cite(self, draft: Draft, kind: type[Cited], column: str, **fields: Any) -> None:
        sheet, named = self.sheet, self._named()
        self.wording = self.wording or " | ".join([*filter(None, named), *self._surplus()])
        place = sheet.columns[column]
        position = sum(len(cell) + len(" | ") for cell in named[:place] if cell) + len(sheet.header[place]) + len(": ")
        draft.cite(kind, column, position, self.values[column], notation=sheet.notations[column], **fields)

    @contextmanager
    def checked(self) -> Iterator[None]:
        """Name this row in any complaint about its values."""
        try:
            self.check_width()
            yield
        except ValueError as error:
            raise Unreadable(f"line {self.line}: {complaint(error)}") from None


@lru_cache(maxsize=65_536)
def _company(cik: str | None, ticker: str | None) -> tuple[str | None, str | None]:
    if not cik and not ticker:
        raise ValueError("it names no company. Fill in its ticker or CIK")
    return as_cik(cik) if cik else None, as_ticker(ticker) if ticker else None
