"""Files to bronze, bronze to silver, and the registry of who is who."""

import threading
from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path

import dagster as dg

from assay.evidence import registry
from assay.model.derived import Alias, Company
from assay.model.metadata import Metadata
from assay.model.parsed import PARSED, File, Holding, Identity
from assay.model.progress import Reporter
from assay.store import bronze as raw
from assay.store import intake, loading

from ..resources import Store
from .describe import listing, table_result, table_spec

_LEDGER = {
    "sha256": "The hash of the bytes, and their name in bronze.",
    "name": "The file's name when it was imported.",
    "retrieved_at": "When the entry was made.",
    "parser": "The parser that recognised it.",
    "parser_version": "That parser's version at the time.",
    "metadata": "What its catalog said of it, with the source URL.",
}


class Offer(dg.Config):
    """Files to import. With none, the run only brings the store up to date."""

    paths: list[str] = []  # noqa: RUF012 (pydantic copies defaults)
    catalogs: list[str] = []  # noqa: RUF012
    metadata: dict[str, str] = {}  # noqa: RUF012


@dg.asset(group_name="bronze", kinds={"file"})
def bronze(config: Offer, store: Store, reporter: dg.ResourceParam[Reporter]) -> dg.MaterializeResult[None]:
    """Raw bytes by SHA-256, with a ledger of source URL, retrieval time and parser version."""
    given = Metadata.model_validate(config.metadata)
    offered = list(intake.arrivals(store.home, map(Path, config.paths), map(Path, config.catalogs), given))
    outcome = intake.admit(
        store.home, reporter.track("Storing", offered, len(offered)), demo=bool(store.settings.demo_clock)
    )
    ledger = [entries[-1] for entries in raw.ledger(store.home).values()]
    rows = ([getattr(entry, name) for name in _LEDGER] for entry in ledger[-5:])
    return dg.MaterializeResult(
        metadata=listing(_LEDGER, len(ledger), rows) | {"intake": dg.MetadataValue.json(asdict(outcome))}
    )


@dg.multi_asset(specs=[table_spec(table, "filings", ["bronze"]) for table in PARSED])
def filings(
    store: Store, reporter: dg.ResourceParam[Reporter], download: dg.ResourceParam[threading.Thread]
) -> Iterator[dg.MaterializeResult[None]]:
    notes = loading.load(store.con, store.home, store.settings.workers, reporter, download.is_alive)
    outcome = {
        "parsed": len(notes),
        "notes": {k: v for k, v in notes.items() if v},
        "rejected": loading.rejections(store.con),
        "quarantined": loading.quarantined(store.con),
    }
    for table in PARSED:
        yield table_result(store.con, table, **(outcome if table is File.table else {}))


@dg.multi_asset(
    specs=[
        table_spec(record.table, "identity", [Identity.table.name, Holding.table.name]) for record in (Company, Alias)
    ]
)
def identity(store: Store, reporter: dg.ResourceParam[Reporter]) -> Iterator[dg.MaterializeResult[None]]:
    reporter.progress("Matching companies")
    registry.update(store.con)
    yield table_result(store.con, Company.table)
    yield table_result(store.con, Alias.table)
