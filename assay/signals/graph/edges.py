"""The edges that the store's tables state."""

import json
from collections.abc import Iterator
from operator import attrgetter
from typing import Any

import pandas as pd

from assay.model.graph import Edge, Node
from assay.model.identifiers import surrogate
from assay.signals.graph.nodes import Nodes, indications, target
from assay.signals.timelines import rows_by, rows_of

_CONTROL_ARMS = {"ACTIVE_COMPARATOR", "PLACEBO_COMPARATOR", "SHAM_COMPARATOR", "NO_INTERVENTION"}
_SIDES = {"target": "is_target_in", "acquirer": "is_acquirer_in"}
_DEALS = {"licence": "licence", "assets": "asset deal"}


def of_trials(
    nodes: Nodes, trials: pd.DataFrame, studies: pd.DataFrame, terms: pd.DataFrame, interventions: pd.DataFrame
) -> Iterator[Edge]:
    """A capture's edges last as long as the version of the study that rests on it."""
    captures, listed, given = rows_by(studies, "nct_id"), rows_by(terms, "doc_id"), rows_by(interventions, "doc_id")
    for version in rows_of(trials):
        trial = Node("trial", version.nct_id, version.acronym or version.nct_id)
        if version.sponsor:
            # The latest capture may have only some fields.
            naming = [capture for capture in captures[version.nct_id] if capture.sponsor == version.sponsor]
            first = min(naming, key=attrgetter("valid_from", "locator"), default=None)
            yield _edge(nodes.organisation(version.sponsor), "sponsors", trial, version, first)
        for term in listed[version.doc_id]:
            if term.kind == "collaborator":
                yield _edge(nodes.organisation(term.term), "collaborates_on", trial, version, term)
            elif term.kind == "condition":
                yield from (_edge(trial, "studies", disease, version, term) for disease in indications(term.term))
        arms = [(drug, arm) for arm in given[version.doc_id] for drug in nodes.ingredients(arm.name)]
        tested = {drug for drug, arm in arms if arm.arm_type not in _CONTROL_ARMS}
        for drug, arm in arms:
            # Many sponsors call every arm of a study a comparator.
            yield _edge(trial, "tests" if drug in tested or not tested else "has_comparator", drug, version, arm)


def of_programs(nodes: Nodes, programs: pd.DataFrame) -> Iterator[Edge]:
    for row in rows_of(programs):
        yield _edge(nodes.company(row.company_key), "develops", nodes.drug(row.drug_key), row)


def of_mechanisms(nodes: Nodes, mechanisms: pd.DataFrame) -> Iterator[Edge]:
    for row in rows_of(mechanisms):
        drug, mechanism = nodes.drug(row.drug_key), Node("mechanism", row.mechanism_key, row.mechanism)
        yield _edge(drug, "has_mechanism", mechanism, row)
        for name in row.target.split(" x ") if row.target else ():
            yield from (_edge(subject, "acts_on", target(name), row) for subject in (drug, mechanism))


def of_deals(nodes: Nodes, terms: pd.DataFrame) -> Iterator[Edge]:
    """The filings and amendments of one deal make one node. A licence between the same two makes another."""
    for stated in rows_by(terms, "doc_id").values():
        said = {term.term: term for term in stated}
        parties = {side: nodes.organisation(said[side].words) for side in _SIDES if side in said}
        sort = _DEALS.get(said["structure"].words, "deal") if "structure" in said else "deal"
        key = surrogate("deal", sort, *(party.key for party in parties.values()))
        deal = Node("deal", key, f"{' / '.join(party.name for party in parties.values())} {sort}")
        for side, party in parties.items():
            yield _edge(party, _SIDES[side], deal, said[side])


def of_evidence(evidence: pd.DataFrame) -> Iterator[Edge]:
    """A result stays in the graph once it is superseded or retracted, and its name then says so."""
    # In the order of their pages, which the matcher of quotes then reads once each.
    rows = rows_of(evidence.sort_values("locator"))
    results = {row.evidence_id: row for row in rows}
    for row in rows:
        result = _result(row, row.status)
        yield _edge(result, "reports_on", Node("trial", row.nct_id, row.nct_id), row)
        if later := results.get(row.superseded_by):
            yield _edge(_result(later, "standing"), "supersedes", result, row, later)


def of_proposals(proposed: pd.DataFrame) -> Iterator[Edge]:
    for row in rows_of(proposed):
        read = json.loads(row.reading)
        yield _edge(Node(*read["subject"]), read["predicate"], Node(*read["object"]), row)


def _result(row: Any, status: str) -> Node:
    about = ", ".join(filter(None, [row.statistic, row.timepoint, row.arm, row.cohort]))
    name = f"{row.endpoint} ({about}; {row.source_kind}, {row.published_on:%Y-%m-%d})"
    return Node("evidence", row.evidence_id, name if status == "standing" else f"{name}, {status}")


def _edge(subject: Node, predicate: str, object_: Node, row: Any, place: Any = None) -> Edge:
    """With the row's class and days, and its citation unless another row has the `place`."""
    cited = place or row
    days = row.valid_from.date(), row.valid_to and row.valid_to.date()
    return Edge(subject, predicate, object_, cited.locator, getattr(cited, "quote", None), row.claim_class, *days)
