"""The Delta tables, brought up to the published snapshot. The asset exists only where `[export] delta` is set."""

from collections.abc import Iterator
from typing import Any

import dagster as dg

from assay.model.errors import AssayError
from assay.model.settings import Settings
from assay.store.faults import FAILURES
from assay.store.home import Home
from assay.store.snapshot import Snapshot

from ..resources import Store
from .describe import listing

_COLUMNS = {
    "table": "The gold view, or the scored universe.",
    "rows": "How many it has.",
    "version": "The Delta version that holds the snapshot.",
    "changed": "Whether this run wrote that version.",
}


def assets(home: Home) -> list[dg.AssetsDefinition]:
    try:
        return [delta_tables] if Settings.read(home.settings).export.delta else []
    except AssayError:
        # The graph must still load. A run says what is wrong with the file.
        return []


@dg.asset(deps=["snapshot"], group_name="published", kinds={"deltalake"}, output_required=False)
def delta_tables(context: dg.AssetExecutionContext, store: Store) -> Iterator[dg.MaterializeResult[None]]:
    """The gold views as Delta tables, with a version for each snapshot."""
    metadata = keep_delta(store.home)
    if "failures" in metadata:
        context.log.error(metadata["failures"][0])
        context.log_event(dg.AssetObservation("delta_tables", metadata=metadata))
    elif metadata:
        yield dg.MaterializeResult(metadata=metadata)


def keep_delta(home: Home) -> dict[str, Any]:
    """The snapshot is published, so nothing here fails a run. Each table knows what it holds, and so what to retry."""
    wanted = Settings.read(home.settings).export
    if not wanted.delta:
        return {}
    try:
        from assay.research.exports import delta, tables

        # The daemon and the command line have different working directories.
        uri = wanted.delta if "://" in wanted.delta or wanted.delta.startswith("~") else str(home.root / wanted.delta)
        with Snapshot(home) as snapshot:
            gold = tables.Gold(snapshot, wanted.tables)
            written = delta.export(gold, uri, lambda _: None)
    except FAILURES as error:
        return {"failures": [f"the Delta export: {error}"]}
    rows = ([each.table, each.rows, each.version, each.changed] for each in written)
    return listing(_COLUMNS, len(written), rows) | gold.stamp
