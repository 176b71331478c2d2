"""What can be said of a call only with all of its transcripts at hand."""

from assay.model.calls import CallSource
from assay.signals.calls.grades import graded
from assay.store.derivation import Derivation

TABLES = [
    Derivation(
        CallSource.table,
        ["staging.stg_transcripts", "staging.stg_speeches"],
        graded,
        by="call_id",
        watched=["staging.stg_transcripts"],
    )
]
