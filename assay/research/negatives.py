"""From an empty search to an explicit negative in bronze."""

from dataclasses import asdict
from typing import TYPE_CHECKING

from assay.model.errors import AssayError
from assay.model.locator import Locator
from assay.model.negatives import ROW, Negative
from assay.model.time import now
from assay.store.snapshot import Snapshot

if TYPE_CHECKING:
    from assay.search.filters import Filters
    from assay.search.searcher import Found


def record(snapshot: Snapshot, query: str, filters: "Filters", found: "Found") -> tuple[Negative, Locator]:
    """Keep what was asked and what was searched. The next run publishes it."""
    if found.hits:
        first = found.hits[0]
        raise AssayError(
            f"no negative was recorded, because the search has hits, first {first['citation']} ({first['locator']}). "
            'Any one word makes a hit: put a "phrase" in double quotes to require it'
        )
    if not any(map(str.isalnum, query)):
        raise AssayError("no negative was recorded, because the query has no word to look for")
    pages = {document["doc_id"]: document["page_count"] for document in found.documents}
    negative = Negative(
        status="not_found" if pages else "not_covered",
        query=encodable(query),
        filters={name: list(map(encodable, given)) for name, given in asdict(filters).items() if given},
        as_of=snapshot.as_of,
        known_at=snapshot.known_at,
        searched_at=now(),
        stage=found.stage,
        doc_ids=sorted(pages),
        pages=sum(pages.values()),
    )
    return negative, keep(snapshot, negative)


def keep(snapshot: Snapshot, negative: Negative) -> Locator:
    # It brings in every parser, which the commands that only read a negative do not need.
    from assay.store import intake

    return Locator(intake.keep(snapshot.home, "Empty search", negative), ROW)


def encodable(typed: str) -> str:
    """A command line can hold bytes that are not UTF-8."""
    return typed.encode(errors="replace").decode()
