"""Proof that the checks work: the demo's latest quarter is imported once clean, and once with each fault."""

import os
import shutil
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from functools import partial
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from assay.checks.demo import demo_matches_its_summary
from assay.demo import demo_files, write_demo
from assay.demo.universe import QUARTER_ENDS, DemoFile
from assay.model.checks import Blocked
from assay.model.errors import AssayError
from assay.model.progress import Reporter
from assay.research.queue import Item, queue
from assay.store import check_log
from assay.store.home import Home
from assay.store.snapshot import Snapshot

from ..runs import run
from .faults import FAULTS, OF_THE_PLATFORM, Scene

# Each holds Dagster, PyTorch and Great Expectations in memory.
_MOST_WORKERS = 4


@dataclass(frozen=True)
class Drill:
    """One run, and what it raised."""

    fault: str | None
    run_id: str
    published: bool
    raised: list[Item]

    @property
    def report(self) -> dict[str, Any]:
        fault = FAULTS[self.fault or ""]
        first = self.raised[0] if self.raised else None
        return {
            "fault": self.fault,
            "description": fault.__doc__,
            "caught": bool(first) and self.published != (fault in OF_THE_PLATFORM),
            "published": self.published,
            "run_id": self.run_id,
            "check": first and first.rule,
            "subject": first and first.subject,
            "expected": first and (first.expected or "what its source's format allows"),
            "observed": first and (first.observed or first.reason),
            "locator": first and first.locator,
            "checks": list(dict.fromkeys(item.rule for item in self.raised)),
        }


def run_drills(faults: Sequence[str], reporter: Reporter) -> tuple[Drill, list[Drill]]:
    """The clean run, and one for each fault. With none named, all."""
    if unknown := set(faults) - FAULTS.keys():
        raise AssayError(f"there is no fault called {unknown.pop()!r}. Choose from {', '.join(FAULTS)}")
    names = [None, *(faults or FAULTS)]
    with TemporaryDirectory(prefix="assay-redteam-") as scratch:
        reporter.progress("Building a scratch store")
        home = Home(Path(scratch).resolve() / "before")
        run(home, catalogs=[write_demo(home, [file for file in demo_files() if not _is_news(file)])])
        with ProcessPoolExecutor(min(os.cpu_count() or 1, _MOST_WORKERS), mp_context=get_context("spawn")) as pool:
            clean, *drills = reporter.track("Injecting faults", pool.map(partial(_drill, home), names), len(names))
    return clean, drills


def _is_news(file: DemoFile) -> bool:
    return file.name == "prices.csv" or file.name.endswith(f"{QUARTER_ENDS[-1]}.htm")


def _queue(home: Home) -> list[Item]:
    with Snapshot(home) as snapshot:
        return queue(home, snapshot)


def _drill(before: Home, fault: str | None) -> Drill:
    home = Home(shutil.copytree(before.root, before.root.with_name(fault or "clean")))
    with ExitStack() as patches, suppress(Blocked):
        scene = Scene(home, {file.name: file for file in demo_files() if _is_news(file)}, patches)
        if fault:
            FAULTS[fault](scene)
        run(home, catalogs=[write_demo(home, scene.news.values())])
    *_, last = check_log.results(home)
    # A real store has no summary to be held to, so no fault may count as caught by it.
    raised = [item for item in _queue(home) if not fault or item.rule != demo_matches_its_summary.__name__]
    published = home.snapshot.read_bytes() != before.snapshot.read_bytes()
    shutil.rmtree(home.root)
    return Drill(fault, last.run_id, published, raised)
