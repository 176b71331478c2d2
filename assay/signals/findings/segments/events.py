"""What explains the differences between two reports: a rename, a recast, a line that left or a restatement."""

import math
from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import Any, Literal, NamedTuple

from assay.signals.findings.segments.pairing import DISTINCTIVE, Pair, Period

_LEVELS = ("segment", "group", "product")
# The search for lines that offset each other tries this many at a time, among at most so many.
_AT_A_TIME, _SEARCHED = 4, 24
# A discontinued business is seldom exactly the segment that held it.
_NEARLY = 0.3


class Event(NamedTuple):
    kind: Literal["renamed", "moved", "left", "restated", "reallocated"]
    lines: Sequence[Pair]
    period: Period
    """The one period by which it is told."""


def events(pairs: Sequence[Pair], total: Pair | None) -> Iterator[Event]:
    """Of one measure. A line that only one report has is in no event, unless other lines or the total answer to it."""
    for pair in pairs:
        if pair.renamed:
            yield Event("renamed", [pair], _latest(pair.periods))
    unexplained = []
    amounts: set[tuple[str, Any, float]] = set()
    for level in _LEVELS:
        lines = [pair for pair in pairs if pair.row.level == level]
        periods = sorted({p for pair in lines for p in pair.old} & {p for pair in lines for p in pair.new})
        changed = [pair for pair in lines if pair.changed]
        for move in _moves(changed, periods):
            period = _latest({p for p in periods if gain(move, p) > _slack(move)})
            # A product that changes hands also moves its group and its segment.
            if not any(
                at == period and by != level and abs(x - gain(move, at)) <= _slack(move) for by, at, x in amounts
            ):
                yield Event("moved", move, period)
            amounts.add((level, period, gain(move, period)))
            changed = [pair for pair in changed if pair not in move]
        unexplained += changed
    revised = [pair for pair in unexplained if pair.old and pair.new and _same_basis(pair) and not _is_all(pair, total)]
    if total and total.changed and (left := _left(pairs, unexplained, total)):
        yield left
    elif revised and not (total and total.changed and not _same_basis(total)):
        revision = _revision(revised, total)
        # What a move leaves unexplained in its parts is the same recast.
        if revision.kind == "restated" or not amounts:
            yield revision


def gain(lines: Sequence[Pair], period: Period) -> float:
    return sum(max(0, pair.change(period)) for pair in lines)


def _latest(periods: set[Period]) -> Period:
    """Of two that end together, the shorter."""
    return max(periods, key=lambda period: period[::-1])


def _slack(lines: Sequence[Pair]) -> float:
    return max(pair.rounding for pair in lines) * (len(lines) + 1) / 2


def _same_basis(pair: Pair) -> bool:
    return all((pair.old[p].basis, pair.old[p].region) == (pair.new[p].basis, pair.new[p].region) for p in pair.periods)


def _is_all(pair: Pair, total: Pair | None) -> bool:
    """A sole segment or product is the company, whose restatements have a detector of their own."""
    return bool(total and all(p in total.new and total.new[p].value == pair.new[p].value for p in pair.periods))


def _moves(changed: Sequence[Pair], periods: Sequence[Period]) -> Iterator[Sequence[Pair]]:
    """The smallest sets of lines whose changes cancel in every period, sought first within each group and segment."""
    changes = {pair: [pair.change(period) for period in periods] for pair in changed}
    free = [pair for pair in changed if any(changes[pair])]
    for depth in (2, 1, 0):
        for parent in sorted({tuple(pair.row.members.split("/")[:depth]) for pair in free}):
            pool = [pair for pair in free if tuple(pair.row.members.split("/")[:depth]) == parent]
            while move := next((some for some in _subsets(pool) if _cancel(some, changes)), None):
                yield move
                pool, free = ([pair for pair in pairs if pair not in move] for pairs in (pool, free))


def _subsets(pool: Sequence[Pair]) -> Iterator[Sequence[Pair]]:
    for size in range(2, _AT_A_TIME + 1 if len(pool) <= _SEARCHED else 3):
        yield from combinations(pool, size)
    if len(pool) > 2:
        yield pool


def _cancel(lines: Sequence[Pair], changes: dict[Pair, list[float]]) -> bool:
    slack, by_period = _slack(lines), list(zip(*(changes[pair] for pair in lines), strict=True))
    if any(abs(sum(each)) > slack for each in by_period):
        return False
    if any(row.value < 0 for pair in lines if not (pair.old and pair.new) for row in (pair.old or pair.new).values()):
        return False  # A loss that is no longer shown would read as an amount that moved to it.
    odds = math.prod(max(1, sum(change for change in each if change > 0) / slack) for each in by_period)
    # Lines that come and go may only be disclosed differently, so it takes more to tie them together.
    return bool(odds >= (3 if any(pair.old and pair.new for pair in lines) else DISTINCTIVE))


def _left(pairs: Sequence[Pair], unexplained: Sequence[Pair], total: Pair) -> Event | None:
    """The lines that are gone with the revenue that the company's total has lost."""
    for period in sorted(total.periods, key=lambda period: period[::-1], reverse=True):
        if (lost := -total.change(period)) <= total.rounding:
            continue
        for level in _LEVELS:
            gone = [pair for pair in unexplained if pair.row.level == level and not pair.new and pair.change(period)]
            still_told = any(pair.row.level == level and period in pair.new for pair in pairs)
            leeway = _NEARLY * lost if still_told and total.new[period].discontinued else 0
            for lines, allowed in (*(([pair], 0.0) for pair in gone), (gone, leeway)):
                if lines and abs(lost + sum(p.change(period) for p in lines)) <= max(allowed, _slack([*lines, total])):
                    return Event("left", lines, period)
    return None


def _revision(revised: Sequence[Pair], total: Pair | None) -> Event:
    """Told by the broadest lines that changed."""
    lines = [pair for pair in revised if pair.row.level == revised[0].row.level]
    periods = {period for pair in lines for period in pair.periods if abs(pair.change(period)) > pair.rounding}
    with_total = {period for period in periods if total and abs(total.change(period)) > total.rounding}
    period = _latest(with_total or periods)
    lines = [pair for pair in lines if abs(pair.change(period)) > pair.rounding]
    return Event("restated" if with_total else "reallocated", lines, period)
