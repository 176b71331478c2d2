"""The checks that stand between the warehouse and its readers. Those in SQL are dbt's tests."""

from assay.checks import content, dbt_tests, demo, evidence, history
from assay.checks.inspection import AUDIT, Check, Inspection
from assay.model.checks import CheckResult
from assay.model.settings import Settings
from assay.store.snapshot import Snapshot

OF_BRONZE = Check.of(evidence.bronze_is_intact)
BEFORE_PUBLISHING = [
    Check.of(history.rows_accounted),
    Check.of(history.intervals_do_not_overlap),
    Check.of(evidence.citations_hold),
    Check.of(content.values_are_in_range),
    Check.of(content.values_are_plausible, blocking=False),
    Check.of(demo.demo_matches_its_summary),
]


def published(snapshot: Snapshot) -> Inspection:
    """The whole of the snapshot that readers see."""
    return Inspection(snapshot.con, snapshot.home, Settings.model_validate(snapshot.settings), AUDIT)


def inspect_all(snapshot: Snapshot) -> list[CheckResult]:
    inspection = published(snapshot)
    return [check.run(inspection) for check in BEFORE_PUBLISHING + dbt_tests.stored_tests(inspection)]
