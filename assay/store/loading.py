"""Bronze to silver: parse each file that is new, corrected, or older than its parser."""

import os
import signal
import threading
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor, as_completed
from dataclasses import dataclass, field
from itertools import takewhile
from multiprocessing import get_context, parent_process
from typing import Self

import duckdb
import pyarrow as pa

from assay.model.decisions import Ruling
from assay.model.errors import Unreadable
from assay.model.locator import FILE_ID_LENGTH
from assay.model.metadata import Entry
from assay.model.parsed import File, Quarantined
from assay.model.progress import Reporter
from assay.model.settings import Settings
from assay.model.tables import PARSED
from assay.model.time import new_york_date
from assay.parsers import registry
from assay.parsers.content import Content
from assay.parsers.draft import Source
from assay.store import bronze, texts
from assay.store.history import transaction, write_history
from assay.store.home import Home
from assay.store.rulings import Rulings

_BATCH_BYTES = 64 * 2**20
# Starting the workers takes longer than parsing this much.
_WORTH_A_POOL = 6 * 2**20

# The order of imports decides nothing, so a table cannot correct an earlier one just by coming later.
_CONFLICTS = """
    WITH stated AS (
        SELECT doc_id, value,
               (subject, item, preference, unit, period_start, period_end, valid_from, accession)::TEXT AS what
        FROM silver.figures WHERE recorded_to IS NULL AND source = 'table' AND item NOT NULL
        UNION ALL
        SELECT doc_id, value, (subject, measure, unit, valid_from)::TEXT FROM silver.quotes WHERE recorded_to IS NULL
    )
    SELECT fresh.doc_id, other.doc_id, files.name, count(*)
    FROM stated AS fresh JOIN stated AS other USING (what) JOIN silver.files ON files.doc_id = other.doc_id
    WHERE fresh.doc_id IN (SELECT unnest(?::VARCHAR[])) AND other.doc_id <> fresh.doc_id AND recorded_to IS NULL
        AND abs(fresh.value - other.value) > 0.01 * abs(fresh.value)
    GROUP BY ALL ORDER BY ALL
"""


@dataclass
class Parsed:
    file_id: str
    tables: dict[str, pa.Table] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)


def load(
    con: duckdb.DuckDBPyConnection,
    home: Home,
    workers: int | None,
    reporter: Reporter,
    arriving: Callable[[], bool] = bool,
) -> dict[str, list[str]]:
    """Returns what a person should know of each file that was parsed.

    While files are still `arriving`, it parses those that have come and leaves the progress bar to their download.
    """
    notes: dict[str, list[str]] = {}
    with _Workers(home, workers or os.cpu_count() or 1) as parsers:
        while arriving():
            if not _load(con, parsers, pending(con, home), Reporter(), notes):
                time.sleep(0.2)
        _load(con, parsers, pending(con, home), reporter, notes)
    for doc_id, other, name, count in con.execute(_CONFLICTS, [list(notes)]).fetchall() if notes else ():
        notes[doc_id].append(
            f"disagrees with {name} on {count} values of the same dates, and neither outranks the other. "
            f"If it replaces that file, run `assay withdraw {other} --reason ...`"
        )
    return notes


def _load(
    con: duckdb.DuckDBPyConnection,
    parsers: "_Workers",
    files: list[list[Entry]],
    reporter: Reporter,
    notes: dict[str, list[str]],
) -> int:
    batch: list[Parsed] = []
    size = 0
    for done, parsed in enumerate(reporter.track("Parsing", parsers.parse(files), len(files)), 1):
        notes[parsed.file_id] = parsed.notes
        batch.append(parsed)
        size += sum(table.nbytes for table in parsed.tables.values())
        if size > _BATCH_BYTES or done == len(files):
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


