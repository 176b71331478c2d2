"""The one queue of things that await a person. A further kind is a function that yields items, listed in `_KINDS`."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, datetime

from assay.evidence import gate
from assay.evidence.firms import words
from assay.model.decisions import Action, Decision, short_id
from assay.model.errors import AssayError, Outdated
from assay.model.locator import Locator
from assay.research.drafts import id_of
from assay.store import check_log, works
from assay.store.home import Home
from assay.store.rulings import Rulings
from assay.store.snapshot import Row, Snapshot

_MENTIONS = """
    SELECT name, role, what, arg_max(locator, (valid_from, locator)) AS locator FROM (
        SELECT sponsor AS name, 'sponsor' AS role, title AS what, locator, valid_from, recorded_to FROM silver.studies
        UNION ALL SELECT term, 'collaborator', title, terms.locator, valid_from, terms.recorded_to
            FROM silver.study_terms AS terms JOIN silver.studies USING (doc_id, nct_id) WHERE kind = 'collaborator'
        UNION ALL SELECT applicant, 'applicant', brand, locator, valid_from, recorded_to FROM silver.fda_products
        UNION ALL SELECT labeler, 'labeler', brand, doc_id || '#p1', valid_from, recorded_to FROM silver.label_documents
        UNION ALL SELECT manufacturer, 'maker', brand, locator, valid_from, recorded_to FROM silver.medicare_spending
    )
    WHERE name IN ? AND recorded_to IS NULL AND valid_from <= getvariable('as_of')
    GROUP BY name, role, what QUALIFY row_number() OVER (PARTITION BY name ORDER BY role, what) <= 3 ORDER BY ALL
"""
_LATER = (
    "SELECT locator FROM silver.figures WHERE locator IN ? GROUP BY 1 HAVING min(valid_from) > getvariable('as_of')"
)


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
    as_of: date | None = None
    """The day from which a report can be opened."""


@dataclass(frozen=True)
class _View:
    home: Home
    snapshot: Snapshot | None
    known_at: datetime | None
    rulings: Rulings


def queue(home: Home, snapshot: Snapshot | None, known_at: datetime | None = None) -> list[Item]:
    """An item leaves once it is decided, though the snapshot has it until a run has published the decision."""
    decided = set(map(item_of, unpublished(home, snapshot, known_at)))
    return [item for item in raised(home, snapshot, known_at) if item.kind not in _PUBLISHED or item.id not in decided]


def raised(home: Home, snapshot: Snapshot | None, known_at: datetime | None = None) -> list[Item]:
    """What stops data comes first. Only quarantined rows, matches, edges and figures need a snapshot."""
    view = _View(home, snapshot, known_at, Rulings(home, known_at))
    return sorted((item for kind in _KINDS for item in kind(view)), key=lambda item: item.kind != "failure")


def unpublished(home: Home, snapshot: Snapshot | None, known_at: datetime | None = None) -> list[Decision]:
    """The decisions that wait for a run, newest first."""
    made = {each.doc_id: each for decisions in Rulings(home, known_at).decisions.values() for each in decisions}
    read = """SELECT doc_id FROM silver.files WHERE doc_id IN ? AND withdrawn IS NULL
              AND recorded_from <= getvariable('known_at') AND coalesce(recorded_to > getvariable('known_at'), true)"""
    for row in snapshot.rows(read, [list(made)]) if snapshot and made else ():
        del made[row["doc_id"]]
    return sorted(made.values(), key=lambda each: each.decided_at, reverse=True)


def item_of(decision: Decision) -> str:
    """The id of the item that it settles. A decision on a row names the row."""
    return short_id(decision.target) if "#" in decision.target else decision.target


def mentions(snapshot: Snapshot, items: Iterable[Item]) -> list[Row]:
    """A few of the places at which each doubtful `name` stands: as what (`role`), of `what`, and the `locator`."""
    names = [item.subject for item in items if item.candidate_key]
    return snapshot.rows(_MENTIONS, [names]) if names else []


def places(snapshot: Snapshot, locators: Iterable[str | None]) -> dict[str, Row]:
    """The `citation` of each locator that the snapshot holds, and its `text` if it is a row."""
    wanted = []
    for locator in filter(None, locators):
        with suppress(AssayError):
            wanted.append(Locator.parse(locator))
    # The damage to a store may be the very thing that the queue has to tell of.
    with suppress(AssayError):
        return {
            str(locator): {"citation": gate.citation(*read), "text": None if locator.page_no else read[1].text}
            for locator, read in (gate.read_all(snapshot, wanted) if wanted else {}).items()
            if not isinstance(read, AssayError)
        }
    return {}


def _drifts(view: _View) -> Iterator[Item]:
    held = Counter(entry.survey.source for entry, _ in view.rulings.held() if entry.survey)
    for drift in view.rulings.drifts:
        reason = f"{drift.change}, first in {drift.files[0].name}. Files held: {held[drift.source]:,}"
        yield Item(drift.drift_id, "drift", drift.source, "schema_drift", reason, ("accept", "reject"))


def _failures(view: _View) -> Iterator[Item]:
    """A warning states its figure, so it shows only from the day on which that does."""
    standing = list(check_log.standing_failures(view.home, view.known_at))
    locators = [failure.locator for result, failure in standing if failure.locator and not result.blocking]
    later = {row["locator"] for row in view.snapshot.rows(_LATER, [locators])} if view.snapshot and locators else ()
    for result, failure in standing:
        if result.blocking or not (failure.failure_id in view.rulings.decisions or failure.locator in later):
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
            yield Item(report_id, "report", work.name, "draft", reason, ("accept", "reject"), as_of=work.as_of)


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


# The kinds that are read from the snapshot, and can be decided.
_PUBLISHED = ("quarantine", "match", "figure")
_KINDS: list[Callable[[_View], Iterator[Item]]] = [
    _drifts,
    _failures,
    _quarantined,
    _matches,
    _reports,
    _edges,
    _figures,
]
