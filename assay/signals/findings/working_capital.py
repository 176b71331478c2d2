"""Inventory and receivables that run ahead of sales."""

from collections.abc import Iterator
from typing import Any

import pandas as pd

from assay.model.derived import WorkingCapital
from assay.model.locator import derived_class
from assay.model.numbers import dollars
from assay.model.sentences import Quantity
from assay.signals.findings import Detector, as_frame
from assay.signals.timelines import rows_of
from assay.signals.working_capital import working_capital
from assay.store.derivation import Derivation

_FEWEST_DAYS, _SMALLEST_RISE = 5, 0.1
# Beyond a year of revenue the company is barely selling, and its days say nothing of demand.
_MOST_DAYS = 365
# Nor do those of a year before, where revenue has since grown fourfold.
_LAUNCH = 3
_LONGEST_QUARTER = 115
_SERIES = ["company_key", "measure"]
_NONCURRENT_SHARE, _NONCURRENT_RISE = 0.2, 0.05
_SMALL_BALANCE = 10e6

Row = dict[str, Any]


def _find(table: pd.DataFrame) -> Iterator[Row]:
    """Balances that outgrew revenue over a year, and inventory that will not be used within one."""
    # Of the balances that came out together, only the latest is news.
    ordered = table.sort_values(["valid_from", "period_end"]).drop_duplicates([*_SERIES, "period_end"])
    news = rows_of(ordered.drop_duplicates([*_SERIES, "valid_from"], keep="last"))
    held = {(row.company_key, row.measure, row.period_end): row for row in news}
    runs: dict[tuple[str, str], list[Any]] = {}
    for row in news:
        if row.measure == "noncurrent_inventory":
            if (current := held.get((row.company_key, "inventory", row.period_end))) and row.value > 0:
                yield from _noncurrent(row, current)
            continue
        run = runs.pop((row.company_key, row.measure), [])
        if _has_outgrown(row):
            unbroken = run and 0 < (row.period_end - run[-1].period_end).days <= _LONGEST_QUARTER
            runs[row.company_key, row.measure] = run = [*run, row] if unbroken else [row]
            yield _outgrown(row, len(run))


def _has_outgrown(row: Any) -> bool:
    if row.divergence is None or row.days_outstanding > _MOST_DAYS or row.revenue_growth > _LAUNCH:
        return False
    return bool(row.days_outstanding - row.year_ago_days >= max(_FEWEST_DAYS, _SMALLEST_RISE * row.year_ago_days))


def _outgrown(row: Any, quarters_running: int) -> Row:
    weight = min(0.35, (row.days_outstanding - row.year_ago_days) / 100 + 0.03 * min(4, quarters_running - 1))
    # A balance that shrinks, only more slowly than sales, tells little that the sales did not.
    weight *= (1 if row.growth > 0 else 0.25) * min(1, row.value / _SMALL_BALANCE)
    running = f", and ahead of sales for {quarters_running} quarters running" * (quarters_running > 1)
    return _of(row) | {
        "kind": f"{row.measure}_outgrows_sales",
        "summary": f"{row.measure.capitalize()} {_moved(row.growth)} in the year to {row.period_end:%F} while the "
        f"{row.basis}'s revenue {_moved(row.revenue_growth)}: {row.days_outstanding:.0f} days of revenue, "
        f"from {row.year_ago_days:.0f}{running}.",
        "workings": [*_workings(row), Quantity.tallied("quarters running", quarters_running, "gold.working_capital")],
        "before": dollars(row.year_ago_value),
        "after": f"{dollars(row.value)}, on revenue of {dollars(row.revenue)}",
        "before_value": row.year_ago_days,
        "value": row.days_outstanding,
        "before_locator": row.before_locator,
        "before_terms": f"{row.year_ago_terms} {row.year_ago_revenue_terms}",
        "terms": f"{row.terms} {row.revenue_terms}",
        "formula": f"days_outstanding = {row.measure} / revenue * the days in the {row.basis}",
        "materiality": round(0.4 + weight, 2),
    }


