"""One line of one company over time, from whichever table holds it, and its value for a period."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from datetime import date
from typing import NamedTuple

from assay.model.sentences import Quantity, Source
from assay.research.ask.lines import Formula, Line
from assay.research.ask.periods import SLACK, Calendar, When, months_before
from assay.search.shelf import Company
from assay.store.snapshot import Row, Snapshot

# A difference smaller than this is rounding, as where one report gives millions and another thousands.
_RESTATED = 0.002
_UNITS = {"pure": "%", "USD/shares": "USD"}

FIGURES = """
    SELECT figure.*, '+' || figure_id AS terms FROM gold.figures AS figure JOIN gold.documents USING (doc_id)
    WHERE company_key = $1 AND {}
"""


class Period(NamedTuple):
    end: date
    months: int
    """0 for a balance."""


@dataclass(frozen=True)
class Point:
    period: Period
    quantity: Quantity
    published: date
    earlier: "Point | None" = None
    """What was first reported, if that has been restated."""
    at_least: bool = False
    how: str = ""
    """How it was worked out, if no report prints it."""


@dataclass
class Series:
    company: Company
    name: str
    table: str
    points: dict[Period, Point] = field(default_factory=dict)
    negative: str | None = None
    is_additive: bool = True
    sources: tuple[Source, ...] = ()
    """Where its name is printed, if the name is quoted."""

    def fill(self, rows: Iterable[Row]) -> "Series":
        """From every version of every period. The last to be published stands."""
        versions: defaultdict[Period, list[Row]] = defaultdict(list)
        rows = sorted(rows, key=lambda row: row["published_at"])
        unit = "USD" if any(row["unit"] == "USD" for row in rows) else rows[-1]["unit"] if rows else ""
        self.is_additive = len(unit) == 3
        for row in rows:
            if row["unit"] == unit:
                days = (row["period_end"] - row["period_start"]).days if row["period_start"] else None
                versions[Period(row["period_end"], 0 if days is None else max(1, round(days / 30.4)))].append(row)
        for period, each in versions.items():
            # A report prints a number on its statement first, and may round it in the text.
            last = next(row for row in each if row["published_at"] == each[-1]["published_at"])
            first = next((row for row in each if not row.get("lower_bound")), last)
            is_restated = abs(first["value"] - last["value"]) > _RESTATED * abs(last["value"])
            if not last.get("valid_to"):
                self.points[period] = self._point(period, last, self._point(period, first) if is_restated else None)
        return self

    def _point(self, period: Period, row: Row, earlier: Point | None = None) -> Point:
        quantity = Quantity.summed(self.name, row["value"], _UNITS.get(row["unit"]) or row["unit"], row["terms"])
        how = "the difference of two year-to-date figures" if " -" in row["terms"] else ""
        return Point(period, quantity, row["published_at"], earlier, bool(row.get("lower_bound")), how)

    @property
    def is_balance(self) -> bool:
        return not any(period.months for period in self.points)

    def periods(self, when: When, calendar: Calendar) -> list[Period]:
        """Those that could be meant, the likeliest first."""
        lengths = [0] if self.is_balance else [when.months] if when.months else [3, 12, 6, 9]
        if when.day:
            ends = [when.day]
            lengths = [12, 3] if lengths[1:] and calendar.place(when.day) == (when.day.year, 4) else lengths
        elif when.year:
            ends = [calendar.end(when.year, when.quarter or 4)]
        else:
            ends = sorted({period.end for period in self.points}, reverse=True)
            ends = [end for end in ends if not when.quarter or (calendar.place(end) or (0, 0))[1] == when.quarter]
            ends = [months_before(end, when.back * (when.months or 0)) for end in ends[:1]] if when.back else ends
        return [Period(end, months) for end in ends for months in lengths]

    def at(self, period: Period) -> Point | None:
        """As it is printed, or else as a sum of quarters or a difference of years to date."""
        if (printed := self._printed(*period)) or not (self.is_additive and period.months):
            return printed
        end, months = period
        quarters = [self._printed(months_before(end, back), 3) for back in range(0, months, 3)]
        parts = [point for point in quarters if point]
        if not months % 3 and len(parts) == len(quarters):
            return self._joined(period, parts, "+", "the sum of its quarters")
        # Facts have their differences already, with a care for recasts that is not repeated here.
        for longer in range(months + 3, 13, 3) if self.table != "facts" else ():
            whole, start = self._printed(end, longer), self._printed(months_before(end, months), longer - months)
            if whole and start:
                return self._joined(period, [whole, start], "-", "the difference of two year-to-date figures")
        return None

    def _printed(self, end: date, months: int) -> Point | None:
        near = [period for period in self.points if period.months == months and abs(period.end - end) <= SLACK]
        return self.points[min(near, key=lambda period: abs(period.end - end))] if near else None

    def _joined(self, period: Period, parts: list[Point], sign: str, how: str) -> Point | None:
        # A part that was restated may be on another basis than one that was last printed before that.
        if any(
            part.earlier and other.published < part.published and not other.earlier for part in parts for other in parts
        ):
            return None
        operands = {f"part{n}": part.quantity for n, part in enumerate(parts, 1)}
        quantity = Quantity.computed(self.name, parts[0].quantity.unit, f" {sign} ".join(operands), **operands)
        return Point(Period(parts[0].period.end, period.months), quantity, max(p.published for p in parts), how=how)


def of_line(snapshot: Snapshot, company: Company, line: Line | Formula) -> Series:
    if isinstance(line, Formula):
        operands = {name: of_line(snapshot, company, operand) for name, operand in line.operands.items()}
        return computed(line.name, line.formula, line.unit, operands)
    if not line.measure:
        series = of_concepts(snapshot, company, line.name, [f"us-gaap:{name}" for name in line.concepts.split()])
    else:
        rows = snapshot.rows(
            "SELECT *, valid_from AS published_at FROM gold.facts WHERE company_key = ? AND measure = ?",
            [company.key, line.measure],
        )
        series = Series(company, line.name, "facts").fill(rows)
    series.negative = line.negative
    return series


def of_concepts(
    snapshot: Snapshot, company: Company, name: str, concepts: Sequence[str], dimensions: str = ""
) -> Series:
    """Each period by the first of the concepts that has it."""
    query = FIGURES.format("label = $2 AND dimensions = $3 ORDER BY try_cast(split_part(figure_id, ':', 2) AS INT)")
    series = Series(company, name, "figures")
    for concept in reversed(concepts):
        if rows := snapshot.rows(query, [company.key, concept, dimensions]):
            series.fill(rows)
    return series


def computed(name: str, formula: str, unit: str | None, operands: dict[str, Series]) -> Series:
    """For every period that all of the operands have. One that divides by nothing has no value."""
    first, *_ = operands.values()
    series = Series(first.company, name, first.table, is_additive=unit is None)
    series.sources = tuple(source for each in operands.values() for source in each.sources)
    for period in {period for each in operands.values() for period in each.points}:
        balances = {key: each.is_balance for key, each in operands.items()}
        if not period.months and not all(balances.values()):
            continue
        found = {key: each.at(Period(period.end, 0) if balances[key] else period) for key, each in operands.items()}
        points = {key: point for key, point in found.items() if point}
        if len(points) < len(found) or len({point.quantity.unit for point in points.values()}) > 1:
            continue
        quantities = {key: point.quantity for key, point in points.items()}
        try:
            value = Quantity.computed(
                name, next(iter(quantities.values())).unit if unit is None else unit, formula, **quantities
            )
        except ZeroDivisionError:
            continue
        how = "from " + " and ".join(f"{quantity.name} of {quantity}" for quantity in quantities.values())
        series.points[period] = Point(period, value, max(point.published for point in points.values()), how=how)
    return series