@dataclass
class _Workers:
    """Processes that parse, started when there is first enough for them to do."""

    home: Home
    count: int
    _pool: ProcessPoolExecutor | None = None

    def parse(self, files: list[list[Entry]]) -> Iterator[Parsed]:
        sizes = {entries[0].sha256: bronze.size(self.home, entries[0].sha256) for entries in files}
        if not self._pool and min(self.count, len(files)) > 1 and sum(sizes.values()) >= _WORTH_A_POOL:
            # Forking would copy DuckDB's threads mid-step.
            self._pool = ProcessPoolExecutor(self.count, get_context("spawn"), _end_with_parent)
        rulings = Rulings(self.home)
        jobs = [(self.home, entries, rulings.of(entries[0].file_id)) for entries in files]
        if not self._pool:
            yield from (parse_file(*job) for job in jobs)
            return
        # Largest first, so that no core is left alone with a big file.
        largest_first = sorted(jobs, key=lambda job: -sizes[job[1][0].sha256])
        # Workers start here and inherit the mask, so that Ctrl-C is this process's alone to answer.
        mask = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
        try:
            futures = as_completed([self._pool.submit(parse_file, *job) for job in largest_first])
        finally:
            signal.pthread_sigmask(signal.SIG_SETMASK, mask)
        for future in futures:
            yield future.result()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._pool:
            self._pool.shutdown(cancel_futures=True)


def _end_with_parent() -> None:
    """A worker whose parent was killed would wait for more work for ever."""

    def watch() -> None:
        if parent := parent_process():
            parent.join()
            os._exit(1)

    threading.Thread(target=watch, daemon=True).start()


def parse_file(home: Home, entries: list[Entry], ruling: Ruling | None = None) -> Parsed:
    """Parse one file under its latest metadata. If a correction makes it unreadable, the last good reading stands."""
    first, latest = entries[0], entries[-1]
    parser = registry.PARSERS[latest.parser]
    # A damaged file can be withdrawn, so a withdrawn one is not read.
    content = Content(b"" if latest.withdrawn else bronze.get(home, latest.sha256))
    ruling = ruling or Rulings(home).of(latest.file_id)
    retrieved_on = new_york_date(first.retrieved_at)
    if content.synthetic:
        # The demo's files are from its pinned day, whatever this computer's clock says.
        retrieved_on = max(retrieved_on, Settings.read(home.settings).demo_clock or retrieved_on)
    drafts, errors = [], [ruling.bar] if ruling.bar else []
    for entry in () if ruling.bar else takewhile(lambda entry: not entry.withdrawn, reversed(entries)):
        try:
            drafts = registry.parse(parser, Source(content, entry.file_id, entry.metadata, retrieved_on, ruling))
            break
        except Unreadable as error:
            errors.append(str(error))
    rows: defaultdict[str, list[tuple[object, ...]]] = defaultdict(list)
    for draft in drafts:
        draft.close(texts.put(home, draft.doc_id, draft.passages))
        for name, records in draft.rows.items():
            rows[name] += records
    file = File(
        doc_id=latest.file_id,
        sha256=latest.sha256,
        name=first.name,
        retrieved_at=latest.retrieved_at,
        source_url=latest.metadata.url,
        parser=parser.name,
        parser_version=parser.version,
        error=next(iter(errors), None),
        withdrawn=latest.withdrawn,
        held_by=ruling.held_by,
        ruling=ruling.fingerprint,
    )
    rows[File.table.name] = [file.as_row()]
    tables = {table.name: table.to_arrow(rows[table.name]) for table in PARSED}
    notes = drafts[0].notes if drafts else []
    if (survey := latest.survey) and survey.new_fields:
        notes.append(f"has fields that are new to {survey.source}, and not read: {', '.join(survey.new_fields[:10])}")
    return Parsed(latest.file_id, tables, notes)


def _write(con: duckdb.DuckDBPyConnection, batch: list[Parsed]) -> None:
    scope = {f"left(doc_id, {FILE_ID_LENGTH})": [parsed.file_id for parsed in batch]}
    with transaction(con) as moment:
        for table in PARSED:
            write_history(con, table, pa.concat_tables(parsed.tables[table.name] for parsed in batch), moment, scope)
