"""The append-only record of every fetch, and what it adds up to."""

import os
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import Literal

from pydantic import BaseModel

Outcome = Literal["data", "not_found", "query_failed"]

_LOG = "fetches.jsonl"
_CHECKPOINT = "fetches.checkpoint.json"
_CHECKPOINT_BYTES = 2**20


class Fetch(BaseModel):
    at: datetime
    source: str
    url: str
    """The query that ran, less any key."""
    outcome: Outcome
    reason: str | None = None
    attempts: int = 1
    request: str | None = None
    """What was asked for, where the URL for that changes from day to day."""


class Health(BaseModel):
    """One source's record. A confirmed empty answer is a success."""

    source: str
    last_attempt: datetime
    last_success: datetime | None = None
    fetches: int = 0
    failures: int = 0
    not_found: int = 0
    standing: dict[str, Fetch] = {}
    """The last failure of each request that has not succeeded since."""

    def count(self, fetch: Fetch) -> None:
        self.last_attempt = fetch.at
        self.fetches += 1
        self.not_found += fetch.outcome == "not_found"
        if fetch.outcome == "query_failed":
            self.failures += 1
            self.standing[fetch.request or fetch.url] = fetch
        else:
            self.last_success = fetch.at
            self.standing.pop(fetch.request or fetch.url, None)


class Standing(BaseModel):
    """How an extra source last fared at one address."""

    base: str
    answered: bool = False
    failures: int = 0
    """In a row."""
    rests_until: datetime | None = None

    @classmethod
    def read(cls, logs: Path, source: str, base: str) -> "Standing":
        with suppress(OSError, ValueError):
            if (standing := cls.model_validate_json((logs / f"{source}.standing.json").read_bytes())).base == base:
                return standing
        return cls(base=base)

    def write(self, logs: Path, source: str) -> None:
        (logs / f"{source}.standing.json").write_text(self.model_dump_json())


class _Tally(BaseModel):
    """The sum of the log's first bytes, kept so that a year of polls need not be read for each summary."""

    first_line: bytes = b""
    offset: int = 0
    sources: dict[str, Health] = {}


def record(logs: Path, fetch: Fetch) -> None:
    logs.mkdir(parents=True, exist_ok=True)
    # One write in append mode, so that the lines of several processes never mix.
    with (logs / _LOG).open("a+b") as log:
        log.seek(max(log.tell() - 1, 0))
        # A line that a full disk tore must not take this one with it.
        start = b"" if log.read(1) in b"\n" else b"\n"
        log.write(start + fetch.model_dump_json(exclude_defaults=True).encode() + b"\n")


def summary(logs: Path) -> list[Health]:
    if not (logs / _LOG).exists():
        return []
    with (logs / _LOG).open("rb") as log:
        tally = _resume(logs, log.readline())
        start = log.seek(tally.offset)
        for line in log:
            if not line.endswith(b"\n"):
                break  # It is still being written.
            tally.offset += len(line)
            with suppress(ValueError):  # A full disk can tear a line.
                fetch = Fetch.model_validate_json(line)
                if fetch.source not in tally.sources:
                    tally.sources[fetch.source] = Health(source=fetch.source, last_attempt=fetch.at)
                tally.sources[fetch.source].count(fetch)
    if tally.offset - start > _CHECKPOINT_BYTES:
        with suppress(OSError):  # A reader may have no right to write.
            (partial := logs / f".partial-{os.getpid()}").write_text(tally.model_dump_json())
            partial.replace(logs / _CHECKPOINT)
    return [tally.sources[source] for source in sorted(tally.sources)]


def _resume(logs: Path, first_line: bytes) -> _Tally:
    """The checkpoint, unless the log has been replaced since."""
    with suppress(OSError, ValueError):
        if (tally := _Tally.model_validate_json((logs / _CHECKPOINT).read_bytes())).first_line == first_line:
            return tally
    return _Tally(first_line=first_line)
