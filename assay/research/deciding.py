"""From what a person says of an item or a figure to a decision in bronze. One that would not hold is refused."""

import hashlib
import re
from contextlib import nullcontext
from dataclasses import replace

from filelock import FileLock

from assay.model.decisions import Decision
from assay.model.errors import AssayError
from assay.model.locator import FILE_ID_LENGTH, Locator
from assay.model.metadata import Entry
from assay.model.parsed import File, Quarantined
from assay.model.tables import CITED
from assay.research import reports
from assay.research.extraction import review
from assay.research.queue import Item, item_of, queue, raised
from assay.store import bronze, intake, parsing
from assay.store.home import Home
from assay.store.rulings import Rulings
from assay.store.snapshot import Row, Snapshot

DONE = {"accept": "approved", "release": "released", "reject": "rejected", "correct": "corrected"}
_PLACE = re.compile(rf"[0-9a-f]{{{FILE_ID_LENGTH}}}(?:-\d+)?[#:]\S+")


class NotWaiting(AssayError):
    """The item has left the queue since the person saw it."""


def decide(home: Home, asked: Decision, *, if_waiting: bool = False) -> Decision:
    """Record a decision on an item of the queue, a proposal, a locator or a figure id. The next run applies it.

    With `if_waiting`, only the first word on an item counts: whoever saw it in a list cannot overrule another unawares.
    """
    home.logs.mkdir(parents=True, exist_ok=True)
    with FileLock(home.logs / "decisions.lock"):
        if if_waiting:
            _check_waiting(home, asked.target)
        return _decide(home, asked)


def _check_waiting(home: Home, item_id: str) -> None:
    with Snapshot(home) if home.snapshot.exists() else nullcontext() as snapshot:
        if any(item.id == item_id for item in queue(home, snapshot)):
            return
    for *_, last in Rulings(home).decisions.values():
        if item_of(last) == item_id:
            raise NotWaiting(
                f"{last.who} {DONE[last.action]} this on {last.decided_at:%F at %R %Z}, saying “{last.reason}”. "
                f"That decision stands, until `assay withdraw {last.doc_id} --reason ...` takes it back"
            )
    raise NotWaiting("that item is not in the queue. A later run or a later draft may have cleared it")


def _decide(home: Home, asked: Decision) -> Decision:
    rulings = Rulings(home)
    if _PLACE.fullmatch(asked.target):
        return _record(home, _on_row(home, rulings, asked))
    with Snapshot(home) if home.snapshot.exists() else nullcontext() as snapshot:
        if snapshot and (proposal := review.proposal(snapshot, asked.target)):
            return _record(home, review.settled(snapshot, proposal, asked))
        item = _item(home, snapshot, asked)
    if item.kind == "quarantine":
        asked = _on_row(home, rulings, asked.model_copy(update={"target": item.locator}))
    elif item.candidate_key:
        asked = asked.model_copy(update={"match": (item.subject, item.candidate_key)})
    elif item.kind == "report" and asked.action == "accept":
        with Snapshot(home, item.as_of) as then:
            if reports.opened(then, item.id).has_lapsed:
                raise AssayError(
                    "some of its sentences no longer pass the gate, so no approval can hold. Draft it again"
                )
    elif item.kind == "drift" and asked.action == "reject":
        [drift] = [drift for drift in rulings.drifts if drift.drift_id == item.id]
        asked = asked.model_copy(update={"files": [entry.file_id for entry in drift.files]})
    return _record(home, asked)


def _item(home: Home, snapshot: Snapshot | None, asked: Decision) -> Item:
    # A decision that blocks its own run is never published, and must be open to another.
    item = next((item for item in raised(home, snapshot) if item.id == asked.target), None)
    if not item:
        raise AssayError(f"{asked.target} is not in the queue, nor a locator or a figure id. `assay audit` lists it")
    if item.kind == "edge":
        raise AssayError(f"{item.id} is an edge of the graph, which nobody edits. It clears when its source is mended")
    if not item.actions:
        raise AssayError(
            f"{item.id} is a blocking failure, which no decision clears. It clears when a run passes: correct or "
            "reject the figure at fault by its locator, or withdraw its file (`assay status` lists those that wait)"
        )
    if asked.action not in item.actions:
        mend = f". To mend the figure, name it: {item.locator}" if item.kind == "warning" and item.locator else ""
        raise AssayError(
            f"cannot {asked.action} {item.id} ({item.kind}, {item.rule}). You can {' or '.join(item.actions)} it{mend}"
        )
    return item


