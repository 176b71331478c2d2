"""The knowledge graph, regenerated from the tables that state its edges."""

from itertools import chain

import pandas as pd

from assay.model.graph import Triple
from assay.model.locator import Passage
from assay.signals.graph import edges
from assay.signals.graph.nodes import Nodes
from assay.signals.graph.validation import triples
from assay.signals.timelines import rows_of
from assay.store.derivation import Derivation

_STATING = [
    "trials",
    "studies",
    "study_terms",
    "study_interventions",
    "programs",
    "drug_mechanisms",
    "deal_terms",
    "evidence",
]
_NAMING = ["companies", "aliases", "organisations", "drugs", "drug_names"]
_READ = ["staging.stg_proposed_edges", *(f"silver.{table}" for table in _STATING + _NAMING)]


def graph(
    _places: pd.DataFrame,
    passages: pd.DataFrame,
    proposals: pd.DataFrame,
    trials: pd.DataFrame,
    studies: pd.DataFrame,
    terms: pd.DataFrame,
    interventions: pd.DataFrame,
    programs: pd.DataFrame,
    mechanisms: pd.DataFrame,
    deals: pd.DataFrame,
    evidence: pd.DataFrame,
    *registry: pd.DataFrame,
) -> pd.DataFrame:
    nodes = Nodes(*registry)
    nodes.name_drugs(programs)
    proposed = chain(
        edges.of_trials(nodes, trials, studies, terms, interventions),
        edges.of_programs(nodes, programs),
        edges.of_mechanisms(nodes, mechanisms),
        edges.of_deals(nodes, deals),
        edges.of_evidence(evidence),
        edges.of_proposals(proposals),
    )
    return triples(proposed, {row.locator: Passage(row.part, None, row.text) for row in rows_of(passages)})


# The places come first, so that only their texts are opened.
_PASSAGES = ["staging.stg_edge_places", "staging.stg_edge_passages"]
TABLES = [Derivation(Triple.table, [*_PASSAGES, *_READ], graph, by=None, watched=_READ)]
