"""A catalog: a table that says what files cannot say about themselves."""

from collections.abc import Iterator
from datetime import date, datetime

from assay.model.errors import Unreadable
from assay.model.metadata import FISCAL_PERIOD, Metadata
from assay.model.time import new_york_date
from assay.parsers.content import Content
from assay.parsers.sheet import Layout
from assay.parsers.sheet.spelling import day_comes_first, read_date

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
    },
    needs=[{"path"}],
    dates=("period", "published"),
)


def read_catalog(content: Content) -> Iterator[tuple[str, Metadata] | Unreadable]:
    """Each row's path and metadata, or what is wrong with that row."""
    sheets = LAYOUT.sheets(content)
    if not sheets:
        raise Unreadable("a catalog needs a header with the column `path`")
    rows = [row for sheet in sheets for row in sheet.rows()]
    if not rows:
        raise Unreadable("the catalog lists no file")
    for row in rows:
        try:
            with row.checked():
                cells = {name: row.text(name) for name in Metadata.model_fields}
                listed = row.need("path").replace("\\", "/"), typed_metadata(day_first=row.sheet.day_first, **cells)
        except Unreadable as error:
            yield error
        else:
            yield listed


def typed_metadata(*, day_first: bool | None = None, **typed: str | None) -> Metadata:
    """Metadata as a person types it, in a catalog's cells or in flags."""
    fields = {name: text for name, text in typed.items() if text}
    for name in LAYOUT.dates:
        if (text := fields.get(name)) and not (name == "period" and FISCAL_PERIOD.fullmatch(text)):
            order = day_comes_first({text: 1}, None) if day_first is None else day_first
            fields[name] = str(_new_york_day(text) or read_date(text, order))
    return Metadata.model_validate(fields)


def _new_york_day(text: str) -> date | None:
    """The day of a moment that names its zone. Midnight UTC is how programs write a bare date."""
    try:
        moment = datetime.fromisoformat(text)
    except ValueError:
        return None
    return new_york_date(moment) if moment.tzinfo and (moment.hour or moment.minute) else None
