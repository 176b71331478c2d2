"""What models have proposed, held to its pages again by every run. No model is called here."""

from assay.model.extraction import Verdict
from assay.signals.proposals.judging import NAMING, verdicts
from assay.store.derivation import Derivation

_PROPOSALS = "staging.stg_proposals"
SOURCES = "staging.stg_proposal_sources"

TABLES = [
    Derivation(
        Verdict.table,
        [_PROPOSALS, SOURCES, "staging.stg_pages", *NAMING],
        verdicts,
        by="doc_id",
        watched=[_PROPOSALS, *NAMING],
        extracts_for="proposals",
    )
]
