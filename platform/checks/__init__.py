"""The library's checks as Dagster's asset checks."""

from collections.abc import Callable, Generator, Iterator
from typing import TypeVar

import dagster as dg

from assay.checks import BEFORE_PUBLISHING, dbt_tests
from assay.checks.inspection import Check, Inspection
from assay.model.checks import SHAPE, Blocked, CheckResult, Failure
from assay.model.time import now
from assay.store import check_log, shape, warehouse

from ..dbt_project import DbtProject, code_hash
from ..resources import Store

T = TypeVar("T")
_FAILURES_SHOWN = 20


def before_publishing(project: DbtProject) -> list[Check]:
    tests = (node for node in project.manifest["nodes"].values() if node["resource_type"] == "test")
    return BEFORE_PUBLISHING + [
        dbt_tests.dbt_test(node["schema"], node["name"], node["config"]["meta"]["description"]) for node in tests
    ]


def spec(check: Check, asset: str) -> dg.AssetCheckSpec:
    return dg.AssetCheckSpec(check.name, asset=asset, description=check.description, blocking=check.blocking)


def enforce(checks: list[Check], context: dg.AssetExecutionContext, store: Store) -> Iterator[dg.AssetCheckResult]:
    """Check what has changed since the last snapshot, and raise Blocked unless every blocking check passes."""
    since = warehouse.checked_until(store.con, store.home, code_hash())
    inspection = Inspection(store.con, store.home, store.settings, context.run.run_id, since)
    results = [check.run(inspection) for check in checks]
    check_log.record(store.home, results)
    yield from (_reported(result.check, result.failures, blocking=result.blocking) for result in results)
    if failures := [failure for result in results if result.blocking for failure in result.failures]:
        raise Blocked(failures)


def shape_spec(asset: dg.AssetSpec) -> dg.AssetCheckSpec:
    return dg.AssetCheckSpec(SHAPE, asset=asset.key, description=shape.__doc__, blocking=True)


def in_shape(
    context: dg.AssetExecutionContext, store: Store, write: Callable[[], T]
) -> Generator[dg.AssetCheckResult, None, T]:
    """Pandera checks within each write, so that nothing misshapen is stored. This reports what it found."""
    keys = {key.asset_key.path[-1]: key.asset_key for key in context.selected_asset_check_keys}
    try:
        written = write()
    except Blocked as blocked:
        record_shape(context, store, blocked.failures)
        asset = keys.get(blocked.failures[0].subject, next(iter(keys.values())))
        yield _reported(SHAPE, blocked.failures, asset=asset)
        raise
    yield from (_reported(SHAPE, [], asset=asset) for asset in keys.values())
    return written


def record_shape(context: dg.AssetExecutionContext, store: Store, failures: list[Failure]) -> None:
    result = CheckResult(run_id=context.run.run_id, check=SHAPE, checked_at=now(), blocking=True, failures=failures)
    check_log.record(store.home, [result])


def _reported(
    name: str, failures: list[Failure], *, blocking: bool = True, asset: dg.AssetKey | None = None
) -> dg.AssetCheckResult:
    shown = [failure.model_dump(exclude_none=True) for failure in failures[:_FAILURES_SHOWN]]
    return dg.AssetCheckResult(
        check_name=name,
        asset_key=asset,
        passed=not failures,
        severity=dg.AssetCheckSeverity.ERROR if blocking else dg.AssetCheckSeverity.WARN,
        description=str(failures[0]) if failures else None,
        metadata={"failures": len(failures), "first": dg.MetadataValue.json(shown)} if failures else {},
    )
