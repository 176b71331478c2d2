"""A period that a later report states differently."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise
from operator import attrgetter
from typing import Any, NamedTuple

import pandas as pd

from assay.model.measures import STAND_IN
from assay.model.numbers import dollars
from assay.signals.findings import Detector
from assay.signals.timelines import rows_of

# Liquidity is Assay's own sum, and a share count is news on each cover page.
_NOT_STATED = ("liquidity", "shares_outstanding", "cash_and_securities")
_PERIOD = ["company_key", "measure", "unit", "period_start", "period_end"]
# The rank of a value that only follows from an event that another finding tells.
_ECHO = 0.25
_DOUBTFUL = 0.2


class _Change(NamedTuple):
    before: Any
    after: Any
    earlier: list[float]
    """The values before both."""

    @property
    def share(self) -> float:
        return float(self.after.value / self.before.value - 1 if self.before.value else 1)

    @property
    def is_doubtful(self) -> bool:
        """A flipped sign, a return to an earlier value, or a year's figure from a quarterly report: mistagging."""
        after = self.after
        is_year = after.period_start and (after.period_end - after.period_start).days > 350
        return bool(after.value in (-self.before.value, *self.earlier) or (is_year and after.form == "10-Q"))

    @property
    def materiality(self) -> float:
        return _DOUBTFUL if self.is_doubtful else 0.2 + min(0.45, 3 * abs(self.share))


def restatements(facts: pd.DataFrame, figures: pd.DataFrame) -> Iterator[dict[str, Any]]:
    """Reported values that a later report changed by more than rounding. Of one event, only the largest ranks high."""
    leads: dict[str, list[_Change]] = defaultdict(list)
    for change in sorted(_changes(facts, figures), key=_precedence):
        earlier = leads[change.after.company_key]
        is_echo = any(_echoes(change, lead) for lead in earlier)
        if not is_echo and not change.is_doubtful:
            earlier.append(change)
        yield _finding(change, min(change.materiality, _ECHO) if is_echo else change.materiality)


def _changes(facts: pd.DataFrame, figures: pd.DataFrame) -> Iterator[_Change]:
    facts = facts[~facts.measure.isin(_NOT_STATED) & facts.duplicated(_PERIOD, keep=False)].sort_values("valid_from")
    # An empty list would make a column of floats, which cannot be merged with one of text.
    facts = facts.assign(figure_id=[terms.split()[0][1:] for terms in facts.terms]).astype({"figure_id": object})
    read = facts.merge(figures[["figure_id", "doc_id", "source", "form", "accession", "preference"]], on="figure_id")
    periods: dict[tuple[Any, ...], list[Any]] = defaultdict(list)
    for version in rows_of(read):
        periods[attrgetter(*_PERIOD)(version)].append(version)
    for versions in periods.values():
        for n, (before, after) in enumerate(pairwise(versions)):
            if _is_restated(before, after):
                yield _Change(before, after, [version.value for version in versions[:n]])


def _precedence(change: _Change) -> tuple[Any, ...]:
    after = change.after
    period = -after.period_end.toordinal(), str(after.period_start)
    return after.valid_from, -change.materiality, after.measure != "revenue", period, after.measure, after.unit


def _echoes(change: _Change, lead: _Change) -> bool:
    """One event changes many values in its report, and then the comparative periods of the next year's reports."""
    before, after, _ = change
    if after.valid_from == lead.after.valid_from:
        return True
    catches_up = before.valid_from < lead.after.valid_from and not (after.form or "").endswith("/A")
    return bool(catches_up and change.materiality <= lead.materiality + 0.1)


def _finding(change: _Change, materiality: float) -> dict[str, Any]:
    (before, after, _), share = change, change.share
    when = f"at {after.period_end:%F}"
    if after.period_start:
        when = f"for {after.period_start:%F} to {after.period_end:%F}"
    what = f"{after.measure.replace('_', ' ')} {when}"
    was, now = dollars(before.value, before.unit), dollars(after.value, after.unit)
    # A share means little across a change of sign, or after a reverse merger has replaced the company.
    size = f" ({abs(share):.1%} {'larger' if share > 0 else 'smaller'})" if 0.0005 <= abs(share) < 1 else ""
    doubt = ", which looks like an error of tagging" * change.is_doubtful
    return {
        "about": (*(getattr(after, name) for name in _PERIOD), after.valid_from),
        "company_key": after.company_key,
        "doc_id": after.doc_id,
        "kind": "restatement",
        "summary": f"The {after.form or 'latest report'} restates {what} from {was} to {now}{size}{doubt}.",
        "before": f"{was}, reported on {before.valid_from:%F}",
        "after": now,
        "unit": after.unit,
        "workings": [after.period_start, after.period_end],
        "before_value": before.value,
        "value": after.value,
        "before_locator": before.locator,
        "locator": after.locator,
        "before_terms": before.terms,
        "terms": after.terms,
        "materiality": materiality,
        "claim_class": after.claim_class,
        "valid_from": after.valid_from,
    }


def _is_restated(before: Any, after: Any) -> bool:
    """The store's value also changes when a better source, or a nearer concept, comes to hand."""
    same_report = before.accession and before.accession == after.accession
    same_quantity = (before.preference >= STAND_IN) == (after.preference >= STAND_IN)
    by_the_filer = (before.source == "table") == (after.source == "table") and "14" not in (before.form or "")
    rounding = max(_last_digit(before.value), _last_digit(after.value))
    return not same_report and same_quantity and by_the_filer and abs(after.value - before.value) > rounding


def _last_digit(value: float) -> int:
    """The unit in which a report can have printed the value."""
    return next((unit for unit in (10**6, 10**5, 1000) if value % unit == 0 and abs(value) >= 10 * unit), 1)


DETECTOR = Detector("restatements", ["silver.facts", "staging.stg_figures"], restatements, watched=["silver.facts"])
