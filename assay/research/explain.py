"""How a number came about: its formula, its operands, and the lines of the documents that they were read from."""

from collections.abc import Callable, Iterator
from dataclasses import asdict
from typing import Any, NamedTuple

from assay.evidence import gate
from assay.model.derived import Metrics, Quarter
from assay.model.errors import AssayError
from assay.model.locator import derived_class, split_terms
from assay.model.scores import OUTCOME_OF, OVER_CAP, SYNTHETIC_INPUTS, ModelName, Score
from assay.model.table import Table
from assay.research.scores import PAST_YEAR_TERMS, model_cards, scores
from assay.research.screen import Rule, column_named, metrics_of
from assay.store.snapshot import Row, Snapshot


class Explained(NamedTuple):
    tree: Row
    table: Table
    """Where the number is stored."""
    key: Row
    """Its row there, at one point in both times."""


def explain(snapshot: Snapshot, company: Row, metric: str) -> Row:
    return explained(snapshot, company, metric).tree


def explained(snapshot: Snapshot, company: Row, metric: str, rule: Rule | None = None) -> Explained:
    name, rule = column_named(metric), rule or Rule(snapshot)
    key = {"company_key": company["company_key"]}
    quarters = snapshot.rows(
        "FROM gold.financials WHERE company_key = ? AND measure = ? ORDER BY period_end DESC LIMIT 1",
        [company["company_key"], name],
    )
    if name in METRICS:
        rule.judge([metrics := metrics_of(snapshot, company)])
        tree = METRICS[name](_Explainer(rule, metrics, rule.verify([metrics]))) | {"reason": metrics["reason"]}
        # A company with an unknown input has no score, and its metrics say why.
        scored = name.endswith("_probability") and tree["value"] is not None
        table, key = (Score.table, key | {"model": name.partition("_")[0]}) if scored else (Metrics.table, key)
    elif quarters:
        [quarter] = quarters
        explainer = _Explainer(rule, quarter, gate.verify(snapshot, [quarter["terms"]]))
        tree = explainer.total(name, "terms", f"as reported for {quarter['period_end']}")
        gate.check(snapshot, name, quarter["value"], tree["value"])
        table, key = Quarter.table, key | {"measure": name, "unit": "USD", "period_end": quarter["period_end"]}
    else:
        raise AssayError(
            f"there is no {metric!r} to explain. Choose a measure that `assay facts` shows, or {', '.join(METRICS)}"
        )
    whose = {"ticker": company["ticker"], "company": company["company"], "as_of": snapshot.as_of}
    return Explained(whose | tree, table, key)


def leaves(node: Row) -> Iterator[Row]:
    """The figures at the ends of a tree."""
    if "locator" in node:
        yield node
    for operand in node.get("operands", []):
        yield from leaves(operand)


