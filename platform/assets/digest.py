"""What moved, told once the snapshot is published."""

from typing import Any

import dagster as dg

from assay.model.settings import Settings
from assay.research import digest as digests
from assay.research.changes import subject
from assay.store.home import Home

from ..resources import Store
from .describe import listing

_COLUMNS = {"subject": "The company or drug.", "kind": "What happened.", "summary": "One sentence."}


@dg.asset(deps=["snapshot"], group_name="published", kinds={"file"})
def digest(store: Store) -> dg.MaterializeResult[None]:
    """The flags on theses and the findings that no earlier digest has told, cited, in Markdown and for the webhook."""
    return dg.MaterializeResult(metadata=tell(store.home, store.settings))


def tell(home: Home, settings: Settings) -> dict[str, Any]:
    told = digests.write(home, settings)
    rows = ([subject(row), row["kind"], row["summary"]] for row in (told.listed if told else []))
    metadata = listing(_COLUMNS, told.count if told else 0, rows) | {"failures": digests.deliver(home, settings)}
    metadata["thesis_flags"] = [flag.model_dump(mode="json") for flag in told.flags] if told else []
    if told:
        metadata |= {"path": str(told.path), "digest": dg.MetadataValue.md(told.path.read_text("utf-8"))}
    return metadata
