"""The one line of a company's reports that best gives each product's revenue. Lines overlap, so none is added."""

import re
from collections.abc import Iterator
from datetime import date, timedelta
from operator import attrgetter
from typing import Any

import pandas as pd

from assay.model.exposure import ProductRevenue
from assay.signals.exposure.common import Fields, bare, brand_key, dated_rows, grouped, timeline
from assay.signals.findings import as_frame

_US = {"us", "u s", "usa", "united states", "unitedstates", "united states of america", "domestic"}
_ABROAD = re.compile(r"(?i)\b(?:outside|(?:ex|non)[- ]?U\.?S|international|europe|japan|china|rest of|ROW)\b")
_BETWEEN_NAMES = re.compile(r"(?i)[/,;&+]|\band\b")
_ACCOUNTING = re.compile(
    r"\b(?:alliance|collaborat\w+|royalt\w+|revenues?|sales|net|direct|products?|total|global|worldwide|family"
    r"|franchise|from|of)\b"
)
_NO_PRODUCT = re.compile(r"(?i)(?:all )?other|gross")
_FAMILY = re.compile(r"(?i)\b(?:family|franchise)\b")
_A_YEAR = timedelta(days=350)


def product_revenue(segment_lines: pd.DataFrame) -> pd.DataFrame:
    lines = dated_rows(segment_lines[segment_lines.measure == "revenue"].sort_values("terms"))
    companies = grouped(lines, attrgetter("company_key")).values()
    return as_frame(ProductRevenue, (row for own in companies for row in timeline(ProductRevenue, _by_day(own))))


def products_in(label: str) -> list[str]:
    """ "Alliance revenue-Adempas/Verquvo" names two. Sales abroad are beyond both Medicare and the FDA's books."""
    if _ABROAD.search(label) or _NO_PRODUCT.match(label):
        return []
    names = (" ".join(_ACCOUNTING.sub("", brand_key(part)).split()) for part in _BETWEEN_NAMES.split(bare(label)))
    return list(dict.fromkeys(filter(None, names)))


def _by_day(lines: list[Any]) -> Iterator[tuple[date, list[Fields]]]:
    known: list[Fields] = []
    for day, published in sorted(grouped(lines, attrgetter("valid_from")).items()):
        for report in grouped(published, attrgetter("doc_id")).values():
            # A report gives earlier periods for comparison only.
            end = max(line.period_end for line in report)
            known += _stated([line for line in report if line.period_end == end])
        # A product that the last annual report leaves out has been sold, or folded into another line.
        since = max((row["period_end"] for row in known if _length(row) >= _A_YEAR), default=date.min)
        current = grouped((row for row in reversed(known) if row["period_end"] >= since), lambda row: row["brand_key"])
        yield day, [max(rows, key=_preference) for rows in current.values()]


def _length(row: Fields) -> timedelta:
    length: timedelta = row["period_end"] - row["period_start"]
    return length


def _preference(row: Fields) -> tuple[Any, ...]:
    """A full year unless it is over a year old, then the latest period at its longest, and the product's own line."""
    reach = row["period_end"] + timedelta(days=366) * (_length(row) >= _A_YEAR)
    return reach, _length(row), not row["shared"], row["revenue"] or 0, row["us_revenue"] or 0


def _stated(lines: list[Any]) -> Iterator[Fields]:
    cell = attrgetter("unit", "period_start", "period_end")
    totals = {cell(line): line for line in lines if line.level == "company" and not line.region}
    named = (line for line in lines if line.level in ("product", "group"))
    for regions in grouped(named, lambda line: (line.members, cell(line))).values():
        world = next((line for line in regions if not line.region), None)
        home = next((line for line in regions if brand_key(line.region or "") in _US), None)
        if not (line := world or home):
            continue
        total, names = totals.get(cell(line)), products_in(line.label)
        fields = {
            **{name: getattr(line, name) for name in ("company_key", "label", "locator", "claim_class")},
            **dict(zip(("unit", "period_start", "period_end"), cell(line), strict=True)),
            "shared": len(names) > 1 or bool(_FAMILY.search(line.label)),
            "revenue": world and world.value,
            "revenue_terms": world and world.terms,
            "us_revenue": home and home.value,
            "us_terms": home and home.terms,
            "total_revenue": total and total.value,
            "total_terms": total and total.terms,
        }
        yield from (fields | {"brand_key": name} for name in names)
