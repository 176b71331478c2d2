"""What a writer does about other writers, and how a full disk is recognised."""

import errno
import fcntl
import logging
import os
import sqlite3
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor
from contextlib import contextmanager
from pathlib import Path

import duckdb

from assay.model.errors import AssayError
from assay.store.home import Home

# Refusals, and failures of the machine. Anything else that is raised is a bug.
FAILURES = (
    AssayError,
    OSError,
    BrokenExecutor,
    sqlite3.OperationalError,
    duckdb.OperationalError,
    duckdb.FatalException,
)

_NO_ROOM = [os.strerror(code) for code in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)]
# SQLite says "full" only of a write to a file that has room for its header and its index.
_SQLITE_NO_ROOM = {"SQLITE_FULL", "SQLITE_IOERR_WRITE", "SQLITE_IOERR_SHMSIZE", "SQLITE_IOERR_SHMOPEN"}

_LOG = logging.getLogger(__name__)
_turns: dict[tuple[Path, int], int] = {}


@contextmanager
def turn(home: Home, say: Callable[[str], object] = _LOG.warning) -> Iterator[int]:
    """The writer's lock, which a thread may take again. A child that is passed the descriptor holds it too."""
    holder = home.root, threading.get_ident()
    if holder in _turns:
        yield _turns[holder]
        return
    home.create()
    # Closed and never unlocked, so that it lasts as long as any child that shares it.
    with home.lock.open("ab") as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            say("Waiting for another writer of this store to finish")
            fcntl.flock(lock, fcntl.LOCK_EX)
            home.check_format()  # That writer may have been a newer Assay.
        _turns[holder] = lock.fileno()
        try:
            yield lock.fileno()
        finally:
            del _turns[holder]


def causes(error: BaseException | None) -> Iterator[BaseException]:
    """The error, and those that led to it."""
    seen = []
    while error is not None and error not in seen:
        seen.append(error)
        yield error
        error = error.__cause__ or error.__context__


def is_full_disk(error: BaseException) -> bool:
    """DuckDB and dbt give only the system's words for it, and cleaning up after one failure often raises another."""
    return any(
        getattr(cause, "sqlite_errorname", None) in _SQLITE_NO_ROOM or any(words in str(cause) for words in _NO_ROOM)
        for cause in causes(error)
    )
