"""The Danger Zone screen."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from operator import itemgetter
from typing import Any

from assay.evidence import gate
from assay.evidence.lookup import find_company
from assay.model.errors import AssayError
from assay.model.identifiers import ticker_or_name
from assay.model.sentences import Quantity
from assay.model.settings import Settings
from assay.signals.danger_zone import IS_DANGER, Position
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
    "acquisition": "acquisition_probability",
    "financing": "financing_probability",
    "financing_risk": "financing_probability",
}

_SCREEN = """
    SELECT metrics.* EXCLUDE (valid_from), bought.probability AS acquisition_probability, bought.basis AS score_basis,
           diluted.probability AS financing_probability, diluted.basis AS financing_basis
    FROM gold.semper_maior_metrics AS metrics
    LEFT JOIN (FROM gold.scores WHERE model = 'acquisition') AS bought USING (company_key)
    LEFT JOIN (FROM gold.scores WHERE model = 'financing') AS diluted USING (company_key)
"""


def column_named(name: str) -> str:
    name = name.strip().lower().replace("-", "_")
    return _SHORT_NAMES.get(name, name)


def metrics_of(snapshot: Snapshot, company: Row) -> Row:
    rows = snapshot.rows(f"{_SCREEN} WHERE company_key = ?", [company["company_key"]])
    if not rows:
        name = ticker_or_name(company)
        raise AssayError(f"the store has no balance sheet of {name} that was published by {snapshot.as_of}")
    return rows[0]


def screen(snapshot: Snapshot, companies: Sequence[str] = (), *, limit: int | None = None, **filters: Any) -> list[Row]:
    """The rows that `Screen.chosen` gives, through the gate. It takes the thresholds of `Rule` too."""
    if limit is not None and limit < 0:
        raise ValueError("the limit cannot be negative")
    rule = Rule(snapshot, **{name: filters.pop(name, None) for name in ("runway_years", "burn_to_cap")})
    whole = Screen(rule, [find_company(snapshot, company)["company_key"] for company in companies])
    whole.cite(rows := whole.chosen(**filters)[:limit])
    return rows


class Rule:
    """The Danger Zone at the store's thresholds, or at a reader's own `runway_years` and `burn_to_cap`."""

    def __init__(self, snapshot: Snapshot, **thresholds: float | None) -> None:
        self.snapshot, self.stored = snapshot, Settings.model_construct(**snapshot.settings)
        self.adjusted = {name: v for name, v in thresholds.items() if v not in (None, getattr(self.stored, name))}
        self.settings = self.stored.model_copy(update=self.adjusted)

    def judge(self, rows: list[Row]) -> None:
        for row in rows if self.adjusted else ():
            row["verdict"] = _position(row).verdict(row["annual_burn"], self.settings)
            row["danger_zone"] = IS_DANGER[row["verdict"]]

    def verify(self, rows: list[Row]) -> dict[str, gate.Evidence]:
        """As `verified`. It settles `burn_disagrees` too, for which a row may hold one burn only as figures."""
        evidence = verified(self.snapshot, rows)
        for row in rows if self.adjusted else ():
            quarter = max(0, -4 * gate.total(row["quarter_terms"], evidence)) if row["quarter_terms"] else None
            row["burn_disagrees"] = _position(row).burns_disagree(quarter, row["ttm_burn"], self.settings)
        return evidence


class Screen:
    """Each company's verdict under a rule. No row may be shown before it has been through `cite`."""

    def __init__(self, rule: Rule, company_keys: Sequence[str] = ()) -> None:
        self.rule, self.snapshot = rule, rule.snapshot
        self.rows = self.snapshot.rows(
            f"FROM ({_SCREEN}) WHERE $1 OR company_key IN $2 ORDER BY cash_runway_years, ticker, company_key",
            [not company_keys, list(company_keys) or [""]],
        )
        rule.judge(self.rows)
        self.rows.sort(key=lambda row: VERDICTS.index(row["verdict"]))

    def chosen(
        self,
        *,
        named: str = "",
        verdicts: Sequence[str] = (),
        tiers: Sequence[int] = (),
        below_cash: bool = False,
        max_runway: float | None = None,
        min_cap: float | None = None,
        max_cap: float | None = None,
        sort: str | None = None,
        descending: bool = False,
    ) -> list[Row]:
        """Worst first, or sorted with the unknown last. `named` is part of a ticker or a name."""
        if unknown := set(verdicts) - set(VERDICTS):
            raise ValueError(f"no verdict is called {unknown.pop()!r}. Choose from {', '.join(VERDICTS)}")
        words = named.strip().casefold()
        rows = [
            row
            for row in self.rows
            if words in f"{row['ticker'] or ''} {row['company'] or ''}".casefold()
            and (not verdicts or row["verdict"] in verdicts)
            and (not tiers or row["ownership_tier"] in tiers)
            and (not below_cash or row["below_cash"])
            and _within(row["cash_runway_years"], None, max_runway)
            and _within(row["market_cap"], min_cap, max_cap)
        ]
        if not sort:
            return rows
        held = self.rows[0] if self.rows else [row["column_name"] for row in self.snapshot.rows(f"DESCRIBE {_SCREEN}")]
        if (column := column_named(sort)) not in (columns := [name for name in held if name not in TERMS]):
            raise ValueError(f"cannot sort by {sort!r}. Choose from {', '.join(columns)}")
        known = sorted((row for row in rows if row[column] is not None), key=itemgetter(column), reverse=descending)
        return known + [row for row in rows if row[column] is None]

    def cite(self, rows: list[Row]) -> dict[str, str]:
        """Pass rows through the gate, and give each its `locators`. Returns the citation of each locator."""
        evidence = self.rule.verify(rows)
        for row in rows:
            row["locators"] = gate.locators((row.pop(terms) for terms in TERMS), evidence)
        return {found.locator: found.citation for found in evidence.values()}

    def exported(self, rows: list[Row]) -> list[Row]:
        """Each row with all that is needed to check it away from the store."""
        citations, known_at = self.cite(rows), self.snapshot.known_at
        basis = {
            "as_of": self.snapshot.as_of,
            "known_at": known_at and known_at.isoformat(),
            "runway_threshold_years": self.rule.settings.runway_years,
            "burn_to_cap_threshold": self.rule.settings.burn_to_cap,
        }
        return [row | {"citations": "; ".join(map(citations.__getitem__, row["locators"]))} | basis for row in rows]


def _position(row: Row) -> Position:
    return Position(row["liquidity"], row["liquidity_lower_bound"], row["market_cap"])


def _within(value: float | None, least: float | None, most: float | None) -> bool:
    if value is None:
        return least is None and most is None
    return (least is None or value >= least) and (most is None or value <= most)


def why_unknown(rows: list[Row]) -> list[tuple[str, int]]:
    """The first reason of each unknown verdict, without its date, the commonest first."""
    reasons = (row["reason"] or "no reason is stored" for row in rows if row["verdict"] == "unknown")
    return Counter(re.sub(r" (of|ended) [\d-]{10}", "", reason.split(";")[0]) for reason in reasons).most_common()


def verified(snapshot: Snapshot, rows: list[Row], others: Sequence[str] = ()) -> dict[str, gate.Evidence]:
    """Re-read the figures behind rows of metrics, and hold each dollar amount to them. `others` are read too."""
    evidence = gate.verify(snapshot, [*others, *(row.get(terms) for row in rows for terms in TERMS)])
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
