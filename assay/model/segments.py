"""Results by segment and product."""

from datetime import date
from typing import Literal

from assay.model.derived import OfCompany, Quoted

Level = Literal["company", "segment", "group", "product"]


class SegmentLine(Quoted, OfCompany, table="segment_lines", key="terms"):
    """Revenue by segment and product, and profit by segment, as each report states them."""

    measure: Literal["revenue", "profit"]
    """revenue, or profit as the filer measures it for its segments."""
    level: Level
    """company (the total), segment, group (a franchise or a subtotal) or product."""
    label: str
    """The line's name, as the page prints it."""
    label_printed: bool
    """False where no printed name was found, and the label is spelled from the XBRL member."""
    segment: str | None
    """The name of the segment that it is, or lies in."""
    members: str
    """The XBRL members of its segment, group and product, joined by slashes."""
    region: str | None
    """The region, spelled from its XBRL member. Null for the whole world."""
    basis: str
    """The XBRL concept, and `before eliminations` where sales between segments may be counted."""
    unit: str
    """A currency code."""
    period_start: date
    """The first day of the period."""
    period_end: date
    """The last day of the period."""
    value: float
    """The number, in whole units."""
    rounding: float
    """The unit to which the report rounds it."""
    discontinued: bool
    """Whether the report shows discontinued operations for the period."""
    quote: str
    """The row that prints it, from the row that names it."""
    terms: str
    """The id of its figure, with a plus sign."""
