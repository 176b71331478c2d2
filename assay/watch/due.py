"""Whether a run would have anything to do."""

import hashlib
from typing import NamedTuple

from assay.search import index
from assay.store import bronze, loading
from assay.store.home import Home
from assay.store.snapshot import Snapshot


class Work(NamedTuple):
    reason: str
    key: str
    """The same for the same work, whoever notices it."""


def due(home: Home, code_hash: str) -> Work | None:
    """What the published snapshot lacks. Judged by the snapshot, work stays due until a run has finished it."""
    if home.snapshot.exists():
        with Snapshot(home) as snapshot:
            files = loading.pending(snapshot.con, home)
            unindexed = index.missing(snapshot.con, home)
            [last] = snapshot.rows("SELECT arg_max(code_hash, published_at) AS code_hash FROM store.snapshots")
            moment, edited, upgraded = snapshot.moment, snapshot.settings_edited, last["code_hash"] != code_hash
    else:
        files, moment, edited, upgraded = list(bronze.ledger(home).values()), "", False, False
        unindexed = []
    reasons = {f"{len(files)} files to read": files, "changed settings": edited, "a new version of Assay": upgraded}
    reasons["pages to index"] = unindexed
    if not any(reasons.values()):
        return None
    state = [moment, code_hash, home.settings_hash, *((each[-1].sha256, each[-1].retrieved_at) for each in files)]
    reason = ", ".join(reason for reason, holds in reasons.items() if holds)
    return Work(reason, hashlib.sha256(repr(state).encode()).hexdigest()[:16])
