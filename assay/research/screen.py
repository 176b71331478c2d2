"""The Danger Zone screen."""

from collections.abc import Callable, Sequence

from assay.evidence import gate
from assay.evidence.lookup import find_company
from assay.model.errors import AssayError
from assay.model.sentences import Quantity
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
    evidence = gate.verify(snapshot, (row.get(terms) for row in rows for terms in TERMS))
    for row in rows:
        for name, quantity in worked_out(snapshot, row, evidence).items():
            gate.check(snapshot, f"{row['ticker']}'s {name}", row[name], quantity.value)
    return evidence


def worked_out(snapshot: Snapshot, row: Row, evidence: dict[str, gate.Evidence]) -> dict[str, Quantity]:
    """Each known metric of a row, computed again from its figures."""

    def summed(name: str, terms: str | None, unit: str = "USD") -> Quantity:
        return Quantity.summed(name, gate.total(terms, evidence), unit, terms or "")

    def burn(name: str, basis: str) -> Quantity:
        period, formula = ("four quarters", "") if basis == "ttm" else ("the quarter", " * 4")
        flow = summed(f"operating cash flow of {period}", row[f"{basis}_terms"])
        return Quantity.computed(name, "USD", f"max(0, -flow){formula}", flow=flow)

    def market_cap() -> Quantity:
        if row["market_cap_basis"] != "price":
            return summed("market cap", row["quote_terms"])
        close, *splits = row["quote_terms"].split()
        factors = {"close": summed("close", close), "shares": summed("shares", row["share_terms"], "shares")}
        factors |= {f"split{n}": summed("split", split, "") for n, split in enumerate(splits, 1)}
        return Quantity.computed("market cap", "USD", " * ".join(factors), **factors)

    def ratio(name: str, unit: str, over: str, under: str) -> Quantity:
        return Quantity.computed(name, unit, f"{over} / {under}", **{each: known[each] for each in (over, under)})

    known: dict[str, Quantity] = {}
    workings: dict[str, Callable[[], Quantity]] = {
        "liquidity": lambda: summed("liquidity", row["liquidity_terms"]),
        "ttm_burn": lambda: burn("burn of four quarters", "ttm"),
        "annual_burn": lambda: burn("annual burn", snapshot.settings["burn_basis"]),
        "market_cap": market_cap,
        "cash_runway_years": lambda: ratio("runway", "years", "liquidity", "annual_burn"),
        "ttm_runway_years": lambda: ratio("runway at four quarters' burn", "years", "liquidity", "ttm_burn"),
        "burn_to_cap_ratio": lambda: ratio("burn over market cap", "%", "annual_burn", "market_cap"),
    }
    for name, work in workings.items():
        if row.get(name) is not None:
            known[name] = work()
    return known
