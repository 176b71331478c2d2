"""The registry's maps of names: organisations to companies, and brands, generics and codes to drugs."""

from assay.model.identity import Drug, DrugName, Organisation
from assay.signals.identity.drugs import drug_names, drugs
from assay.signals.identity.organisations import organisations
from assay.store.derivation import Derivation

_OF_COMPANIES = [
    "staging.stg_parties",
    "silver.companies",
    "silver.identities",
    "silver.aliases",
    "silver.deal_terms",
    "staging.stg_overrides",
]
_OF_DRUGS = ["staging.stg_drug_mentions", "silver.study_interventions", "silver.drug_aliases", "staging.stg_overrides"]

TABLES: list[Derivation] = [
    Derivation(
        Organisation.table,
        [*_OF_COMPANIES, "staging.stg_subsidiary_lists"],
        organisations,
        by=None,
        watched=[*_OF_COMPANIES, "silver.documents"],
    ),
    Derivation(DrugName.table, _OF_DRUGS, drug_names, by=None),
    Derivation(Drug.table, ["silver.drug_names"], drugs, by=None),
]
