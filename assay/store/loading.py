"""Bronze to silver: parse each file that is new, corrected, or older than its parser."""

import time
from collections.abc import Callable

import duckdb
import pyarrow as pa

from assay.model.locator import FILE_ID_LENGTH
from assay.model.metadata import Entry
from assay.model.parsed import File, Quarantined
from assay.model.progress import Reporter
from assay.model.tables import PARSED
from assay.parsers import registry
from assay.store import bronze
from assay.store.engines.embedded import EMBEDDED, Engine, Parse
from assay.store.history import transaction, write_history
from assay.store.home import Home
from assay.store.parsing import Job, Parsed
from assay.store.rulings import Rulings

_BATCH_BYTES, _BATCH_FILES = 64 * 2**20, 1_000

# The order of imports decides nothing, so a table cannot correct an earlier one just by coming later.
_CONFLICTS = """
    WITH stated AS NOT MATERIALIZED (
        SELECT doc_id, subject, value,
               (item, preference, unit, period_start, period_end, valid_from, accession)::TEXT AS what
        FROM silver.figures WHERE recorded_to IS NULL AND source = 'table' AND item NOT NULL
        UNION ALL
        SELECT doc_id, subject, value, (measure, unit, valid_from)::TEXT FROM silver.quotes WHERE recorded_to IS NULL
    )
    SELECT fresh.doc_id, other.doc_id, files.name, count(*)
    FROM stated AS fresh JOIN stated AS other USING (subject, what) JOIN silver.files ON files.doc_id = other.doc_id
    WHERE fresh.doc_id IN (SELECT unnest(?::VARCHAR[])) AND other.doc_id <> fresh.doc_id AND recorded_to IS NULL
        AND abs(fresh.value - other.value) > 0.01 * abs(fresh.value)
    GROUP BY ALL ORDER BY ALL
"""


def load(
    con: duckdb.DuckDBPyConnection,
    home: Home,
    workers: int | None,
    reporter: Reporter,
    arriving: Callable[[], bool] = bool,
    engine: Engine = EMBEDDED,
) -> dict[str, list[str]]:
    """Returns what a person should know of each file that was parsed.

    While files are still `arriving`, it parses those that have come and leaves the progress bar to their download.
    """
    notes: dict[str, list[str]] = {}
    with engine.parser(home, workers) as parse:
        while arriving():
            if not _load(con, home, parse, pending(con, home), Reporter(), notes):
                time.sleep(0.2)
        _load(con, home, parse, pending(con, home), reporter, notes)
    for doc_id, other, name, count in con.execute(_CONFLICTS, [list(notes)]).fetchall() if notes else ():
        notes[doc_id].append(
            f"disagrees with {name} on {count} values of the same dates, and neither outranks the other. "
            f"If it replaces that file, run `assay withdraw {other} --reason ...`"
        )
    return notes


def _load(
    con: duckdb.DuckDBPyConnection,
    home: Home,
    parse: Parse,
    files: list[list[Entry]],
    reporter: Reporter,
    notes: dict[str, list[str]],
) -> int:
    rulings = Rulings(home)
    jobs = [Job(each, rulings.of(each[0].file_id), bronze.size(home, each[0].sha256)) for each in files]
    batch: list[Parsed] = []
    size = 0
    for done, parsed in enumerate(reporter.track("Parsing", parse(jobs), len(files)), 1):
        notes[parsed.file_id] = parsed.notes
        batch.append(parsed)
        size += sum(table.nbytes for table in parsed.tables.values())
        if size > _BATCH_BYTES or len(batch) == _BATCH_FILES or done == len(files):
            _write(con, batch)
            batch, size = [], 0
    return len(files)


def rejections(con: duckdb.DuckDBPyConnection) -> dict[str, str]:
    rejected = f"FROM {File.table} WHERE error NOT NULL AND held_by IS NULL AND recorded_to IS NULL"
    return dict(con.execute(f"SELECT doc_id, error {rejected}").fetchall())


def quarantined(con: duckdb.DuckDBPyConnection) -> dict[str, int]:
    """How many rows of each file await a decision."""
    awaiting = f"FROM {Quarantined.table} WHERE rejected_in IS NULL AND recorded_to IS NULL"
    return dict(con.execute(f"SELECT left(doc_id, {FILE_ID_LENGTH}), count(*) {awaiting} GROUP BY 1").fetchall())


def pending(con: duckdb.DuckDBPyConnection, home: Home) -> list[list[Entry]]:
    """The ledger entries of each file that is new, corrected, older than its parser, or ruled on since it was read."""
    parsed = set(
        con.execute(
            f"SELECT sha256, retrieved_at, parser_version, ruling FROM {File.table} WHERE recorded_to IS NULL"
        ).fetchall()
    )
    rulings = Rulings(home)

    def is_parsed(entry: Entry) -> bool:
        version, ruling = registry.PARSERS[entry.parser].version, rulings.of(entry.file_id).fingerprint
        return (entry.sha256, entry.retrieved_at, version, ruling) in parsed and entry.file_id not in lost

    stored = {path.stem for path in home.texts.iterdir()}
    documents = con.execute("SELECT doc_id, text_id FROM silver.documents WHERE recorded_to IS NULL").fetchall()
    lost = {doc_id[:FILE_ID_LENGTH] for doc_id, text_id in documents if text_id not in stored}
    return [entries for entries in bronze.ledger(home).values() if not is_parsed(entries[-1])]


def _write(con: duckdb.DuckDBPyConnection, batch: list[Parsed]) -> None:
    scope = {f"left(doc_id, {FILE_ID_LENGTH})": [parsed.file_id for parsed in batch]}
    with transaction(con) as moment:
        for table in PARSED:
            parts = [parsed.tables[table.name] for parsed in batch if table.name in parsed.tables]
            write_history(con, table, pa.concat_tables(parts or [table.to_arrow([])]), moment, scope)
