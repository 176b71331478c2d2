"""The store as a Dagster resource."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Self

import dagster as dg
import duckdb
from dagster_duckdb import DuckDBResource
from pydantic import PrivateAttr

from assay.model.settings import Settings
from assay.store import warehouse
from assay.store.engines import spark
from assay.store.engines.embedded import Engine
from assay.store.faults import turn
from assay.store.home import Home
from assay.store.snapshot import ENGINE, point_at_texts

from .instance import process_tag


class Store(DuckDBResource):
    """The warehouse. A run holds the writer's lock from its first step to its last, dbt's included."""

    _settings: Settings = PrivateAttr()
    _con: duckdb.DuckDBPyConnection = PrivateAttr()
    _engine: Engine = PrivateAttr()
    _opened: ExitStack = PrivateAttr(default_factory=ExitStack)

    @classmethod
    def at(cls, home: Home) -> Self:
        return cls(database=str(home.warehouse), connection_config=ENGINE)

    @property
    def home(self) -> Home:
        return Home(Path(self.database).parent)

    @property
    def settings(self) -> Settings:
        """As they were when the run began."""
        return self._settings

    @property
    def con(self) -> duckdb.DuckDBPyConnection:
        return self._con

    @property
    def engine(self) -> Engine:
        return self._engine

    @contextmanager
    def writing(self) -> Iterator[Self]:
        with turn(self.home), self._opened:
            self._settings = Settings.read(self.home.settings)
            self.home.sweep()
            warehouse.restore(self.home)
            self._open()
            warehouse.prepare(self.con, self.home)
            with spark.chosen(self.home, self.settings) as self._engine:
                yield self

    @contextmanager
    def yield_for_execution(self, context: dg.InitResourceContext) -> Iterator[Self]:
        if context.instance and context.run:
            context.instance.add_run_tags(context.run.run_id, process_tag())
        with self.writing():
            yield self

    @contextmanager
    def lent(self) -> Iterator[int]:
        """Close the file while another process of this run, such as dbt, uses it.

        Yields the lock's descriptor. Passed to that process, it keeps the next writer out even if this one is killed.
        """
        self._opened.close()
        with turn(self.home) as lock:
            yield lock
        self._open()

    def roll_back(self) -> None:
        """Go back to what is published. `con` is closed, so the run can only unwind; the next restores the file."""
        self._opened.close()
        warehouse.discard(self.home)

    def _open(self) -> None:
        # `get_connection` would try again for 100 seconds, which mends nothing once the writer's lock is held.
        self._con = self._opened.enter_context(duckdb.connect(self.database, config=self.connection_config))
        point_at_texts(self._con, self.home)
