"""The store as a Dagster resource."""

from collections.abc import Iterator
from contextlib import contextmanager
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


class Store(DuckDBResource):
    """The warehouse. A run holds the writer's lock from its first step to its last, dbt's included."""

    _settings: Settings = PrivateAttr()

    @classmethod
    def at(cls, home: Home) -> Self:
        return cls(database=str(home.warehouse), connection_config=ENGINE)

    @property
    def home(self) -> Home:
        return Home(Path(self.database).parent)

    @property
    def settings(self) -> Settings:
        return self._settings

    @contextmanager
    def yield_for_execution(self, context: dg.InitResourceContext) -> Iterator[Self]:
        with FileLock(self.home.lock):
            self._settings = Settings.read(self.home.settings)
            warehouse.restore(self.home)
            with self.connect() as con:
                warehouse.prepare(con, self.home)
            yield self

    @contextmanager
    def connect(self) -> Iterator[duckdb.DuckDBPyConnection]:
        # The inner `with` closes the file after a failure too, which `get_connection` alone does not.
        with self.get_connection() as con, con:  # type: ignore[no-untyped-call]
            point_at_texts(con, self.home)
            yield con
