"""The diligence queue: what has happened to the holdings and around them, in the order in which to read it."""

from collections.abc import Sequence
from datetime import date

from assay.evidence import gate
from assay.evidence.lookup import find_company
from assay.model.errors import AssayError
from assay.research.changes import cited
from assay.research.graph import cited_edges
from assay.store.snapshot import Row, Snapshot


def diligence(snapshot: Snapshot, since: date, companies: Sequence[str] = (), limit: int | None = None) -> list[Row]:
    """Each row has the event's citation, and the cited `path` from the holding to what the event is about."""
    held = {row["company_key"] for row in snapshot.rows("SELECT company_key FROM gold.holdings")}
    if not held:
        raise AssayError(
            f"the store has no holdings as of {snapshot.as_of}. Import a table with a ticker column: "
            "`assay import holdings.csv`"
        )
    wanted = {find_company(snapshot, name)["company_key"]: name for name in companies}
    if others := wanted.keys() - held:
        raise AssayError(f"{wanted[min(others)]} is not among the holdings. `assay changes` lists any company's events")
    rows = snapshot.rows(
        """FROM gold.diligence_queue WHERE published_at >= ? AND company_key IN ?
           ORDER BY priority DESC, published_at DESC, ticker, event_id LIMIT ?""",
        [since, list(wanted or held), limit],
    )
    findings = snapshot.rows(
        "FROM gold.findings WHERE finding_id IN (SELECT unnest(string_split(?, ' ')))",
        [" ".join(row["event_id"] for row in rows)],
    )
    sources = {finding["finding_id"]: finding for finding in cited(snapshot, findings)}
    places = gate.cite(snapshot, ((row["locator"], row["quote"]) for row in rows if row["event_id"] not in sources))
    edges = cited_edges(snapshot, (triple_id for row in rows for triple_id in row["triple_ids"]))
    for row in rows:
        source = sources.get(row["event_id"]) or places[row["locator"]]
        row |= {name: source[name] for name in ("citation", "url")}
        row["path"] = [edges[triple_id] for triple_id in row.pop("triple_ids")]
    return rows
