"""Edited theses enter bronze before a run reads it, so that the run publishes them."""

import dagster as dg

from assay.research.theses import versions
from assay.store.home import Home
from assay.store.snapshot import Snapshot

from ..resources import Store
from .describe import listing

_COLUMNS = {
    "name": "The thesis, and its file.",
    "version": "How many versions have been kept.",
    "claims": "How many claims the last one has.",
    "retired": "Whether it is no longer watched.",
}


@dg.asset(group_name="bronze", kinds={"file"})
def theses(store: Store) -> dg.MaterializeResult[None]:
    """A version of each thesis whose file was edited. The digest flags the claims that need another look."""
    rejected, rows = take_in(store.home), []
    if store.home.snapshot.exists():
        with Snapshot(store.home) as snapshot:
            standing = versions.standing(snapshot).values()
            rows = [[thesis.name, number, len(thesis.claims), thesis.retired] for number, _, thesis in standing]
    return dg.MaterializeResult(metadata=listing(_COLUMNS, len(rows), rows) | {"rejected": rejected})


def take_in(home: Home) -> list[dict[str, str]]:
    """Returns the files that are broken. Before the first snapshot, there is nothing to hold a thesis to."""
    if not home.snapshot.exists():
        return []
    with Snapshot(home) as snapshot:
        return versions.pick_up(snapshot).rejected
