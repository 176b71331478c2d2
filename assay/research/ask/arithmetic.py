"""From series and periods to sentences. Every change, sum and ranking is a quantity that the gate works out again."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from datetime import date
from itertools import pairwise
from typing import NamedTuple

from assay.model.questions import Reply
from assay.model.sentences import Quantity, Sentence
from assay.research.ask.periods import SLACK, Calendar, When, months_before
from assay.research.ask.phrases import SUPERSEDED, Partial, called, listed, ran, stale, whose
from assay.research.ask.series import Period, Point, Series
from assay.store.snapshot import Snapshot


@dataclass
class Plan:
    periods: list[When] = field(default_factory=list)
    changes: bool = False
    years_back: bool = False
    quarters_back: bool = False
    compounds: bool = False
    compares: bool = False
    sums: bool = False
    top: int | None = None
    notes: list[str] = field(default_factory=list)
    missing: list[str] = field(default_factory=list)
    """Companies that are asked about, and that the store does not know."""


class Value(NamedTuple):
    series: Series
    point: Point
    calendar: Calendar

    @property
    def quantity(self) -> Quantity:
        return self.point.quantity

    @property
    def when(self) -> str:
        return self.calendar.words(*self.point.period)

    @property
    def is_loss(self) -> bool:
        return bool(self.series.negative) and self.quantity.value < 0

    def subject(self, *, as_loss: bool = False) -> str:
        return f"{whose(self.series.company)} {self.series.negative if as_loss else self.series.name}"

    def amount(self, *, as_loss: bool = False) -> str:
        return "at least " * self.point.at_least + (str(self.quantity).lstrip("-") if as_loss else str(self.quantity))


def answer(snapshot: Snapshot, found: list[Series], plan: Plan) -> Reply:
    reply = Reply(warnings=[f"the store has no figures of {name}" for name in plan.missing] + plan.notes)
    calendars = {key: Calendar.of(snapshot, key) for key in {each.company.key for each in found}}
    rows: list[list[Value]] = [[] for _ in found]
    for when in plan.periods or [When()]:
        values = _values(found, when, calendars, together=bool(plan.top or plan.compares or plan.sums))
        if plan.top:
            return _ranking(values, plan.top, when, snapshot.as_of)
        for each, value, row in zip(found, values, rows, strict=True):
            what = f"{each.name} of {each.company}, {when}"
            reply.queries.append(ran(each.table, what, [value] if value else [], covered=bool(each.points)))
            row += [value] if value else []
            # A company's reserve accounts come and go, and nobody asked for one by name.
            if not value and not (each.table == "reserves" and any(values)):
                reply.warnings.append(_lacking(each, when))
            elif value and when.is_latest and not when.back and not when.quarter:
                reply.warnings += stale(f"{whose(each.company)} latest figure", value.point.period.end, snapshot.as_of)
    for row in filter(None, rows):
        if plan.changes and len(plan.periods) < 2:
            before = _before(row[0], 3 if plan.quarters_back else 12)
            row[:0] = [before] if before else []
            if not before:
                reply.warnings.append(f"the store has no earlier {row[0].series.name} to measure a change from")
                row.clear()
        elif not plan.periods and len(found) == 1 and row[0].point.period.months not in (0, 12):
            row += filter(None, _values(found, When(quarter=4, months=12), calendars, together=False))
    if plan.changes and len(plan.periods) > 1:
        # One end of a change is no answer.
        rows = [row for row in rows if row[1:]]
    if plan.changes and plan.compares and len(calendars) == 1 and sum(map(bool, rows)) < min(2, len(found)):
        # Nor is one of two lines that are to be set against each other.
        rows = []
    reply.sentences = list(_sentences([row for row in rows if row], plan, reply.warnings))
    if len(found) == 1 and rows and rows[0] and all(when.is_latest for when in plan.periods):
        # A call or a release may be later than the last report that was tagged.
        since = max(value.point.published for value in rows[0])
        query = "FROM gold.documents WHERE company_key = ? AND page_count > 0 AND kind <> 'label' AND published_at > ?"
        if snapshot.rows(query, [found[0].company.key, since]):
            return Partial(reply.sentences, queries=reply.queries, warnings=reply.warnings, since=since)
    return reply


def _values(found: list[Series], when: When, calendars: dict[str, Calendar], *, together: bool) -> list[Value | None]:
    """`together`, the latest period is the latest that most of them have."""

    def first(series: Series, periods: Sequence[Period]) -> Value | None:
        point = next(filter(None, map(series.at, periods)), None)
        return Value(series, point, calendars[series.company.key]) if point else None

    wanted = [each.periods(when, calendars[each.company.key]) for each in found]
    own = [first(each, periods) for each, periods in zip(found, wanted, strict=True)]
    if together and when.is_latest:
        latest = sorted((value.point.period for value in own if value), key=lambda period: period.end)
        shared = latest[:1] if len({each.company for each in found}) > 1 else latest[-1:]
        same = [first(each, shared) for each in found]
        return same if len(calendars) == 1 or sum(map(bool, same)) == sum(map(bool, own)) else own
    return own


def _before(value: Value, months: int) -> Value | None:
    end, length = value.point.period
    point = value.series.at(Period(months_before(end, months), length))
    return value._replace(point=point) if point else None


def _lacking(series: Series, when: When) -> str:
    if not series.points:
        return f"the store's tables have no {series.name} of {series.company}"
    ends = [period.end for period in series.points]
    return (
        f"the store's tables have no {series.name} of {series.company} "
        f"for {when}: they run from {min(ends)} to {max(ends)}"
    )


def _sentences(rows: list[list[Value]], plan: Plan, warnings: list[str]) -> Iterator[Sentence]:
    told = []
    for row in rows:
        ordered = sorted(row, key=lambda value: value.point.period)
        is_like = len({value.point.period.months for value in row}) == 1
        if row[1:] and is_like and (plan.changes or plan.compares or (len(row) == 2 and not plan.sums)):
            told += [_change(ordered[0], ordered[-1], compounds=plan.compounds)]
            told += map(_stated, ordered if ordered[2:] else [])
            warnings += [
                f"{old.subject()} {old.when} was last printed before a later "
                f"period was restated, and may be on another basis"
                for old, new in pairwise(ordered)
                if new.point.earlier and not old.point.earlier and old.point.published < new.point.published
            ]
        else:
            told += map(_stated, row)
    values = [value for row in rows for value in row]
    if plan.sums and values[1:] and _are_alike(values) and all(value.series.is_additive for value in values):
        yield _sum(values)
    elif not plan.changes and all(len(row) == 1 for row in rows):
        names = dict.fromkeys(value.series.name for value in values)
        groups = [[value for value in values if value.series.name == name] for name in names]
        groups = [values] if plan.compares and len(groups) == len(values) else groups
        yield from (_compared(group) for group in groups if group[1:] and _are_alike(group) and _coincide(group))
    yield from told
    yield from (_restated(value, value.point.earlier) for value in values if value.point.earlier)


def _are_alike(values: list[Value]) -> bool:
    return len({(value.quantity.unit, value.point.period.months) for value in values}) == 1


def _coincide(values: list[Value]) -> bool:
    ends = [value.point.period.end for value in values]
    return max(ends) - min(ends) <= 2 * SLACK and not any(value.point.at_least for value in values)


def _sentence(text: str, values: Sequence[Value], *more: Quantity, label: str | None = None) -> Sentence:
    places = ((value.calendar, value.calendar.place(value.point.period.end)) for value in values)
    year_ends = [calendar.end(place[0], 4) for calendar, place in places if place]
    return Sentence(
        text=text,
        label=label,
        sources=tuple(dict.fromkeys(source for value in values for source in value.series.sources)),
        quantities=(*more, *(value.quantity for value in values)),
        dates=tuple(sorted({*year_ends, *(day for v in values for day in (v.point.period.end, v.point.published))})),
    )


def _stated(value: Value) -> Sentence:
    loss, how = value.is_loss, value.point.how
    subject = value.subject(as_loss=loss)
    verb = "came to" if value.point.period.months else "was" if value.point.at_least else "stood at"
    restated = ", as restated" * bool(value.point.earlier)
    return _sentence(
        f"{subject} {verb} {value.amount(as_loss=loss)} {value.when}{restated}{', ' * bool(how)}{how}.", [value]
    )


def _restated(value: Value, earlier: Point) -> Sentence:
    first = value._replace(point=earlier)
    text = (
        f"A report of {earlier.published} gave {value.subject()} {value.when} as {first.amount()}, "
        f"which one of {value.point.published} restated to {value.amount()}."
    )
    return _sentence(text, [value, first], label=SUPERSEDED)


def _change(old: Value, new: Value, *, compounds: bool) -> Sentence:
    loss, unit = old.is_loss and new.is_loss, new.quantity.unit
    ends = {"old": old.quantity, "new": new.quantity}
    moved = Quantity.computed("change", unit, "abs(new - old)", **ends)
    span = f"from {old.amount(as_loss=loss)} {old.when} to {new.amount(as_loss=loss)} {new.when}"
    if old.point.at_least or new.point.at_least:
        return _sentence(f"{new.subject()} went {span}.", [new, old])
    verb = "rose" if (new.quantity.value > old.quantity.value) != loss else "fell"
    by, more = f"{verb} by {moved}" if moved.value else "did not change", [moved]
    if unit == "%":
        by = verb if moved.value else by
    # A change through zero has no percentage.
    elif moved.value and old.quantity.value * new.quantity.value > 0:
        more.append(Quantity.computed("growth", "%", "abs(new / old - 1)", **ends))
        by += f", or {more[-1]},"
        if compounds and (
            years := range(
                old.point.period.end.year,
                (new.point.period.end - old.point.period.end).days // 360 + old.point.period.end.year,
            )
        ):
            count = Quantity.counted("years", map(str, years))
            more.append(
                Quantity.computed("compound growth", "%", "(new / old) ** (1 / years) - 1", years=count, **ends)
            )
            span += f", a compound {more[-1]} a year"
    return _sentence(f"{new.subject(as_loss=loss)} {by} {span}.", [new, old], *more)


def _sum(values: list[Value]) -> Sentence:
    operands = {f"part{n}": value.quantity for n, value in enumerate(values, 1)}
    total = Quantity.computed("sum", values[0].quantity.unit, " + ".join(operands), **operands)
    return _sentence(f"Together, the figures below come to {total}.", values, total)


def _compared(values: list[Value]) -> Sentence:
    loss = all(value.is_loss for value in values)
    first, second, *others = sorted(values, key=lambda value: value.quantity.value, reverse=not loss)
    gap = Quantity.computed("difference", first.quantity.unit, "abs(a - b)", a=first.quantity, b=second.quantity)
    is_one_line = len({value.series.name for value in values}) == 1
    behind = listed(
        f"{whose(value.series.company) if is_one_line else value.subject()} ({value.amount(as_loss=loss)})"
        for value in (second, *others)
    )
    by = "" if others or gap.unit == "%" or not gap.value else f" by {gap}"
    lead = f"{first.subject(as_loss=loss)} ({first.amount(as_loss=loss)})"
    return _sentence(f"{lead} {'exceeded' if gap.value else 'equalled'} {behind}{by}.", values, gap)


def _ranking(found: list[Value | None], top: int, when: When, today: date) -> Reply:
    values = sorted(filter(None, found), key=lambda value: -value.quantity.value)
    reply = Reply(queries=[ran("segments", f"revenue of every line, {when}", values)])
    if values:
        best = values[0]
        text = (
            f"Of the lines that {called(best.series.company)} reports, {best.series.name} was the largest {best.when}."
        )
        reply.sentences = [_sentence(text, values[:2]), *map(_stated, values[:top])]
        reply.warnings = stale("the latest breakdown", best.point.period.end, today) if when.is_latest else []
    return reply
