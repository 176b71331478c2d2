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
from assay.sources.extra import Extra
from assay.sources.http import INTERRUPTED, MB, Client, Refused
from assay.store import intake
from assay.store.home import Home, write_file
from assay.store.intake import Arrival
from assay.watch.feeds import EXTRA_POLLS, POLLS
from assay.watch.feeds.cursors import Mark
from assay.watch.feeds.sweep import Step, Sweep

FEEDS, EXTRAS = tuple(POLLS), tuple(EXTRA_POLLS)

# All that a crash can lose.
_BATCH_SECONDS = 2
_BATCH_BYTES = 32 * MB
# Steps handed to each thread ahead of time, so that none idles while a batch is written.
_STEPS_AHEAD = 2
# Nobody waits for a scheduled pass, but its run does.
_UNATTENDED_SECONDS = 600

_Taken = list[Arrival | Mark | Step] | None


@dataclass
class Collected:
    new: list[str] = field(default_factory=list)
    """The ids of the files that the ledger gained or now describes otherwise."""
    failures: list[str] = field(default_factory=list)
    notes: list[tuple[str, str]] = field(default_factory=list)
    """Each extra source that failed or ran out of time, and how."""


def collect(
    home: Home,
    settings: Settings,
    feeds: Sequence[str] = FEEDS,
    reporter: Reporter = Reporter(),  # noqa: B008 - it has no state
    seconds: float | None = None,
) -> Collected:
    """With `seconds`, no step starts after that long, and the next pass begins with what this one did not finish."""
    polls = POLLS | EXTRA_POLLS
    if unknown := set(feeds) - set(polls):
        raise AssayError(f"there is no feed {min(unknown)!r}. Choose from: {', '.join(polls)}")
    deadline = math.inf if seconds is None else time.monotonic() + seconds
    rotas = {feed: _Rota(home, feed) for feed in polls if feed in feeds and feed not in settings.sources.switched_off}
    with Sweep(home, settings, deadline) as sweep:
        queue = [
            ((rota.polled.get(poll.subject, 0), place), _Job(feed, *poll))
            for feed, rota in rotas.items()
            for place, poll in enumerate(polls[feed](sweep))
            if feed in FEEDS or sweep.cursors[feed].is_due(_failed(poll.subject), sweep.today)
        ]
        work = _Work(sweep, [job for _, job in sorted(queue, key=lambda pair: pair[0])], reporter)
        try:
            work.run()
        finally:
            work.admit()
            for feed, rota in rotas.items():
                rota.mark(work.finished(feed), sweep.began.timestamp())
    return work.collected


def _failed(subject: str) -> str:
    return f"failed: {subject}"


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
        self._running: dict[Future[_Taken], _Job] = {}
        self._unfinished = Counter((job.feed, job.subject) for job in jobs)
        self._refusing: set[Client] = set()
        self._done = 0
        self._batch: defaultdict[str, list[Arrival]] = defaultdict(list)
        self._marks: defaultdict[str, list[Mark]] = defaultdict(list)
        self._began = self._batch_began = time.monotonic()
        self._main_work_is_done = False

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
            left = Counter(feed for (feed, _), steps in self._unfinished.items() if steps and feed in EXTRAS)
            for feed in sorted(left.keys() - {client.name for client in self._refusing}):
                self.collected.notes.append((feed, f"is slow, so a later pass asks about {left[feed]} more"))
        finally:
            for client in pools:
                client.stop(INTERRUPTED)
            for pool in pools.values():
                pool.shutdown(cancel_futures=True)

    def admit(self) -> None:
        for feed, files in self._batch.items():
            admitted = intake.admit(self._sweep.home, files, feed=feed)
            self.collected.new += admitted.new + admitted.corrected
            for name, reason in admitted.rejected:
                self._report(feed, feed, f"{name}: {reason}")
        for feed, marks in self._marks.items():
            self._sweep.cursors[feed].advance(marks)
        self._batch.clear()
        self._marks.clear()
        self._batch_began = time.monotonic()

    def finished(self, feed: str) -> list[str]:
        return [subject for (of, subject), steps in self._unfinished.items() if of == feed and not steps]

    def _start(self, pools: dict[Client, ThreadPoolExecutor]) -> bool:
        busy = Counter(job.client for job in self._running.values())
        self._main_work_is_done = not any(
            busy[client] or (waiting and client not in self._refusing)
            for client, waiting in self._waiting.items()
            if not isinstance(client, Extra)
        )
        for client, waiting in self._waiting.items():
            if client not in self._refusing and self._has_time(client):
                for _ in range(min(len(waiting), client.threads * _STEPS_AHEAD - busy[client])):
                    job = waiting.popleft()
                    self._running[pools[client].submit(self._take, job)] = job
        return bool(self._running)

    def _has_time(self, client: Client) -> bool:
        """An extra source works while the main ones do, and after that only within its allowance."""
        if isinstance(client, Extra) and self._main_work_is_done:
            allowance = max(client.allowance, _UNATTENDED_SECONDS * self._sweep.hurried)
            return not self._sweep.spent and time.monotonic() < self._began + allowance
        return not self._sweep.spent

    def _take(self, job: _Job) -> _Taken:
        if not self._has_time(job.client):
            return None
        found = list(job.step())
        # Intake judges each file alone. It could keep a report and turn down its exhibit, and the filing would be done.
        for file in found:
            if isinstance(file, Arrival):
                try:
                    registry.recognise(Content(file.read()))
                except Unreadable as error:
                    raise Unreadable(f"{error} ({file.metadata.url})") from None
        return found

    def _settle(self, job: _Job, future: Future[_Taken]) -> None:
        try:
            if (found := future.result()) is None:
                return
        except Refused as refusal:
            if job.client not in self._refusing:
                self._refusing.add(job.client)
                self._report(job.feed, job.client.name, str(refusal))
                if job.feed in EXTRAS:
                    # To the back of the rota, in case it is this question on which the service fails.
                    self._unfinished[job.feed, job.subject] -= 1
            return
        except AssayError as failure:
            self._report(job.feed, f"{job.feed} of {job.subject}", str(failure))
            found = [Mark(_failed(job.subject), str(self._sweep.today))] if job.feed in EXTRAS else []
        if files := [file for file in found if isinstance(file, Arrival)]:
            # A batch keeps one description of the same bytes, and two filings need one each to count as done.
            if not {file.read() for file in files}.isdisjoint(other.read() for other in self._batched()):
                self.admit()
            self._batch[job.feed] += files
        if marks := [mark for mark in found if isinstance(mark, Mark)]:
            self._marks[job.feed] += marks
        steps = [job._replace(step=step) for step in found if not isinstance(step, Arrival | Mark)]
        # Ahead of the other subjects, so that a pass which is cut short leaves few of them half done.
        self._waiting[job.client].extendleft(reversed(steps))
        self._unfinished[job.feed, job.subject] += len(steps) - 1
        self._done += 1

    def _report(self, feed: str, what: str, reason: str) -> None:
        if feed in EXTRAS:
            self.collected.notes.append((what, f"could not be fetched, and the rest goes on without it: {reason}"))
        else:
            self.collected.failures.append(f"{what}: {reason}")

    def _batched(self) -> Iterator[Arrival]:
        return (file for files in self._batch.values() for file in files)