def _on_row(home: Home, rulings: Rulings, asked: Decision) -> Decision:
    """Rows are found in bronze, not in the snapshot, so that a figure which blocks its own run can be mended."""
    if asked.action == "accept":
        raise AssayError("only a schema drift or a match can be accepted. A row is released, corrected or rejected")
    # A corrected number cites its decision, which names the row.
    cited = {str(made.locator): target for target, each in rulings.decisions.items() for made in each}
    named = cited.get(asked.target, asked.target)
    entries = next((each for each in bronze.ledger(home).values() if each[0].file_id == named[:FILE_ID_LENGTH]), None)
    if not entries:
        raise AssayError(f"no file in the store holds {named}")
    ruling = rulings.of(entries[0].file_id)
    before = _read(entries, parsing.parse_file(home, entries, ruling))
    row, measure = _find(before, asked.target, cited, bool(asked.value))
    if asked.action == "release" and not _quarantine(before, row):
        raise AssayError(f"{named} is not in quarantine, so there is nothing to release")

    earlier = list(ruling.rows.get(row, ()))
    decision = asked.model_copy(update={"target": row})
    if measure and asked.value:
        decision = decision.model_copy(update={"value": None, "fields": asked.fields | {measure: asked.value}})
    if asked.action == "correct" and (last := next((d for d in reversed(earlier) if d.action == "correct"), None)):
        update = {
            "value": None if measure and asked.value else decision.value or last.value,
            "fields": last.fields | decision.fields,
        }
        decision = decision.model_copy(update=update)

    trial = replace(ruling, rows={**ruling.rows, row: [*earlier, _with_id(decision)]})
    after = _read(entries, parsing.parse_file(home, entries, trial))
    if asked.action != "reject" and (still := _quarantine(after, row)) and not still["rejected_in"]:
        raise AssayError(f"{row} would still be quarantined ({still['rule']}): {still['reason']}. Nothing was recorded")
    return decision


def _read(entries: list[Entry], parsed: parsing.Parsed) -> parsing.Parsed:
    [file] = parsed.rows(File.table)
    if file["withdrawn"] or "documents" not in parsed.tables:
        raise AssayError(f"{entries[0].name} gives no rows: {file['error'] or 'it is withdrawn'}")
    return parsed


def _quarantine(parsed: parsing.Parsed, row: str) -> Row | None:
    return next((held for held in parsed.rows(Quarantined.table) if held["locator"] == row), None)


def _find(parsed: parsing.Parsed, named: str, cited: dict[str, str], one_number: bool) -> tuple[str, str | None]:
    """The row that a locator or a figure id names and, in a row of prices, the column."""
    if _quarantine(parsed, row := cited.get(named, named)):
        return row, None
    figures = [
        figure
        for table in CITED
        for figure in parsed.rows(table)
        if named in (figure["figure_id"], _row_of(figure, cited), figure["locator"])
    ]
    if not figures:
        raise AssayError(f"there is no figure or quarantined row at {named}")
    if figures[1:] and (one_number or len({_row_of(figure, cited) for figure in figures}) > 1):
        listed = ", ".join(f"{figure['figure_id']} ({figure['printed']})" for figure in figures[:40])
        raise AssayError(f"{named} holds {len(figures)} figures. Name one by its id: {listed}")
    return _row_of(figures[0], cited), figures[0].get("measure")


def _row_of(figure: Row, cited: dict[str, str]) -> str:
    # A number on a page is the row that has its figure's number.
    if Locator.parse(figure["locator"]).page_no:
        return str(figure["figure_id"]).replace(":", "#r")
    return cited.get(figure["locator"], str(figure["locator"]))


def _with_id(decision: Decision) -> Decision:
    doc_id = hashlib.sha256(intake.as_document(decision)).hexdigest()[:FILE_ID_LENGTH]
    return decision.model_copy(update={"doc_id": doc_id})


def _record(home: Home, decision: Decision) -> Decision:
    return decision.model_copy(update={"doc_id": intake.keep(home, f"{decision.action} by {decision.who}", decision)})
