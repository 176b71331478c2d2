"""Files to bronze, bronze to silver, and the registry of who is who."""

import threading
import time
from collections.abc import Callable, Iterator
from dataclasses import asdict
from functools import partial
from importlib import import_module
from itertools import chain, repeat
from pathlib import Path

import dagster as dg

from assay.checks import OF_BRONZE
from assay.evidence import registry
from assay.model.derived import Alias, Company
from assay.model.metadata import Metadata
from assay.model.parsed import File, Holding, Identity
from assay.model.progress import Reporter
from assay.model.tables import PARSED
from assay.search import index
from assay.store import bronze as raw
from assay.store import intake, loading

from .. import checks
from ..dbt_project import code_hash
from ..resources import Store
from .describe import listing, table_result, table_spec

_CHORE_SECONDS = 4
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


_Results = Iterator[dg.AssetCheckResult | dg.MaterializeResult[None]]
_FILINGS = [table_spec(table, "filings", ["bronze"]) for table in PARSED]
_IDENTITY = [table_spec(kind.table, "identity", [Identity.table.name, Holding.table.name]) for kind in (Company, Alias)]


@dg.asset(deps=["theses"], group_name="bronze", kinds={"file"}, check_specs=[checks.spec(OF_BRONZE, "bronze")])
def bronze(
    context: dg.AssetExecutionContext, config: Offer, store: Store, reporter: dg.ResourceParam[Reporter]
) -> _Results:
    """Raw bytes by SHA-256, with a ledger of source URL, retrieval time and parser version."""
    given = Metadata.model_validate(config.metadata)
    offered = list(intake.arrivals(store.home, map(Path, config.paths), list(map(Path, config.catalogs)), given))
    outcome = intake.admit(
        store.home, reporter.track("Storing", offered, len(offered)), demo=bool(store.settings.demo_clock)
    )
    yield from checks.enforce([OF_BRONZE], context, store)
    ledger = [entries[-1] for entries in raw.ledger(store.home).values()]
    rows = ([getattr(entry, name) for name in _LEDGER] for entry in ledger[-5:])
    yield dg.MaterializeResult(
        metadata=listing(_LEDGER, len(ledger), rows) | {"intake": dg.MetadataValue.json(asdict(outcome))}
    )


@dg.multi_asset(specs=_FILINGS, check_specs=list(map(checks.shape_spec, _FILINGS)))
def filings(
    context: dg.AssetExecutionContext,
    store: Store,
    reporter: dg.ResourceParam[Reporter],
    download: dg.ResourceParam[threading.Thread],
) -> _Results:
    arriving = _meanwhile(download, store).__next__
    load = partial(loading.load, store.con, store.home, store.settings.workers, reporter, arriving, store.engine)
    notes = yield from checks.in_shape(context, store, load)
    outcome = {
        "parsed": len(notes),
        "notes": {k: v for k, v in notes.items() if v},
        "rejected": loading.rejections(store.con),
        "quarantined": loading.quarantined(store.con),
    }
    for table in PARSED:
        yield table_result(store.con, table, engine=store.engine.name, **(outcome if table is File.table else {}))


def _meanwhile(download: threading.Thread, store: Store) -> Iterator[bool]:
    """Whether files are still arriving. A long download's waits go to work that would otherwise follow it."""
    # Only a first run is sure to train a model.
    training = [] if store.home.snapshot.exists() else ["assay.signals.scores.cards", "torch._dynamo"]
    chores: Iterator[Callable[[], object]] = chain(
        (partial(import_module, name) for name in (*training, "great_expectations")),
        repeat(partial(index.update, store.con, store.home, Reporter())),
    )
    due = time.monotonic() + _CHORE_SECONDS
    while download.is_alive():
        if time.monotonic() > due:
            next(chores)()
            due = time.monotonic() + _CHORE_SECONDS
        yield True
    yield False


@dg.multi_asset(specs=_IDENTITY, check_specs=list(map(checks.shape_spec, _IDENTITY)))
def identity(context: dg.AssetExecutionContext, store: Store, reporter: dg.ResourceParam[Reporter]) -> _Results:
    reporter.progress("Matching companies")
    yield from checks.in_shape(context, store, partial(registry.update, store.con, code_hash()))
    yield table_result(store.con, Company.table)
    yield table_result(store.con, Alias.table)
