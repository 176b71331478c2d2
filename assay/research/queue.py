"""The one queue of things that await a person. A further kind is a function that yields items, listed in `_KINDS`."""

from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime

from assay.evidence.firms import words
from assay.model.decisions import Action, short_id
from assay.model.errors import Outdated
from assay.research.drafts import id_of
from assay.store import check_log, works
from assay.store.home import Home
from assay.store.rulings import Rulings
from assay.store.snapshot import Snapshot


@dataclass(frozen=True)
class Item:
    id: str
    kind: str
    subject: str
    """The file, source or company."""
    rule: str
    reason: str
    actions: tuple[Action, ...]
    """What a person can decide of it."""
    locator: str | None = None
    text: str | None = None
    """What the source says there."""
    table: str | None = None
    run_id: str | None = None
    expected: str | None = None
    observed: str | None = None
    candidate_key: str | None = None
    """The company that a doubtful name may stand for."""


@dataclass(frozen=True)
class _View:
    home: Home
    snapshot: Snapshot | None
    known_at: datetime | None
    rulings: Rulings


def queue(home: Home, snapshot: Snapshot | None, known_at: datetime | None = None) -> list[Item]:
    """What stops data comes first. Only quarantined rows, matches, edges and figures need a snapshot."""
    view = _View(home, snapshot, known_at, Rulings(home, known_at))
    return sorted((item for kind in _KINDS for item in kind(view)), key=lambda item: item.kind != "failure")


def _drifts(view: _View) -> Iterator[Item]:
    held = Counter(entry.survey.source for entry, _ in view.rulings.held() if entry.survey)
    for drift in view.rulings.drifts:
        reason = f"{drift.change}, first in {drift.files[0].name}. Files held: {held[drift.source]:,}"
        yield Item(drift.drift_id, "drift", drift.source, "schema_drift", reason, ("accept", "reject"))


def _failures(view: _View) -> Iterator[Item]:
    for result, failure in check_log.standing_failures(view.home, view.known_at):
        if result.blocking or failure.failure_id not in view.rulings.decisions:
            yield Item(
                id=failure.failure_id,
                kind="failure" if result.blocking else "warning",
                subject=failure.subject,
                rule=failure.check,
                reason=f"expected {failure.expected}, but found {failure.observed}",
                actions=() if result.blocking else ("release",),
                locator=failure.locator,
                run_id=result.run_id,
                expected=failure.expected,
                observed=failure.observed,
            )


def _quarantined(view: _View) -> Iterator[Item]:
    awaiting = "FROM gold.quarantine WHERE rejected_in IS NULL ORDER BY name, length(locator), locator"
    for row in view.snapshot.rows(awaiting) if view.snapshot else ():
        yield Item(
            id=row["row_id"],
            kind="quarantine",
            subject=row["name"],
            actions=("correct", "reject") if row["rule"] == "malformed" else ("release", "correct", "reject"),
            table=row["table_name"],
            **{name: row[name] for name in ("rule", "reason", "locator", "text")},
        )


def _matches(view: _View) -> Iterator[Item]:
    """One item for a name, however its case and its legal form vary, since one decision settles them all."""
    doubtful = """SELECT name, method, candidate_key, companies.company, companies.ticker
                  FROM gold.organisations JOIN gold.companies ON companies.company_key = candidate_key ORDER BY name"""
    items: dict[str, Item] = {}
    # The snapshot of an earlier release has no such view, and its queue may hold what blocks the next run.
    with suppress(Outdated):
        for row in view.snapshot.rows(doubtful) if view.snapshot else ():
            item = Item(
                id=short_id(*words(row["name"]), row["candidate_key"]),
                kind="match",
                subject=row["name"],
                rule="doubtful_match",
                reason=f"it may be {row['company']} ({row['ticker'] or row['candidate_key']}), "
                f"by {row['method'].removeprefix('doubtful: ')}",
                actions=("accept", "reject"),
                candidate_key=row["candidate_key"],
            )
            items.setdefault(item.id, item)
    yield from items.values()


def _reports(view: _View) -> Iterator[Item]:
    """The latest draft on each subject for each day."""
    for work in {work.name: work for work in works.versions(view.home, "report", known_at=view.known_at)}.values():
        if (report_id := id_of(work)) not in view.rulings.decisions:
            reason = f"{work.author} drafted it on {work.made_at:%F}. `assay report {report_id}` shows it"
            yield Item(report_id, "report", work.name, "draft", reason, ("accept", "reject"))


def _edges(view: _View) -> Iterator[Item]:
    """Nobody edits the graph, so there is nothing to decide: an edge leaves the queue when its source is mended."""
    with suppress(Outdated):
        for row in view.snapshot.rows("FROM quarantine.triples ORDER BY ALL") if view.snapshot else ():
            said = f"{row['subject_name']} {row['predicate']} {row['object_name']}"
            yield Item(row["triple_id"], "edge", said, row["rule"], row["reason"], (), table="triples")


def _figures(view: _View) -> Iterator[Item]:
    awaiting = """SELECT proposal_id, doc_id || '#p' || page_no AS locator, claim, proposed_by, title
                  FROM quarantine.proposals JOIN gold.documents USING (doc_id)
                  WHERE status = 'awaiting' ORDER BY title, page_no, claim"""
    with suppress(Outdated):
        for row in view.snapshot.rows(awaiting) if view.snapshot else ():
            yield Item(
                id=row["proposal_id"],
                kind="figure",
                subject=row["title"],
                rule="unreviewed_figure",
                reason=f"{row['proposed_by']} read this from a picture. "
                f"`assay audit picture {row['proposal_id']}` draws the page",
                actions=("accept", "correct", "reject"),
                locator=row["locator"],
                text=row["claim"],
                table="evidence",
            )


_KINDS: list[Callable[[_View], Iterator[Item]]] = [
    _drifts,
    _failures,
    _quarantined,
    _matches,
    _reports,
    _edges,
    _figures,
]
