"""A catalog: a table that says what files cannot say about themselves."""

import re
from collections.abc import Iterator
from datetime import date, datetime

from assay.model.errors import Unreadable
from assay.model.metadata import FISCAL_PERIOD, Metadata
from assay.model.time import new_york_date
from assay.parsers.content import Content
from assay.parsers.sheet import Layout, Sheet
from assay.parsers.sheet.spelling import day_comes_first, header_key, read_date

LAYOUT = Layout(
    "catalog",
    columns={
        "path": ["file", "file path", "file name"],
        "ticker": ["symbol"],
        "cik": [],
        "company": ["company name"],
        "form": ["form type"],
        "period": ["period end"],
        "published": ["filed", "filing date", "date filed", "published at", "publication date"],
        "accession": ["accession number"],
        "url": ["source url"],
        "confidential": ["is confidential", "confidentiality"],
    },
    needs=[{"path"}],
    dates=("period", "published"),
)

_MARKS: dict[str, bool | None] = {
    **dict.fromkeys(["yes", "y", "true", "t", "1", "1.0", "x", "✓", "✔", "confidential"], True),
    **dict.fromkeys(["no", "n", "false", "f", "0", "0.0", "public"], False),
    **dict.fromkeys(["", "-", "–", "—"], None),
}
_LIKE_CONFIDENTIAL = re.compile("conf[ie]?d[ea]?n?[tc]i?al")


def read_catalog(content: Content) -> Iterator[tuple[str, Metadata] | Unreadable]:
    """Each row's path and metadata, or what is wrong with that row."""
    sheets = LAYOUT.sheets(content)
    if not sheets:
        raise Unreadable("a catalog needs a header with the column `path`")
    for sheet in sheets:
        if stray := _stray_header(sheet):
            raise Unreadable(f"the column {stray!r} would mark nothing. Have one column named `confidential`")
    rows = [row for sheet in sheets for row in sheet.rows()]
    if not rows:
        raise Unreadable("the catalog lists no file")
    for row in rows:
        try:
            with row.checked():
                cells = {name: row.text(name) for name in Metadata.model_fields}
                # As it was typed, since a failed lookup's #N/A is no blank.
                cells["confidential"] = _cell(row.sheet, row.cells, "confidential")
                listed = row.need("path").replace("\\", "/"), typed_metadata(day_first=row.sheet.day_first, **cells)
        except Unreadable as error:
            yield error
        else:
            yield listed


def maybe_confidential(content: Content) -> Iterator[str]:
    """The paths that a catalog marks or may be meant to, whatever else is wrong with it or with their rows."""
    for sheet in LAYOUT.sheets(content):
        stray = _stray_header(sheet)
        for line, cells in sheet.grid.rows() if stray or "confidential" in sheet.columns else ():
            slipped = sheet.grid.separator and any(cells[len(sheet.header) :])
            marked = stray or slipped or _MARKS.get(_cell(sheet, cells, "confidential").lower(), True)
            if marked and line > sheet.header_line and (path := _cell(sheet, cells, "path")):
                yield path.replace("\\", "/")


def _cell(sheet: Sheet, cells: list[str], column: str) -> str:
    place = sheet.columns.get(column, len(cells))
    return cells[place].strip() if place < len(cells) else ""


def _stray_header(sheet: Sheet) -> str | None:
    others = (name for place, name in enumerate(sheet.header) if place != sheet.columns.get("confidential"))
    return next((name for name in others if _LIKE_CONFIDENTIAL.search(header_key(name))), None)


def typed_metadata(*, day_first: bool | None = None, **typed: str | None) -> Metadata:
    """Metadata as a person types it, in a catalog's cells or in flags."""
    fields = {name: text for name, text in typed.items() if text}
    for name in LAYOUT.dates:
        if (text := fields.get(name)) and not (name == "period" and FISCAL_PERIOD.fullmatch(text)):
            order = day_comes_first({text: 1}, None) if day_first is None else day_first
            fields[name] = str(_new_york_day(text) or read_date(text, order))
    if (mark := fields.get("confidential", "")).lower() not in _MARKS:
        raise ValueError(f"confidential is {mark!r}. Write yes or no")
    return Metadata.model_validate({**fields, "confidential": _MARKS[mark.lower()]})


def _new_york_day(text: str) -> date | None:
    """The day of a moment that names its zone. Midnight UTC is how programs write a bare date."""
    try:
        moment = datetime.fromisoformat(text)
    except ValueError:
        return None
    return new_york_date(moment) if moment.tzinfo and (moment.hour or moment.minute) else None
