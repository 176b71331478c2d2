"""Inventory and receivables in days of revenue."""

from collections.abc import Iterator, Sequence
from typing import Any

import pandas as pd

from assay.model.derived import WorkingCapital
from assay.model.locator import derived_class
from assay.model.time import A_YEAR
from assay.signals.timelines import rows_of

BALANCES = ("inventory", "noncurrent_inventory", "receivables")


def working_capital(quarters: pd.DataFrame, facts: pd.DataFrame) -> Iterator[WorkingCapital]:
    quarters, facts = (frame[frame.unit == "USD"].sort_values(["valid_from", "terms"]) for frame in (quarters, facts))
    years = facts[(facts.period_end - facts.period_start).dt.days.isin(A_YEAR)]
    flows = pd.concat([quarters.assign(basis="quarter"), years.assign(basis="year")]).query("measure == 'revenue'")
    balances = quarters[quarters.measure.isin(BALANCES)]
    revenues: dict[tuple[str, Any, str], list[Any]] = {}
    for flow in rows_of(flows[flows.company_key.isin(balances.company_key)]):
        revenues.setdefault((flow.company_key, flow.period_end, flow.basis), []).append(flow)

    def revenue(balance: Any, basis: str) -> Any:
        # Not a later version: a spin-off recasts past revenue, but not the balance sheets of past quarters.
        found = _on(balance.valid_from, revenues.get((balance.company_key, balance.period_end, basis), []))
        return found if found and found.value > 0 else None

    for _, series in balances.groupby(["company_key", "measure"]):
        versions = rows_of(series)
        for balance in versions:
            a_year_before = [v for v in versions if (balance.period_end - v.period_end).days in A_YEAR]
            before = _on(balance.valid_from, a_year_before)
            pairs = [(revenue(balance, basis), before and revenue(before, basis)) for basis in ("quarter", "year")]
            # The quarter, unless only the year can be compared.
            yield _row(balance, before, *min(pairs, key=lambda pair: (not pair[0], not pair[1])))


def _on(day: pd.Timestamp, versions: Sequence[Any]) -> Any:
    return next((v for v in versions if v.valid_from <= day and not (v.valid_to and v.valid_to <= day)), None)


def _days(balance: Any, revenue: Any) -> float:
    return float(balance.value / revenue.value * ((revenue.period_end - revenue.period_start).days + 1))


def _row(balance: Any, before: Any, revenue: Any, earlier_revenue: Any) -> WorkingCapital:
    kept = ("company_key", "measure", "period_end", "value", "terms", "locator", "valid_from", "valid_to")
    fields = {name: getattr(balance, name) for name in kept}
    if revenue:
        fields |= {"basis": revenue.basis, "revenue": revenue.value, "revenue_terms": revenue.terms}
        fields["days_outstanding"] = _days(balance, revenue)
    if before:
        fields |= {"year_ago_value": before.value, "year_ago_terms": before.terms, "before_locator": before.locator}
        fields["growth"] = balance.value / before.value - 1 if before.value > 0 else None
    if revenue and earlier_revenue:
        fields |= {"year_ago_days": _days(before, earlier_revenue), "year_ago_revenue_terms": earlier_revenue.terms}
        fields["revenue_growth"] = revenue.value / earlier_revenue.value - 1
        fields["divergence"] = None if fields["growth"] is None else fields["growth"] - fields["revenue_growth"]
    inputs = filter(None, (balance, before, revenue, earlier_revenue))
    return WorkingCapital(**fields, claim_class=derived_class(row.claim_class for row in inputs))
