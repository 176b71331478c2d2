"""What was asked and answered on calls."""

from typing import Literal

from assay.model.derived import Quoted
from assay.model.locator import ClaimClass
from assay.model.parsed import Dated

Deflection = Literal["refusal", "unable", "later", "off topic"]
Category = Literal["drug", "warning", "metric", "name", "phrase"]


class Answer(Dated, table="call_answers", key="doc_id page_no"):
    """Each turn of a call that answers an analyst, and whether it deflects."""

    doc_id: str
    """The transcript."""
    page_no: int
    """The answering turn."""
    question_page_no: int
    """The turn that asked."""
    company_key: str | None
    """The company that held the call, if the store knows it."""
    analyst: str | None
    """Who asked."""
    speaker: str | None
    """Who answered."""
    deflected: bool
    """Whether the answer, or a part of it, avoids what was asked."""
    kind: Deflection | None
    """refusal, unable, later or off topic."""
    subject: str | None
    """What a deflection avoids, such as guidance or price."""
    before_locator: str
    """The page of the question."""
    before_quote: str | None
    """The part of the question that was deflected."""
    locator: str
    """The page of the answer."""
    quote: str | None
    """The words that deflect."""
    claim_class: ClaimClass
    """verified, or synthetic in the demo."""


class DrugAlias(Quoted, table="drug_aliases", key="doc_id name other"):
    """Two names that a company's document gives to one drug."""

    company_key: str
    """The company whose document it is."""
    name: str
    """The name that stands first."""
    other: str
    """The name that follows it, in brackets or after words such as "formerly"."""


class CallPhrase(Dated, table="call_phrases", key="call_id phrase"):
    """How often a call's executives named each topic, against the company's calls before it."""

    company_key: str
    """The company that held the call."""
    call_id: str
    """The call, of which a store may hold two halves or several transcripts."""
    doc_id: str
    """The transcript, or its first half."""
    fiscal_period: str | None
    """The quarter that the call reports. Null for a conference."""
    phrase: str
    """The topic, as it was most often said. A drug's other names count towards it."""
    category: Category
    """drug, warning, metric, name (such as a trial or an acronym) or phrase."""
    mentions: int
    """How often executives said it."""
    in_remarks: int
    """How many of those mentions were in prepared remarks."""
    by_analysts: int
    """How often analysts said it."""
    earlier_calls: int
    """How many whole calls of the year before it is compared with."""
    earlier_mentions: int
    """How often executives said it in those calls."""
    earlier_in_remarks: int
    """How many of those mentions were in prepared remarks."""
    trend: Literal["new", "dropped"] | None
    """new or dropped, if it is either."""
    locator: str
    """A turn that has it. For a dropped topic that nobody raised, the turn is of the call before."""
    quote: str | None
    """For a new or dropped topic, a sentence of that turn."""
    before_locator: str | None
    """For a dropped topic that an analyst raised, a turn of the call before."""
    before_quote: str | None
    """A sentence of that turn."""
    claim_class: ClaimClass
    """verified, or synthetic in the demo."""
