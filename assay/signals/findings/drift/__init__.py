"""Drift: how risk factors and MD&A change from one report to the next."""

from assay.model.drift import Drift, Similarity
from assay.signals.findings import Detector
from assay.signals.findings.drift import news, rows, similarity
from assay.store.derivation import Derivation

_INPUTS = ["staging.stg_comparisons", "staging.stg_compared_pages"]

DETECTOR = Detector(
    "drift",
    ["silver.sentence_changes"],
    news.find,
    tables=[
        Derivation(Drift.table, _INPUTS, rows.drift, by="doc_id", watched=_INPUTS[:1]),
        Derivation(Similarity.table, _INPUTS, similarity.similarities, by="doc_id", watched=_INPUTS[:1]),
    ],
)
