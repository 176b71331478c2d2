"""The terms of deals."""

from typing import Literal

from assay.model.derived import Quoted

TermName = Literal[
    "target",
    "acquirer",
    "structure",
    "status",
    "signed_on",
    "cash_per_share",
    "has_stock",
    "exchange_ratio",
    "has_election",
    "is_partial",
    "upfront",
    "milestones",
    "has_cvr",
    "cvr_max_per_share",
    "has_mae",
    "termination_fee",
    "termination_fee_share",
]


class DealTerm(Quoted, table="deal_terms", key="doc_id term"):
    """Each final term of the deal that a file describes. A term that the file does not state has no row."""

    doc_id: str
    """The file's main document. The locator may be in one of its exhibits."""
    company_key: str | None
    """The company that the file is filed under, if the store knows it."""
    term: TermName
    """Which term, by the name of its column in `gold.deals`."""
    words: str | None
    """The term, if it is a name, a kind or a date."""
    holds: bool | None
    """The term, if it is a yes or a no. A no quotes the consideration that leaves it out."""
    value: float | None
    """The term, if it is a number."""
    currency: str | None
    """The currency code of an amount."""
    formula: str | None
    """How the number comes from the text, where it is a sum or is written in words."""
