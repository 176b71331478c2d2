"""The checks that stand between the warehouse and its readers. Those in SQL are dbt's tests."""

from collections.abc import Iterator
from contextlib import contextmanager

from assay.checks import content, dbt_tests, demo, evidence, history
from assay.checks.inspection import Check, Inspection
from assay.model.checks import CheckResult
from assay.model.settings import Settings
from assay.store.home import Home
from assay.store.snapshot import Snapshot

OF_BRONZE = Check.of(evidence.bronze_is_intact)
BEFORE_PUBLISHING = [
    Check.of(history.intervals_do_not_overlap),
    Check.of(evidence.citations_hold),
    Check.of(content.values_are_in_range),
    Check.of(content.values_are_plausible, blocking=False),
    Check.of(demo.demo_matches_its_summary),
]


@contextmanager
def published(home: Home) -> Iterator[Inspection]:
    """The whole of the snapshot that readers see."""
    with Snapshot(home) as snapshot:
        yield Inspection(snapshot.con, home, Settings.model_validate(snapshot.settings), "audit")


def inspect_all(home: Home) -> list[CheckResult]:
    with published(home) as inspection:
        return [check.run(inspection) for check in BEFORE_PUBLISHING + dbt_tests.stored_tests(inspection)]
