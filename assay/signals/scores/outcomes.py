"""What became of each company in the 12 months after each quarter's end.

A label is settled from what was public on the day on which its window closed, and no later document changes it.
"""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import date, timedelta
from functools import cached_property
from typing import Any, NamedTuple

import pandas as pd

from assay.model.locator import derived_class
from assay.model.scores import DILUTION, OutcomeName
from assay.signals.scores.exits import SILENCE, Exit, Filing, find_exit
from assay.signals.scores.features import steps_of
from assay.signals.scores.shares import QUARTER, WEEK, Figure, Rise, Shares, figures_by_company
from assay.signals.timelines import STEP, latest, rows_of

_DAY = timedelta(days=1)
# How long a window waits: for a company that leaves just before its next report is due, and then stays silent.
_PATIENCE = QUARTER + SILENCE
_LABEL = ["valid_from", "happened", "reason", "share_rise", "terms", "before_locator", "locator", "cited_class"]


class Label(NamedTuple):
    known_on: date
    happened: bool | None
    reason: str
    start: Figure | Filing | None = None
    end: Figure | Filing | None = None
    rise: Rise | None = None

    def as_row(self) -> tuple[Any, ...]:
        cited = [each for each in (self.rise.figures if self.rise else (self.start, self.end)) if each]
        return (
            *self[:3],
            self.rise and self.rise.value,
            " ".join(each.terms for each in cited if isinstance(each, Figure)) or None,
            *(each and each.locator for each in (self.start, self.end)),
            derived_class(each.claim_class for each in cited) if cited else None,
        )


@dataclass
class History:
    """All that the store holds of one company, whenever it was published."""

    counts: list[Figure] = field(default_factory=list)
    balances: list[Figure] = field(default_factory=list)
    splits: list[Figure] = field(default_factory=list)
    filings: list[Filing] = field(default_factory=list)
    deals: list[Exit] = field(default_factory=list)

    @cached_property
    def exit(self) -> Exit | None:
        filed = find_exit(self.filings, [balance.published for balance in self.balances])
        return min([*self.deals, *filter(None, [filed])], key=lambda each: each.known_on, default=None)

    def labels(self, start: date, end: date) -> Iterator[tuple[OutcomeName, Label]]:
        gone = self.exit
        if gone and any(gone.left.day < balance.day and balance.published <= start for balance in self.balances):
            gone = None  # It has reported since, as a subsidiary with bonds does.
        # A company that had already left is at no risk, though its last balance sheet may still be fresh.
        if not gone or gone.left.day > start:
            yield "diluted", self._diluted(start, end, gone)
            yield "acquired", self._acquired(start, end, gone)

    def _diluted(self, start: date, end: date, gone: Exit | None) -> Label:
        known_on, closing = _closed(self.counts, end, gone)
        shares = Shares(self.counts, self.splits, start, known_on)
        if not (first := shares.on(start)):
            return Label(known_on, None, "the store has no share count from the start of the window")
        rises = shares.rises(first, end)
        if not rises:
            unchanged = False if isinstance(closing, Exit) else None
            return Label(known_on, unchanged, "the store has no later share count", first)
        most = max(rises, key=lambda rise: rise.value)
        if not (isinstance(closing, Exit) or (closing and shares.on(end))):
            # Were only the dilutions of such windows counted, the last quarters of a store would hold nothing else.
            return Label(known_on, None, "the store has no share count from the end of the window", first)
        if most.value < DILUTION and not rises[-1].is_whole:
            gap = next(step for step in rises[-1].steps if step.hides_a_split)
            return Label(known_on, None, "shares moved as in a split that no source reports", gap.before, gap.after)
        last = most.steps[-1].after
        moved = f"rose by {'at least ' * (not most.is_whole)}{most.value:.1%}" if most.value > 0 else "did not rise"
        split = " across a split" * (len(most.figures) > 2)
        reason = f"shares {moved}: {first.value:,.0f} to {last.value:,.0f}{split}"
        return Label(known_on, most.value >= DILUTION, reason, first, last, most)

    def _acquired(self, start: date, end: date, gone: Exit | None) -> Label:
        known_on, closing = _closed(self.balances, end, gone)
        if isinstance(closing, Figure):
            return Label(known_on, False, "it was still reporting after the window", None, closing)
        if not closing:
            return Label(known_on, None, "the store has no later report of it, and no sign of its exit")
        if closing.left.day > end:
            return Label(known_on, False, f"it stayed on the market until {closing.left.day}", None, closing.left)
        if not closing.offer:
            return Label(known_on, False, f"it left the market on {closing.left.day} with no offer", None, closing.left)
        if closing.offer.day <= start:
            # Its price had the deal in it already, so there was nothing to forecast.
            return Label(known_on, None, "the deal was already public", closing.offer, closing.left)
        return Label(known_on, True, f"it was acquired on {closing.left.day}", closing.offer, closing.left)


def _closed(reports: list[Figure], end: date, gone: Exit | None) -> tuple[date, Figure | Exit | None]:
    """The day on which a window closes, and what closes it: the company's exit, or its first report of a later date."""
    closers: list[tuple[date, Figure | Exit | None]] = [(gone.known_on, gone)] if gone else []
    closers += sorted((each.published, each) for each in reports if each.day >= end - WEEK)[:1]
    day, closing = min([*closers, (end + _PATIENCE, None)], key=lambda closer: closer[0])
    return max(day, end + _DAY), closing


def outcomes(metrics: pd.DataFrame, years: pd.DataFrame, figures: pd.DataFrame, filings: pd.DataFrame) -> pd.DataFrame:
    steps, histories = steps_of(metrics, years), _histories(figures, filings)
    spans = steps.groupby("company_key").day.agg(["min", "max"])
    ends = [(key, day) for key, first, last in spans.itertuples() for day in pd.date_range(first, last, freq="QE")]
    observed = latest(pd.DataFrame(ends, columns=STEP), steps).dropna(subset="liquidity")
    observed = observed.assign(observed_on=observed.day, window_end=observed.day + pd.DateOffset(years=1))
    labels = [
        (key, start, name, *label.as_row())
        for key, start, end in observed[[*STEP, "window_end"]].itertuples(index=False)
        for name, label in histories[key].labels(start.date(), end.date())
    ]
    labelled = pd.DataFrame(labels, columns=[*STEP, "outcome", *_LABEL]).astype(observed[STEP].dtypes)
    return labelled.merge(observed).assign(
        valid_to=None, claim_class=lambda rows: rows.cited_class.fillna(rows.claim_class)
    )


def _histories(figures: pd.DataFrame, filings: pd.DataFrame) -> dict[str, History]:
    histories: dict[str, History] = defaultdict(History)
    for key, own in figures_by_company(figures).items():
        histories[key] = History(own["shares_outstanding"], own["liquidity"], own["split"])
    for row in rows_of(filings.sort_values("locator")):
        filing = Filing(row.valid_from.date(), row.form, row.items, row.locator, row.claim_class)
        if row.form:
            histories[row.company_key].filings.append(filing)
        else:
            offer = filing._replace(day=row.announced_on.date()) if row.announced_on else filing
            histories[row.company_key].deals.append(Exit(filing, filing.day, offer))
    return histories
