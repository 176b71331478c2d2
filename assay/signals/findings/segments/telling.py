"""Each event between two reports as one finding, told once however many periods and later reports show it."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

import pandas as pd

from assay.model.numbers import dollars
from assay.model.sentences import Quantity
from assay.signals.findings.segments.events import Event, events, gain
from assay.signals.findings.segments.pairing import Pair, Period, any_row, name_of, paired
from assay.signals.timelines import rows_of

_MOST_LISTED = 4


def segment_changes(lines: pd.DataFrame) -> Iterator[dict[str, Any]]:
    """Segments and products that a later report renamed, recast, dropped with their revenue, or restated."""
    for _, of_company in lines.sort_values(["valid_from", "doc_id", "terms"]).groupby("company_key"):
        told: dict[tuple[str, ...], Any] = {}
        redrawn = set()
        for old, new in _comparisons(of_company):
            pairs = paired(old, new)
            total = next((pair for pair in pairs if pair.row.level == "company" and pair.old and pair.new), None)
            report = new[0]
            for event in events([pair for pair in pairs if pair.row.level != "company"], total):
                if event.kind != "renamed" and report.measure == "profit" and report.doc_id in redrawn:
                    continue  # Profit follows revenue from segment to segment.
                if event.kind != "renamed" and report.measure == "revenue" and event.lines[0].row.level == "segment":
                    redrawn.add(report.doc_id)
                about = (event.kind, *sorted(name_of(pair.row) for pair in event.lines))
                # For a year, each report brings into line one more period that was stated before the event.
                if (first := told.get(about)) and (
                    first.doc_id == report.doc_id or old[0].valid_from < first.valid_from
                ):
                    continue
                told[about] = report
                found = _TELLERS[event.kind](event, total)
                is_sum = len(found["terms"].split()) > 1 and report.claim_class == "verified"
                yield found | {
                    "about": (report.company_key, report.doc_id, *about),
                    "unit": report.unit,
                    "workings": [*_workings([*event.lines, *filter(None, [total])], event.period)],
                    "company_key": report.company_key,
                    "doc_id": report.doc_id,
                    "claim_class": "derived" if is_sum else report.claim_class,
                    "valid_from": report.valid_from,
                }


def _comparisons(lines: pd.DataFrame) -> Iterator[tuple[list[Any], list[Any]]]:
    """Each report's rows of one measure, with those of the last report to break the same periods down."""
    last: dict[tuple[Any, ...], list[Any]] = {}
    for _, report in lines.groupby("doc_id", sort=False):
        sides: dict[tuple[str, ...], tuple[list[Any], list[Any]]] = defaultdict(lambda: ([], []))
        for stated, frame in report.groupby(["measure", "unit", "period_start", "period_end"]):
            rows = rows_of(frame)
            if before := last.get(stated):
                old, new = sides[rows[0].measure, rows[0].unit, before[0].doc_id]
                old += before
                new += rows
            if any(row.level != "company" for row in rows):
                last[stated] = rows
        # Revenue comes before profit.
        yield from (sides[key] for key in sorted(sides, reverse=True))


def _renamed(event: Event, total: Pair | None) -> dict[str, Any]:
    [pair] = event.lines
    old, new = pair.old[event.period], pair.new[event.period]
    return _cited(old, new) | {
        "kind": "segment_renamed",
        "summary": f"{old.label} was only renamed, to {new.label}: its {new.measure} {_when(event.period)} "
        f"is still {_money(new)}.",
        "before": old.label,
        "after": new.label,
        "materiality": 0.4 if new.level == "segment" else 0.2,
    }


def _moved(event: Event, total: Pair | None) -> dict[str, Any]:
    period = event.period
    lines = sorted((pair for pair in event.lines if pair.change(period)), key=lambda pair: -abs(pair.change(period)))
    sources, targets = ([pair for pair in lines if sign * pair.change(period) > 0] for sign in (-1, 1))
    amount, row = gain(lines, period), targets[0].row
    verb = "moved from {} to {}"
    if not any(pair.old for pair in targets) and all(pair.new for pair in sources):
        verb = "was split out of {} as {}"
    elif not any(pair.new for pair in sources) and all(pair.old for pair in targets):
        verb = "from {} was merged into {}"
    what = f"{dollars(amount, row.unit)} of {row.measure} {_when(period)}"
    route = verb.format(_listed(sources, period), _listed(targets, period))
    signed = ((sign, side[period]) for pair in targets for sign, side in (("+", pair.new), ("-", pair.old)) if side)
    return {
        **_cited(sources[0].old[period], targets[0].new[period]),
        **_sides(lines, period),
        "kind": "segment_recast",
        "summary": f"Recast: {what} {route}.",
        "before_value": None,
        "before_terms": None,
        "value": amount,
        "terms": " ".join(sign + stated.terms[1:] for sign, stated in signed),
        "materiality": (0.45 if row.level == "segment" else 0.28) + min(0.2, 4 * _share(amount, total, period)),
    }


