"""Companies and their numbers."""

from collections.abc import Iterator
from datetime import date
from itertools import count
from typing import Annotated, Literal

from pydantic import Field

from assay.evidence.lookup import find_company
from assay.model.derived import Company, Fact, Metrics, Quarter
from assay.research import company, listings
from assay.research.explain import METRICS, leaves
from assay.research.screen import TERMS, VERDICTS
from assay.store.snapshot import Row, Snapshot
from assay.web.api.answering import Call, Found, operation
from assay.web.api.citing import Source, whole_words
from assay.web.api.parameters import Name, Names, OfCompanies, OfOne, Several, among
from assay.web.api.shapes import Cited, Named, OfCompany, with_columns

_METRICS = """verdict danger_zone reason liquidity liquidity_lower_bound balance_sheet_date annual_burn market_cap
    market_cap_basis quote_date cash_runway_years burn_to_cap_ratio below_cash ttm_burn ttm_runway_years burn_disagrees
    specialist_count specialists_reporting ownership_tier"""
_SCORES = ("acquisition_probability", "financing_probability")


@with_columns(Metrics, _METRICS)
class Screened(Named):
    """A company on the Danger Zone screen."""

    ownership: str | None
    """The tier's name."""
    acquisition_probability: float | None
    """A model's output, which `claim_class` does not cover: read `score_basis`."""
    score_basis: str | None
    """What that model learned from. `synthetic` means illustrative priors, and no real outcome."""
    financing_probability: float | None
    """The chance that its shares rise by 20% or more within 12 months. Read `financing_basis`."""
    financing_basis: str | None
    """What that model learned from: `real` outcomes, or `synthetic` ones."""


class Screening(OfCompanies):
    verdict: Annotated[list[str], among(VERDICTS), Several] = Field([])
    """Only these verdicts."""
    tier: Annotated[list[Annotated[int, Field(ge=0, le=2)]], Several] = Field([])
    """Only these ownership tiers: 0 (Peripheral), 1 (Core) or 2 (Core+)."""
    below_cash: bool = False
    """Only companies whose market cap is below their liquidity."""
    max_runway: float | None = None
    """The longest runway, in years."""
    min_cap: float | None = None
    """The least market cap, in dollars."""
    max_cap: float | None = None
    """The greatest market cap, in dollars."""
    runway_years: Annotated[float, Field(gt=0)] | None = None
    """The Danger Zone's threshold of runway, in place of the store's."""
    burn_to_cap: Annotated[float, Field(gt=0)] | None = None
    """Its threshold of burn over market cap, as a fraction."""
    sort: Annotated[str, among(["ticker", "company", *_METRICS.split(), *_SCORES])] | None = None
    """The field to sort by. Unknown values come last."""
    descending: bool = False
    """Put the greatest of `sort` first."""


@operation(Screened)
def screen(call: Call, asked: Screening) -> Found:
    """The Danger Zone screen: each company's runway, and its burn against its market cap.

    The worst come first. Amounts are in dollars. An unknown value is null, and `reason` says why.
    """
    rows = call.reader.screen(
        asked.company,
        verdicts=asked.verdict,
        tiers=asked.tier,
        **asked.model_dump(include={"below_cash", "max_runway", "min_cap", "max_cap", "sort", "descending"}),
        runway_years=asked.runway_years,
        burn_to_cap=asked.burn_to_cap,
    )
    return Found(on_metrics(call.snapshot, [row | {"uncited_reason": row["reason"]} for row in rows]))


def on_metrics(snapshot: Snapshot, rows: list[Row]) -> list[Row]:
    """With their figures, each citation can quote its line."""
    query = f"SELECT company_key, concat_ws(' ', {', '.join(TERMS)}) AS terms FROM gold.semper_maior_metrics"
    terms = {row["company_key"]: row["terms"] for row in snapshot.rows(query)}
    return [row | {"terms": terms.get(row["company_key"])} for row in rows]


@with_columns(Company, "cik sic")
class Identity(Named):
    """A company that some document names."""


@operation(Identity)
def companies(call: Call, asked: OfCompanies) -> Found:
    """Who a ticker, a CIK or a name stands for, or every company that the store knows.

    By ticker. A company's metrics are its row of `screen`.
    """
    said = {
        "claim_class": "synthetic" if call.snapshot.settings.get("demo_clock") else "background",
        "uncited_reason": "an identity is merged from every document that names the company",
    }
    return Found([row | said for row in listings.companies(call.snapshot, asked.company, asked.reach)], whole=False)