class _Explainer:
    """Builds the tree from a stored row. It states formulas and evaluates only sums."""

    def __init__(self, rule: Rule, row: Row, evidence: dict[str, gate.Evidence]) -> None:
        self.row, self.evidence, self.adjusted = row, evidence, rule.adjusted
        self.snapshot, self.settings = rule.snapshot, rule.snapshot.settings | rule.adjusted

    def node(self, name: str, formula: str, *operands: Row, **known: Any) -> Row:
        classes = [operand["claim_class"] for operand in operands if operand["name"] not in self.settings]
        weakest = derived_class(classes)
        return {
            "name": name,
            "value": self.row.get(name),
            "formula": formula,
            "claim_class": weakest,
            "operands": list(operands),
        } | known

    def figures(self, terms: str | None) -> list[Row]:
        read = [
            (sign, asdict(self.evidence[figure_id]) | {"figure_id": figure_id})
            for sign, figure_id in split_terms(terms)
        ]
        return [{"name": figure.pop("label"), "sign": sign} | figure for sign, figure in read]

    def total(self, name: str, column: str, formula: str) -> Row:
        figures = self.figures(self.row[column])
        total = gate.total(self.row[column], self.evidence) if figures else None
        return self.node(
            name,
            formula,
            *figures,
            value=total,
            **({"claim_class": figures[0]["claim_class"]} if len(figures) == 1 else {}),
        )

    def setting(self, name: str) -> Row:
        return {
            "name": name,
            "value": self.settings[name],
            "claim_class": "assumption",
            "citation": "your own threshold" if name in self.adjusted else "a setting in assay.toml",
        }

    def liquidity(self) -> Row:
        parts = "cash and equivalents" + (
            "" if self.settings["liquidity_basis"] == "cash" else " + marketable securities"
        )
        total = self.total("liquidity", "liquidity_terms", f"{parts}, on the latest balance sheet")
        return total | {"lower_bound": bool(self.row["liquidity_lower_bound"])}

    def annual_burn(self) -> Row:
        if self.settings["burn_basis"] == "ttm":
            return self.node("annual_burn", "ttm_burn", self.ttm_burn())
        flow = self.total(
            "operating_cash_flow", "quarter_terms", "the latest quarter, or the year to date less the one before"
        )
        return self.node("annual_burn", "max(0, -operating_cash_flow) x 4", flow)

    def ttm_burn(self) -> Row:
        flow = self.total("ttm_operating_cash_flow", "ttm_terms", "the sum of the last four quarters")
        return self.node("ttm_burn", "max(0, -ttm_operating_cash_flow)", flow)

    def market_cap(self) -> Row:
        quotes = self.figures(self.row["quote_terms"])
        if self.row["market_cap_basis"] != "price":
            return self.node("market_cap", "as stated by the latest quote", *quotes)
        shares = self.total("shares_outstanding", "share_terms", "the sum of the classes of common stock")
        return self.node("market_cap", f"close{' x split' * (len(quotes) - 1)} x shares_outstanding", *quotes, shares)

    def cash_runway_years(self) -> Row:
        return self.node("cash_runway_years", "liquidity / annual_burn", self.liquidity(), self.annual_burn())

    def ttm_runway_years(self) -> Row:
        return self.node("ttm_runway_years", "liquidity / ttm_burn", self.liquidity(), self.ttm_burn())

    def burn_to_cap_ratio(self) -> Row:
        return self.node("burn_to_cap_ratio", "annual_burn / market_cap", self.annual_burn(), self.market_cap())

    def below_cash(self) -> Row:
        return self.node("below_cash", "market_cap < liquidity", self.market_cap(), self.liquidity())

    def danger_zone(self) -> Row:
        return self.node(
            "danger_zone",
            "cash_runway_years < runway_years AND burn_to_cap_ratio > burn_to_cap",
            *(
                self.cash_runway_years(),
                self.setting("runway_years"),
                self.burn_to_cap_ratio(),
                self.setting("burn_to_cap"),
            ),
            verdict=self.row["verdict"],
        )

    def burn_disagrees(self) -> Row:
        flow = self.total("operating_cash_flow", "quarter_terms", "the latest quarter")
        formula = "-operating_cash_flow x 4 and ttm_burn differ in verdict, or by more than burn_disagreement times"
        return self.node("burn_disagrees", formula, flow, self.ttm_burn(), self.setting("burn_disagreement"))

    def specialist_count(self) -> Row:
        formula = (
            "specialists holding common shares in their latest public 13F "
            f"(on hand for {self.row['specialists_reporting']} of the roster's {len(self.settings['specialists'])})"
        )
        return self.node("specialist_count", formula, *self.figures(self.row["holder_terms"]))

    def ownership_tier(self) -> Row:
        formula = "0 (Peripheral) with no specialist, 2 (Core+) from core_plus_holders on, otherwise 1 (Core)"
        return self.node("ownership_tier", formula, self.specialist_count(), self.setting("core_plus_holders"))

    def acquisition_probability(self) -> Row:
        return self.score("acquisition")

    def financing_probability(self) -> Row:
        return self.score("financing")

    def score(self, model: ModelName) -> Row:
        """Each operand has its `effect`: what it adds to the log-odds, against its average in training."""
        scored = next((row for row in scores(self.snapshot, [self.row["company_key"]]) if row["model"] == model), {})
        if model == "financing" and not scored:
            model_cards(self.snapshot)  # It asks for a refresh, if an earlier release published the store.
        effects = {driver["input"]: driver["effect"] for driver in scored.get("drivers", [])}
        formula = "a neural network trained on labels drawn from illustrative priors, and on no real outcome"
        inputs = SYNTHETIC_INPUTS[model]
        if scored.get("basis") == "real":
            [card] = (card for card in model_cards(self.snapshot) if card["model"] == model and card["current"])
            formula = (
                f"the chance of being {OUTCOME_OF[model]} within 12 months, by a fit of {card['fitted_on']} to "
                f"{card['examples']:,} company-quarters; {card['reason']}"
            )
            inputs = list(effects)
            self._read_past_year()
        operands = (
            (self.over_cap(name) if name in OVER_CAP else getattr(self, name)()) | {"effect": effects.get(name)}
            for name in inputs
        )
        return self.node(f"{model}_probability", formula, *operands, claim_class=scored.get("claim_class", "synthetic"))

    def _read_past_year(self) -> None:
        query = "SELECT * EXCLUDE (valid_from) FROM gold.past_years WHERE company_key = ?"
        year = next(iter(self.snapshot.rows(query, [self.row["company_key"]])), dict.fromkeys(PAST_YEAR_TERMS))
        self.row = self.row | year
        self.evidence = self.evidence | gate.verify(self.snapshot, (year[terms] for terms in PAST_YEAR_TERMS))

    def over_cap(self, name: str) -> Row:
        amount, cap = getattr(self, OVER_CAP[name])(), self.market_cap()
        ratio = None if amount["value"] is None else amount["value"] / cap["value"]
        return self.node(name, f"{OVER_CAP[name]} / market_cap", amount, cap, value=ratio)

    def annual_net_loss(self) -> Row:
        income = self.total("net_income", "net_loss_terms", "the sum of the last four quarters, or of those known")
        return self.node("annual_net_loss", "the negative of net_income, at a yearly rate", income)

    def annual_revenue(self) -> Row:
        revenue = self.total("revenue", "revenue_terms", "the sum of the last four quarters, or of those known")
        return self.node(
            "annual_revenue",
            "revenue at a yearly rate (where none is reported, the model takes it to have none)",
            revenue,
        )

    def share_growth(self) -> Row:
        formula = "the latest share count over that of a year before, less 1, with splits taken out"
        return self.node("share_growth", formula, *self.figures(self.row["growth_terms"]))


METRICS: dict[str, Callable[[_Explainer], Row]] = {
    method.__name__: method
    for method in (
        _Explainer.danger_zone,
        _Explainer.cash_runway_years,
        _Explainer.burn_to_cap_ratio,
        _Explainer.below_cash,
        _Explainer.liquidity,
        _Explainer.annual_burn,
        _Explainer.market_cap,
        _Explainer.ttm_burn,
        _Explainer.ttm_runway_years,
        _Explainer.burn_disagrees,
        _Explainer.specialist_count,
        _Explainer.ownership_tier,
        _Explainer.financing_probability,
        _Explainer.acquisition_probability,
    )
}
