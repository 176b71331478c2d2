"""The sentence that sums up each kind of finding."""

import re
from collections.abc import Iterator
from typing import Any

from assay.model.numbers import dollars
from assay.model.sentences import Quantity
from assay.signals.findings.reserves.comparisons import Comparison, Sales, days_of

_MONTHS = {3: "three months", 6: "six months", 9: "nine months", 12: "year"}
_PREAMBLE = re.compile(r"^(?:total |accrued |(?:reserve|provision|allowance|accrual)s? (?:for|related to) )+")


def move(compared: Comparison) -> str:
    before, after, then, now = compared.before, compared.after, compared.sales_before, compared.sales
    when = _span(after, days_of(after) or (after.period_end - before.period_end).days)
    subject = f"The {'provision' if after.period_start else 'reserve'} for {_name(after)}"
    said = f"{subject} {_change(compared.growth)} in {when}, from {_amounts(compared)}"
    if not (then and now):
        return f"{said}; the store lacks sales for one of the two periods."
    sales = f"quarterly {now.name}" if now.days < 100 and not after.period_start else now.name
    return f"{said}, while {sales} {_change(now.value / then.value - 1)}{' on a year before' * compared.year_on_year}."


def rate(compared: Comparison, sales: str, rates: tuple[float, float], excess: float) -> str:
    after, (before, now) = compared.after, rates
    return (
        f"The provision for {_name(after)} {'rose' if excess > 0 else 'fell'} from {before:.1%} to {now:.1%} "
        f"of {sales} in {_span(after, days_of(after))} ({_amounts(compared)}), which is "
        f"{dollars(abs(excess), after.unit)} {'more' if excess > 0 else 'less'} than at last year's rate."
    )


def release(row: Any, sales: Sales | None) -> str:
    amount = dollars(abs(row.value), row.unit)
    effect = f"include a {amount} release of" if row.value > 0 else f"bear a {amount} shortfall in"
    size = f", {abs(row.value) / sales.value:.1%} of {sales.name}" if sales else ""
    return f"Sales for {_span(row, days_of(row))} {effect} earlier periods' reserves for {_name(row)}{size}."


def workings(compared: Comparison) -> Iterator[Quantity]:
    """The numbers that `move` and `rate` can state."""
    row, before, after = compared.after, stated(compared.before), stated(compared.after)
    yield Quantity.span(row.period_start or compared.before.period_end, row.period_end)
    yield Quantity.computed("multiple", "", "after / before", after=after, before=before)
    if compared.sales_before and compared.sales:
        then, now = sold(compared.sales_before, row), sold(compared.sales, row)
        yield from (now.growth(then), before.share(then), after.share(now))
        operands = {"after": after, "before": before, "sales": now, "sales_before": then}
        yield Quantity.computed("excess", row.unit, "after - before * sales / sales_before", **operands)


def stated(row: Any) -> Quantity:
    return Quantity.summed(row.account, row.value, row.unit, f"+{row.figure_id}")


def sold(sales: Sales, row: Any) -> Quantity:
    return Quantity.summed(sales.name, sales.value, row.unit, sales.terms)


def _name(row: Any) -> str:
    lowered = re.sub(r"\b(?!Medica)[A-Z](?=[a-z])", lambda letter: letter[0].lower(), row.account)
    name = _PREAMBLE.sub("", lowered)
    if re.match(r"(?:sub-?)?total$|column|product sales|GTN|.*(?:accruals|provision|reserves?)$", name):
        name = "sales deductions" if row.component in ("total", "mixed") else row.component
    return f"{name} in {row.segment}" if row.segment else name


def _amounts(compared: Comparison) -> str:
    return " to ".join(dollars(row.value, row.unit) for row in (compared.before, compared.after))


def _change(growth: float) -> str:
    if abs(growth) < 0.005:
        return "did not change"
    return f"grew {growth + 1:.1f}-fold" if growth >= 2 else f"{'rose' if growth > 0 else 'fell'} {abs(growth):.0%}"


def _span(row: Any, days: int) -> str:
    months = round(days / 30.4)
    return f"the {_MONTHS.get(months, f'{months} months')} to {row.period_end:%F}"
