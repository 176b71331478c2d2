"""What a person decides of a row, a drift or a warning. It cannot be recomputed, so it enters bronze as a document."""

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Annotated, Literal, Self

from pydantic import AwareDatetime, BaseModel, ConfigDict, Field, StringConstraints, model_validator

from assay.model.locator import Locator

Action = Literal["release", "reject", "correct", "accept"]
_Words = Annotated[str, StringConstraints(min_length=1)]


def short_id(*said: str) -> str:
    """What a person types for an item of the queue. It is the same in every store."""
    return hashlib.sha256(repr(said).encode()).hexdigest()[:10]


class Decision(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", str_strip_whitespace=True)

    assay_decision: Literal[1] = 1
    action: Action
    target: _Words
    """A row's locator, or the id of a drift, a warning, a match or a proposal."""
    who: _Words
    decided_at: AwareDatetime
    reason: _Words
    value: _Words | None = None
    """The row's corrected number, in whole units."""
    fields: dict[str, str] = {}
    """Its other corrected fields, under the names that its format gives them."""
    files: list[str] = []
    """The files that are turned down with a drift."""
    match: tuple[str, str] | None = None
    """The name and the company of a doubtful match."""
    figure: dict[str, str] | None = None
    """All that the person sees in a figure whose value they accept or correct, and its page."""
    doc_id: str = Field("", exclude=True)
    """Its own document, once it is in bronze."""

    @model_validator(mode="after")
    def _only_a_correction_has_values(self) -> Self:
        if (self.action == "correct") != bool(self.value or self.fields):
            raise ValueError("a correction needs a value or a field, and no other decision takes one")
        return self

    @property
    def locator(self) -> Locator:
        return Locator(self.doc_id, "r1")

    @property
    def figure_text(self) -> str:
        return " | ".join(f"{name}: {words}" for name, words in (self.figure or {}).items() if words)

    def as_text(self) -> tuple[str, dict[str | None, int]]:
        """Its row, and where each corrected field starts in it. The number's name is None."""
        text, positions = f"{self.action} {self.target}", {}
        for name, corrected in [(None, self.value), *self.fields.items()]:
            if corrected is not None:
                text += f" | {name or 'number'}: "
                positions[name] = len(text)
                text += corrected
        text += f" | {self.figure_text}" if self.figure else ""
        return f"{text} | by {self.who} at {self.decided_at.isoformat(timespec='seconds')} | {self.reason}", positions


@dataclass(frozen=True)
class Ruling:
    """All that people have decided, or have yet to, which bears on the reading of one file."""

    rows: Mapping[str, Sequence[Decision]] = field(default_factory=dict)
    """The decisions on each of its rows, oldest first."""
    accepted: frozenset[str] = frozenset()
    """The changes to its source's schema that were accepted."""
    held_by: str | None = None
    """The drift that stops its source."""
    bar: str | None = None
    """Why it may not be read."""

    @property
    def fingerprint(self) -> str | None:
        said = sorted([*(decision.doc_id for each in self.rows.values() for decision in each), *self.accepted])
        return short_id(*said, self.bar or "") if said or self.bar else None
