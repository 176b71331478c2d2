"""A reader's view of a store: the published snapshot, at one point on each time axis."""

import json
import tempfile
import uuid
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext
from datetime import date, datetime
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

import duckdb

from assay.model.errors import AssayError, Outdated
from assay.model.settings import Settings
from assay.model.time import new_york_date, now
from assay.store.guard import log
from assay.store.guard.sql import judge
from assay.store.home import Home
from assay.store.limited import LIMITS, column_names, run_limited
from assay.store.texts import glob_escaped

if TYPE_CHECKING:
    import pandas as pd

Row = dict[str, Any]

# No extension is ever downloaded.
ENGINE: dict[str, Any] = {"autoinstall_known_extensions": False, "autoload_known_extensions": False}


def quoted(path: Path) -> str:
    return "'" + str(path).replace("'", "''") + "'"


def point_at_texts(con: duckdb.DuckDBPyConnection, home: Home) -> None:
    """`gold.pages` finds its files through a variable, so that a store can be moved."""
    con.execute("SET enable_progress_bar = false")  # It would be drawn on stdout.
    con.execute("SET VARIABLE texts = ?", [f"{glob_escaped(home.texts)}/*.parquet"])
    con.execute("SET VARIABLE text_folder = ?", [str(home.texts)])


class Unpublished(AssayError):
    def __init__(self, home: Home) -> None:
        super().__init__(f"nothing is published in {home.root} yet. Run `assay import`, or try `assay demo`")
        self.home = home


class Snapshot:
    def __init__(self, home: Home, as_of: date | None = None, known_at: datetime | None = None) -> None:
        if not home.snapshot.exists():
            raise Unpublished(home)
        self.home, self.known_at = home, known_at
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
        self.con.execute("SET allowed_configs = ?", [list(LIMITS)])
        # Or `FROM name` would read a Python variable of that name.
        self.con.execute("SET python_enable_replacements = false")
        self.con.execute("SET enable_external_access = false; SET lock_configuration = true")

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.con.close()

    @contextmanager
    def on_day(self, day: date) -> Iterator["Snapshot"]:
        """The store as of an earlier day. It never looks past its own."""
        with nullcontext(self) if day >= self.as_of else Snapshot(self.home, day, self.known_at) as then:
            yield then

    def rows(self, sql: str, parameters: Sequence[Any] = ()) -> list[Row]:
        """Run Assay's own SQL. Anyone else's goes through `query`."""
        names = column_names(result := self._run(sql, parameters))
        return [dict(zip(names, row, strict=True)) for row in result.fetchall()]

    def frame(self, sql: str, parameters: Sequence[Any] = ()) -> "pd.DataFrame":
        return self._run(sql, parameters).df()

    def _run(self, sql: str, parameters: Sequence[Any]) -> duckdb.DuckDBPyConnection:
        try:
            return self.con.execute(sql, list(parameters))
        except duckdb.CatalogException as error:
            raise Outdated("an earlier Assay published this store, and lacked this. Run `assay refresh`") from error

    def query(self, sql: str, client: str = "assay") -> list[Row]:
        """Run a person's or an agent's SQL, if the guard allows it. `client` names the front end in the log."""
        decision = judge(sql)
        log.record(self.home, client, sql, decision)
        # There is nobody here to ask.
        if decision.verdict != "allow":
            raise AssayError(f"refused: {decision.reason}")
        return run_limited(self.con, sql, Settings.read(self.home.settings).sql)
