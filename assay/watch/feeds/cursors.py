"""How far each extra feed has come. The ledger cannot say when an answer was empty or unchanged.

They are a cache: without them a feed asks for everything again, and keeps only what bronze lacks.
"""

import json
from collections.abc import Iterable
from contextlib import suppress
from datetime import date
from typing import NamedTuple

from assay.store.home import Home, write_file


class Mark(NamedTuple):
    """A cursor's new value, which is stored only after the files that came with it."""

    key: str
    value: str


class Cursors(dict[str, str]):
    def __init__(self, home: Home, feed: str) -> None:
        self._path = home.cache / "cursors" / f"{feed}.json"
        with suppress(OSError, ValueError, TypeError):
            self.update(json.loads(self._path.read_bytes()))

    def day(self, key: str) -> date | None:
        return date.fromisoformat(self[key][:10]) if key in self else None

    def is_due(self, key: str, today: date, days: int = 1) -> bool:
        return not (last := self.day(key)) or not 0 <= (today - last).days < days

    def advance(self, marks: Iterable[Mark]) -> None:
        self.update(marks)
        write_file(self._path, json.dumps({key: value for key, value in self.items() if value}).encode())
