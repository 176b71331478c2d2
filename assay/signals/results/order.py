"""Which of several reports of one result stands, on each day."""

import json
from collections import defaultdict
from collections.abc import Iterator, Mapping
from datetime import date
from typing import Any, get_args

import pandas as pd

from assay.model.results import Evidence, Genre, Result
from assay.signals.results.posted import posted_results
from assay.signals.results.profiles import profile
from assay.signals.timelines import records, rows_of

_RANKS = get_args(Genre)
Verdict = tuple[str, Result | None, str | None]


def evidence(
    results: pd.DataFrame,
    posted: pd.DataFrame,
    trials: pd.DataFrame,
    profiles: pd.DataFrame,
    articles: pd.DataFrame,
    proposed: pd.DataFrame,
) -> pd.DataFrame:
    copies, retracted = _copies_and_retractions(rows_of(articles))
    reports = [Result(**row) for row in records(results) if row["doc_id"] not in copies]
    reports += [each for each in _proposed(proposed, reports) if each.doc_id not in copies]
    reports += _registered(posted, trials, profiles)
    rivals = defaultdict(list)
    for report in sorted(reports, key=lambda report: report.evidence_id):
        cohort = sorted((report.cohort or "").lower().split())
        rivals[report.nct_id, report.endpoint, report.statistic, report.timepoint, report.arm, *cohort].append(report)
    rows = [row for same in rivals.values() for row in _timeline(same, retracted)]
    return pd.DataFrame(rows, columns=list(Evidence.model_fields))


def is_later(one: Result, other: Result) -> bool:
    """Whether its data are provably the later. A cut that is not stated was made by the day of publication."""
    if one.data_cut and other.data_cut:
        if not (one.data_cut.startswith(other.data_cut) or other.data_cut.startswith(one.data_cut)):
            return one.data_cut > other.data_cut
        if len(one.data_cut) == len(other.data_cut):
            return False
    elif one.data_cut and one.data_cut > other.published_on.isoformat():
        return True
    elif other.data_cut and other.data_cut > one.published_on.isoformat():
        return False
    # One source rounds 14.6 months to 15.
    return bool(one.follow_up_months and other.follow_up_months and one.follow_up_months > other.follow_up_months + 0.5)


def verdicts(reports: list[Result]) -> Iterator[Verdict]:
    """For each of the reports of one result: its status, what stands in its place, and why."""
    latest = [report for report in reports if not any(is_later(other, report) for other in reports)]
    best = min(latest or reports, key=_precedence)
    for report in reports:
        if is_later(best, report):
            yield "superseded", best, "a later data cut" if best.data_cut else "longer follow-up"
        elif report.doc_id == best.doc_id:
            # One document's two readings of one cut, such as a review committee's and the investigators', both stand.
            yield "standing", None, None
        elif report not in latest:
            yield "superseded", best, "a later data cut, which is itself outranked"
        elif report.source_kind != best.source_kind:
            yield "superseded", best, f"{best.source_kind} outranks {report.source_kind}"
        elif _is_dated(best) and not _is_dated(report):
            yield "superseded", best, "a report that states its data cut"
        else:
            yield "superseded", best, "a later report" if best.published_on > report.published_on else "a like report"


def _is_dated(report: Result) -> bool:
    return bool(report.data_cut or report.follow_up_months)


def _precedence(report: Result) -> tuple[Any, ...]:
    rank, newest_first = _RANKS.index(report.source_kind), -report.published_on.toordinal()
    return rank, not _is_dated(report), newest_first, report.assessor != "central", report.evidence_id


def _timeline(reports: list[Result], retracted: dict[str, date]) -> list[dict[str, Any]]:
    turns = {day for r in reports for day in (r.valid_from, r.valid_to, retracted.get(r.doc_id)) if day}
    rows: list[dict[str, Any]] = []
    current: dict[str, dict[str, Any]] = {}
    for day in sorted(turns):
        visible = [report for report in reports if report.valid_from <= day < (report.valid_to or date.max)]
        sound = [report for report in visible if day < retracted.get(report.doc_id, date.max)]
        judged: list[tuple[Result, Verdict]] = list(zip(sound, verdicts(sound), strict=True)) if sound else []
        judged += [
            (report, ("retracted", None, "the paper was retracted")) for report in visible if report not in sound
        ]
        before, current = current, {}
        for report, (status, by, reason) in judged:
            state = {
                "status": status,
                "superseded_by": by and by.evidence_id,
                "superseded_by_locator": by and by.locator,
                "reason": reason,
            }
            if state.items() <= before.get(report.evidence_id, {}).items():
                current[report.evidence_id] = before.pop(report.evidence_id)
            else:
                rows.append(report.model_dump() | state | {"valid_from": day, "valid_to": None})
                current[report.evidence_id] = rows[-1]
        for ended in before.values():
            ended["valid_to"] = day
    return rows


def identities(result: Mapping[str, Any]) -> set[tuple[Any, ...]]:
    """Two readings of a document are of one result if they share either: whose it is, or where its number stands."""
    what = [result[name] for name in ("doc_id", "nct_id", "endpoint", "statistic")]
    whose, where = ("timepoint", "arm", "cohort"), ("locator", "estimate")
    return {(*what, *(result[name] for name in names)) for names in (whose, where)}


def _proposed(proposed: pd.DataFrame, read: list[Result]) -> list[Result]:
    """What models proposed, but for a result that the rules read in the same document."""
    taken = {identity for result in read for identity in identities(vars(result))}
    results = [
        Result(**json.loads(row.pop("reading")) | row, published_on=row["valid_from"]) for row in records(proposed)
    ]
    return [result for result in results if not identities(vars(result)) & taken]


def _copies_and_retractions(articles: list[Any]) -> tuple[set[str], dict[str, date]]:
    """An article that was imported twice counts once, as last revised. Either copy, or a notice, can retract it."""
    days: dict[str, list[Any]] = defaultdict(list)
    for article in articles:
        days[article.pmid] += [article.retracted_on] if article.retracted_on else []
        for pmid in article.retracts.split():
            days[pmid].append(article.valid_from)
    ordered = sorted(articles, key=lambda article: (article.revised_on or article.valid_from, article.doc_id))
    kept = {article.pmid: article.doc_id for article in ordered}
    retracted = {doc_id: min(days[pmid]).date() for pmid, doc_id in kept.items() if days[pmid]}
    return {article.doc_id for article in articles} - set(kept.values()), retracted


def _registered(posted: pd.DataFrame, trials: pd.DataFrame, profiles: pd.DataFrame) -> Iterator[Result]:
    """A capture's results hold for as long as the capture does."""
    known = {row.nct_id: row for row in rows_of(profiles)}
    for doc_id, rows in posted.groupby("doc_id"):
        if versions := rows_of(trials[trials.doc_id == doc_id].sort_values("valid_from")):
            first, end = versions[0], versions[-1].valid_to
            for result in posted_results(
                rows_of(rows), profile(known[first.nct_id]), first.valid_from.date(), first.claim_class
            ):
                yield result.model_copy(update={"valid_to": end and end.date()})
