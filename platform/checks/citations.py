"""Every number about to be published is read again at its locator."""

import dagster as dg
import duckdb

from assay.evidence.gate import unpublished_faults
from assay.store.home import Home
from assay.store.warehouse import last_published

SPEC = dg.AssetCheckSpec("citations_hold", asset="snapshot", description=__doc__, blocking=True)


def check(con: duckdb.DuckDBPyConnection, home: Home) -> dg.AssetCheckResult:
    count, faults = unpublished_faults(con, home, last_published(con))
    return dg.AssetCheckResult(
        check_name=SPEC.name,
        passed=not faults,
        description=f"{len(faults)} of {count} new numbers are not in their sources"
        + "".join(f". {f}" for f in faults[:3]),
        metadata={"checked": count, "faults": faults[:100]},
    )
