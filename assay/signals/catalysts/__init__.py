"""What lies ahead: readouts, the FDA's dates, and losses of exclusivity."""

from assay.model.catalysts import Catalyst, CatalystStatement
from assay.signals.catalysts.statements import catalyst_statements
from assay.signals.catalysts.timeline import catalysts
from assay.store.derivation import Derivation

_TEXTS, _DOCUMENTS = "staging.stg_policy_texts", "silver.documents"
_SOURCES = ("catalyst_statements", "trials", "study_interventions", "exclusivity", "organisations", "drug_names")

TABLES = [
    Derivation(
        CatalystStatement.table,
        [_TEXTS, "staging.stg_pages", _DOCUMENTS],
        catalyst_statements,
        by="doc_id",
        watched=[_TEXTS],
        extracts_for="catalysts",
    ),
    Derivation(Catalyst.table, [f"silver.{name}" for name in _SOURCES], catalysts, by=None),
]
