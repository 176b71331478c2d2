"""The one shape of an answer, a review, a memo, a thesis and a report."""

from collections.abc import Iterator
from datetime import date, datetime
from typing import Literal

from assay.model.sentences import Frozen, Statement


class Section(Frozen):
    heading: str
    statements: tuple[Statement, ...] = ()
    layout: Literal["prose", "list", "table", "figures", "series"] = "list"
    """A table has a row for each statement, headed by its label. A series plots each one's first quantity."""
    notes: tuple[str, ...] = ()
    """Code's account of its own work: a rule that was applied, a query that ran, a source that is missing.

    A note says nothing of the world, and never holds a model's words.
    """


class Brief(Frozen):
    kind: Literal["answer", "review", "memo", "thesis", "report"]
    title: str
    as_of: date
    known_at: datetime | None = None
    sections: tuple[Section, ...] = ()
    warnings: tuple[str, ...] = ()
    """Notes that a reader must not miss, such as a stale source."""
    withheld: int = 0
    """How many sentences the gate kept out."""

    def statements(self) -> Iterator[Statement]:
        for section in self.sections:
            yield from section.statements
