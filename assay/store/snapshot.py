"""A reader's view of a store: the published snapshot, at one point on each time axis."""

import json
import math
import tempfile
import uuid
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import date, datetime
from pathlib import Path
from typing import Any, Self

import duckdb

from assay.model.errors import AssayError
from assay.model.settings import Settings, SqlLimits
from assay.model.time import new_york_date, now
from assay.store.guard import log
from assay.store.guard.sql import judge
from assay.store.home import Home
from assay.store.texts import glob_escaped

Row = dict[str, Any]

# No extension is ever downloaded.
ENGINE: dict[str, Any] = {"autoinstall_known_extensions": False, "autoload_known_extensions": False}
# The only settings that can change once a snapshot is open.
_LIMITS = ["max_execution_time", "memory_limit", "max_temp_directory_size"]


def quoted(path: Path) -> str:
    return "'" + str(path).replace("'", "''") + "'"


def point_at_texts(con: duckdb.DuckDBPyConnection, home: Home) -> None:
    """`gold.pages` finds its files through a variable, so that a store can be moved."""
    con.execute("SET VARIABLE texts = ?", [f"{glob_escaped(home.texts)}/*.parquet"])


class Snapshot:
    def __init__(self, home: Home, as_of: date | None = None, known_at: datetime | None = None) -> None:
        if not home.snapshot.exists():
            raise AssayError(f"nothing is published in {home.root} yet. Run `assay import`, or try `assay demo`")
        self.home = home
        # Attached, because `duckdb.connect(path)` would keep serving a snapshot that has since been replaced.
        self.con = duckdb.connect(config=ENGINE)
        self.con.execute(
            f"ATTACH {quoted(home.snapshot)} AS {home.warehouse.stem} (READ_ONLY); USE {home.warehouse.stem}"
        )
        self.con.execute("SET TimeZone = 'UTC'")

        # The store held nothing new until it published, so a moment stands for the last snapshot before it.
        [held] = self.rows(
            """SELECT coalesce(max(published_at), '-infinity')::VARCHAR AS moment,
                      arg_max(settings, published_at) AS settings, arg_max(settings_hash, published_at) AS settings_hash
               FROM store.snapshots WHERE published_at <= ?::TIMESTAMPTZ""",
            [known_at.isoformat() if known_at else "infinity"],
        )
        self.moment: str = held["moment"]
        self.settings: dict[str, Any] = json.loads(held["settings"] or "{}")
        self.settings_edited = not known_at and held["settings_hash"] != home.settings_hash
        today = new_york_date(known_at or now())
        self.as_of = as_of or min(today, date.fromisoformat(self.settings.get("demo_clock") or str(today)))
        self.con.execute("SET VARIABLE known_at = ?::TIMESTAMPTZ", [self.moment])
        self.con.execute("SET VARIABLE as_of = ?", [self.as_of])
        point_at_texts(self.con, home)
        # Both a pattern and the files that it finds must be allowed.
        self.con.execute("SET allowed_directories = ?", [[str(home.texts), glob_escaped(home.texts)]])
        # DuckDB makes this folder when it first spills, and removes it. Its default is in the working directory.
        self.con.execute("SET temp_directory = ?", [str(Path(tempfile.gettempdir(), f"assay-{uuid.uuid4().hex}"))])
        self.con.execute("SET allowed_configs = ?", [_LIMITS])
        # Or `FROM name` would read a Python variable of that name.
        self.con.execute("SET python_enable_replacements = false")
        self.con.execute("SET enable_external_access = false; SET lock_configuration = true")

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.con.close()

    def rows(self, sql: str, parameters: Sequence[Any] = ()) -> list[Row]:
        """Run Assay's own SQL. Anyone else's goes through `query`."""
        result = self.con.execute(sql, list(parameters))
        names = _column_names(result)
        return [dict(zip(names, row, strict=True)) for row in result.fetchall()]

    def query(self, sql: str, client: str = "assay") -> list[Row]:
        """Run a person's or an agent's SQL, if the guard allows it. `client` names the front end in the log."""
        decision = judge(sql)
        log.record(self.home, client, sql, decision)
        # There is nobody here to ask.
        if decision.verdict != "allow":
            raise AssayError(f"refused: {decision.reason}")
        limits = Settings.read(self.home.settings).sql
        try:
            with self._limited(limits):
                return list(_bounded(self.con.execute(sql), limits))
        except duckdb.OutOfMemoryException:
            room = f"{limits.memory_mb:,} MB of memory and {limits.spill_mb:,} MB of temporary files"
            raise _over(room, "memory_mb or spill_mb") from None
        except duckdb.InterruptException:
            raise _over(f"{limits.seconds:g} seconds", "seconds") from None
        except duckdb.Error as error:
            raise AssayError(str(error)) from None

    @contextmanager
    def _limited(self, limits: SqlLimits) -> Iterator[None]:
        values = [math.ceil(limits.seconds * 1000), f"{limits.memory_mb}MiB", f"{limits.spill_mb}MiB"]
        try:
            for name, value in reversed(list(zip(_LIMITS, values, strict=True))):
                self.con.execute(f"SET {name} = ?", [value])
            yield
        finally:
            self.con.abort()
            for name in _LIMITS:
                self.con.execute(f"RESET {name}")


def _column_names(result: duckdb.DuckDBPyConnection) -> list[str]:
    names: list[str] = []
    for name, *_ in result.description or ():
        # `SELECT a.ticker, b.ticker` must not lose a column.
        names.append(f"{name}_{len(names) + 1}" if name in names else name)
    return names


def _bounded(result: duckdb.DuckDBPyConnection, limits: SqlLimits) -> Iterator[Row]:
    """A result that is too large is refused whole, as a part of it would pass for the answer."""
    names, count, size = _column_names(result), 0, 0
    while batch := result.fetchmany(256):
        count, size = count + len(batch), size + len(repr(batch))
        if count > limits.result_rows:
            raise _over(f"{limits.result_rows:,} rows", "result_rows")
        if size > limits.result_mb * 2**20:
            raise _over(f"{limits.result_mb:,} MB of results", "result_mb")
        yield from (dict(zip(names, row, strict=True)) for row in batch)


def _over(limit: str, setting: str) -> AssayError:
    return AssayError(f"stopped at the limit of {limit}. Narrow the query, or raise {setting} under [sql] in assay.toml")
