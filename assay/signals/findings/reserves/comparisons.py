"""A reserve beside its earlier self, and both beside sales on one basis."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any, NamedTuple

from assay.model.reserves import SALES

# Years of 52 and 53 weeks, and tags that are loose about the first day.
_SLACK_DAYS = 10
_YEAR_DAYS = 365


class Sales(NamedTuple):
    name: str
    value: float
    days: int
    terms: str
    claim_class: str

    @property
    def is_of_company(self) -> bool:
        """Whether it stands in for a segment's."""
        return self.name.startswith("company")

    @property
    def yearly(self) -> float:
        return self.value * _YEAR_DAYS / self.days


@dataclass(frozen=True)
class Comparison:
    before: Any
    after: Any
    sales_before: Sales | None
    sales: Sales | None
    year_on_year: bool = False
    """Whether the earlier sales are those of a year before, for want of any on the earlier balance's day."""

    @property
    def growth(self) -> float:
        return float(self.after.value / self.before.value - 1)


def days_of(row: Any) -> int:
    return (row.period_end - row.period_start).days + 1 if row.period_start else 0


@dataclass(frozen=True)
class Known:
    """What the world knew of one company on the day of a report."""

    report_id: str
    reserves: Sequence[Any]
    """That report's rows, and those of earlier ones."""
    revenues: Sequence[Any]
    """The store's revenue for quarters and longer periods."""

    def current(self) -> list[Any]:
        """The report's rows for its own closing day."""
        return [
            row
            for row in self.reserves
            if row.report_id == self.report_id and row.nature not in SALES and _near(row.period_end, row.report_end)
        ]

    def comparisons(self) -> Iterator[Comparison]:
        for after in self.current():
            if after.nature in ("balance", "provision") and after.value > 0 and (before := self._earlier(after)):
                now = self.sales(after)
                if pair := _alike(self.sales(before), now):
                    yield Comparison(before, after, *pair)
                elif not after.period_start:
                    pair = _alike(self.sales(after, after.period_end - timedelta(_YEAR_DAYS)), now)
                    yield Comparison(before, after, *pair, True) if pair else Comparison(before, after, None, None)

    def sales(self, row: Any, end: datetime | None = None) -> list[Sales]:
        """For a row's period, or the periods that end on its day. The best measure, and the shortest, comes first."""

        def ending(rows: Iterable[Any]) -> list[Any]:
            found = (
                r for r in rows if r.unit == row.unit and r.value > 0 and _near(r.period_end, end or row.period_end)
            )
            return sorted((r for r in found if _near(r.period_start, row.period_start or r.period_start)), key=days_of)

        kinds = SALES if row.nature == "provision" else SALES[1:]
        stated = [r for r in self.reserves if r.nature in kinds and r.segment in (None, row.segment)]
        # The report's own come first, because a later one may have recast them.
        own = ending(r for r in stated if r.report_id == row.report_id)
        own.sort(key=lambda r: (not r.segment, SALES.index(r.nature)))
        found = [Sales(_name(r, row), r.value, days_of(r), f"+{r.figure_id}", r.claim_class) for r in own]
        if not row.period_start:
            products = [r for r in stated if r.nature == "product_sales" and r.unit == row.unit]
            found += [quarter for year in ending(products) for quarter in _fourth_quarter(year, products, row)]
        return found + [
            Sales(_name(None, row), r.value, days_of(r), r.terms, r.claim_class) for r in ending(self.revenues)
        ]

    def _earlier(self, after: Any) -> Any:
        """The last balance, or the same period's flow a year before, as the latest report to give it has it."""
        series = [row for row in self.reserves if _series(row) == _series(after)]
        gaps = range(80, 380) if after.nature == "balance" else range(_YEAR_DAYS - _SLACK_DAYS, 380)
        earlier = [
            row
            for row in series
            if (after.period_end - row.period_end).days in gaps and abs(days_of(row) - days_of(after)) <= _SLACK_DAYS
        ]
        before = max(earlier, key=lambda row: (row.report_end, row.period_end), default=None)
        # Two rows of one name, such as a current and a noncurrent part, cannot be told apart.
        is_clear = before and all(
            len({r.value for r in series if _cell(r) == _cell(end)}) == 1 for end in (before, after)
        )
        return before if before and is_clear and before.value > 0 else None


def _alike(then: Sequence[Sales], now: Sequence[Sales]) -> tuple[Sales, Sales] | None:
    pairs = ((a, b) for b in now for a in then if a.name == b.name and abs(a.days - b.days) <= _SLACK_DAYS)
    return next(pairs, None)


def _fourth_quarter(year: Any, products: Sequence[Any], row: Any) -> Iterator[Sales]:
    """No report states it, though every quarterly one compares its balances with that quarter's."""
    for part in products:
        days = days_of(year) - days_of(part)
        if (
            days_of(year) > 350
            and _near(part.period_start, year.period_start)
            and 80 < days < 100
            and part.value < year.value
        ):
            terms = f"+{year.figure_id} -{part.figure_id}"
            yield Sales(_name(year, row), year.value - part.value, days, terms, year.claim_class)


def _series(row: Any) -> tuple[Any, ...]:
    return row.segment, row.account.casefold(), row.nature, row.layout, row.unit


def _cell(row: Any) -> tuple[Any, ...]:
    return row.report_id, row.period_start, row.period_end


def _near(day: Any, other: Any) -> bool:
    return bool(day and other) and abs((day - other).days) <= _SLACK_DAYS


def _name(sales: Any, row: Any) -> str:
    if sales and sales.segment:
        return "segment net sales"
    name = sales.nature.replace("_", " ") if sales else "revenue"
    return f"company {name}" if row.segment else name