def _workings(row: Any) -> Iterator[Quantity]:
    revenue = Quantity.summed("revenue", row.revenue, "USD", row.revenue_terms)
    earlier = row.revenue / (1 + row.revenue_growth)
    revenue_before = Quantity.summed("revenue a year before", earlier, "USD", row.year_ago_revenue_terms)
    yield from (_balance(row).growth(_year_ago(row)), revenue.growth(revenue_before))
    for balance, sales, outstanding in (
        (_balance(row), revenue, row.days_outstanding),
        (_year_ago(row), revenue_before, row.year_ago_days),
    ):
        length = round(outstanding * sales.value / balance.value)
        days = Quantity.tallied(f"days in the {row.basis}", length, "gold.facts")
        operands = {"balance": balance, "revenue": sales, "days": days}
        yield Quantity.computed("days outstanding", "days", "balance / revenue * days", **operands)


def _balance(row: Any) -> Quantity:
    return Quantity.summed(row.measure, row.value, "USD", row.terms)


def _year_ago(row: Any) -> Quantity:
    return Quantity.summed(f"{row.measure} a year before", row.year_ago_value, "USD", row.year_ago_terms)


def _share(noncurrent: Quantity, current: Quantity) -> Quantity:
    formula = "noncurrent / (max(0, noncurrent) + max(0, current))"
    return Quantity.computed("noncurrent share", "%", formula, noncurrent=noncurrent, current=current)


def _noncurrent(row: Any, current: Any) -> Iterator[Row]:
    compared = row.year_ago_value is not None and (current.year_ago_value or 0) > 0
    shares = [_share(side(row), side(current)) for side in (_balance, _year_ago)[: 1 + compared]]
    share, was = shares[0].value, shares[1].value if compared else None
    if share < _NONCURRENT_SHARE or (was is not None and share - was < _NONCURRENT_RISE):
        return
    since = "" if was is None else f", up from {was:.0%} a year before"
    rise = 0 if was is None else share - was
    found = _of(row) | {
        "kind": "noncurrent_inventory",
        "summary": f"{share:.0%} of inventory at {row.period_end:%F} ({dollars(row.value)}) is not expected to be "
        f"sold or used within a year{since}.",
        "after": f"{dollars(row.value)} noncurrent, {dollars(current.value)} current",
        "workings": shares,
        "value": share,
        "terms": f"{row.terms} {current.terms}",
        "formula": "share = noncurrent_inventory / (noncurrent_inventory + inventory)",
        "materiality": round(0.3 + min(0.4, 0.3 * share + rise) * min(1, row.value / _SMALL_BALANCE), 2),
        "claim_class": derived_class([row.claim_class, current.claim_class]),
        "valid_from": max(row.valid_from, current.valid_from),
    }
    if compared:
        found |= {
            "before": f"{dollars(row.year_ago_value)} noncurrent, {dollars(current.year_ago_value)} current",
            "before_value": was,
            "before_locator": row.before_locator,
            "before_terms": f"{row.year_ago_terms} {current.year_ago_terms}",
        }
    yield found


def _of(row: Any) -> Row:
    kept = {name: getattr(row, name) for name in ("company_key", "locator", "claim_class", "valid_from")}
    return kept | {"about": (row.company_key, row.measure, row.period_end), "doc_id": row.locator.partition("#")[0]}


def _moved(growth: float) -> str:
    return f"{'rose' if growth > 0 else 'fell'} {abs(growth):.0%}" if abs(growth) >= 0.005 else "was flat"


_TABLE = Derivation(
    WorkingCapital.table,
    ["silver.quarters", "silver.facts"],
    lambda quarters, facts: as_frame(WorkingCapital, working_capital(quarters, facts)),
)
DETECTOR = Detector("working_capital", ["silver.working_capital"], _find, tables=[_TABLE])