@with_columns(Fact, "measure unit period_start period_end value lower_bound valid_from valid_to")
class FactVersion(OfCompany):
    """One version of a reported value."""

    version: int
    """1 for the value as it was first reported."""
    current: bool
    """Whether it is the latest version."""
    restated: bool
    """Whether the period's value has changed."""
    formula: str | None
    """The sum that gives it, if no one figure does."""


class OfFacts(OfOne):
    measure: Names = Field([])
    """Only these measures, such as cash or revenue."""
    restated: bool = False
    """Only the periods whose value has changed."""


@operation(FactVersion)
def facts(call: Call, asked: OfFacts) -> Found:
    """Each version of each value that a company reported, by measure and period."""

    def key(row: Row) -> tuple[object, ...]:
        return tuple(row[name] for name in ("measure", "unit", "period_start", "period_end", "valid_from"))

    rows = call.reader.facts(asked.company, asked.measure, restated=asked.restated)
    stored = call.snapshot.rows("FROM gold.facts WHERE company_key = ?", [rows[0]["company_key"]]) if rows else []
    terms = {key(row): row["terms"] for row in stored}
    return Found([row | {"terms": terms[key(row)]} for row in rows])


@with_columns(Quarter, "measure period_start period_end value lower_bound")
class Financial(OfCompany):
    """One measure in one quarter, in dollars."""

    published_at: date
    """The day on which this value became public."""


class OfFinancials(OfCompanies):
    measure: Names = Field([])
    """Only these measures, such as cash or operating_cash_flow."""


@operation(Financial)
def financials(call: Call, asked: OfFinancials) -> Found:
    """The quarterly series, by ticker and measure, the latest quarter first."""
    return Found(listings.financials(call.snapshot, asked.company, asked.measure, asked.reach), whole=False)


class Holder(OfCompany):
    """A specialist's common shares in a company."""

    manager_cik: str
    """The specialist's CIK."""
    manager: str | None
    """The specialist's name."""
    period_end: date
    """The last day of the 13F's quarter."""
    shares: float
    """The common shares or ADSs held."""
    market_value: float | None
    """Their value on that day, in dollars. Null if no one row of the 13F states it."""


@operation(Holder)
def holders(call: Call, asked: OfOne) -> Found:
    """The specialists that hold a company in their latest public 13F, the largest first."""
    return Found(company.profile(call.snapshot, find_company(call.snapshot, asked.company)).holders)


class Step(Cited):
    """A number in a calculation. It cites every figure beneath it."""

    step: int
    """Its place among the rows, from 1."""
    operand_of: int | None
    """The step that uses it. Null for the number that was asked for."""
    name: str
    """What it is."""
    value: bool | float | None
    """Null if it is unknown."""
    formula: str | None = None
    """How it follows from its operands. Null for a figure or a setting."""
    sign: Literal[-1, 1] | None = None
    """Whether a figure is added or taken away."""
    unit: str | None = None
    """A figure's unit."""
    period_start: date | None = None
    """The first day of a figure's period, if it is a flow."""
    period_end: date | None = None
    """The last day of a figure's period."""
    effect: float | None = None
    """What an input of a score adds to its log-odds, against that input's average in training."""
    lower_bound: bool = False
    """Whether the true value may be greater."""
    reason: str | None = None
    """Why any of the company's metrics is unknown."""


class OfMetric(OfOne):
    metric: Name = Field(description=f"A measure of `facts`, for its latest quarter, or {', '.join(METRICS)}.")


@operation(Step)
def explain(call: Call, asked: OfMetric) -> Found:
    """How one of a company's numbers came about: its formula and its operands, down to the cited lines.

    The first row is the number itself, and each row is followed by its operands.
    """
    tree, numbers = call.reader.explain(asked.company, asked.metric), count(1)

    def steps(node: Row, parent: int | None) -> Iterator[Row]:
        step = next(numbers)
        sources = [
            Source(f["locator"], f["citation"], f["url"], whole_words(f["line"]), f["value"]) for f in leaves(node)
        ]
        reason = node.get("citation") or tree.get("reason") or "the store has no figure that counts towards it"
        yield node | {"step": step, "operand_of": parent, "sources": sources, "uncited_reason": reason}
        for operand in node.get("operands", []):
            yield from steps(operand, step)

    return Found(list(steps(tree, None)))
