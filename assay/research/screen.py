"""The Danger Zone screen."""

import math
from collections.abc import Sequence

from assay.evidence import gate
from assay.evidence.lookup import find_company
from assay.model.errors import AssayError
from assay.model.locator import split_terms
from assay.store.snapshot import Row, Snapshot

VERDICTS = ("danger", "possible", "clear", "generates cash", "unknown")
TERMS = ("liquidity_terms", "quarter_terms", "ttm_terms", "quote_terms", "share_terms", "holder_terms")
_SHORT_NAMES = {
    "runway": "cash_runway_years",
    "burn": "annual_burn",
    "burn_to_cap": "burn_to_cap_ratio",
    "cap": "market_cap",
    "specialists": "specialist_count",
    "tier": "ownership_tier",
    "score": "acquisition_probability",
}

_SCREEN = """
    SELECT metrics.* EXCLUDE (valid_from), probability AS acquisition_probability, basis AS score_basis
    FROM gold.semper_maior_metrics AS metrics
    LEFT JOIN (FROM gold.scores WHERE model = 'acquisition') USING (company_key)
"""


def column_named(name: str) -> str:
    name = name.strip().lower().replace("-", "_")
    return _SHORT_NAMES.get(name, name)


def metrics_of(snapshot: Snapshot, company: Row) -> Row:
    rows = snapshot.rows(f"{_SCREEN} WHERE company_key = ?", [company["company_key"]])
    if not rows:
        name = company["ticker"] or company["company"] or company["company_key"]
        raise AssayError(f"the store has no balance sheet of {name} that was published by {snapshot.as_of}")
    return rows[0]


def screen(
    snapshot: Snapshot,
    companies: Sequence[str] = (),
    *,
    verdicts: Sequence[str] = (),
    tiers: Sequence[int] = (),
    below_cash: bool = False,
    max_runway: float | None = None,
    min_cap: float | None = None,
    max_cap: float | None = None,
    sort: str | None = None,
    descending: bool = False,
    limit: int | None = None,
) -> list[Row]:
    if unknown := set(verdicts) - set(VERDICTS):
        raise ValueError(f"no verdict is called {unknown.pop()!r}. Choose from {', '.join(VERDICTS)}")
    filters = {
        "company_key IN ?": [find_company(snapshot, company)["company_key"] for company in companies] or None,
        "verdict IN ?": list(verdicts) or None,
        "ownership_tier IN ?": list(tiers) or None,
        "below_cash = ?": below_cash or None,
        "cash_runway_years <= ?": max_runway,
        "market_cap >= ?": min_cap,
        "market_cap <= ?": max_cap,
    }
    applied = {condition: value for condition, value in filters.items() if value is not None}
    order = f"list_position({list(VERDICTS)}, verdict), cash_runway_years, ticker, company_key"
    if sort:
        columns = [
            row["column_name"] for row in snapshot.rows(f"DESCRIBE {_SCREEN}") if row["column_name"] not in TERMS
        ]
        if column_named(sort) not in columns:
            raise ValueError(f"cannot sort by {sort!r}. Choose from {', '.join(columns)}")
        order = f"{column_named(sort)} {'DESC' if descending else ''} NULLS LAST, {order}"
    rows = snapshot.rows(
        f"FROM ({_SCREEN}) WHERE {' AND '.join(applied) or 'true'} ORDER BY {order} LIMIT ?", [*applied.values(), limit]
    )
    evidence = verified(snapshot, rows)
    for row in rows:
        row["locators"] = gate.locators((row.pop(terms) for terms in TERMS), evidence)
    return rows


def verified(snapshot: Snapshot, rows: list[Row]) -> dict[str, gate.Evidence]:
    """Re-read the figures behind rows of metrics, and hold each dollar amount to them."""
    evidence = gate.verify(snapshot, (row[terms] for row in rows for terms in TERMS))
    for row in rows:
        sums = {terms: gate.total(row[terms], evidence) for terms in TERMS}
        yearly_flow = sums["ttm_terms"] if snapshot.settings["burn_basis"] == "ttm" else 4 * sums["quarter_terms"]
        quotes = (evidence[figure_id].value for _, figure_id in split_terms(row["quote_terms"]))
        sourced = {
            "liquidity": sums["liquidity_terms"],
            "annual_burn": max(0, -yearly_flow),
            "ttm_burn": max(0, -sums["ttm_terms"]),
            "market_cap": math.prod(quotes) * (sums["share_terms"] or 1),
        }
        for name, value in sourced.items():
            gate.check(f"{row['ticker']}'s {name}", row[name], value)
    return evidence
