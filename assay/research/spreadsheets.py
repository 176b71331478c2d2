"""Rows as CSV or as a workbook, in which text never becomes a formula."""

import csv
import io
from typing import Any, TextIO

from assay.store.snapshot import Row

_FORMULA = ("=", "+", "-", "@", "\t", "\r")
_NARROWEST, _WIDEST = 12, 44


def write_csv(rows: list[Row], file: TextIO) -> None:
    writer = csv.writer(file, lineterminator="\n")
    writer.writerows([map(_csv_cell, rows[0])] if rows else [])
    writer.writerows(map(_csv_cell, row.values()) for row in rows)


def _flat(value: Any) -> Any:
    return " ".join(map(str, value)) if isinstance(value, list) else value


def _csv_cell(value: Any) -> Any:
    # A spreadsheet would run a company's name, or a line of a filing, as a formula.
    return f"'{text}" if isinstance(text := _flat(value), str) and text.startswith(_FORMULA) else text


def as_xlsx(rows: list[Row], title: str) -> bytes:
    # Only a workbook pays for the library's import.
    from openpyxl import Workbook
    from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE
    from openpyxl.styles import Font
    from openpyxl.utils import get_column_letter

    book = Workbook()
    sheet = book.worksheets[0]
    sheet.title, sheet.freeze_panes = title, "A2"
    for column, name in enumerate(rows[0] if rows else (), 1):
        values = [name, *(_flat(row[name]) for row in rows)]
        for line, value in enumerate(values, 1):
            if isinstance(value, str):
                cell = sheet.cell(line, column, ILLEGAL_CHARACTERS_RE.sub(" ", value))
                # The prefix keeps it text even after someone edits the cell.
                cell.data_type, cell.quotePrefix = "s", value.startswith(_FORMULA)
            elif isinstance(value, float):
                sheet.cell(line, column, value).number_format = "#,##0" if abs(value) >= 1000 else "0.00"
            else:
                sheet.cell(line, column, value)
        sheet.cell(1, column).font = Font(bold=True)
        width = max(len(str(value)) for value in values) + 2
        sheet.column_dimensions[get_column_letter(column)].width = min(_WIDEST, max(_NARROWEST, width))
    book.save(file := io.BytesIO())
    return file.getvalue()
