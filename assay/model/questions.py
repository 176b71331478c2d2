"""What `assay ask` gives, and what each of its routes gives it."""

from dataclasses import dataclass, field
from datetime import date, datetime
from typing import Literal

from assay.model.sentences import Frozen, Sentence, Statement


class Excerpt(Frozen):
    """One piece of the context: a passage of a page, or the line of a figure."""

    route: str
    locator: str
    citation: str
    text: str
    caveat: str | None = None
    """Why it counts for less: it is stale, or other evidence supersedes it."""


class Query(Frozen):
    route: str
    query: str
    status: Literal["found", "not_found", "not_covered", "query_failed"]
    rows: int = 0


@dataclass
class Reply:
    """What one route makes of a question. With no sentences, it has no answer."""

    sentences: list[Sentence] = field(default_factory=list)
    context: list[Excerpt] = field(default_factory=list)
    queries: list[Query] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)


class Answer(Frozen):
    question: str
    as_of: date
    known_at: datetime | None = None
    answered: bool
    sentences: tuple[Statement, ...]
    context: tuple[Excerpt, ...]
    """What the answer was drawn from, the weightiest first."""
    queries: tuple[Query, ...]
    warnings: tuple[str, ...]
    withheld: int
    """How many sentences the gate kept out."""
