"""Open snapshots, lent to one request at a time, since opening one costs more than most pages."""

import threading
from collections.abc import Hashable, Iterator
from contextlib import contextmanager
from datetime import date, datetime

import duckdb

from assay.model.time import new_york_date, now
from assay.store.home import Home
from assay.store.snapshot import Snapshot

_MOST_IDLE = 12


class Snapshots:
    def __init__(self, home: Home) -> None:
        self.home = home
        self._idle: list[tuple[Hashable, Hashable, Snapshot]] = []
        self._lock = threading.Lock()

    @contextmanager
    def open(self, as_of: date | None = None, known_at: datetime | None = None) -> Iterator[Snapshot]:
        """Always the latest that is published. A request keeps the one that it began with."""
        edition, times = self._edition(), (as_of, known_at)
        with self._lock:
            held = next((each for each in reversed(self._idle) if each[:2] == (edition, times)), None)
            if held:
                self._idle.remove(held)
        snapshot = held[2] if held else self._new(as_of, known_at)
        try:
            yield snapshot
        except duckdb.Error:
            edition = None  # It may be unusable from now on, so it is not lent again.
            raise
        finally:
            self._take_back(edition, times, snapshot)

    def _new(self, as_of: date | None, known_at: datetime | None) -> Snapshot:
        self.home.check_format()  # A newer Assay may have published since the server started.
        return Snapshot(self.home, as_of, known_at)

    def _take_back(self, edition: Hashable, times: Hashable, snapshot: Snapshot) -> None:
        current = self._edition()
        with self._lock:
            held = [*self._idle, (edition, times, snapshot)]
            self._idle = [each for each in held if each[0] == current][-_MOST_IDLE:]
            spent = [each for each in held if each not in self._idle]
        for *_, each in spent:
            each.con.close()

    def _edition(self) -> Hashable:
        """What a snapshot reads as it opens: the published file, the settings and the day."""
        files = (path.stat() for path in (self.home.snapshot, self.home.settings) if path.exists())
        return new_york_date(now()), *((file.st_ino, file.st_mtime_ns) for file in files)
