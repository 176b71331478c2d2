"""How long work tells the person who started it where it is."""

from collections.abc import Iterable, Iterator
from typing import TypeVar

T = TypeVar("T")


class Reporter:
    """Silent, as in a run from the UI. The command line's draws a progress bar."""

    def progress(self, stage: str, done: int = 0, total: int | None = None) -> None:
        pass

    def track(self, stage: str, items: Iterable[T], total: int) -> Iterator[T]:
        if total:
            self.progress(stage, 0, total)
        for done, item in enumerate(items, 1):
            yield item
            self.progress(stage, done, total)
