"""Hold a published snapshot to its raw bytes. Nothing here writes to the store or waits for its writer."""

from collections.abc import Iterable, Iterator

import duckdb
import pyarrow.parquet as pq

from assay import checks
from assay.checks.inspection import AUDIT
from assay.model.checks import CheckResult, Failure
from assay.model.errors import Unverified
from assay.model.locator import FILE_ID_LENGTH
from assay.model.parsed import File
from assay.model.progress import Reporter
from assay.model.tables import PARSED
from assay.model.time import now
from assay.parsers.registry import PARSERS
from assay.research.comparison import Fault, differences
from assay.research.originals import Originals
from assay.store import loading, texts, warehouse
from assay.store.derivation import standing
from assay.store.home import Home
from assay.store.snapshot import ENGINE, Row, Snapshot

_FILE_ID = f"left(doc_id, {FILE_ID_LENGTH})"


def verify(snapshot: Snapshot, originals: Originals, reporter: Reporter) -> list[CheckResult]:
    return [
        result_of("ledger_is_whole", _ledger_faults(snapshot, originals)),
        result_of("raw_files_are_intact", _file_faults(snapshot, originals)),
        result_of("stored_text_is_intact", _text_faults(snapshot, reporter)),
        result_of("raw_files_read_the_same", _reading_faults(snapshot, originals, reporter)),
        result_of("parsers_are_current", _older_parsers(snapshot), blocking=False),
        *checks.inspect_all(snapshot),
    ]


def result_of(check: str, faults: Iterable[Fault], *, blocking: bool = True) -> CheckResult:
    failures = [Failure(check=check, **fault._asdict()) for fault in faults]
    return CheckResult(run_id=AUDIT, check=check, checked_at=now(), blocking=blocking, failures=failures)


def _ledger_faults(snapshot: Snapshot, originals: Originals) -> Iterator[Fault]:
    for place, found in originals.ledger.damage.items():
        yield Fault(place, "ledger entries", found)
    # Those that were corrected since are still behind `--known-at` answers.
    for file in snapshot.rows(f"SELECT DISTINCT doc_id, name, sha256, retrieved_at FROM {File.table} ORDER BY ALL"):
        if not originals.ledger.through(file["sha256"], file["retrieved_at"]):
            yield Fault(_named(file), f"its ledger entry of {file['retrieved_at'].isoformat()}", "none")


def _file_faults(snapshot: Snapshot, originals: Originals) -> Iterator[Fault]:
    """An intact file that nothing lists is no fault: an interrupted import leaves some."""
    names = {sha256: entries[0].name for sha256, entries in originals.ledger.entries.items()}
    names |= {file["sha256"]: file["name"] for file in snapshot.rows(f"SELECT sha256, name FROM {File.table}")}
    for sha256 in sorted((names.keys() - originals.intact.keys()) | originals.altered.keys()):
        file = {"doc_id": sha256[:FILE_ID_LENGTH], "name": names.get(sha256, "an unlisted file")}
        yield Fault(_named(file), f"the SHA-256 {sha256}", originals.altered.get(sha256, "no file"))


def _text_faults(snapshot: Snapshot, reporter: Reporter) -> Iterator[Fault]:
    documents = snapshot.rows("SELECT DISTINCT doc_id, text_id FROM silver.documents ORDER BY ALL")
    for document in reporter.track("Hashing stored text", documents, len(documents)):
        try:
            texts.get(snapshot.con, snapshot.home, [document["text_id"]], [])
        except Unverified as error:
            yield Fault(f"the text of {document['doc_id']}", "it as it was written", f"that {error}")


def _older_parsers(snapshot: Snapshot) -> Iterator[Fault]:
    for used in snapshot.rows(
        f"SELECT parser, parser_version, count(*) AS files FROM {standing(str(File.table))} GROUP BY ALL ORDER BY ALL"
    ):
        if moved_on := _moved_on(used):
            yield Fault(f"{used['files']:,} {used['parser']} files", "a reading by the present parser", moved_on)


def _moved_on(file: Row) -> str | None:
    used, present = file["parser_version"], PARSERS[file["parser"]].version
    if used == present:
        return None
    return f"that the parser has moved on from version {used} to {present}, which `assay refresh` applies"


def _reading_faults(snapshot: Snapshot, originals: Originals, reporter: Reporter) -> Iterator[Fault]:
    """Parse bronze again. Where it gives the same text and records, what holds of those holds of the raw bytes."""
    sound = originals.published(snapshot)
    files = {file["doc_id"]: file for file in snapshot.rows(f"FROM {standing(str(File.table))}")}
    with originals.scratch(snapshot) as scratch, duckdb.connect(scratch.warehouse, config=ENGINE) as con:
        con.execute("SET TimeZone = 'UTC'")
        warehouse.prepare(con, scratch)
        loading.load(con, scratch, snapshot.settings.get("workers"), reporter)
        reporter.progress("Comparing the readings")
        faults = list(_changed_text(snapshot, con, scratch))
        for table in PARSED:
            faults += differences(snapshot.con, con, str(table), by=_FILE_ID, ignoring=["parser_version"])
    for fault in faults:
        if not (file := files.get(fault.subject)):
            yield fault
        # A file whose bytes or entry are lost has been reported as that.
        elif file["sha256"] in sound:
            observed = ", and ".join(filter(None, [fault.observed, _moved_on(file)]))
            yield fault._replace(subject=_named(file), observed=observed)


def _changed_text(snapshot: Snapshot, con: duckdb.DuckDBPyConnection, scratch: Home) -> Iterator[Fault]:
    """The first page or row of each document at which the raw bytes no longer give the stored text."""
    listing = "SELECT doc_id, text_id FROM silver.documents WHERE recorded_to IS NULL ORDER BY doc_id"
    stored_ids = dict(snapshot.con.execute(listing).fetchall())
    for doc_id, fresh_id in con.execute(listing).fetchall():
        if (stored_id := stored_ids.get(doc_id, fresh_id)) == fresh_id:
            continue
        # Another release of the Parquet writer gives the same words another id, so the words decide.
        try:
            texts.get(snapshot.con, snapshot.home, [stored_id], [])
        except Unverified:
            continue  # Reported as damaged text.
        stored, fresh = _passages(snapshot.home, stored_id), _passages(scratch, fresh_id)
        if changed := [part for part in stored | fresh if stored.get(part) != fresh.get(part)]:
            observed = f"other text on {len(changed):,} of {len(stored | fresh):,} pages or rows"
            yield Fault(doc_id[:FILE_ID_LENGTH], "the stored text", observed, f"{doc_id}#{changed[0]}")


def _passages(home: Home, text_id: str) -> dict[str, Row]:
    return {row["part"]: row for row in pq.read_table(texts.path_of(home, text_id)).to_pylist()}


def _named(file: Row) -> str:
    return f"{file['name']} ({file['doc_id']})"
