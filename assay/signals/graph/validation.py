"""The one way into the graph, whoever proposes an edge."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from datetime import date
from typing import Any, Literal, NamedTuple

import pandas as pd

from assay.evidence import gate
from assay.model.graph import ALLOWED, Edge, Triple
from assay.model.identifiers import surrogate
from assay.model.locator import CLAIM_CLASSES, Passage

_READ_AGAIN = ("verified", "derived")


class Fault(NamedTuple):
    rule: Literal["invalid", "unverified"]
    reason: str


def fault(edge: Edge, passages: Mapping[str, Passage]) -> Fault | None:
    """Why an edge cannot enter the graph, if it cannot. `passages` is the stored text, by locator."""
    subject, predicate, object_ = edge[:3]
    if (subject.kind, predicate, object_.kind) not in ALLOWED:
        return Fault("invalid", f"the graph has no edge `{subject.kind} {predicate} {object_.kind}`")
    for end, node in (("subject", subject), ("object", object_)):
        if not (node.key.strip() and node.name.strip()):
            return Fault("invalid", f"its {end} is empty")
    if subject.id == object_.id:
        return Fault("invalid", f"it joins {subject.name} to itself")
    if edge.locator:
        problem = gate.quote_fault(passages.get(edge.locator), edge.quote)
        return Fault("unverified", f"at {edge.locator}, {problem}") if problem else None
    return Fault("unverified", "it cites no page or row") if edge.quote or edge.claim_class in _READ_AGAIN else None


def triples(edges: Iterable[Edge], passages: Mapping[str, Passage]) -> pd.DataFrame:
    """The rows of `silver.triples`. A faulty proposal is kept apart, so that it never displaces a sound one."""
    proposals: defaultdict[tuple[str, Fault | None], list[Edge]] = defaultdict(list)
    for edge in edges:
        found = fault(edge, passages)
        triple_id = surrogate("triple", edge.subject.id, edge.predicate, edge.object.id, *(found or ()))
        proposals[triple_id, found].append(edge)
    rows = [_row(triple_id, edge, found) for (triple_id, found), like in proposals.items() for edge in _timeline(like)]
    return pd.DataFrame(rows, columns=list(Triple.model_fields))


def _timeline(edges: list[Edge]) -> Iterator[Edge]:
    """Overlapping proposals of one edge, as the best of them on each day."""
    ranked = sorted(edges, key=_rank) if edges[1:] else edges
    held: Edge | None = None
    since = date.min
    for day in sorted({day for edge in edges for day in (edge.valid_from, edge.valid_to) if day}):
        best = next((edge for edge in ranked if edge.valid_from <= day < (edge.valid_to or date.max)), None)
        if best is not held:
            if held:
                yield held._replace(valid_from=since, valid_to=day)
            held, since = best, day
    if held:
        yield held._replace(valid_from=since, valid_to=None)


def _rank(edge: Edge) -> tuple[Any, ...]:
    # No tie may turn on `valid_to`, which was not yet known.
    cited = not edge.locator, edge.valid_from, edge.locator or "", edge.quote or ""
    return CLAIM_CLASSES.index(edge.claim_class), *cited, edge.subject, edge.object


def _row(triple_id: str, edge: Edge, found: Fault | None) -> dict[str, Any]:
    # The check at publication reads every stored locator and quote again, and would stop the run at a faulty one.
    return {
        "triple_id": triple_id,
        "subject_id": edge.subject.id,
        "subject_kind": edge.subject.kind,
        "subject_name": edge.subject.name,
        "predicate": edge.predicate,
        "object_id": edge.object.id,
        "object_kind": edge.object.kind,
        "object_name": edge.object.name,
        "locator": None if found else edge.locator,
        "quote": None if found else edge.quote,
        "claim_class": edge.claim_class,
        "rule": found and found.rule,
        "reason": found and found.reason,
        "valid_from": edge.valid_from,
        "valid_to": edge.valid_to,
    }
