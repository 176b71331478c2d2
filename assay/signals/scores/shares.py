"""How a company's share count moved, with splits taken out."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import date, timedelta
from itertools import pairwise
from typing import NamedTuple

import pandas as pd

from assay.model.locator import ClaimClass
from assay.signals.timelines import rows_of

# A count stands for a day up to a quarter later, and a 52/53-week year may end a week after the calendar's.
QUARTER, WEEK = timedelta(days=100), timedelta(days=7)
# An annual report restates counts of up to two years before.
_COMPARATIVES = timedelta(days=800)
_LEAST_SPLIT = 1.15
# Between two reports, hardly a buyback retires so much, and only a count in thousands rises so far.
_STEEPEST_FALL, _STEEPEST_RISE = 0.8, 200
_SPLIT_RATIOS, _NEAR = (*range(2, 9), 10, 20), 0.015


class Figure(NamedTuple):
    """One version of a share count or a balance, or a split that a price file reports."""

    day: date
    value: float
    published: date
    terms: str
    locator: str
    claim_class: ClaimClass


def figures_by_company(figures: pd.DataFrame) -> dict[str, dict[str, list[Figure]]]:
    """And within each, by measure."""
    held: dict[str, dict[str, list[Figure]]] = defaultdict(lambda: defaultdict(list))
    for row in rows_of(figures.sort_values(["valid_from", "day", "terms"])):
        figure = Figure(row.day.date(), row.value, row.valid_from.date(), row.terms, row.locator, row.claim_class)
        held[row.company_key][row.measure].append(figure)
    return held


class Step(NamedTuple):
    """From one count to the next."""

    before: Figure
    after: Figure
    split: float
    shown_by: tuple[Figure, ...]

    @property
    def factor(self) -> float:
        return self.after.value / self.before.value / self.split

    @property
    def hides_a_split(self) -> bool:
        """Whether it has the look of a split that no source reports."""
        is_round = any(abs(self.factor / ratio - 1) < _NEAR for ratio in _SPLIT_RATIOS)
        return not _STEEPEST_FALL <= self.factor < _STEEPEST_RISE or (is_round and not self.shown_by)


class Rise(NamedTuple):
    """Over some steps. Those that hide a split count for nothing, which makes it a lower bound."""

    steps: Sequence[Step]

    @property
    def value(self) -> float:
        return round(math.prod(step.factor for step in self.steps if not step.hides_a_split) - 1, 6)

    @property
    def is_whole(self) -> bool:
        return not any(step.hides_a_split for step in self.steps)

    @property
    def figures(self) -> list[Figure]:
        gaps = (count for step in self.steps if step.hides_a_split for count in (step.before, step.after))
        splits = (figure for step in self.steps for figure in step.shown_by)
        return list(dict.fromkeys([self.steps[0].before, self.steps[-1].after, *gaps, *splits]))


class Shares:
    """A company's counts from a `start`, as they were known on a later day, each as it was first reported."""

    def __init__(self, versions: list[Figure], splits: list[Figure], start: date, known_on: date) -> None:
        versions = [version for version in versions if start - _COMPARATIVES <= version.published <= known_on]
        self.counts = _without_slips(_as_first_reported(versions))
        self._steps = [Step(before, after, 1, ()) for before, after in pairwise(self.counts)]
        for split in splits:
            if split.published <= known_on:
                self._take_reported(split)
        for old, new in _restatements(versions):
            self._take_restated(old, new)

    def on(self, day: date) -> Figure | None:
        return next((count for count in reversed(self.counts) if day - QUARTER <= count.day <= day + WEEK), None)

    def rises(self, start: Figure, end: date) -> list[Rise]:
        """From one count to each later one, up to a day."""
        steps = [step for step in self._steps if start.day < step.after.day <= end + WEEK]
        return [Rise(steps[: n + 1]) for n in range(len(steps))]

    def _take_reported(self, split: Figure) -> None:
        """A balance sheet that is issued after a split already counts the new shares, whatever its date."""
        steps = [step for step in self._steps if step.before.day < split.day <= step.after.published]
        if step := min(steps, key=lambda step: _misfit(step, split.value), default=None):
            is_due = any(split.day <= each.after.day for each in steps)
            if is_due or _misfit(step, split.value) < 0:
                self._split(step, split.value, split)

    def _take_restated(self, old: Figure, new: Figure) -> None:
        """Earlier counts are restated for a split, which gives its ratio. Only a step that shows it can have had it."""
        ratio = new.value / old.value
        steps = [step for step in self._steps if old.published < step.after.published <= new.published]
        step = min((each._replace(split=1) for each in steps), key=lambda step: _misfit(step, ratio), default=None)
        if not step or step not in steps or step.factor / ratio < _STEEPEST_FALL:
            return
        if step.factor < _STEEPEST_FALL or _misfit(step, ratio) < 0:
            self._split(step, ratio, old, new)

    def _split(self, step: Step, ratio: float, *shown_by: Figure) -> None:
        self._steps[self._steps.index(step)] = step._replace(
            split=step.split * ratio, shown_by=step.shown_by + shown_by
        )


def _misfit(step: Step, ratio: float) -> float:
    """Negative where a split of that ratio leaves less of the step to explain."""
    return abs(math.log(step.factor / ratio)) - abs(math.log(step.factor))


def _as_first_reported(versions: list[Figure]) -> list[Figure]:
    """Each report's latest count. Its comparatives may be on the basis of a later split."""
    counts: list[Figure] = []
    for count in {version.published: version for version in versions}.values():
        if count.published - count.day <= 2 * QUARTER and (not counts or count.day > counts[-1].day):
            counts.append(count)
    return counts


def _without_slips(counts: list[Figure]) -> list[Figure]:
    """Counts that leap away and, within two reports, come back have lost a share class or have one twice."""
    slips: set[Figure] = set()
    for place, before in enumerate(counts):
        for length in (1, 2):
            *run, after = counts[place + 1 : place + length + 2] or [before]
            is_back = before not in slips and 0.95 < after.value / before.value < 1.2
            if is_back and not any(0.7 < count.value / before.value < 1.5 for count in run):
                slips.update(run)
    return [count for count in counts if count not in slips]


def _restatements(versions: list[Figure]) -> Iterator[tuple[Figure, Figure]]:
    """Each count against each earlier version of it, the latest first. One of those may be a mere slip."""
    earlier: dict[date, list[Figure]] = defaultdict(list)
    for new in versions:
        for old in reversed(earlier[new.day]):
            if not 1 / _LEAST_SPLIT < new.value / old.value < _LEAST_SPLIT:
                yield old, new
        earlier[new.day].append(new)
