"""Gross-to-net: the rebates, returns, chargebacks and discounts that stand between list price and sales."""

from assay.model.reserves import Reserve
from assay.signals.findings import Detector
from assay.signals.findings.reserves.extraction import extract
from assay.signals.findings.reserves.findings import find
from assay.store.derivation import Derivation

_REPORTS = "staging.stg_reserve_reports"

DETECTOR = Detector(
    "reserves",
    ["silver.reserves", _REPORTS, "silver.quarters", "silver.facts"],
    find,
    tables=[
        Derivation(
            Reserve.table,
            [_REPORTS, "staging.stg_pages", "silver.figures"],
            extract,
            by="doc_id",
            watched=[_REPORTS],
        )
    ],
)