def _left(event: Event, total: Pair | None) -> dict[str, Any]:
    assert total  # Nothing leaves but from a total.
    period = event.period
    lines = sorted(event.lines, key=lambda pair: pair.change(period))
    gone, old, new = lines[0].old[period], total.old[period], total.new[period]
    amount = dollars(-sum(pair.change(period) for pair in lines), new.unit)
    return _cited(gone, new) | {
        "kind": "segment_left",
        "summary": f"{_listed(lines, period)} left the accounts{' as discontinued operations' * new.discontinued}: "
        f"{amount} of revenue {_when(period)} is gone, and the total falls from {_money(old)} to {_money(new)}.",
        "before": f"{_sides(lines, period)['before']}, in a total of {_money(old)}",
        "after": f"no such line, in a total of {_money(new)}",
        "value": old.value - new.value,
        "terms": f"{old.terms} -{new.terms[1:]}",
        "materiality": 0.5 + min(0.3, 1.5 * _share(old.value - new.value, total, period)),
    }


def _revised(event: Event, total: Pair | None) -> dict[str, Any]:
    period = event.period
    lines = sorted(event.lines, key=lambda pair: -abs(pair.change(period)))
    old, new = lines[0].old[period], lines[0].new[period]
    each = "; ".join(
        f"{pair.row.label} from {_money(pair.old[period])} to {_money(pair.new[period])}"
        for pair in lines[:_MOST_LISTED]
    )
    change, opening, kind, closing = abs(new.value - old.value), "Recast", "segment_recast", ""
    materiality = 0.25 + min(0.3, 2 * (_share(change, total, period) or change / max(abs(old.value), abs(new.value))))
    if total and period in total.periods:
        was, now = total.old[period], total.new[period]
        closing = ", with the total unchanged"
        if event.kind == "restated":
            closing = f", and the total from {_money(was)} to {_money(now)}"
            opening, kind = "Restated", "segment_restated"
            if now.discontinued and not was.discontinued and now.value < was.value:
                opening, kind = "Recast for discontinued operations", "segment_left"
            materiality = 0.35 + min(0.45, 5 * _share(change, total, period))
    return {
        **_cited(old, new),
        **_sides(lines, period),
        "kind": kind,
        "summary": f"{opening}, {new.measure} {_when(period)}: {each}{closing}.",
        "materiality": materiality,
    }


_TELLERS = {"renamed": _renamed, "moved": _moved, "left": _left, "restated": _revised, "reallocated": _revised}


def _workings(lines: Sequence[Pair], period: Period) -> Iterator[Quantity]:
    """Each line before and after, or their difference."""
    yield Quantity.span(*period)
    for pair in lines:
        sides = {
            name: Quantity.summed(f"{row.label} {name}", row.value, row.unit, row.terms)
            for name, side in (("before", pair.old), ("after", pair.new))
            if (row := side.get(period))
        }
        change = f"change in {pair.row.label}", pair.row.unit, "after - before"
        yield from [Quantity.computed(*change, **sides)] if len(sides) == 2 else sides.values()


def _cited(old: Any, new: Any) -> dict[str, Any]:
    sides = (("before_", old), ("", new))
    cited = ("locator", "quote", "value", "terms")
    return {side + name: getattr(row, name) for side, row in sides for name in cited}


def _sides(lines: Sequence[Pair], period: Period) -> dict[str, str]:
    sides = {"before": [pair.old for pair in lines], "after": [pair.new for pair in lines]}
    return {
        name: "; ".join(f"{any_row(line).label} {_money(line[period])}" for line in stated if period in line)
        for name, stated in sides.items()
    }


def _listed(lines: Sequence[Pair], period: Period) -> str:
    if len(lines) == 1:
        return str(lines[0].row.label)
    names = [f"{pair.row.label} ({dollars(abs(pair.change(period)), pair.row.unit)})" for pair in lines[:_MOST_LISTED]]
    names += [f"{len(lines) - _MOST_LISTED} more"] * (len(lines) > _MOST_LISTED)
    return f"{', '.join(names[:-1])} and {names[-1]}"


def _share(amount: float, total: Pair | None, period: Period) -> float:
    whole = total and period in total.old and abs(total.old[period].value)
    return abs(amount) / whole if whole else 0


def _money(row: Any) -> str:
    return dollars(row.value, row.unit)


def _when(period: Period) -> str:
    start, end = period
    months = round((end - start).days / 30.4)
    span = {3: "quarter", 12: "year"}.get(months, f"{months} months")
    return f"for the {span} to {end:%F}"
