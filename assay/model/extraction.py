"""What a model proposes of a page, and what code makes of that."""

from datetime import datetime
from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field, StringConstraints, field_validator

from assay.model.decisions import short_id
from assay.model.locator import ClaimClass
from assay.model.parsed import Dated, FromDocument
from assay.model.sentences import Frozen

Kind = Literal["triples", "deals", "results", "figures"]
Status = Literal["admitted", "known", "awaiting", "rejected", "refused"]


class Said(BaseModel):
    """A model's words. They only point at the page: code reads every name and number there."""

    model_config = ConfigDict(
        frozen=True, coerce_numbers_to_str=True, str_strip_whitespace=True, use_attribute_docstrings=True
    )

    @field_validator("*", mode="before")
    @classmethod
    def _null_is_blank(cls, value: object) -> object:
        return "" if value is None else value


class SaidTriple(Said):
    """A relation that the page states."""

    subject: str
    """As the quote spells it."""
    predicate: str
    object: str
    """As the quote spells it."""
    quote: str
    """The sentence that says so, copied word for word."""


class SaidTerm(Said):
    """A term of a deal."""

    target: str
    """The company that is bought, or that sells or licenses the rights."""
    term: str
    printed: str = ""
    """The name or the amount, as the quote prints it. Empty for a yes."""
    quote: str
    """The sentence that says so, copied word for word."""


class Measurement(Said):
    trial: str
    """Its NCT number, or else its name."""
    endpoint: str
    printed: str
    """The number with its unit, such as `45%`, `9.1 months` or `HR 0.58`."""
    arm: str = ""
    """The treatment that these participants had, if it is named."""
    cohort: str = ""
    """The subgroup or dose. Empty for all participants."""


class SaidResult(Measurement):
    """A result of a trial."""

    quote: str
    """The sentence, or the table's heading and rows, copied word for word."""


class SaidFigure(Measurement):
    """A result of a trial, read from a chart."""

    timepoint: str = ""
    """Such as `week 16`."""
    figure: str = ""
    """The chart's caption, or its place on the page."""


SHAPES: dict[Kind, type[Said]] = {
    "triples": SaidTriple,
    "deals": SaidTerm,
    "results": SaidResult,
    "figures": SaidFigure,
}


class Offer(Frozen):
    kind: Kind
    page_no: int = Field(ge=1, le=10**6)
    said: dict[str, str]
    """The fields of the kind's shape."""

    def id_in(self, source_id: str) -> str:
        """The same in every store."""
        return short_id(source_id, self.kind, str(self.page_no), *map(str, sorted(self.said.items())))


class Extraction(Frozen):
    """The body of a work of the kind `extraction`, whose author is the model. Nothing in it is taken on trust."""

    source_id: Annotated[str, StringConstraints(pattern=r"^[0-9a-f]{16}(-\d{1,6})?$")]
    offers: tuple[Offer, ...] = Field(max_length=5000)


class Proposal(FromDocument, table="proposals", key="doc_id proposal_id"):
    """What each extraction proposes, unchecked. Its page is no locator, since it may not exist."""

    proposal_id: str
    """The same for the same proposal, in every store."""
    kind: Kind
    """triples, deals, results or figures."""
    source_id: str
    """The document that the model read."""
    page_no: int
    """The physical page, from 1."""
    said: str
    """The model's words, as JSON."""
    proposed_by: str
    """The language model that proposed it. Null if rules read it."""
    proposed_at: datetime
    """When the model proposed it."""


class SettledFigure(FromDocument, table="settled_figures", key="doc_id"):
    """What a person who accepted or corrected a figure's value saw in the figure."""

    said: str
    """The model's words, as JSON."""
    quote: str
    """Words that stand at the locator."""


class Verdict(Dated, table="judged_proposals", key="proposal_id"):
    """Each proposal, held to its page again. Only an admitted one reaches the graph, a deal or the evidence."""

    proposal_id: str
    """The same for the same proposal, in every store."""
    kind: Kind
    """triples, deals, results or figures."""
    doc_id: str
    """The document that the model read."""
    page_no: int
    """The physical page, from 1."""
    extraction_id: str
    """The document that holds the proposal. `assay withdraw` takes it back."""
    proposed_by: str
    """The language model that proposed it. Null if rules read it."""
    status: Status
    """admitted, known (the store has it already), awaiting (a person), rejected (by one) or refused (by code)."""
    reason: str | None = None
    """Why it was not admitted."""
    claim: str | None = None
    """What code read where the model pointed, in words."""
    row_id: str | None = None
    """The triple_id or evidence_id that it becomes, or for a deal its doc_id and term."""
    reading: str | None = None
    """The fields of that row, as JSON."""
    locator: str | None = None
    """The page that says it or, for a figure's value, the decision that let it in."""
    quote: str | None = None
    """Words that stand at the locator."""
    claim_class: ClaimClass
    """background, or synthetic in the demo."""
