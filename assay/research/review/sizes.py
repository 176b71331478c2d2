"""The dollars that a finding puts at stake, and the size of the company against which they count."""

from collections.abc import Sequence
from contextlib import suppress
from datetime import date, timedelta
from typing import NamedTuple

from assay.evidence import amounts
from assay.model.errors import AssayError
from assay.model.locator import split_terms
from assay.model.sentences import Quantity
from assay.model.time import A_YEAR
from assay.research import wording
from assay.store.snapshot import Row, Snapshot

# Below this, dollars in a sentence are a price, or a table's cell without its scale.
_LEAST_SUM = 10_000
# The words of these are about their dollars. In a reworded sentence or a question, a sum is beside the point.
_ABOUT_THEIR_DOLLARS = ("added", "subsequent_event", "policy_statement")
_RECURRING = ("revenue_at_risk", "provision_rate", "provision_outgrows_sales", "provision_lags_sales")
_BALANCES = ("inventory_outgrows_sales", "receivables_outgrows_sales")


class Size(NamedTuple):
    amount: Quantity
    is_yearly: bool
    """A year's business, and not what the company is worth or holds."""
    day: date | None = None


def size_of(snapshot: Snapshot, company: Row) -> Size | None:
    """A year's revenue or burn, whichever is larger. Failing both, the market cap, and then liquidity."""
    known: dict[str, Quantity] = {}
    with suppress(AssayError):
        known = wording.metrics(snapshot, company)
    burn = known.get("ttm_burn") or known.get("annual_burn")
    yearly = [size for size in (_revenue(snapshot, company), burn and Size(burn, True)) if size]
    if positive := [size for size in yearly if size.amount.value > 0]:
        return max(positive, key=lambda size: size.amount.value)
    held = (known.get(name) for name in ("market_cap", "liquidity"))
    return next((Size(amount, False) for amount in held if amount and amount.value > 0), None)


def _revenue(snapshot: Snapshot, company: Row) -> Size | None:
    quarters = snapshot.rows(
        "FROM gold.financials WHERE company_key = ? AND measure = 'revenue' ORDER BY period_end DESC LIMIT 4",
        [company["company_key"]],
    )
    if not quarters:
        return None
    last, first = quarters[0], quarters[-1]
    if len(quarters) == 4 and (last["period_end"] - first["period_start"]).days in A_YEAR:
        total, terms = sum(row["value"] for row in quarters), " ".join(row["terms"] for row in quarters)
        return Size(Quantity.summed("revenue of four quarters", total, "USD", terms), True, last["period_end"])
    quarter = Quantity.summed("revenue of the quarter", last["value"], "USD", last["terms"])
    yearly = Quantity.computed("revenue at a yearly rate", "USD", "quarter * 4", quarter=quarter)
    return Size(yearly, True, last["period_end"])


class Stakes:
    def __init__(self, snapshot: Snapshot, findings: Sequence[Row]) -> None:
        terms = (row[side] for row in findings for side in ("before_terms", "terms"))
        rows = snapshot.rows(
            """SELECT figure_id, value, period_start, period_end FROM gold.figures
               WHERE unit = 'USD' AND figure_id IN (SELECT unnest(string_split(?, ' ')))""",
            [" ".join(figure_id for listed in terms for _, figure_id in split_terms(listed))],
        )
        self._figures = {row["figure_id"]: row for row in rows}

    def of(self, row: Row) -> Quantity | None:
        """The change where there are two amounts, and else the one. None for a finding that is not about dollars."""
        if row["formula"]:
            return self._under_ratio(row)
        before, after = (self._amount(row, side) for side in ("before_", ""))
        if before and after and before.value != after.value:
            return _change(before, after)
        if after or row["value"] is not None or row["kind"] not in _ABOUT_THEIR_DOLLARS:
            return after
        stated = max(dollars_in(row["quote"] or ""), default=None)
        return Quantity.read("the largest sum stated", stated, "USD", row["locator"], row["quote"]) if stated else None

    def yearly(self, row: Row, stake: Quantity) -> Quantity:
        """What recurs is put at a yearly rate, since it is held against a year's business."""
        figure = row["kind"] in _RECURRING and self._figures.get(next(split_terms(row["terms"]))[1])
        if not figure or not figure["period_start"]:
            return stake
        middles = range(15, (figure["period_end"] - figure["period_start"]).days, 30)
        months = Quantity.counted("months", (f"{figure['period_start'] + timedelta(n):%Y-%m}" for n in middles))
        if not 0 < months.value < 12:
            return stake
        return Quantity.computed(f"{stake.name}, annualised", "USD", "sum * 12 / months", sum=stake, months=months)

    def _amount(self, row: Row, side: str) -> Quantity | None:
        if row[f"{side}terms"]:
            return self._sum(row[f"{side}terms"].split())
        value, quote = row[f"{side}value"], row[f"{side}quote"]
        if value and abs(value) in dollars_in(quote or ""):
            return Quantity.read("the amount", abs(value), "USD", row[f"{side}locator"], quote)
        return None

    def _under_ratio(self, row: Row) -> Quantity | None:
        """A ratio's first term is its numerator."""
        then, now = ((row[side] or "").split() for side in ("before_terms", "terms"))
        before, after = self._sum(then[:1]), self._sum(now[:1])
        if row["kind"] == "provision_rate":
            base, sales = self._sum(then[1:]), self._sum(now[1:])
            if before and after and base and sales and base.value:
                operands = {"before": before, "after": after, "base": base, "sales": sales}
                return Quantity.computed(
                    "the gap to last year's rate", "USD", "abs(abs(after) - abs(before) * sales / base)", **operands
                )
        if row["kind"] in _BALANCES and before and after:
            return _change(before, after)
        return after if row["kind"] in ("revenue_at_risk", "noncurrent_inventory") else None

    def _sum(self, terms: list[str]) -> Quantity | None:
        signed = list(split_terms(listed := " ".join(terms)))
        if not signed or any(figure_id not in self._figures for _, figure_id in signed):
            return None
        total = sum(sign * self._figures[figure_id]["value"] for sign, figure_id in signed)
        return Quantity.summed("the amount", total, "USD", listed)


def dollars_in(text: str) -> list[float]:
    stated = (abs(float(amount.value)) for amount in amounts.on_page(text, {}) if amount.currency == "$")
    return [value for value in stated if value >= _LEAST_SUM] if "$" in text else []


def _change(before: Quantity, after: Quantity) -> Quantity:
    return Quantity.computed("the change", "USD", "abs(after - before)", before=before, after=after)
