"""What the store holds on one company: its standing, its quarters, its holders and its documents."""

from datetime import date
from typing import NamedTuple

from assay.evidence import gate
from assay.evidence.sentences import Gate
from assay.model.sentences import Quantity, Sentence
from assay.research.history import first_screened
from assay.research.screen import Rule, Screen, verified
from assay.store.snapshot import Row, Snapshot

MEASURES = ("liquidity", "operating_cash_flow", "revenue")
_QUARTERS = 20


class Profile(NamedTuple):
    metrics: Row | None
    quarters: list[Row]
    """The latest first. Each has its `MEASURES` as they now stand, and its metrics as they were first `screened`."""
    holders: list[Row]
    """The specialists' latest public positions, the largest first. A `market_value` that no row states is None."""


def profile(snapshot: Snapshot, company: Row) -> Profile:
    key = company["company_key"]
    metrics = Screen(Rule(snapshot), [key]).rows
    holders = snapshot.rows("FROM gold.owners WHERE company_key = ? ORDER BY shares DESC, manager_cik", [key])
    reported = snapshot.rows(
        """FROM gold.financials WHERE company_key = ? AND measure IN ?
           QUALIFY dense_rank() OVER (ORDER BY period_end DESC) <= ? ORDER BY period_end DESC""",
        [key, list(MEASURES), _QUARTERS],
    )
    screened = first_screened(snapshot, company, reported[-1]["period_end"]) if reported else []
    # One pass through the gate, whose cost is in the passes and not in the figures.
    evidence = verified(snapshot, metrics + screened, [row["terms"] for row in reported + holders])
    first = {row["balance_sheet_date"]: row for row in screened}
    quarters: dict[date, Row] = {}
    for row in reported:
        gate.check(snapshot, row["measure"], row["value"], gate.total(row["terms"], evidence))
        blank = dict.fromkeys(MEASURES) | {"period_end": (end := row["period_end"]), "screened": first.get(end)}
        quarters.setdefault(end, blank)[row["measure"]] = row
    _cite_holders(snapshot, holders, evidence)
    return Profile(next(iter(metrics), None), list(quarters.values()), holders)


def _cite_holders(snapshot: Snapshot, rows: list[Row], evidence: dict[str, gate.Evidence]) -> None:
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


def documents(snapshot: Snapshot, company: Row) -> list[Row]:
    """The latest first."""
    return snapshot.rows(
        "FROM gold.documents WHERE company_key = ? ORDER BY published_at DESC, doc_id",
        [company["company_key"]],
    )


def screened_as(snapshot: Snapshot, words: str) -> Row | None:
    """The one company on the screen whose name starts with these whole words."""
    found = snapshot.rows(
        "SELECT company_key FROM gold.semper_maior_metrics WHERE starts_with(lower(company) || ' ', lower(?) || ' ')",
        [words],
    )
    return found[0] if len(found) == 1 else None
