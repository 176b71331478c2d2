"""Revenue at risk: what a company earns from a product that Medicare has selected, or that it names as selected."""

from collections.abc import Iterator
from datetime import date
from typing import Any, NamedTuple

import pandas as pd

from assay.model.numbers import dollars
from assay.model.sentences import Quantity
from assay.signals.exposure.common import brand_key, dated_rows, grouped
from assay.signals.exposure.selections import selections


class Occasion(NamedTuple):
    day: date
    opening: str
    claim_class: str
    doc_id: str | None = None
    dates: tuple[date, ...] = ()


def revenue_at_risk(passages: pd.DataFrame, revenue: pd.DataFrame) -> Iterator[dict[str, Any]]:
    """Each rests on the revenue that was known on its day. A passage adds one only if it brings a newer figure."""
    naming = passages[(passages.statement == "selected") & (passages.novelty != "repeated")]
    said = grouped(dated_rows(naming.sort_values(["doc_id", "sentence_no"])), lambda row: row.company_key)
    products = grouped(dated_rows(revenue.sort_values("valid_from")), lambda row: (row.company_key, row.brand_key))
    told = set()
    for (company_key, key), lines in sorted(products.items()):
        for occasion in sorted(_occasions(key, lines[0].valid_from, said.get(company_key, [])), key=lambda o: o.day):
            line = next((line for line in lines if line.valid_from <= occasion.day < (line.valid_to or date.max)), None)
            # Medicare's prices do not reach a company that sells the product only abroad.
            if line and line.us_revenue != 0 and (about := (line.revenue_terms, line.us_terms)) not in told:
                told.add(about)
                yield _finding(occasion, line) | {"about": (company_key, key, *about)}


def _occasions(key: str, reported_on: date, passages: list[Any]) -> Iterator[Occasion]:
    days = [(passage.valid_from, passage.doc_id) for passage in passages if _names(passage, key)]
    if selection := selections().get(key):
        days.append((max(selection.announced, reported_on), None))
    for day, doc_id in days:
        if selection and selection.announced <= day:
            chosen = f"Medicare selected {selection.brand} on {selection.announced}"
            opening = f"{chosen} for a negotiated price from {selection.price_year}"
            yield Occasion(day, opening, "background", doc_id, (selection.announced, date(selection.price_year, 1, 1)))
        else:
            yield Occasion(day, f"Names {key.title()} in a passage on Medicare price negotiation", "derived", doc_id)


def _names(passage: Any, key: str) -> bool:
    """As a proper name, since a line can be called Medicines or Oncology."""
    return f" {key} " in f" {brand_key(passage.names or '')} "


def _finding(occasion: Occasion, line: Any) -> dict[str, Any]:
    value = line.us_revenue if line.revenue is None else line.revenue
    months = round((line.period_end - line.period_start).days / 30.4)
    period = f"the {'year' if months == 12 else f'{months} months'} to {line.period_end}"
    share = f", {value / line.total_revenue:.1%} of sales" if line.total_revenue else ""
    home = "" if line.us_revenue is None else f" ({dollars(line.us_revenue, line.unit)} in the US, from all payers)"
    exposed = (line.us_revenue or value) / line.total_revenue if line.total_revenue else 0
    sums = [
        Quantity.summed(name, getattr(line, name), line.unit, terms)
        for name, terms in (("revenue", line.revenue_terms), ("us_revenue", line.us_terms))
        if terms
    ]
    if line.total_revenue:
        sums.append(sums[0].share(Quantity.summed("total revenue", line.total_revenue, line.unit, line.total_terms)))
    return {
        "workings": [*sums, Quantity.span(line.period_start, line.period_end), *occasion.dates],
        "company_key": line.company_key,
        "doc_id": occasion.doc_id,
        "drug": line.brand_key.title(),
        "kind": "revenue_at_risk",
        "summary": f"{occasion.opening}. Revenue at risk: the line “{line.label}” was {dollars(value, line.unit)} "
        f"in {period}{share}{home}",
        "value": value,
        "terms": " ".join(filter(None, [line.revenue_terms, line.us_terms, line.total_terms])),
        "formula": "share of sales = the product's revenue / total revenue",
        "locator": line.locator,
        "materiality": 0.55 + max(0, min(0.3, 1.5 * exposed)),
        "claim_class": "synthetic" if line.claim_class == "synthetic" else occasion.claim_class,
        "valid_from": occasion.day,
    }
