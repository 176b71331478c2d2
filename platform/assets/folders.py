"""The research folders, brought up to the published snapshot."""

from typing import Any

import dagster as dg

from assay.research.folders import remembered
from assay.store.home import Home

from ..resources import Store
from .describe import listing

_COLUMNS = {
    "folder": "Where it is.",
    "companies": "How many have a folder in it.",
    "drugs": "How many have a folder in it.",
    "written": "How many files changed.",
    "removed": "How many files no longer had anything to say.",
}


@dg.asset(deps=["snapshot"], group_name="published", kinds={"file"})
def research_folders(context: dg.AssetExecutionContext, store: Store) -> dg.MaterializeResult[None]:
    """Cited Markdown on each company and drug, wherever `assay export folders` was asked to keep it."""
    metadata = update(store.home)
    for note in metadata["notes"]:
        context.log.warning("%s %s", note["file"], note["note"])
    return dg.MaterializeResult(metadata=metadata)


def update(home: Home) -> dict[str, Any]:
    exports, notes = remembered.update(home)
    rows = ([each.folder, each.companies, each.drugs, len(each.written), len(each.removed)] for each in exports)
    return listing(_COLUMNS, len(exports), rows) | {"notes": notes}
