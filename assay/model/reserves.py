"""Gross-to-net reserves."""

from datetime import date
from typing import Literal

from assay.model.parsed import Printed

Nature = Literal["balance", "provision", "payment", "release", "other", "gross_sales", "product_sales", "revenue"]
Component = Literal["rebates", "returns", "chargebacks", "discounts", "other", "mixed", "total"]
Layout = Literal["rollforward", "reconciliation", "listing", "prose"]

SALES: tuple[Nature, ...] = ("gross_sales", "product_sales", "revenue")


class Reserve(Printed, table="reserves", key="figure_id"):
    """Rebates, returns, chargebacks and discounts, as each report states them, and that report's sales."""

    doc_id: str
    """The document that says it."""
    company_key: str
    """The company."""
    label: str
    """What the report calls it."""
    unit: str
    """A currency code."""
    period_start: date | None
    """The first day of the period. Null for a balance."""
    period_end: date
    """The last day of the period."""
    account: str
    """The reserve that it belongs to: the label without the movement."""
    nature: Nature
    """balance, provision, payment, release (negative if earlier estimates fell short), other, or a kind of sales."""
    component: Component
    """rebates, returns, chargebacks, discounts, other, mixed (several, or not said) or total."""
    segment: str | None
    """The segment, where the report gives a table for each."""
    layout: Layout
    """Where it is printed: rollforward, reconciliation (of gross to net sales), listing or prose."""
    tagged: bool
    """Whether the filer tagged it in XBRL."""
    repeated: bool
    """Whether the report has printed the same number before. Leave these out of any sum."""
    quote: str
    """Its row or sentence."""
