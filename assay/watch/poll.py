"""One pass over the services and the inbox. Two passes over a feed would fetch everything twice, so they take turns."""

import threading
from collections.abc import Sequence
from concurrent.futures import Future
from contextlib import ExitStack
from dataclasses import dataclass, field

from filelock import FileLock, Timeout

from assay.model.progress import Reporter
from assay.model.settings import Settings
from assay.store.home import Home
from assay.store.intake import Intake
from assay.watch import inbox
from assay.watch.collect import EXTRAS, FEEDS, collect

INBOX = "inbox"
EVERYTHING = (*FEEDS, *EXTRAS, INBOX)


@dataclass
class Polled:
    intake: Intake = field(default_factory=Intake)
    failures: list[str] = field(default_factory=list)
    notes: list[tuple[str, str]] = field(default_factory=list)
    """Each extra source that failed or ran out of time, and how."""


def poll(
    home: Home,
    settings: Settings,
    feeds: Sequence[str] = EVERYTHING,
    reporter: Reporter | None = None,
    seconds: float | None = None,
    patience: float = -1,
) -> Polled:
    """Spend at most `seconds`. Raises Timeout if another pass holds a feed for longer than `patience`."""
    polled, reporter = Polled(), reporter or Reporter()
    home.create()
    with ExitStack() as held:
        for feed in sorted(feeds):
            try:
                held.enter_context(_lock(home, feed).acquire(0))
            except Timeout:
                reporter.progress("Waiting for another pass over the sources to finish")
                held.enter_context(_lock(home, feed).acquire(patience))
        if INBOX in feeds:
            polled.intake = inbox.take_in(home, demo=bool(settings.demo_clock), wait=patience < 0)
        if live := [feed for feed in feeds if feed != INBOX]:
            collected = collect(home, settings, live, reporter, seconds)
            polled.intake.new += collected.new
            polled.failures, polled.notes = collected.failures, collected.notes
    return polled


def is_under_way(home: Home) -> bool:
    try:
        for feed in EVERYTHING:
            with _lock(home, feed).acquire(0.5):
                pass
    except Timeout:
        return True
    return False


def _lock(home: Home, feed: str) -> FileLock:
    return FileLock(home.logs / f"{feed}.lock")


class Download(threading.Thread):
    """A pass in the background, so that Dagster can start and files be parsed while the rate limit is waited out."""

    def __init__(self, home: Home, settings: Settings, reporter: Reporter) -> None:
        super().__init__(daemon=True)
        self._arguments = home, settings, EVERYTHING, reporter
        self._result: Future[Polled] = Future()
        self.start()

    def run(self) -> None:
        try:
            self._result.set_result(poll(*self._arguments))
        except Exception as error:  # noqa: BLE001 (raised again by `result`)
            self._result.set_exception(error)

    def result(self) -> Polled:
        return self._result.result()
