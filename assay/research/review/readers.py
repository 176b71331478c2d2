"""A reader has one detector's findings on one company and nothing else, and puts the best of them forward."""

from collections.abc import Sequence
from datetime import date
from typing import NamedTuple

from assay.research.coverage import SEARCHES
from assay.research.findings import weighed
from assay.store.snapshot import Row, Snapshot

# That a filing arrived is no finding to review.
DETECTORS = [name for name in SEARCHES if name != "documents"]
ROUTINE = 0.3
MOST_CANDIDATES = 8
# By then the next annual report is out.
CURRENT_DAYS = 400
OLD_NEWS = 0.5

# Each finding of one of these series replaces the one before.
_SERIES = {"runway_guidance": "runway", "runway_guidance_change": "runway"}
_SERIES |= dict.fromkeys(["danger_zone_entry", "danger_zone_exit"], "danger_zone")
_SERIES |= {kind: kind for kind in ("tier_change", "going_concern_doubt", "noncurrent_inventory")}
_SERIES |= {kind: kind for kind in ("inventory_outgrows_sales", "receivables_outgrows_sales")}


class Candidate(NamedTuple):
    row: Row
    weight: float


def nominate(snapshot: Snapshot, findings: Sequence[Row]) -> list[Candidate]:
    latest = {
        _SERIES.get(row["kind"]): row["published_at"] for row in sorted(findings, key=lambda r: r["published_at"])
    }
    standing = [
        row
        for row in findings
        if row["materiality"] >= ROUTINE
        and (row["kind"] not in _SERIES or row["published_at"] == latest[_SERIES[row["kind"]]])
    ]
    return in_order(snapshot, standing)[:MOST_CANDIDATES]


def in_order(snapshot: Snapshot, findings: Sequence[Row]) -> list[Candidate]:
    """As `assay findings` orders them, with old news further down. No name breaks a tie."""
    candidates = [
        Candidate(row, round(weight * (OLD_NEWS if is_old(row["published_at"], snapshot.as_of) else 1), 4))
        for weight, row in weighed(snapshot, sorted(findings, key=lambda row: row["finding_id"]))
    ]
    return sorted(candidates, key=lambda candidate: -candidate.weight)


def is_old(published: date, today: date) -> bool:
    return (today - published).days > CURRENT_DAYS
