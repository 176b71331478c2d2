"""Rows as CSV or as a workbook, in which text never becomes a formula."""

import csv
import io
from collections.abc import Iterable
from typing import Any, TextIO

from assay.store.snapshot import Row

_FORMULA = ("=", "+", "-", "@", "\t", "\r")
_NARROWEST, _WIDEST = 12, 44


def write_csv(rows: list[Row], file: TextIO) -> None:
    """Its lines end in a line feed alone, as programs that read it expect."""
    for line in [rows[0], *(row.values() for row in rows)] if rows else []:
        write_lines([line], written := io.StringIO())
        file.write(written.getvalue()[:-2] + "\n")


def write_lines(lines: Iterable[Iterable[Any]], file: TextIO) -> None:
    """Python quotes a cell with a carriage return only if lines end in one. Unquoted, it would start a new row."""
    csv.writer(file).writerows(map(_csv_cell, line) for line in lines)


def _flat(value: Any) -> Any:
    return " ".join(map(str, value)) if isinstance(value, list) else value


def _csv_cell(value: Any) -> Any:
    # A spreadsheet would run a company's name, or a line of a filing, as a formula.
    return f"'{text}" if isinstance(text := _flat(value), str) and text.startswith(_FORMULA) else text


def as_xlsx(rows: list[Row], title: str) -> bytes:
    # Only a workbook pays for the library's import.
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell
    from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE
    from openpyxl.styles import Font
    from openpyxl.utils import get_column_letter

    book = Workbook(write_only=True)
    sheet = book.create_sheet(title)
    sheet.freeze_panes = "A2"

    def cell(value: Any) -> Any:
        if isinstance(value, str):
            made = WriteOnlyCell(sheet, ILLEGAL_CHARACTERS_RE.sub(" ", value))
            made.data_type = "s"
            if value.startswith(_FORMULA):
                made.quotePrefix = True  # It stays text even after someone edits the cell.
        elif isinstance(value, float):
            made = WriteOnlyCell(sheet, value)
            made.number_format = "#,##0" if abs(value) >= 1000 else "0.00"
        else:
            return value
        return made

    names, lines = list(rows[0] if rows else ()), [list(map(_flat, row.values())) for row in rows]
    for column, values in enumerate(zip(names, *lines, strict=True), 1):
        width = max(len(str(value)) for value in values) + 2
        sheet.column_dimensions[get_column_letter(column)].width = min(_WIDEST, max(_NARROWEST, width))
    for heading in (headings := list(map(cell, names))):
        heading.font = Font(bold=True)
    sheet.append(headings)
    for line in lines:
        sheet.append(list(map(cell, line)))
    book.save(file := io.BytesIO())
    return file.getvalue()
