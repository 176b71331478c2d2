"""The lines of two reports, set side by side for the periods that both state."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from assay.signals.findings.segments.names import telling_words

Period = tuple[Any, Any]
Line = Mapping[Period, Any]
"""One line of one report: its row of `silver.segment_lines` for each period."""

# Two numbers that agree to this many roundings do not do so by chance.
DISTINCTIVE = 100


@dataclass(frozen=True, eq=False)
class Pair:
    """A line in the earlier report and in the later. One side is empty if only the other has it."""

    old: Line
    new: Line

    @cached_property
    def row(self) -> Any:
        return any_row(self.new or self.old)

    @cached_property
    def periods(self) -> set[Period]:
        return set(self.old.keys() & self.new.keys() if self.old and self.new else self.old or self.new)

    @cached_property
    def rounding(self) -> float:
        return float(max(row.rounding for side in (self.old, self.new) for row in side.values()))

    def change(self, period: Period) -> float:
        if period not in self.periods:
            return 0
        return float((self.new[period].value if self.new else 0) - (self.old[period].value if self.old else 0))

    @cached_property
    def changed(self) -> bool:
        return any(abs(self.change(period)) > self.rounding for period in self.periods)

    @cached_property
    def renamed(self) -> bool:
        """A name that only gains or loses words, such as a generic name or a second brand, is the same name."""
        if not (self.old and self.new and self.periods) or self.changed:
            return False
        old, new = any_row(self.old), any_row(self.new)
        was, now = set(name_of(old).split()), set(name_of(new).split())
        respelled = _letters(old.label) in _letters(new.label) or _letters(new.label) in _letters(old.label)
        stated = any(self.new[period].value for period in self.periods)
        return bool(old.label_printed and new.label_printed and stated and not (was <= now or now <= was or respelled))


def any_row(line: Line) -> Any:
    return next(iter(line.values()))


def name_of(row: Any) -> str:
    """The same for every spelling of a line's name."""
    return " ".join(sorted(telling_words(row.label))) or _letters(row.label)


def _letters(label: str) -> str:
    return "".join(filter(str.isalnum, label.casefold())).removesuffix("s")


def _leaf(row: Any) -> str:
    return str(row.members.rstrip("/").rpartition("/")[2].casefold())


# Surest first. What the page prints outranks the tags, which filers swap and reuse.
_IDENTITIES: list[Callable[[Any], Hashable]] = [
    lambda row: (name_of(row), row.members),
    lambda row: (name_of(row), row.level, row.segment),
    lambda row: (name_of(row), row.level),
    lambda row: (name_of(row), _leaf(row)),
    lambda row: row.members,
    lambda row: (_leaf(row), row.level),
]


def paired(old_rows: Iterable[Any], new_rows: Iterable[Any]) -> list[Pair]:
    olds, news, pairs = _as_lines(old_rows), _as_lines(new_rows), []

    def join(old: Line, new: Line) -> None:
        pairs.append(Pair(old, new))
        olds.remove(old)
        news.remove(new)

    for identity in _IDENTITIES:
        known = _sole(news, identity)
        for key, old in _sole(olds, identity).items():
            if key in known:
                join(old, known[key])
    for old in list(olds):
        if len(twins := [new for new in news if _same_numbers(Pair(old, new))]) == 1:
            join(old, twins[0])
    return [*pairs, *(Pair(old, {}) for old in olds), *(Pair({}, new) for new in news)]


def _as_lines(rows: Iterable[Any]) -> list[Line]:
    """Worldwide lines. A product that is sold in one region may have no other."""
    regions: dict[str, dict[str | None, dict[Period, Any]]] = defaultdict(lambda: defaultdict(dict))
    for row in rows:
        regions[row.members][row.region][row.period_start, row.period_end] = row
    wholes = (
        lines.get(None) or (len(lines) == 1 and next(iter(lines.values()))) for _, lines in sorted(regions.items())
    )
    return [line for line in wholes if line]


def _sole(lines: list[Line], identity: Callable[[Any], Hashable]) -> dict[Hashable, Line]:
    found = defaultdict(list)
    for line in lines:
        found[identity(any_row(line))].append(line)
    return {key: same[0] for key, same in found.items() if len(same) == 1}


def _same_numbers(pair: Pair) -> bool:
    odds = 1.0
    for period in pair.periods:
        odds *= max(1, abs(pair.new[period].value) / pair.rounding)
    return any_row(pair.old).level == pair.row.level and odds >= DISTINCTIVE and not pair.changed
