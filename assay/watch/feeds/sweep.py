"""What the feeds share during one pass, and the shape of their work."""

import hashlib
import math
import threading
import time
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable
from concurrent.futures import Future
from contextlib import ExitStack, closing
from functools import cached_property, lru_cache
from typing import Any, NamedTuple, TypeVar, cast, get_args

from assay.model.metadata import Entry, Metadata
from assay.model.services import ExtraName
from assay.model.settings import Settings
from assay.model.time import new_york_date, now
from assay.sources.http import Client, Download
from assay.store import bronze
from assay.store.home import Home
from assay.store.intake import Arrival
from assay.watch.feeds.cursors import Cursors, Mark
from assay.watch.feeds.known import Known
from assay.watch.watchlist import Watchlist

T = TypeVar("T")
C = TypeVar("C", bound=Client)

Step = Callable[[], "Found"]
Found = Iterable[Arrival | Mark | Step]
"""Files and marks, which enter bronze together or not at all, and further steps, which each succeed or fail alone."""


class Poll(NamedTuple):
    """The first step for one company, fund or drug."""

    subject: str
    client: Client
    step: Step


def arrival(name: str, file: Download, **metadata: Any) -> Arrival:
    return Arrival(name, lambda: file.body, Metadata(url=file.url, **metadata))


def fingerprint(value: object) -> str:
    return hashlib.sha256(repr(value).encode()).hexdigest()[:16]


class Sweep(ExitStack):
    """The ledger is every feed's cursor, and this holds it as it stood when the pass began."""

    def __init__(self, home: Home, settings: Settings, deadline: float) -> None:
        super().__init__()
        self.home, self.settings, self.deadline = home, settings, deadline
        self.watchlist = Watchlist.read(home)
        self.began = now()
        self.today = new_york_date(self.began)
        self.cursors = {feed: Cursors(home, feed) for feed in get_args(ExtraName)}
        self._ledger = bronze.ledger(home)
        self._names: dict[str, set[str]] = {}
        self._clients: dict[type[Client], Client] = {}
        self._lock = threading.Lock()
        self._answer: Callable[[Hashable], Future[Any]] = lru_cache(128)(lambda _: Future())

    @property
    def hurried(self) -> bool:
        return self.deadline < math.inf

    @property
    def spent(self) -> bool:
        return time.monotonic() >= self.deadline

    def client(self, kind: type[C]) -> C:
        if kind not in self._clients:
            client = kind(self.settings.sources, self.home.logs, self.home.cache)
            client.deadline = self.deadline
            self._clients[kind] = self.enter_context(closing(client))
        return cast(C, self._clients[kind])

    def once(self, question: Hashable, ask: Callable[[], T]) -> T:
        """Give feeds that ask the same thing one answer, or one failure."""
        with self._lock:
            answer: Future[T] = self._answer(question)
            first = not (answer.running() or answer.done()) and answer.set_running_or_notify_cancel()
        if first:
            try:
                answer.set_result(ask())
            except Exception as error:  # noqa: BLE001 - `result` raises it, to every asker
                answer.set_exception(error)
        return answer.result()

    def holds(self, file: Download) -> bool:
        return hashlib.sha256(file.body).hexdigest() in self._ledger

    def entries(self, feed: str, cik: str | None = None) -> list[Entry]:
        """What a feed has brought of a company, or of no company, oldest first. A withdrawn file still counts."""
        return self._by_feed.get((feed, cik), [])

    def names(self, feed: str) -> set[str]:
        """Those of the files that a feed has brought of no company."""
        if feed not in self._names:
            self._names[feed] = {entry.name for entry in self.entries(feed)}
        return self._names[feed]

    @cached_property
    def known(self) -> Known:
        return Known(self.home)

    @cached_property
    def accessions(self) -> set[str | None]:
        """The filings that are in. Exhibits enter with their main document, so that one stands for all."""
        described = (entry.metadata for entries in self._ledger.values() for entry in entries)
        return {known.accession for known in described if not (known.form or "").startswith("EX-")}

    @cached_property
    def _by_feed(self) -> dict[tuple[str | None, str | None], list[Entry]]:
        grouped = defaultdict(list)
        for entries in self._ledger.values():
            for entry in entries:
                grouped[entry.feed, entry.metadata.cik].append(entry)
        return grouped
