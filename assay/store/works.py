"""Works go into bronze and are read from it, so that one can be used before the next run has published it."""

from datetime import date, datetime

from pydantic import BaseModel

from assay.model.locator import SYNTHETIC_MARK
from assay.model.time import new_york_date, now
from assay.model.works import Kind, Work
from assay.parsers import work as parser
from assay.parsers.content import Content
from assay.store import bronze, intake
from assay.store.home import Home
from assay.store.snapshot import Snapshot


def keep(snapshot: Snapshot, kind: Kind, name: str, body: BaseModel, author: str) -> Work:
    """Store a work that speaks for the snapshot's date."""
    work = Work(
        mark=SYNTHETIC_MARK if snapshot.settings.get("demo_clock") else None,
        kind=kind,
        name=name,
        author=author,
        made_at=(moment := now()),
        as_of=min(snapshot.as_of, new_york_date(moment)),
        body=body.model_dump(mode="json"),
    )
    return work.model_copy(update={"doc_id": intake.keep(snapshot.home, f"{kind} {name}", work)})


def versions(home: Home, kind: Kind, as_of: date | None = None, known_at: datetime | None = None) -> list[Work]:
    """Every work of a kind that was valid by one time and held at the other, oldest first."""
    found = []
    for sha256, entries in bronze.ledger(home).items():
        held = [entry for entry in entries if not known_at or entry.retrieved_at <= known_at]
        if held and held[-1].parser == parser.PARSER.name and not held[-1].withdrawn:
            found.append(parser.read(Content(bronze.get(home, sha256)), held[-1].file_id))
    wanted = (work for work in found if work.kind == kind and work.as_of <= (as_of or date.max))
    return sorted(wanted, key=lambda work: (work.as_of, work.made_at))


def latest(snapshot: Snapshot, kind: Kind) -> dict[str, Work]:
    """The version of each name that stands at the snapshot's two times."""
    return {work.name: work for work in versions(snapshot.home, kind, snapshot.as_of, snapshot.known_at)}
