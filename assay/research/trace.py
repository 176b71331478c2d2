"""All that stands behind a published number: its explanation, its raw files, its run and that run's checks."""

from datetime import datetime

from pydantic_core import to_jsonable_python

from assay.model.checks import CheckResult
from assay.model.errors import Unreadable, Unverified
from assay.model.locator import FILE_ID_LENGTH, Locator
from assay.model.parsed import Dated, File
from assay.model.table import Table
from assay.research.explain import Explained, explained, leaves
from assay.research.originals import Ledger
from assay.store import bronze, check_log
from assay.store.snapshot import Row, Snapshot


def trace(snapshot: Snapshot, company: Row, metric: str) -> Row:
    """In JSON's own types, so that the terminal and a bundle give the same document."""
    tree, table, key = explained(snapshot, company, metric)
    row = _held(snapshot, table, key)
    run = _publisher(snapshot, row["recorded_from"])
    traced = {
        "number": tree,
        "sources": _sources(snapshot, [figure["locator"] for figure in leaves(tree)]),
        "row": {"table": str(table), "key": key} | {name: row[name] for name in ("valid_from", "recorded_from")},
        "run": run,
        "held_back_by": _held_back_by(snapshot, row["recorded_from"], run),
        "snapshot": _publisher(snapshot, snapshot.moment),
        "checks": [
            _for_company(result, company["company_key"]) for result in check_log.results(snapshot.home, run["run_id"])
        ],
        "warnings": [
            failure
            for result, failure in check_log.standing_failures(snapshot.home, snapshot.known_at)
            if failure.company_key == company["company_key"] and not result.blocking
        ],
    }
    return dict(to_jsonable_python(traced, inf_nan_mode="null"))


def loaded_by(snapshot: Snapshot, doc_id: str) -> Row:
    """The run that published a document as it is now read."""
    return _publisher(snapshot, _held(snapshot, File.table, {"doc_id": doc_id[:FILE_ID_LENGTH]})["recorded_from"])


def _held(snapshot: Snapshot, table: Table, key: Row) -> Row:
    """The stored row that the reader sees, with the system time that gold leaves out."""
    conditions = [f"{name} = ?" for name in key]
    conditions.append("recorded_from <= getvariable('known_at')")
    conditions.append("getvariable('known_at') < coalesce(recorded_to, 'infinity')")
    if table in Dated.tables():
        conditions.append(
            "valid_from <= getvariable('as_of') AND getvariable('as_of') < coalesce(valid_to, 'infinity')"
        )
    rows = snapshot.rows(f"FROM {table} WHERE {' AND '.join(conditions)}", list(key.values()))
    if len(rows) != 1:
        raise Unverified(f"withheld: {table} has {len(rows)} rows for {key}, where it must have one")
    return rows[0]


def _publisher(snapshot: Snapshot, recorded: datetime | str) -> Row:
    """The run that first showed readers what was recorded at a moment."""
    [run] = snapshot.rows(
        """SELECT run_id, published_at, code_hash, settings_hash FROM store.snapshots
           WHERE published_at >= ?::TIMESTAMPTZ ORDER BY published_at LIMIT 1""",
        [recorded],
    )
    version, _, code_hash = run["code_hash"].rpartition("+")
    return run | {"assay_version": version or None, "code_hash": code_hash}


def run_behind(snapshot: Snapshot, number: Explained) -> Row:
    """The run that published a number."""
    return _publisher(snapshot, _held(snapshot, number.table, number.key)["recorded_from"])


def _held_back_by(snapshot: Snapshot, recorded: datetime, run: Row) -> list[str]:
    """A blocked run leaves its rows in the warehouse, and a later run publishes them."""
    between = (r.run_id for r in check_log.results(snapshot.home) if recorded <= r.checked_at < run["published_at"])
    return [run_id for run_id in dict.fromkeys(between) if run_id != run["run_id"]]


def _sources(snapshot: Snapshot, locators: list[str]) -> list[Row]:
    cited: dict[str, list[str]] = {}
    for locator in dict.fromkeys(locators):
        cited.setdefault(Locator.parse(locator).doc_id, []).append(locator)
    ledger = Ledger.read(snapshot.home)
    sources = []
    for doc_id, places in cited.items():
        [document] = snapshot.rows(
            """SELECT doc_id, title, published_at, date_basis, name, sha256, source_url, parser, parser_version
               FROM gold.documents WHERE doc_id = ?""",
            [doc_id],
        )
        file = _held(snapshot, File.table, {"doc_id": doc_id[:FILE_ID_LENGTH]})
        if not (entries := ledger.through(file["sha256"], file["retrieved_at"])):
            raise Unverified(f"withheld: the ledger has lost its entry for {file['name']}. Run `assay audit verify`")
        try:
            bronze.get(snapshot.home, file["sha256"])
        except Unreadable as error:
            raise Unverified(f"withheld: {file['name']} is cited, but {error}") from None
        parsed_in = _publisher(snapshot, file["recorded_from"])["run_id"]
        sources.append(
            document
            | {"locators": places, "retrieved_at": entries[0].retrieved_at, "run_id": parsed_in, "ledger": entries}
        )
    return sources


def _for_company(result: CheckResult, company_key: str) -> Row:
    """A failure that names no company may concern any."""
    own = [failure for failure in result.failures if failure.company_key in (company_key, None)]
    return result.model_dump(include={"check", "checked_at", "blocking"}) | {
        "covers_company": result.companies is None or company_key in result.companies,
        "failures": own,
        "failures_elsewhere": len(result.failures) - len(own),
    }
