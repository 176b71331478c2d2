"""One pass over the services: fetch what the watchlist wants and bronze lacks."""

import json
import math
import time
from collections import Counter, defaultdict, deque
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from assay.model.errors import AssayError, Unreadable
from assay.model.progress import Reporter
from assay.model.settings import Settings
from assay.parsers import registry
from assay.parsers.content import Content
from assay.sources.http import MB, Client, Refused
from assay.store import intake
from assay.store.home import Home, write_file
from assay.store.intake import Arrival
from assay.watch.feeds import POLLS
from assay.watch.feeds.sweep import Step, Sweep

FEEDS = tuple(POLLS)

# All that a crash can lose.
_BATCH_SECONDS = 2
_BATCH_BYTES = 32 * MB
# Steps handed to each thread ahead of time, so that none idles while a batch is written.
_STEPS_AHEAD = 2


@dataclass
class Collected:
    new: list[str] = field(default_factory=list)
    """The ids of the files that the ledger gained or now describes otherwise."""
    failures: list[str] = field(default_factory=list)


def collect(
    home: Home,
    settings: Settings,
    feeds: Sequence[str] = FEEDS,
    reporter: Reporter = Reporter(),  # noqa: B008 - it has no state
    seconds: float | None = None,
) -> Collected:
    """With `seconds`, no step starts after that long, and the next pass begins with what this one did not finish."""
    if unknown := set(feeds) - set(FEEDS):
        raise AssayError(f"there is no feed {min(unknown)!r}. Choose from: {', '.join(FEEDS)}")
    deadline = math.inf if seconds is None else time.monotonic() + seconds
    rotas = {feed: _Rota(home, feed) for feed in FEEDS if feed in feeds}
    with Sweep(home, settings, deadline) as sweep:
        queue = [
            ((rota.polled.get(poll.subject, 0), place), _Job(feed, *poll))
            for feed, rota in rotas.items()
            for place, poll in enumerate(POLLS[feed](sweep))
        ]
        work = _Work(sweep, [job for _, job in sorted(queue, key=lambda pair: pair[0])], reporter)
        try:
            work.run()
        finally:
            work.admit()
            for feed, rota in rotas.items():
                rota.mark(work.finished(feed), sweep.began.timestamp())
    return work.collected


class _Rota:
    """When each subject of a feed was last polled to the end. It decides only the order, so it is a cache."""

    def __init__(self, home: Home, feed: str) -> None:
        self._path: Path = home.cache / "polls" / f"{feed}.json"
        self.polled: dict[str, float] = {}
        with suppress(OSError, ValueError):
            self.polled = json.loads(self._path.read_bytes())

    def mark(self, subjects: Iterable[str], moment: float) -> None:
        if marks := dict.fromkeys(subjects, moment):
            write_file(self._path, json.dumps(self.polled | marks).encode())


class _Job(NamedTuple):
    feed: str
    subject: str
    client: Client
    step: Step


class _Work:
    """Steps run in each service's own threads. This thread alone schedules them, and writes to bronze."""

    def __init__(self, sweep: Sweep, jobs: list[_Job], reporter: Reporter) -> None:
        self.collected = Collected()
        self._sweep, self._reporter = sweep, reporter
        self._waiting: defaultdict[Client, deque[_Job]] = defaultdict(deque)
        for job in jobs:
            self._waiting[job.client].append(job)
        self._running: dict[Future[list[Arrival | Step] | None], _Job] = {}
        self._unfinished = Counter((job.feed, job.subject) for job in jobs)
        self._refusing: set[Client] = set()
        self._done = 0
        self._batch: defaultdict[str, list[Arrival]] = defaultdict(list)
        self._batch_began = time.monotonic()

    def run(self) -> None:
        pools = {client: ThreadPoolExecutor(client.threads, client.name) for client in self._waiting}
        try:
            while self._start(pools):
                self._reporter.progress("Fetching", self._done, self._done + self._unfinished.total())
                for future in wait(self._running, _BATCH_SECONDS, FIRST_COMPLETED).done:
                    self._settle(self._running.pop(future), future)
                size = sum(len(file.read()) for file in self._batched())
                if size > _BATCH_BYTES or time.monotonic() - self._batch_began > _BATCH_SECONDS:
                    self.admit()
        finally:
            for client in pools:
                client.stop("the pass was interrupted")
            for pool in pools.values():
                pool.shutdown(cancel_futures=True)

    def admit(self) -> None:
        for feed, files in self._batch.items():
            admitted = intake.admit(self._sweep.home, files, feed=feed)
            self.collected.new += admitted.new + admitted.corrected
            self.collected.failures += [f"{feed}: {name}: {reason}" for name, reason in admitted.rejected]
        self._batch.clear()
        self._batch_began = time.monotonic()

    def finished(self, feed: str) -> list[str]:
        return [subject for (of, subject), steps in self._unfinished.items() if of == feed and not steps]

    def _start(self, pools: dict[Client, ThreadPoolExecutor]) -> bool:
        busy = Counter(job.client for job in self._running.values())
        for client, waiting in self._waiting.items():
            if client not in self._refusing and not self._sweep.spent:
                for _ in range(min(len(waiting), client.threads * _STEPS_AHEAD - busy[client])):
                    job = waiting.popleft()
                    self._running[pools[client].submit(self._take, job.step)] = job
        return bool(self._running)

    def _take(self, step: Step) -> list[Arrival | Step] | None:
        if self._sweep.spent:
            return None
        found = list(step())
        # Intake judges each file alone. It could keep a report and turn down its exhibit, and the filing would be done.
        for file in found:
            if isinstance(file, Arrival):
                try:
                    registry.recognise(Content(file.read()))
                except Unreadable as error:
                    raise Unreadable(f"{error} ({file.metadata.url})") from None
        return found

    def _settle(self, job: _Job, future: Future[list[Arrival | Step] | None]) -> None:
        try:
            if (found := future.result()) is None:
                return
        except Refused as refusal:
            if job.client not in self._refusing:
                self._refusing.add(job.client)
                self.collected.failures.append(f"{job.client.name}: {refusal}")
            return
        except AssayError as failure:
            self.collected.failures.append(f"{job.feed} of {job.subject}: {failure}")
            found = []
        if files := [file for file in found if isinstance(file, Arrival)]:
            # A batch keeps one description of the same bytes, and two filings need one each to count as done.
            if any(file.read() == other.read() for file in files for other in self._batched()):
                self.admit()
            self._batch[job.feed] += files
        steps = [job._replace(step=step) for step in found if not isinstance(step, Arrival)]
        # Ahead of the other subjects, so that a pass which is cut short leaves few of them half done.
        self._waiting[job.client].extendleft(reversed(steps))
        self._unfinished[job.feed, job.subject] += len(steps) - 1
        self._done += 1

    def _batched(self) -> Iterator[Arrival]:
        return (file for files in self._batch.values() for file in files)
