"""The last step: readers see nothing until it has run."""

from collections.abc import Iterator

import dagster as dg

from assay.model.checks import Blocked
from assay.model.progress import Reporter
from assay.store import warehouse

from .. import checks
from ..dbt_project import DbtProject, code_hash
from ..resources import Store
from .describe import describe

_COLUMNS = {
    "published_at": "When readers began to see it.",
    "run_id": "The Dagster run that published it.",
    "code_hash": "The hash of the code that computed it.",
    "settings": "The settings in force.",
    "settings_hash": "The hash of what assay.toml says of them.",
}


def snapshot(project: DbtProject) -> dg.AssetsDefinition:
    gold = [
        dg.AssetKey(["gold", node["name"]]) for node in project.manifest["nodes"].values() if node["schema"] == "gold"
    ]

    required = checks.before_publishing(project)

    # The checks run inside this step, so that materializing it alone from the UI cannot skip them.
    @dg.asset(
        deps=[*gold, "search_index"],
        group_name="published",
        kinds={"duckdb"},
        check_specs=[checks.spec(c, "snapshot") for c in required],
    )
    def snapshot(
        context: dg.AssetExecutionContext, store: Store, reporter: dg.ResourceParam[Reporter]
    ) -> Iterator[dg.AssetCheckResult | dg.MaterializeResult[None]]:
        """The copy of the warehouse that readers see. It is replaced whole, and only after the checks have passed."""
        reporter.progress("Checking and publishing")
        project.create_views(store)
        checks.record_shape(context, store, [])
        try:
            yield from checks.enforce(required, context, store)
        except Blocked:
            store.roll_back()
            raise
        changed = warehouse.publish(store.con, store.home, store.settings, context.run.run_id, code_hash())
        yield dg.MaterializeResult(metadata=describe(store.con, "store.snapshots", _COLUMNS) | {"changed": changed})

    return snapshot
