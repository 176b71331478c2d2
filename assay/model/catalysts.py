"""Dated events that can move a company, and the holdings for which a person wants them."""

from datetime import date
from typing import Literal

from pydantic import Field

from assay.model.locator import ClaimClass
from assay.model.parsed import Dated, FromDocument

EventType = Literal["readout", "pdufa", "adcom", "loe"]
Precision = Literal["day", "month", "quarter", "half", "year", "range"]
Basis = Literal["agency", "guidance", "books", "registry"]


class Expected(Dated):
    event_type: EventType
    """readout, pdufa (the FDA's goal date), adcom (its advisory committee) or loe (loss of exclusivity)."""
    earliest_date: date
    """The first day that the date's words can mean."""
    latest_date: date
    """The last day that they can mean."""
    date_precision: Precision
    """day, month, quarter, half, year, or range (any other stretch, such as mid-2026)."""
    date_words: str
    """The date as its source gives it."""
    locator: str
    """The page or row that gives the date."""
    quote: str | None
    """Words that stand at the locator."""
    claim_class: ClaimClass
    """The weakest class among its inputs."""


class CatalystStatement(Expected, table="catalyst_statements", key="doc_id statement_no"):
    """Each date that a filing or release gives for a readout, an FDA decision or an advisory committee."""

    doc_id: str
    """The document that says it."""
    statement_no: int
    """Its place in the document, from 1."""
    company_key: str
    """Whose document it is."""
    says: Literal["expected", "moved", "over"]
    """That the event is expected then, that it has been moved to then, or that it happened or was called off then."""
    former_date: date | None
    """The last day of the date that it had before, if the sentence gives that."""
    is_forecast: bool
    """Whether the date is the company's own estimate, and not one that the FDA set."""
    context: str
    """The words that can tell which drug it concerns, nearest first, one stretch on each line."""


class Catalyst(Expected, table="catalysts", key="catalyst_id"):
    """Each version of each catalyst. gold.fact_catalyst adds its program, its mechanism and its provenance."""

    catalyst_id: str
    """The event. It stays the same when the date slips."""
    company_key: str | None
    """The company that it concerns, if the store knows one."""
    nct_id: str | None = None
    """The study's number at ClinicalTrials.gov."""
    drug_keys: str | None
    """The drugs that it may concern, the likeliest first, with spaces between."""
    description: str
    """What is expected, in a line."""
    basis: Basis
    """Whose date it is: agency (the FDA's, as the company reports it), guidance, books (the FDA's) or registry."""
    confidence: float = Field(ge=0, le=1)
    """How far the date can be relied on, from 0 to 1, by where it comes from. It is a rank, and no probability."""


class OwnHolding(FromDocument, table="own_holdings", key="doc_id row_key"):
    """The rows of each file of a person's holdings."""

    row_key: str
    """The row's line in its file."""
    ticker: str
    """The security's symbol."""
    shares: float | None
    """How many are held. Negative for a short position."""
    weight: float | None
    """Its share of the portfolio, as a fraction."""
