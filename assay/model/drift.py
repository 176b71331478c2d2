"""How one report's words differ from the last one's."""

from typing import Literal

from pydantic import Field

from assay.model.derived import OfCompany
from assay.model.locator import ClaimClass
from assay.model.parsed import Dated

Kind = Literal["added", "removed", "reworded"]
Extent = Literal["full", "updates", "reference"]
Reason = Literal["event", "became fact", "new risk", "dropped risk", "amount", "date", "negation", "topic", "wording"]


class Compared(Dated, OfCompany):
    doc_id: str
    """The newer report."""
    old_doc_id: str
    """The report that it is compared with."""
    section: Literal["risk factors", "MD&A"]
    """risk factors or MD&A."""
    item: str
    """The section's Item in the newer report, such as `1A`, `7`, `I.2` or `3.D`."""
    claim_class: ClaimClass
    """verified, or synthetic in the demo."""


class Similarity(Compared, table="section_similarity", key="doc_id section"):
    """How alike a report's risk factors, or its MD&A, are to those of the report before."""

    extent: Extent
    """What the newer report gives: the section in full, only updates to it, or only a reference to another report."""
    old_words: int
    """The words in the older section."""
    new_words: int
    """The words in the newer section."""
    cosine: float | None = Field(ge=0, le=1)
    """The cosine of the two sections' word counts. Null unless both are in full."""
    jaccard: float | None = Field(ge=0, le=1)
    """The distinct words in both sections, over those in either. Null unless both are in full."""


class Drift(Compared, table="sentence_changes", key="doc_id section change_no"):
    """Each sentence of risk factors and MD&A that a report added, removed or reworded."""

    change_no: int
    """Its place among the section's changes: those of the newer report in order, and then what was removed."""
    passage_no: int
    """The first `change_no` of the paragraph, or the whole risk factor, that came or went with it."""
    kind: Kind
    """added, removed or reworded."""
    heading: str | None
    """The heading over the sentence."""
    old_text: str | None
    """The whole sentence as it was."""
    new_text: str | None
    """The whole sentence as it is."""
    reason: Reason
    """What ranks it: event, became fact, new risk, dropped risk, amount, date, negation, topic, or only wording."""
    topic: str | None
    """What it is about, such as a clinical hold or tariffs."""
    summary: str
    """One sentence."""
    materiality: float = Field(ge=0, le=1)
    """Its rank, on the scale of findings."""
    before_value: float | None
    """The amount that the old sentence gave, where that is what changed."""
    value: float | None
    """The amount that the new sentence gives in its place."""
    before_locator: str | None
    """The page of the old sentence."""
    before_quote: str | None
    """As much of the old sentence as stands on that page."""
    locator: str | None
    """The page of the new sentence."""
    quote: str | None
    """As much of the new sentence as stands on that page."""
