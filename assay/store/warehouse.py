"""The writer's database: creating it, and publishing it as the snapshot that readers see."""

import shutil
from datetime import datetime

import duckdb

from assay.model.settings import Settings
from assay.model.tables import TABLES
from assay.store import texts
from assay.store.history import transaction
from assay.store.home import Home, replacing
from assay.store.snapshot import quoted

_BOOKKEEPING = """
    CREATE SCHEMA IF NOT EXISTS silver;
    CREATE SCHEMA IF NOT EXISTS store;
    CREATE TABLE IF NOT EXISTS store.snapshots (
        published_at TIMESTAMPTZ NOT NULL, run_id VARCHAR NOT NULL, code_hash VARCHAR NOT NULL,
        settings JSON NOT NULL, settings_hash VARCHAR NOT NULL
    );
    CREATE TABLE IF NOT EXISTS store.computed (name VARCHAR, key VARCHAR, fingerprint VARCHAR);
"""


def restore(home: Home) -> None:
    """A missing warehouse is taken back from the snapshot, with its history, or else begun anew."""
    if home.warehouse.exists():
        return
    # DuckDB would replay the old file's log onto the new one.
    discard(home)
    with replacing(home.warehouse) as new:
        if home.snapshot.exists():
            shutil.copyfile(home.snapshot, new)
        else:
            # DuckDB never again opens a file whose header it did not finish.
            duckdb.connect(new).close()


def discard(home: Home) -> None:
    """Forget all that is unpublished. The file goes before its log, since without the log it may be half a state."""
    for path in (home.warehouse, *home.root.glob(f"{home.warehouse.name}*.wal*")):
        path.unlink(missing_ok=True)


def prepare(con: duckdb.DuckDBPyConnection, home: Home) -> None:
    """Ready a new warehouse, or one that a crash left behind, for writing."""
    con.execute(";".join([_BOOKKEEPING, *(table.ddl for table in TABLES)]))
    _add_columns(con)
    _adopt_snapshots(con, home)
    # A view over the text files cannot be made while there are none.
    texts.put(home, "", [])


def _add_columns(con: duckdb.DuckDBPyConnection) -> None:
    """A later release may give a table a further column, which is null in the rows of the past."""
    held = set(
        con.execute("SELECT table_name, column_name FROM duckdb_columns() WHERE schema_name = 'silver'").fetchall()
    )
    for table in TABLES:
        for column in table.columns:
            if (table.name, column.name) not in held:
                con.execute(f'ALTER TABLE {table} ADD COLUMN "{column.name}" {column.sql_type}')


def checked_until(con: duckdb.DuckDBPyConnection, home: Home, code_hash: str) -> datetime | None:
    """The last snapshot's moment, unless the code or the settings have changed since."""
    last = con.execute(
        "SELECT published_at, code_hash, settings_hash FROM store.snapshots ORDER BY 1 DESC LIMIT 1"
    ).fetchone()
    return last[0] if last and last[1:] == (code_hash, home.settings_hash) else None


def publish(con: duckdb.DuckDBPyConnection, home: Home, settings: Settings, run_id: str, code_hash: str) -> bool:
    """Replace the snapshot by checkpoint and atomic rename, unless it would be the same."""
    if home.snapshot.exists() and not _unpublished(con, home, code_hash):
        return False
    con.execute("CHECKPOINT")
    with replacing(home.snapshot) as copy:
        shutil.copyfile(home.warehouse, copy)
        # Stamped last, and in the copy first: the warehouse must never list a snapshot that readers did not get.
        with transaction(con) as moment:
            # Settings that were edited during the run have yet to be applied.
            applied = Settings.read(home.settings).model_dump() == settings.model_dump()
            stamp = [moment, run_id, code_hash, settings.model_dump_json(), home.settings_hash if applied else ""]
        with duckdb.connect(copy) as snapshot:
            snapshot.execute("INSERT INTO store.snapshots VALUES (?, ?, ?, ?, ?)", stamp)
            # Closing makes a checkpoint too, but says nothing if the disk has no room for it.
            snapshot.execute("CHECKPOINT")
    _adopt_snapshots(con, home)
    return True


def _adopt_snapshots(con: duckdb.DuckDBPyConnection, home: Home) -> None:
    """Copy the list of snapshots back from the published one, which has the last word after a crash."""
    if home.snapshot.exists():
        con.execute(f"""
            ATTACH {quoted(home.snapshot)} AS published (READ_ONLY);
            INSERT INTO store.snapshots FROM published.store.snapshots EXCEPT FROM store.snapshots;
            DETACH published
        """)


def _unpublished(con: duckdb.DuckDBPyConnection, home: Home, code_hash: str) -> bool:
    if not (since := checked_until(con, home, code_hash)):
        return True
    written = " OR ".join(f"EXISTS (FROM {table} WHERE recorded_from > $1 OR recorded_to > $1)" for table in TABLES)
    return con.execute(f"SELECT {written}", [since]).fetchall() == [(True,)]
