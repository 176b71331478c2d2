"""The knowledge graph."""

from datetime import date
from typing import Literal, NamedTuple

from assay.model.locator import ClaimClass
from assay.model.parsed import Dated

KINDS = ("company", "drug", "target", "mechanism", "indication", "trial", "deal", "evidence")

ALLOWED = frozenset(
    {
        ("company", "develops", "drug"),
        ("company", "sponsors", "trial"),
        ("company", "collaborates_on", "trial"),
        ("company", "is_target_in", "deal"),
        ("company", "is_acquirer_in", "deal"),
        ("trial", "tests", "drug"),
        ("trial", "has_comparator", "drug"),
        ("trial", "studies", "indication"),
        ("drug", "has_mechanism", "mechanism"),
        ("drug", "acts_on", "target"),
        ("mechanism", "acts_on", "target"),
        ("evidence", "reports_on", "trial"),
        ("evidence", "supersedes", "evidence"),
    }
)
"""The subject's kind, the predicate and the object's kind of every edge that the graph takes."""


class Node(NamedTuple):
    kind: str
    key: str
    name: str

    @property
    def id(self) -> str:
        return f"{self.kind}:{self.key}"


class Edge(NamedTuple):
    """What a source, or a model, proposes. Nothing of it has been checked."""

    subject: Node
    predicate: str
    object: Node
    locator: str | None
    quote: str | None
    claim_class: ClaimClass
    valid_from: date
    valid_to: date | None = None


class Triple(Dated, table="triples", key="triple_id"):
    """Each edge of the graph, with the best source that it had on each day. One with a rule is quarantined."""

    triple_id: str
    """The same for the same edge, in every store and whatever its source."""
    subject_id: str
    """The node that the edge leaves, as its kind and key: `trial:NCT01234567`."""
    subject_kind: str
    """company, drug, target, mechanism, indication, trial, deal or evidence."""
    subject_name: str
    """The subject, as people call it."""
    predicate: str
    """How the two are related, such as develops."""
    object_id: str
    """The node that the edge reaches, as its kind and key."""
    object_kind: str
    """The object's kind."""
    object_name: str
    """The object, as people call it."""
    locator: str | None
    """The page or row that says it. Null if it comes from Assay's own lists, or is quarantined."""
    quote: str | None
    """Words that stand at the locator."""
    claim_class: ClaimClass
    """The class of its source."""
    rule: Literal["invalid", "unverified"] | None
    """The rule that it breaks: invalid or unverified. Null for an edge of the graph."""
    reason: str | None
    """How it breaks that rule."""
