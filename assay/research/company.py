"""What the store holds on one company, beside its figures and findings."""

from assay.evidence import gate
from assay.evidence.sentences import Gate
from assay.model.sentences import Quantity, Sentence
from assay.store.snapshot import Row, Snapshot


def holders(snapshot: Snapshot, company: Row) -> list[Row]:
    """The specialists' latest public positions, the largest first. A `market_value` that no row bears out is None."""
    rows = snapshot.rows(
        "FROM gold.owners WHERE company_key = ? ORDER BY shares DESC, manager_cik", [company["company_key"]]
    )
    evidence = gate.verify(snapshot, (row["terms"] for row in rows))
    citations = {found.locator: found for found in evidence.values()}
    for row in rows:
        gate.check(snapshot, f"{row['manager']}'s shares", row["shares"], gate.total(row["terms"], evidence))
        row["citation"], row["claim_class"] = citations[row["locator"]].citation, citations[row["locator"]].claim_class
        # A position of several lines has no one row that states its worth.
        row["market_value"] = None if " " in row["terms"] else row["market_value"]
    priced = [row for row in rows if row["market_value"]]
    worths = [Quantity.read("market value", row["market_value"], "USD", row["locator"]) for row in priced]
    said = Gate(snapshot, "holders").sift(Sentence(text=f"It was worth {q}.", quantities=(q,)) for q in worths)
    for row, passed in zip(priced, said, strict=True):
        row["market_value"] = row["market_value"] if passed else None
    return rows


def documents(snapshot: Snapshot, company: Row) -> list[Row]:
    """The latest first."""
    return snapshot.rows(
        "FROM gold.documents WHERE company_key = ? ORDER BY published_at DESC, doc_id",
        [company["company_key"]],
    )
