"""Raw bytes by SHA-256, and the ledger of how they came. Everything else in a store can be rebuilt from these."""

import hashlib
from collections import defaultdict
from datetime import datetime
from functools import lru_cache
from pathlib import Path

from filelock import BaseFileLock, FileLock

from assay.model.errors import Unreadable
from assay.model.metadata import Entry
from assay.store.home import Home, write_file


def _blob(home: Home, sha256: str) -> Path:
    return home.bronze / "files" / sha256[:2] / sha256


def put(home: Home, sha256: str, data: bytes) -> None:
    path = _blob(home, sha256)
    if not path.exists() or path.read_bytes() != data:
        write_file(path, data)


def get(home: Home, sha256: str) -> bytes:
    path = _blob(home, sha256)
    if not path.exists() or hashlib.sha256(data := path.read_bytes()).hexdigest() != sha256:
        raise Unreadable(f"its copy in bronze is missing or altered ({path}). Import the original again")
    return data


def touched(home: Home, sha256: str, since: datetime | None) -> bool:
    """Whether a file is gone or may have changed since a moment. No program can set that time back."""
    path = _blob(home, sha256)
    return not since or not path.exists() or path.stat().st_ctime > since.timestamp() - 1


def size(home: Home, sha256: str) -> int:
    return path.stat().st_size if (path := _blob(home, sha256)).exists() else 0


def _batches(home: Home) -> list[Path]:
    return sorted((home.bronze / "ledger").glob("*.jsonl"), key=str)


def locked(home: Home) -> BaseFileLock:
    """The ledger's lock. It is not the writer's, so that files can arrive while a run is busy with earlier ones."""
    home.create()
    return FileLock(home.bronze / "ledger.lock")


def append(home: Home, entries: list[Entry]) -> None:
    """Each batch is a file of its own, so that a crash leaves all of it or none."""
    if entries:
        number = max((int(path.stem) for path in _batches(home)), default=0) + 1
        lines = "".join(entry.model_dump_json(exclude_none=True) + "\n" for entry in entries)
        write_file(home.bronze / "ledger" / f"{number:08}.jsonl", lines.encode())


def ledger(home: Home) -> dict[str, list[Entry]]:
    """Each file's entries, oldest first."""
    entries = defaultdict(list)
    for path in _batches(home):
        for entry in _read_batch(path, path.stat().st_mtime_ns):
            entries[entry.sha256].append(entry)
    return dict(entries)


@lru_cache(maxsize=2**17)
def _read_batch(path: Path, _modified: int) -> list[Entry]:
    return [Entry.model_validate_json(line) for line in path.read_bytes().splitlines()]
