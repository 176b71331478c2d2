"""Build a store again from its bronze and its settings alone, and compare the two."""

from collections.abc import Callable, Iterator
from datetime import date, datetime

import tomlkit

from assay.model.checks import CheckResult
from assay.model.errors import AssayError
from assay.model.parsed import Dated
from assay.model.progress import Reporter
from assay.model.settings import Settings
from assay.research.comparison import Fault, differences
from assay.research.originals import Originals
from assay.research.verification import result_of
from assay.store.home import Home
from assay.store.snapshot import Snapshot

Pipeline = Callable[[Home], object]


def rebuild(snapshot: Snapshot, originals: Originals, pipeline: Pipeline, reporter: Reporter) -> CheckResult:
    return result_of("rebuild_gives_the_same_gold", _faults(snapshot, originals, pipeline, reporter))


def _faults(snapshot: Snapshot, originals: Originals, pipeline: Pipeline, reporter: Reporter) -> Iterator[Fault]:
    if snapshot.settings_edited:
        yield Fault("assay.toml", "the snapshot's settings", "later edits, which `assay refresh` applies")
        return
    with originals.scratch(snapshot) as scratch:
        # A dump leaves out the outside services, and with them the webhook.
        settings = Settings.read(snapshot.home.settings).model_dump(exclude_none=True)
        scratch.settings.write_text(tomlkit.dumps(settings), "utf-8")
        try:
            pipeline(scratch)
        except AssayError as error:
            yield Fault("the rebuild", "a snapshot", f"that {error}")
            return
        with Snapshot(scratch) as rebuilt:
            faults = [*_gold_faults(snapshot, rebuilt, reporter), *_timeline_faults(snapshot, rebuilt)]
            if faults and (then := _code_hash(snapshot)) != (present := _code_hash(rebuilt)):
                yield Fault("the code", f"{then}, which published", f"{present}, which `assay refresh` applies")
        yield from faults


def _gold_faults(snapshot: Snapshot, rebuilt: Snapshot, reporter: Reporter) -> Iterator[Fault]:
    views, fresh_views = _views(snapshot), _views(rebuilt)
    for view in sorted(views ^ fresh_views):
        yield Fault(view, "it in both stores", f"it only in the {'published' if view in views else 'rebuilt'} one")
    days = _days(snapshot)
    for day in reporter.track("Comparing gold", days, len(days)):
        # Pinned to the moment, in case a writer has published since.
        with (
            Snapshot(snapshot.home, day, datetime.fromisoformat(snapshot.moment)) as ours,
            Snapshot(rebuilt.home, day) as theirs,
        ):
            for view in sorted(views & fresh_views):
                yield from _compared(ours, theirs, view, f"{view} as of {day}")


def _timeline_faults(snapshot: Snapshot, rebuilt: Snapshot) -> Iterator[Fault]:
    """Gold only filters these by date, so they stand for all the days that were not compared."""
    for table in Dated.tables():
        yield from _compared(snapshot, rebuilt, str(table), f"{table} over all dates")


def _compared(ours: Snapshot, theirs: Snapshot, relation: str, subject: str) -> list[Fault]:
    return [fault._replace(subject=subject) for fault in differences(ours.con, theirs.con, relation)]


def _views(snapshot: Snapshot) -> set[str]:
    views = snapshot.rows("SELECT table_name FROM information_schema.tables WHERE table_schema = 'gold'")
    return {f"gold.{view['table_name']}" for view in views}


def _days(snapshot: Snapshot) -> list[date]:
    """The present, and days spread over those on which something was published."""
    [spread] = snapshot.rows(
        """SELECT quantile_disc(published_at, [0, 0.25, 0.5, 0.75, 0.95]) AS days
           FROM (SELECT published_at FROM gold.documents UNION SELECT published_at FROM gold.figures)"""
    )
    return sorted({snapshot.as_of, *(spread["days"] or [])}, reverse=True)


def _code_hash(snapshot: Snapshot) -> str:
    return str(snapshot.rows("SELECT arg_max(code_hash, published_at) AS hash FROM store.snapshots")[0]["hash"])
