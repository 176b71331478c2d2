"""Takeovers, licences and sales of assets, with their final terms."""

from assay.model.deals import DealTerm
from assay.signals.findings import Detector
from assay.signals.findings.deals.news import find
from assay.signals.findings.deals.terms import deal_terms
from assay.store.derivation import Derivation

_PARTS = "staging.stg_deal_parts"
_TERMS = Derivation(DealTerm.table, [_PARTS, "staging.stg_deal_pages"], deal_terms, by="doc_id", watched=[_PARTS])

DETECTOR = Detector("deals", ["silver.deal_terms", "silver.aliases"], find, by=None, tables=[_TERMS])
