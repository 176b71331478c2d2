"""What each detector looks for and needs, so that its silence can be told from a lack of sources."""

from collections.abc import Sequence
from typing import NamedTuple

from assay.store.snapshot import Row, Snapshot

ABSENT = ("not_found", "not_covered")


class Search(NamedTuple):
    sought: str
    unit: str
    """One of what it reads."""
    read: str
    """A query for those, with their `company_key`."""
    needs: str


SEARCHES = {
    "working_capital": Search(
        "inventory and receivables that outgrow revenue",
        "year-on-year comparison",
        "gold.working_capital WHERE divergence NOT NULL",
        "inventory or receivables, with revenue, for two periods a year apart, from XBRL or a table of facts",
    ),
    "restatements": Search(
        "periods that a later report states differently",
        "reported value",
        "gold.facts",
        "reports with XBRL, companyfacts or a table of facts",
    ),
    "danger_zone": Search(
        "entries to and exits from the Danger Zone",
        "current verdict",
        "gold.semper_maior_metrics WHERE danger_zone NOT NULL",
        "a firm verdict, which takes a recent balance sheet, cash flow and market cap",
    ),
    "ownership": Search(
        "changes of ownership tier",
        "current tier",
        "gold.semper_maior_metrics WHERE ownership_tier NOT NULL",
        "the specialists' 13F reports",
    ),
    "labels": Search("clinical changes to drug labels", "label version", "gold.labels", "a label of one of its drugs"),
    "documents": Search("new filings", "filing", "gold.documents WHERE kind = 'filing'", "a filing"),
}


def absences(snapshot: Snapshot, company: Row | None, detectors: Sequence[str]) -> list[Row]:
    """For each of some detectors that found nothing, a row like a finding that says why."""
    columns = [row["column_name"] for row in snapshot.rows("DESCRIBE FROM gold.findings")]
    columns = [name for name in columns if not name.endswith("terms")]
    blank = dict.fromkeys([*columns, "before_citation", "citation", "url"]) | {"locators": [], "materiality": 0.0}
    named = {name: company[name] for name in ("company_key", "ticker", "company")} if company else {}
    return [blank | named | _absence(snapshot, named.get("company_key"), name) for name in detectors]


def _absence(snapshot: Snapshot, company_key: str | None, detector: str) -> Row:
    search, view = SEARCHES[detector], SEARCHES[detector].read.split()[0]
    query = f"SELECT count(*) AS n FROM (FROM {search.read})"
    query += " WHERE company_key = '{}'".format(company_key.replace("'", "''")) if company_key else ""
    if not snapshot.rows("FROM duckdb_views() WHERE schema_name || '.' || view_name = ?", [view]):
        kind, outcome = "not_covered", "An earlier Assay published this store. `assay refresh` runs the detector"
    elif count := snapshot.rows(query)[0]["n"]:
        kind, outcome = "not_found", f"Read {count:,} {search.unit}{'s' * (count > 1)}, and found nothing to report"
    else:
        kind, outcome = "not_covered", f"Missing as of {snapshot.as_of}: {search.needs}"
    return {"detector": detector, "kind": kind, "summary": f"Looked for {search.sought}. {outcome}.", "query": query}
