"""Metrics and findings as sentences and quantities, for the gate to check again."""

from assay.model.locator import split_terms
from assay.model.sentences import Quantity, Sentence, Source
from assay.research.screen import metrics_of, verified
from assay.store.snapshot import Row, Snapshot


def metrics(snapshot: Snapshot, company: Row) -> dict[str, Quantity]:
    """Those that are known, by their names in `gold.semper_maior_metrics`. Raises AssayError if it has none."""
    from assay.evidence import gate

    row = metrics_of(snapshot, company)
    evidence = verified(snapshot, [row])

    def summed(name: str, terms: str, unit: str = "USD") -> Quantity:
        return Quantity.summed(name, gate.total(terms, evidence), unit, terms)

    known: dict[str, Quantity] = {}
    if row["liquidity"] is not None:
        known["liquidity"] = summed("liquidity", row["liquidity_terms"])
    if row["ttm_burn"] is not None:
        flow = summed("operating cash flow of four quarters", row["ttm_terms"])
        known["ttm_burn"] = Quantity.computed("burn of four quarters", "USD", "max(0, -flow)", flow=flow)
    if row["annual_burn"] is not None and snapshot.settings["burn_basis"] == "ttm":
        known["annual_burn"] = known["ttm_burn"]
    elif row["annual_burn"] is not None:
        flow = summed("operating cash flow of the quarter", row["quarter_terms"])
        known["annual_burn"] = Quantity.computed("annual burn", "USD", "max(0, -flow) * 4", flow=flow)
    if row["market_cap"] is not None and row["market_cap_basis"] == "price":
        close, *splits = (f"+{figure_id}" for _, figure_id in split_terms(row["quote_terms"]))
        factors = {
            "close": summed("close", close),
            "shares": summed("shares outstanding", row["share_terms"], "shares"),
        }
        factors |= {f"split{n}": summed("split", split, "") for n, split in enumerate(splits, 1)}
        known["market_cap"] = Quantity.computed("market cap", "USD", " * ".join(factors), **factors)
    elif row["market_cap"] is not None:
        known["market_cap"] = summed("market cap", row["quote_terms"])
    for name, label, unit, over, under in (
        ("cash_runway_years", "runway", "years", "liquidity", "annual_burn"),
        ("ttm_runway_years", "runway at four quarters' burn", "years", "liquidity", "ttm_burn"),
        ("burn_to_cap_ratio", "burn over market cap", "%", "annual_burn", "market_cap"),
    ):
        if row[name] is not None:
            known[name] = Quantity.computed(label, unit, f"{over} / {under}", **{n: known[n] for n in (over, under)})
    # The screen's number is the one that is shown, and the gate holds it to the formula.
    return {name: quantity.model_copy(update={"value": row[name]}) for name, quantity in known.items()}


def finding(row: Row) -> Sentence:
    """A row of `gold.findings`, as its summary with all that it rests on."""
    sources, quantities = [], []
    for side in ("", "before_"):
        if locator := row[f"{side}locator"]:
            sources.append(Source(locator=locator, quote=row[f"{side}quote"]))
    return Sentence(
        text=row["summary"], sources=tuple(sources), quantities=tuple(quantities), claim_class=row["claim_class"]
    )
