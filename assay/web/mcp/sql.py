"""An agent's own SQL, and the views that it can read."""

import re
from functools import cache
from pathlib import Path
from typing import Annotated

import yaml
from pydantic import ConfigDict, Field

from assay.model.plain import plain
from assay.model.tables import TABLES
from assay.store.snapshot import Row
from assay.web.api.answering import Call, Found, Operation, Refused, operation
from assay.web.api.parameters import Asked, Name
from assay.web.api.shapes import Shape

_INTERNAL = re.compile(r"\b(?:silver|staging|store|quarantine)\b", re.IGNORECASE)
_UNDATED = "only the gold views follow as_of and known_at. Rows of any other schema may be later, or superseded"


class Selected(Shape):
    """A row of the result, by column."""

    model_config = ConfigDict(extra="allow")


class OfQuery(Asked):
    query: Annotated[str, Field(min_length=1, max_length=20_000)]
    """One statement in DuckDB's dialect, such as `SELECT ticker, verdict FROM gold.semper_maior_metrics`."""


@operation(Selected)
def sql(call: Call, asked: OfQuery) -> Found:
    """Run one query that only reads. Use the gold views, which `views` describes: only they follow the two times.

    Anything that writes or opens a file is refused, and every query is logged. Use ORDER BY if you page. Rows are as
    stored, and not read again at their sources: select `locator`, and check what you use with `verify` or `page`.
    """
    notes = [_UNDATED] if _INTERNAL.search(asked.query) else []
    return Found(plain(call.snapshot.query(asked.query, client="mcp")), notes=notes)


class Described(Shape):
    """A gold view, or one of its columns."""

    name: str
    """As SQL names it."""
    type: str | None
    """A column's type."""
    description: str | None
    """What it holds."""


class OfView(Asked):
    view: Name | None = None
    """A view, such as gold.financials, whose columns are wanted."""


def described_in(models: Path) -> Operation:
    @operation(Described)
    def views(call: Call, asked: OfView) -> Found:
        """List the gold views that `sql` can read or, given one of them, its columns."""
        docs = _docs(models)
        held = call.snapshot.rows("SELECT view_name, sql FROM duckdb_views() WHERE schema_name = 'gold' ORDER BY 1")
        definitions = {row["view_name"]: row["sql"] for row in held}
        if asked.view is None:
            return Found([_row(f"gold.{name}", None, docs.get(name, {}).get("description")) for name in definitions])
        name = asked.view.strip().lower().removeprefix("gold.")
        if name not in definitions:
            raise Refused(404, f"there is no view {asked.view!r}. Choose from {', '.join(definitions)}")
        said = _declared(definitions[name])
        said |= {column["name"]: column.get("description") for column in docs.get(name, {}).get("columns", ())}
        columns = call.snapshot.rows(f"DESCRIBE gold.{name}")
        return Found(
            [_row(each["column_name"], each["column_type"], said.get(each["column_name"])) for each in columns]
        )

    return views


def _row(name: str, kind: str | None, description: str | None) -> Row:
    return {"name": name, "type": kind, "description": description}


@cache
def _docs(models: Path) -> dict[str, Row]:
    files = (yaml.safe_load(path.read_text()) for path in models.rglob("*.yml"))
    return {model["name"]: model for file in files for model in file.get("models", ())}


def _declared(definition: str) -> dict[str, str | None]:
    """A column that keeps its name keeps its description, in the first of the view's tables that has it."""
    tables = {table.name: table for table in TABLES}
    read = [name for name in re.findall(r'\b(?:silver|gold)\."?(\w+)', definition) if name in tables]
    return {column: text for name in reversed(read) for column, text in tables[name].docs.items()}
