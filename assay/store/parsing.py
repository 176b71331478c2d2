"""One file to its records and its text. `read` touches no store, so it can run on any machine."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import date
from itertools import takewhile
from typing import Any, NamedTuple

import pyarrow as pa

from assay.model.decisions import Ruling
from assay.model.errors import Unreadable
from assay.model.metadata import Entry
from assay.model.parsed import File
from assay.model.settings import Settings
from assay.model.table import Table
from assay.model.tables import PARSED
from assay.model.time import new_york_date
from assay.parsers import registry
from assay.parsers.content import Content
from assay.parsers.draft import Source
from assay.store import bronze, texts
from assay.store.home import Home


class Job(NamedTuple):
    """A file in bronze that is to be parsed."""

    entries: list[Entry]
    ruling: Ruling
    size: int


@dataclass
class Parsed:
    file_id: str
    tables: dict[str, pa.Table]
    """Only those with rows: thousands of files' empty tables would fill gigabytes."""
    notes: list[str]

    def rows(self, table: Table) -> list[dict[str, Any]]:
        return self.tables[table.name].to_pylist() if table.name in self.tables else []


def parse_file(home: Home, entries: list[Entry], ruling: Ruling) -> Parsed:
    return keep(home, *read(*fetch(home, entries), entries, ruling))


def fetch(home: Home, entries: list[Entry]) -> tuple[bytes, date]:
    """A file's bytes, and the day on which they came."""
    # A damaged file can be withdrawn, so a withdrawn one is not read.
    data = b"" if entries[-1].withdrawn else bronze.get(home, entries[-1].sha256)
    retrieved_on = new_york_date(entries[0].retrieved_at)
    if Content(data).synthetic:
        # The demo's files are from its pinned day, whatever this computer's clock says.
        retrieved_on = max(retrieved_on, Settings.read(home.settings).demo_clock or retrieved_on)
    return data, retrieved_on


def read(data: bytes, retrieved_on: date, entries: list[Entry], ruling: Ruling) -> tuple[Parsed, list[bytes]]:
    """Parse one file under its latest metadata. If a correction makes it unreadable, the last good reading stands.

    The bytes are the text of each of its documents.
    """
    first, latest = entries[0], entries[-1]
    parser, content = registry.PARSERS[latest.parser], Content(data)
    drafts, errors = [], [ruling.bar] if ruling.bar else []
    for entry in () if ruling.bar else takewhile(lambda entry: not entry.withdrawn, reversed(entries)):
        try:
            drafts = registry.parse(parser, Source(content, entry.file_id, entry.metadata, retrieved_on, ruling))
            break
        except Unreadable as error:
            errors.append(str(error))
    encoded = [texts.encode(draft.doc_id, draft.passages) for draft in drafts]
    rows: defaultdict[str, list[tuple[object, ...]]] = defaultdict(list)
    for draft, text in zip(drafts, encoded, strict=True):
        draft.close(texts.id_of(text))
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
    tables = {table.name: table.to_arrow(rows[table.name]) for table in PARSED if rows[table.name]}
    notes = drafts[0].notes if drafts else []
    if (survey := latest.survey) and survey.new_fields:
        notes.append(f"has fields that are new to {survey.source}, and not read: {', '.join(survey.new_fields[:10])}")
    return Parsed(latest.file_id, tables, notes), encoded


def keep(home: Home, parsed: Parsed, encoded: list[bytes]) -> Parsed:
    """Text is stored before any record that points into it."""
    for text in encoded:
        texts.keep(home, text)
    return parsed
