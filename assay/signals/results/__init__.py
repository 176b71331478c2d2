"""What trials have reported, which report stands, and how assets compare."""

from assay.model.results import Comparison, Evidence, Result
from assay.signals.results.comparison import comparison
from assay.signals.results.order import evidence
from assay.signals.results.reports import results
from assay.store.derivation import Derivation

_TEXTS, _PROFILES = "staging.stg_result_texts", "staging.stg_trial_profiles"
_COMPARED = [
    f"silver.{name}"
    for name in ("trials", "study_terms", "study_interventions", "study_outcomes", "evidence", "drug_names", "drugs")
]

TABLES = [
    Derivation(
        Result.table,
        [_TEXTS, "staging.stg_pages", _PROFILES],
        results,
        by="doc_id",
        watched=[_TEXTS, _PROFILES],
        extracts_for="results",
    ),
    Derivation(
        Evidence.table,
        [
            "silver.reported_results",
            "silver.study_results",
            "silver.trials",
            _PROFILES,
            "silver.articles",
            "staging.stg_proposed_results",
        ],
        evidence,
        by="nct_id",
    ),
    Derivation(Comparison.table, [*_COMPARED, "staging.stg_eligibility"], comparison, by="nct_id", watched=_COMPARED),
]
