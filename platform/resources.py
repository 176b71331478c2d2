"""The store as a Dagster resource."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Self

import dagster as dg
import duckdb
from dagster_duckdb import DuckDBResource
from filelock import FileLock
from pydantic import PrivateAttr

from assay.model.settings import Settings
from assay.store import warehouse
from assay.store.home import Home
from assay.store.snapshot import ENGINE, point_at_texts

from .instance import claim


class Store(DuckDBResource):
    """The warehouse. A run holds the writer's lock from its first step to its last, dbt's included."""

    _settings: Settings = PrivateAttr()
    _con: duckdb.DuckDBPyConnection = PrivateAttr()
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

    @contextmanager
    def writing(self) -> Iterator[Self]:
        with FileLock(self.home.lock), self._opened:
            self._settings = Settings.read(self.home.settings)
            warehouse.restore(self.home)
            self._open()
            warehouse.prepare(self.con, self.home)
            yield self

    @contextmanager
    def yield_for_execution(self, context: dg.InitResourceContext) -> Iterator[Self]:
        if context.instance and context.run:
            claim(context.instance, context.run.run_id)
        with self.writing():
            yield self

    @contextmanager
    def lent(self) -> Iterator[None]:
        """Close the file while another process of this run, such as dbt, uses it."""
        self._opened.close()
        yield
        self._open()

    def _open(self) -> None:
        self._con = self._opened.enter_context(self.get_connection())
        # `get_connection` leaves the file open after a failure.
        self._opened.callback(self._con.close)
        point_at_texts(self._con, self.home)
