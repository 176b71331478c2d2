"""Ranks the companies by what survived, and picks the findings to write up. It goes by weights, and never by a name."""

import math
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from datetime import date
from typing import NamedTuple

from assay.research.review.readers import Candidate, in_order, is_old
from assay.research.review.rules import Case
from assay.research.review.shapes import Standing, Verdict
from assay.research.review.texts import words_of
from assay.store.snapshot import Row, Snapshot

TOP_COMPANIES, FINDINGS = 3, 5
# What a company's best survivors count towards its score. One grave finding should beat a shelf of filings.
SHARES = (1, 0.5, 0.25)
# While others have something to say.
_FROM_ONE_READER = _OF_ONE_COMPANY = 2
_SAME_SUM = 0.1
_OF_SURVIVAL = {"going_concern_doubt", "runway_guidance", "runway_guidance_change"}
# What these find is on a screen or a newswire for all to see.
_IN_PLAIN_SIGHT = ("danger_zone", "ownership", "deals")


class Survivor(NamedTuple):
    row: Row
    case: Case
    verdict: Verdict


class Ranking(NamedTuple):
    top: tuple[Standing, ...]
    findings: tuple[str, ...]
    needle: str | None


def rank(snapshot: Snapshot, survivors: Sequence[Survivor]) -> Ranking:
    by_id = {survivor.verdict.finding_id: survivor for survivor in survivors}
    by_company: defaultdict[str, list[Candidate]] = defaultdict(list)
    for candidate in in_order(snapshot, [survivor.row for survivor in survivors]):
        told, survivor = by_company[candidate.row["company_key"]], by_id[candidate.row["finding_id"]]
        if not any(_one_story(survivor, by_id[earlier.row["finding_id"]]) for earlier in told):
            told.append(candidate)
    standings = [
        Standing(
            company_key=key,
            company=by_id[told[0].row["finding_id"]].verdict.company,
            score=round(sum(share * each.weight for share, each in zip(SHARES, told, strict=False)), 4),
            survivors=sum(survivor.verdict.company_key == key for survivor in survivors),
        )
        for key, told in by_company.items()
    ]
    top = tuple(sorted(standings, key=lambda standing: -standing.score)[:TOP_COMPANIES])
    keys = [standing.company_key for standing in top]
    chosen = [by_id[each.row["finding_id"]].verdict for each in _chosen(by_company, keys, snapshot.as_of)]
    needle = min(chosen, key=_bluntness, default=None)
    return Ranking(top, tuple(verdict.finding_id for verdict in chosen), needle.finding_id if needle else None)


def _chosen(by_company: Mapping[str, list[Candidate]], top: Sequence[str], today: date) -> list[Candidate]:
    """The best of each top company, and then the weightiest of the rest, whoever's they are, with old news last."""
    preferred = []
    for key, told in by_company.items():
        earlier: Counter[str] = Counter()
        for n, candidate in enumerate(told):
            crowds = earlier[candidate.row["detector"]] >= _FROM_ONE_READER or (n >= _OF_ONE_COMPANY and bool(top[1:]))
            old = is_old(candidate.row["published_at"], today)
            preferred.append(((n > 0 or key not in top, old, crowds, -candidate.weight), candidate))
            earlier[candidate.row["detector"]] += 1
    best = [candidate for _, candidate in sorted(preferred, key=lambda each: each[0])[:FINDINGS]]
    return sorted(best, key=lambda candidate: -candidate.weight)


def _one_story(one: Survivor, other: Survivor) -> bool:
    """Two readers may report one event, as a note's accrual that fell and MD&A's sentence on its reversal."""
    a, b = one.case, other.case
    if {a.kind, b.kind} <= _OF_SURVIVAL and one.verdict.published_at == other.verdict.published_at:
        return True
    if a.summary == b.summary or (a.quote and a.quote == b.quote):
        return True
    if not (a.stake and b.stake and math.isclose(abs(a.stake.value), abs(b.stake.value), rel_tol=_SAME_SUM)):
        return False
    return any(word.isalpha() for word in words_of(a.summary) & words_of(b.summary))


def _bluntness(verdict: Verdict) -> tuple[bool, bool]:
    """A needle lies buried, and is sharpest where the headlines were read and do not have it."""
    return verdict.detector in _IN_PLAIN_SIGHT, verdict.outcomes["headline"] == "not_covered"
