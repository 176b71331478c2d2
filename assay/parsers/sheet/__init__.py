"""Tables as people save them. A layout names the columns that it needs, and this finds them in any such file."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import date
from itertools import islice
from typing import Any
from weakref import WeakKeyDictionary

from assay.model.errors import Unreadable
from assay.model.identifiers import as_cik, as_ticker
from assay.model.locator import Passage
from assay.model.metadata import complaint
from assay.model.numbers import Notation, read_number
from assay.model.parsed import Cited
from assay.parsers.content import Content
from assay.parsers.draft import Draft, Parser, Source
from assay.parsers.sheet.grids import Grid, grids
from assay.parsers.sheet.spelling import day_comes_first, notation_of, read_date

_HEADER_WITHIN = 40
_NOTHING = frozenset({"", "-", "--", "—", "–", "n/a", "#n/a", "na", "nan", "nat", "null", "none", "\\n"})
_SCALED = re.compile(r"\b(?:thousands|millions|billions)\b|\$ ?(?:000s?|mm?|k|bn?)\b|\b000s\b|'000\b", re.I)


def _plain(name: str) -> str:
    return re.sub(r"\(?usd\)?$|[\W_]", "", name.casefold())


@dataclass(frozen=True)
class Layout:
    name: str
    columns: dict[str, list[str]]
    """Each column, and the other headers that mean it, best first. Case, spaces and punctuation do not count."""
    needs: list[set[str]]
    """A header matches if it has all the columns of any one of these."""
    dates: tuple[str, ...] = ()
    numbers: tuple[str, ...] = ()
    month_first_if: str | None = None
    """A header that only a publisher of US dates uses."""

    def find(self, header: list[str]) -> dict[str, int]:
        names = [_plain(cell) for cell in header]
        found = {}
        for column, others in self.columns.items():
            if name := next((name for name in map(_plain, [column, *others]) if name in names), None):
                found[column] = names.index(name)
        return found

    def missing(self, header: list[str]) -> set[str]:
        found = self.find(header).keys()
        return min((needed - found for needed in self.needs), key=len)

    def sheets(self, content: Content) -> list["Sheet"]:
        found = [
            Sheet(self, grid, top[: place + 1], number)
            for number, (grid, top) in enumerate(_tops(content))
            if (place := next((n for n, (_, row) in enumerate(top) if not self.missing(row)), None)) is not None
        ]
        if found and found[0].grid.separator:
            return [max(found, key=lambda sheet: len(sheet.columns))]
        return found

    def parser(self, version: str, read: Callable[[Draft, "Sheet"], None]) -> Parser:
        def parse(source: Source) -> Iterator[Draft]:
            draft = Draft(source, self.name)
            for sheet in self.sheets(source.content):
                read(draft, sheet)
            if not draft.rows:
                raise Unreadable(f"it has the header of a {self.name} table, but no row with a value")
            yield draft

        return Parser(self.name, f"1.{version}", lambda content: bool(self.sheets(content)), parse)


_Top = list[tuple[int, list[str]]]
_TOPS: WeakKeyDictionary[Content, list[tuple[Grid, _Top]]] = WeakKeyDictionary()


def _tops(content: Content) -> list[tuple[Grid, _Top]]:
    """The first rows of each grid. Every layout looks at them, so they are read once."""
    if content not in _TOPS:
        _TOPS[content] = [(grid, list(islice(grid.rows(), _HEADER_WITHIN))) for grid in grids(content)]
    return _TOPS[content]


def nearest_miss(content: Content, layouts: list[Layout]) -> str | None:
    """Say what a table lacks, if it comes close to a layout."""
    rows = [row for _, top in _tops(content) for _, row in top]
    pairs = ((layout, row) for layout in layouts for row in rows if len(layout.find(row)) >= 2)
    best = max(pairs, key=lambda pair: len(pair[0].find(pair[1])), default=None)
    return (
        f"a {best[0].name} table also needs the column {', '.join(sorted(best[0].missing(best[1])))}" if best else None
    )


@dataclass
class Sheet:
    layout: Layout
    grid: Grid
    top: _Top
    """The rows down to the header."""
    number: int
    day_first: bool = False
    notation: Notation = "dot"
    columns: dict[str, int] = field(init=False)

    def __post_init__(self) -> None:
        self.header_line, self.header = self.top[-1]
        self.columns = self.layout.find(self.header)

    def rows(self) -> list["Row"]:
        self._check_header()
        names = [_plain(cell) for cell in self.header]
        body = [
            (line, cells)
            for line, cells in self.grid.rows()
            # Files joined end to end repeat their header.
            if line > self.header_line and not cells[0].startswith("#") and _plain_row(cells, names) != names
        ]
        if body and self.grid.cut_short and len(body[-1][1]) < len(self.header) and self.layout.numbers:
            raise Unreadable(f"truncated: line {body[-1][0]} ends before its last column")
        while body and self.layout.numbers and _is_footnote(body[-1][1]):
            self._check_unscaled(*body.pop())
        for line, cells in body:
            if self.grid.separator and any(cells[len(self.header) :]):
                raise Unreadable(f"line {line} has more cells than the header. Is a {self.grid.separator!r} unquoted?")
        rows = [Row(self, line, cells) for line, cells in body]

        def cells_of(columns: tuple[str, ...]) -> Iterator[tuple[int, str]]:
            return ((row.line, text) for column in columns for row in rows if (text := row.text(column)))

        us_dates = self.layout.month_first_if and _plain(self.layout.month_first_if) in names
        self.day_first = day_comes_first(cells_of(self.layout.dates), False if us_dates else None)
        if self.grid.separator:
            self.notation = notation_of(cells_of(self.layout.numbers), self.grid.separator)
        return rows

    def _check_header(self) -> None:
        names = [_plain(cell) for cell in self.header]
        for place in self.columns.values():
            if names.count(names[place]) > 1:
                raise Unreadable(f"line {self.header_line}: two columns are named {self.header[place]!r}")
        for line, cells in self.top[:-1]:
            self._check_unscaled(line, cells)

    def _check_unscaled(self, line: int, cells: list[str]) -> None:
        if self.layout.numbers and (scaled := _SCALED.search(" ".join(cells))):
            raise Unreadable(f"line {line} says {scaled[0]!r}, but values must be in whole dollars and shares")


def _plain_row(cells: list[str], names: list[str]) -> list[str] | None:
    return [_plain(cell) for cell in cells] if cells[-1][:1].casefold() == names[-1][:1] else None


def _is_footnote(cells: list[str]) -> bool:
    return not any(cells[1:]) or bool(re.fullmatch(r"(?:grand )?totals?:?|sum", cells[0], re.I) and not all(cells))


@dataclass(slots=True)
class Row:
    sheet: Sheet
    line: int
    cells: list[str]
    _passage: Passage | None = None

    def text(self, column: str) -> str | None:
        place = self.sheet.columns.get(column)
        text = self.cells[place] if place is not None and place < len(self.cells) else ""
        # NA and NAN are real tickers.
        return (
            None
            if not text
            or (text.casefold() in _NOTHING and not (column == "ticker" and text.isupper() and text.isalpha()))
            else text
        )

    def need(self, column: str) -> str:
        if (text := self.text(column)) is None:
            raise ValueError(f"{column} is empty")
        return text

    def date(self, column: str) -> date:
        return read_date(self.need(column), self.sheet.day_first)

    def number(self, column: str) -> float:
        return read_number(self.need(column), self.sheet.notation)

    def company(self, draft: Draft) -> tuple[str | None, str | None]:
        """The row's CIK and ticker or, in a table with neither column, the file's."""
        if not {"cik", "ticker"} & self.sheet.columns.keys():
            if not draft.metadata.cik and not draft.metadata.ticker:
                raise Unreadable("it has no ticker column. Give --ticker or --cik, or those columns in a catalog")
            return draft.metadata.cik, draft.metadata.ticker
        cik, ticker = self.text("cik"), self.text("ticker")
        if not cik and not ticker:
            raise ValueError("it names no company")
        return as_cik(cik) if cik else None, as_ticker(ticker) if ticker else None

    def cite(self, draft: Draft, kind: type[Cited], column: str, **fields: Any) -> None:
        """Add the number in a column, storing the row's text if this is its first."""
        sheet = self.sheet
        named = [f"{name}: {cell}" if cell else "" for name, cell in zip(sheet.header, self.cells, strict=False)]
        if self._passage is None:
            key = f"{sheet.number + 1}.{self.line}" if sheet.number and not sheet.grid.separator else str(self.line)
            # One line of a wide table is a row for each of its tickers.
            if draft.passages and draft.passages[-1].part.partition("/")[0] == f"r{key}":
                key += f"/{self.text('ticker')}"
            self._passage = draft.add_row(key, " | ".join(filter(None, named)))
        place = sheet.columns[column]
        position = sum(len(cell) + len(" | ") for cell in named[:place] if cell) + len(sheet.header[place]) + len(": ")
        draft.cite(kind, self._passage, position, self.need(column), notation=sheet.notation, **fields)

    @contextmanager
    def checked(self) -> Iterator[None]:
        """Name this row in any complaint about its values."""
        try:
            yield
        except ValueError as error:
            raise Unreadable(f"line {self.line}: {complaint(error)}") from None
