"""What a review keeps. These are stored, so every later release must read them."""

from datetime import date, datetime
from typing import Literal

from assay.model.briefs import Brief
from assay.model.sentences import Frozen, Sentence

Rule = Literal["too_small", "boilerplate", "headline"]
Outcome = Literal["veto", "pass", "not_covered", "not_applicable"]
Speaker = Literal["materiality skeptic", "obviousness skeptic", "reader", "synthesiser"]


class Trial(Frozen):
    """One veto rule, tried on one candidate."""

    rule: Rule
    outcome: Outcome
    """`not_covered` if the store lacks what the rule needs, `not_applicable` if it is not for such a finding."""
    sentence: Sentence | None = None
    """What was measured, where that has sources."""
    note: str | None = None
    """Otherwise what was looked at, or why the rule was not applied."""


class Turn(Frozen):
    """A model's argument that passed the gate."""

    speaker: Speaker
    round: int | None
    """None for the synthesiser, who speaks last."""
    stands: bool
    """Whether the speaker holds that the finding stands."""
    sentence: Sentence


class Verdict(Frozen):
    company_key: str
    company: str
    detector: str
    finding_id: str
    published_at: date
    locator: str | None
    weight: float
    """The reader's, before it is set beside the other readers'."""
    stands: bool
    ruled_by: str
    """`rules`, or the synthesiser's model."""
    outcomes: dict[Rule, Outcome]


class Ruling(Frozen):
    verdict: Verdict
    trials: tuple[Trial, ...]
    turns: tuple[Turn, ...] = ()


class Standing(Frozen):
    company_key: str
    company: str
    score: float
    survivors: int


class Sealed(Frozen):
    """All that is decided before any writing."""

    as_of: date
    known_at: datetime
    """When the snapshot was published."""
    companies: dict[str, str]
    """Those that were read, by their keys."""
    findings_read: int
    top: tuple[Standing, ...]
    findings: tuple[str, ...]
    """The ids of those to write up, in order."""
    needle: str | None
    rulings: tuple[Ruling, ...]

    @property
    def models(self) -> list[str]:
        return sorted({ruling.verdict.ruled_by for ruling in self.rulings} - {"rules"})


class Seal(Frozen):
    sha256: str
    content: str
    """A `Sealed` as canonical JSON. It is kept as text, so that any tool hashes the same bytes."""


class Review(Frozen):
    seal: str
    top: tuple[Standing, ...]
    findings: tuple[str, ...]
    needle: str | None
    rulings: tuple[Verdict, ...]
    brief: Brief


class Check(Frozen):
    check: str
    passed: bool | None
    """None where it cannot be made."""
    detail: str
