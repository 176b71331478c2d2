"""Pandera holds whatever is about to be written to its table's declared columns, types and gaps."""

from collections.abc import Iterator
from functools import cache
from typing import TYPE_CHECKING, Any

import pandera.pyarrow as pandera
import pyarrow as pa

from assay.model.checks import SHAPE, Blocked, Failure
from assay.model.table import Table

if TYPE_CHECKING:
    import pandas as pd


def shaped(table: Table, rows: "pa.Table | pd.DataFrame") -> pa.Table:
    """The rows' declared columns, in their declared types. Raises Blocked if they do not fit."""
    if not isinstance(rows, pa.Table):
        rows = pa.Table.from_pandas(rows.filter(list(table.docs)), preserve_index=False)
    present = (field for field in table.arrow_schema if field.name in rows.column_names)
    rows = pa.table({field.name: _converted(rows[field.name], field.type) for field in present})
    if not len(rows) and rows.schema == table.arrow_schema:
        return rows
    try:
        _schema(table).validate(rows, lazy=True)
    except pandera.errors.SchemaErrors as errors:
        raise Blocked(list(_failures(table, errors.schema_errors))) from None
    return rows


@cache
def _schema(table: Table) -> pandera.DataFrameSchema:
    types = table.arrow_schema
    columns = {c.name: pandera.Column(types.field(c.name).type, nullable=c.nullable) for c in table.columns}
    return pandera.DataFrameSchema(columns, name=table.name)


def _converted(values: pa.ChunkedArray, declared: pa.DataType) -> pa.ChunkedArray | pa.Array:
    """pandas holds a date as a time, and an integer with gaps as a float. Text never passes for either."""
    if values.null_count == len(values):
        return pa.nulls(len(values), declared)
    try:
        return values.cast(declared) if _kind(values.type) == _kind(declared) else values
    except pa.ArrowInvalid:
        return values


def _kind(of: pa.DataType) -> tuple[bool, ...]:
    return pa.types.is_temporal(of), pa.types.is_integer(of) or pa.types.is_floating(of), pa.types.is_boolean(of)


def _failures(table: Table, errors: list[Any]) -> Iterator[Failure]:
    for error in errors:
        yield Failure(
            check=SHAPE,
            subject=table.name,
            expected="its declared columns",
            observed=f"that {str(error).splitlines()[0]}",
        )
