"""Which changes to a study are news: slips, stops, enrolment, status and results."""

from collections.abc import Iterator
from datetime import date
from typing import Any, NamedTuple

import pandas as pd
from dateutil.relativedelta import relativedelta

from assay.model.sentences import Quantity
from assay.signals.timelines import rows_of

_STATUSES = {
    "TERMINATED": ("trial_termination", "was terminated", 0.9),
    "SUSPENDED": ("trial_suspension", "was suspended", 0.85),
    "WITHDRAWN": ("trial_termination", "was withdrawn before it enrolled anyone", 0.7),
    "COMPLETED": ("trial_status", "is complete", 0.55),
    "ACTIVE_NOT_RECRUITING": ("trial_status", "has stopped recruiting", 0.5),
    "RECRUITING": ("trial_status", "is now recruiting", 0.35),
}
# By the furthest phase in a study's name.
_WEIGHTS = {"3": 1.0, "2": 0.9}
_OTHER_PHASE = 0.75
_DAYS_IN_MONTH = 30.44


class _News(NamedTuple):
    kind: str
    words: str
    materiality: float
    workings: tuple[Quantity, ...] = ()


def completion(words: str) -> tuple[date, date]:
    """The first and the last day that 2027, 2027-03 or 2027-03-21 can mean."""
    first = date.fromisoformat(f"{words}-01-01"[:10])
    return first, first + (relativedelta(month=12, day=31), relativedelta(day=31), relativedelta())[words.count("-")]


def named(study: Any) -> str:
    phase = "" if study.phase in (None, "NA") else study.phase.replace("/PHASE", "/").replace("PHASE", "phase ")
    remarks = ", ".join(filter(None, [study.acronym, phase.replace("_", " ").lower()]))
    return f"{study.nct_id} ({remarks})" if remarks else str(study.nct_id)


def trial_news(changes: pd.DataFrame, trials: pd.DataFrame, organisations: pd.DataFrame) -> Iterator[dict[str, Any]]:
    """Studies that slipped, stopped or changed their enrolment or status."""
    companies = dict(zip(organisations.name, organisations.company_key, strict=True))
    versions = {(row.nct_id, row.valid_from): row for row in rows_of(trials[trials.nct_id.isin(changes.nct_id)])}
    for change in rows_of(changes):
        study = versions[change.nct_id, change.valid_from]
        if news := _TELLERS[change.field](change, study):
            company_key = companies.get(study.sponsor)
            whose = f"{study.sponsor}'s " if pd.isna(company_key) and study.sponsor else ""
            yield {
                "about": (change.nct_id, change.field, f"{change.valid_from:%F}"),
                "company_key": company_key,
                "doc_id": change.locator.partition("#")[0],
                "kind": news.kind,
                "summary": f"{whose}{named(study)} {news.words}.",
                "workings": news.workings,
                "before": change.old,
                "after": change.new,
                "materiality": round(news.materiality * _WEIGHTS.get((study.phase or " ")[-1], _OTHER_PHASE), 2),
            } | {name: getattr(change, name) for name in _CITED}


def _status(change: Any, study: Any) -> _News:
    kind, words, materiality = _STATUSES.get(change.new, ("trial_status", f"is now listed as {change.new}", 0.3))
    return _News(kind, f"{words}: “{study.why_stopped.rstrip('.')}”" if study.why_stopped else words, materiality)


def _enrollment(change: Any, study: Any) -> _News:
    old, new = int(change.old), int(change.new)
    size = min(1, abs(new - old) / max(old, 1))
    if study.enrollment_type == "ACTUAL":
        words = f"enrolled {new:,}, where it had listed {old:,}"
    else:
        words = f"{'raised' if new > old else 'cut'} its enrolment from {old:,} to {new:,}"
    return _News("trial_enrollment", words, 0.25 + 0.5 * size**0.5)


def _completion(change: Any, study: Any) -> _News | None:
    (old_first, old_last), (new_first, new_last) = completion(change.old), completion(change.new)
    # A date within the other is only more, or less, precise.
    if old_first <= new_last and new_first <= old_last:
        return None
    ends = min((old_first, new_first), (old_last, new_last), key=lambda ends: abs(ends[1] - ends[0]))
    days = abs(ends[1] - ends[0]).days
    months, is_later = round(days / _DAYS_IN_MONTH), new_first > old_last
    by = f"{months} months" if months > 1 else f"{days} day{'s' * (days > 1)}"
    words = f"moved its primary completion from {change.old} to {change.new}, {by} {'later' if is_later else 'earlier'}"
    span = (Quantity.span(*ends, "months" if months > 1 else "days"),)
    if study.status in ("TERMINATED", "WITHDRAWN") or not is_later:
        return _News("trial_date", words, 0.25 + 0.02 * min(months, 12), span)
    return _News("trial_slip", words, 0.3 + 0.04 * min(months, 12), span)


def _results(change: Any, _study: Any) -> _News:
    return _News("trial_results", f"posted results on {change.new}", 0.6)


_CITED = ("before_locator", "locator", "before_quote", "quote", "claim_class", "valid_from")
_TELLERS = {
    "status": _status,
    "enrollment": _enrollment,
    "primary_completion_date": _completion,
    "results_posted_on": _results,
}
