"""Who develops which drug, and how each drug works."""

from assay.model.programs import DrugMechanism, DrugStatement, Program
from assay.signals.programs.pipeline import drug_mechanisms, programs
from assay.signals.programs.statements import drug_statements
from assay.store.derivation import Derivation

_TEXTS, _GIVEN, _LABELS = "staging.stg_texts", "silver.study_interventions", "silver.label_versions"
_OF_DRUGS = [
    "silver.trials",
    _GIVEN,
    "silver.fda_products",
    _LABELS,
    "silver.drug_statements",
    "silver.drug_names",
    "silver.drugs",
]

TABLES = [
    Derivation(
        DrugStatement.table,
        [_TEXTS, "staging.stg_pages", _GIVEN, _LABELS, "staging.stg_label_sections"],
        drug_statements,
        by="doc_id",
        watched=[_TEXTS, _GIVEN, _LABELS],
        extracts_for="programs",
    ),
    Derivation(DrugMechanism.table, _OF_DRUGS, drug_mechanisms, by=None),
    Derivation(Program.table, [*_OF_DRUGS, "silver.study_terms", "silver.organisations"], programs, by=None),
]
