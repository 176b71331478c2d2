"""A service's rate limits and cool-down, shared by every process on the machine.

A service counts a request when it arrives, which is at some time between its sending and its answer. The usual
limiters count it when sent, so one slow handshake can put eleven into EDGAR's second, at the price of a ten-minute
block. Here a request holds its place until a whole window after its answer, and no delay can break the limit.
"""

import sqlite3
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from assay.model.errors import AssayError

MINUTE, HOUR, DAY = 60, 3600, 86_400

# An unanswered request is taken to have arrived by then, so that a killed process frees its places.
_ARRIVAL_SECONDS = 5
_LONGEST_WAIT_SECONDS = 30


class Limit(NamedTuple):
    requests: int
    seconds: float


class Closed(AssayError):
    """The service must not be asked for now."""


class Pace:
    def __init__(self, path: Path, limits: Sequence[Limit]) -> None:
        self._limits = limits
        self._lock = threading.Lock()
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            self._db = sqlite3.connect(path, timeout=MINUTE, check_same_thread=False, isolation_level=None)
            self._db.executescript(
                """PRAGMA synchronous = OFF;
                   CREATE TABLE IF NOT EXISTS turns (id INTEGER PRIMARY KEY AUTOINCREMENT, arrived_by REAL);
                   CREATE TABLE IF NOT EXISTS refusals (until REAL)"""
            )
        except (OSError, sqlite3.Error) as error:
            raise AssayError(f"cannot count requests in {path}: {error}. Set pace_folder under [sources]") from None

    def close(self) -> None:
        with self._lock:  # SQLite crashes if it is closed under a thread that is using it.
            self._db.close()

    @contextmanager
    def turn(self) -> Iterator[None]:
        """Wait for room under every limit. Send one request inside, and leave once its answer begins."""
        while True:
            with self._transaction() as now:
                if (wait := self._wait(now)) <= 0:
                    turn = self._db.execute("INSERT INTO turns VALUES (NULL, ?)", [now + _ARRIVAL_SECONDS]).lastrowid
                    break
            time.sleep(wait)
        try:
            yield
        finally:
            with self._transaction() as now:
                self._db.execute("REPLACE INTO turns VALUES (?, ?)", [turn, now])
                longest = max(limit.seconds for limit in self._limits)
                self._db.execute("DELETE FROM turns WHERE arrived_by < ?", [now - longest])

    def cool_down(self, seconds: float) -> None:
        with self._transaction() as now:
            self._db.execute("DELETE FROM refusals WHERE until < ?", [now])
            self._db.execute("INSERT INTO refusals VALUES (?)", [now + seconds])

    def _wait(self, now: float) -> float:
        if (until := self._db.execute("SELECT coalesce(max(until), 0) FROM refusals").fetchone()[0]) > now:
            raise Closed(f"it refused a request, and is left alone until {_clock(until)}")
        wait = 0.0
        for requests, seconds in self._limits:
            query = "SELECT arrived_by FROM turns ORDER BY 1 DESC LIMIT 1 OFFSET ?"
            if oldest := self._db.execute(query, [requests - 1]).fetchone():
                wait = max(wait, min(oldest[0], now) + seconds - now)
        if wait > _LONGEST_WAIT_SECONDS:
            raise Closed(f"its allowance of requests is spent until {_clock(now + wait)}")
        return wait

    @contextmanager
    def _transaction(self) -> Iterator[float]:
        with self._lock, self._db:
            self._db.execute("BEGIN IMMEDIATE")
            yield time.time()


def _clock(moment: float) -> str:
    return f"{datetime.fromtimestamp(moment).astimezone():%H:%M %Z}"
