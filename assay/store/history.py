"""The one way in which rows enter or leave a silver table. Nothing is overwritten."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime, timedelta
from typing import TYPE_CHECKING

import duckdb
import pyarrow as pa

from assay.model.table import Table
from assay.model.time import now

if TYPE_CHECKING:
    import pandas as pd


@contextmanager
def transaction(con: duckdb.DuckDBPyConnection) -> Iterator[datetime]:
    """Yields the system time of its writes, which is later than every snapshot even if the clock was set back."""
    con.begin()
    try:
        [(published,)] = con.execute("SELECT max(published_at) FROM store.snapshots").fetchall()
        yield max(now(), published + timedelta(microseconds=1)) if published else now()
    except BaseException:
        con.rollback()
        raise
    con.commit()


def write_history(
    con: duckdb.DuckDBPyConnection,
    table: Table,
    rows: "pa.Table | pd.DataFrame",
    moment: datetime,
    scope: dict[str, list[str]] | None = None,
) -> None:
    """Make `rows` what the store believes within `scope`, from `moment` on.

    The scope is the rows in which each of its expressions has one of its values, and by default the whole table.
    Rows that are no longer among them are closed, new ones are added, and the rest stay as they are.
    """
    from assay.store.shape import shaped  # Readers do not wait for Pandera to load.

    con.register("incoming", shaped(table, rows))
    within = {f"values_{n}": part for n, part in enumerate((scope or {}).items())}
    standing = " AND ".join(
        ["recorded_to IS NULL", *(f"{key} IN (SELECT unnest(${name}::VARCHAR[]))" for name, (key, _) in within.items())]
    )
    parameters = {"moment": moment} | {name: values for name, (_, values) in within.items()}
    same = " AND ".join(
        f'incoming."{column.name}" IS NOT DISTINCT FROM held."{column.name}"' for column in table.columns
    )
    con.execute(
        f"""UPDATE {table} AS held SET recorded_to = $moment
            WHERE {standing} AND NOT EXISTS (FROM incoming WHERE {same})""",
        parameters,
    )
    con.execute(
        f"""INSERT INTO {table} BY NAME SELECT *, $moment AS recorded_from FROM incoming
            ANTI JOIN (FROM {table} WHERE {standing}) AS held ON {same}""",
        parameters,
    )
    con.unregister("incoming")
