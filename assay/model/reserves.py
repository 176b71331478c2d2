"""Gross-to-net reserves."""

from datetime import date

from assay.model.parsed import Printed


class Reserve(Printed, table="reserves", key="figure_id"):
    """Rebates, returns, chargebacks and discounts, as each report states them."""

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
