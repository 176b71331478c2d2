"""Drugs: what lies ahead, who competes, what is at stake, and how results compare."""

from datetime import date
from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from assay.model.catalysts import Catalyst
from assay.model.exposure import Exclusivity, MedicareExposure, ProductRevenue
from assay.model.graph import KINDS, Triple
from assay.model.results import Comparison
from assay.research import catalysts as calendar
from assay.research import crowding as mechanisms
from assay.research.assets import LINES
from assay.store.snapshot import Row
from assay.web.api.answering import Call, Found, operation
from assay.web.api.parameters import Asked, Name, Names, OfCompanies, Several, among
from assay.web.api.shapes import Cited, Named, Shape, with_columns

_MOST_PATHS = 20


@with_columns(Catalyst, "catalyst_id event_type description earliest_date latest_date date_precision date_words")
@with_columns(Catalyst, "basis confidence nct_id")
class Ahead(Named):
    """A readout, an FDA date or a loss of exclusivity."""

    drug: str | None
    """The drug."""
    mechanism: str | None
    """How it works."""
    expected_date: date
    """The day by which it is sorted. `date_precision` says how exact that is."""
    published_at: date
    """The day on which this date became public."""


class OfCatalysts(OfCompanies):
    days: int = Field(90, ge=0, le=36_500)
    """How far to look beyond `as_of`."""
    event_type: Annotated[list[str], among(calendar.EVENT_TYPES), Several] = Field([])
    """Only these events."""
    holdings: bool = False
    """Only the companies in your imported holdings."""

    @model_validator(mode="after")
    def _chooses_one_way(self) -> Self:
        if self.company and self.holdings:
            raise ValueError("give company or holdings, but not both")
        return self


@operation(Ahead)
def catalysts(call: Call, asked: OfCatalysts) -> Found:
    """The catalysts ahead, the soonest first."""
    holdings = None if asked.company else asked.holdings
    found = calendar.catalysts(call.snapshot, asked.company, days=asked.days, holdings=holdings, types=asked.event_type)
    return Found(found.rows, found.notes)


class Entrant(Shape):
    """A company's program in a mechanism."""

    ticker: str
    """The company's ticker, or else its name."""
    market_cap: float | None
    """The company's market cap, in dollars. `explain` cites it."""
    drug: str | None
    """The drug."""
    phase: str | None
    """Its furthest phase."""
    is_active: bool | None
    """Whether it is still being developed."""
    locator: str
    """Which of the row's citations shows the program."""


class Crowded(Cited):
    """A mechanism, and the companies that work on it."""

    mechanism: str
    """How the drugs work."""
    companies: int
    """How many companies have a program in it."""
    combined_market_cap: float | None
    """The sum of their known market caps, in dollars."""
    caps_unknown: int
    """How many of their caps are unknown."""
    programs: list[Entrant]
    """Their programs, the largest company's first."""


class OfCrowding(Asked):
    min_companies: int = Field(5, ge=1, le=10_000)
    """Only mechanisms with at least this many companies."""
    active: bool = False
    """Count only active programs."""


@operation(Crowded)
def crowding(call: Call, asked: OfCrowding) -> Found:
    """The mechanisms on which many companies work, the most crowded first."""
    rows = mechanisms.crowding(call.snapshot, asked.min_companies, active=asked.active)
    for row in rows:
        row["places"] = [(p[f"{of}locator"], p.get(f"{of}quote")) for p in row["programs"] for of in ("", "mechanism_")]
    counted = mechanisms.coverage(call.snapshot)
    unknown = f"{counted['unknown']:,} of {counted['programs']:,} programs have no known mechanism, and count for none"
    return Found(rows, [unknown] * bool(counted["unknown"]))


@with_columns(ProductRevenue, "revenue us_revenue total_revenue unit period_start period_end", nullable=True)
@with_columns(MedicareExposure, "part_b_year part_b_spending part_d_year part_d_spending")
@with_columns(MedicareExposure, "selected_on price_year selection_source")
@with_columns(
    Exclusivity, "brand applicant application_type approved_on discontinued loe_date loe_basis", nullable=True
)
@with_columns(Exclusivity, "substance_expiry patent_expiry exclusivity_expiry copies first_copy_on negotiable_from")
class Exposed(Named):
    """What a brand stands to lose, for one company that holds or sells it."""

    drug: str | None
    """The brand's ingredients."""
    is_holder: bool
    """Whether the company holds the application."""
    revenue_line: str | None
    """The line of the company's report that gives the revenue."""
    shared_line: bool | None
    """Whether that line covers other brands too."""
    revenue_share: float | None
    """That line over the company's total revenue."""
    part_b_growth: float | None
    """The growth of Part B spending on the year before, as a fraction."""
    part_d_growth: float | None
    """The same for Part D."""
    shared_code: bool
    """Whether the Medicare spending covers other brands too."""
    negotiation: str | None
    """Its standing in Medicare's price negotiation: selected, discontinued, copy approved, old enough or too new."""
    earliest_price_year: int | None
    """The first year in which a negotiated price could apply."""


class OfExposure(Asked):
    company: Name | None = None
    """A ticker, a CIK or a name."""
    drug: Name | None = None
    """A brand, generic or code name."""


@operation(Exposed)
def exposure(call: Call, asked: OfExposure) -> Found:
    """Each brand's loss of exclusivity, Medicare spending, negotiation status and revenue, the largest first."""
    return Found(call.reader.exposure(asked.company, asked.drug, limit=asked.reach), whole=False)


@with_columns(Triple, "triple_id subject_id subject_kind subject_name predicate object_id object_kind object_name")
class Edge(Cited):
    """One edge of the knowledge graph, with both of its nodes."""

    published_at: date | None
    """The day on which it became public."""
    path: int | None = None
    """With `to`, the path that it lies on, from 1."""


class OfGraph(Asked):
    name: Name
    """A company, a drug, a trial, any other node, or a node's id."""
    to: Name | None = None
    """Give the shortest paths to this node, in place of the neighbours."""
    depth: Annotated[int, Field(ge=1, le=6)] | None = None
    """The most hops. By default 1, or 6 with `to`."""
    kind: Annotated[list[str], among(KINDS), Several] = Field([])
    """Only neighbours of these kinds, and the nodes on the way to them."""

    @model_validator(mode="after")
    def _narrows_only_neighbours(self) -> Self:
        if self.to and self.kind:
            raise ValueError("give to or kind, but not both")
        return self


@operation(Edge)
def graph(call: Call, asked: OfGraph) -> Found:
    """The edges around a name, or along the shortest paths between two."""
    if asked.to:
        found = call.reader.graph(asked.name, asked.to, depth=asked.depth or 6, limit=_MOST_PATHS)
        edges = [edge | {"path": n} for n, path in enumerate(found["paths"], 1) for edge in path]
        notes = [f"there is no path within {found['within_hops']} hops"] * (not found["paths"])
        notes += [f"{found['left_out']:,} more paths are as short"] * bool(found["left_out"])
    else:
        found = call.reader.graph(asked.name, depth=asked.depth or 1, kinds=asked.kind)
        edges = sorted(found["edges"], key=lambda e: (e["subject_id"], e["predicate"], e["object_id"], e["triple_id"]))
        notes = [f"{hub['name']} has too many edges to walk through" for hub in found["hubs"]]
    return Found([edge | {"uncited_reason": edge["citation"]} for edge in edges], notes)


@with_columns(Comparison, "comparison_id role nct_id acronym sponsor phase design indication line biomarker ages")
@with_columns(Comparison, "enrollment endpoint is_primary criteria assessor time_frame maturity arm cohort statistic")
@with_columns(Comparison, "timepoint estimate unit data_cut follow_up_months source_kind")
class Outcome(Named):
    """One drug's result, or planned endpoint, in one trial."""

    drug: str | None
    """The drug."""
    mechanism: str | None
    """How it works."""


class Caveat(Shape):
    """Why some rows cannot be compared as they stand."""

    endpoint: str | None
    """The endpoint that they share."""
    kind: str
    """What differs."""
    reason: str
    """The same in words."""
    rows: list[str]
    """The `comparison_id` of each."""


class SharedTrial(Cited):
    """A trial that has both drugs."""

    nct_id: str
    """Its number in the registry."""
    title: str | None
    """Its title."""
    reason: str
    """Why it is, or is not, head-to-head."""


class HeadToHead(Shape):
    """Whether a trial sets two drugs against each other."""

    status: Literal["found", "not_found", "not_covered"]
    """`not_covered` means that the store has no trial of one of them."""
    reason: str | None
    """Why none was found."""
    trials: list[SharedTrial]
    """Those that do."""
    not_head_to_head: list[SharedTrial]
    """Those that only have both."""
    trials_searched: int
    """How many trials the store holds."""


class Comparability(Shape):
    warnings: list[Caveat]
    """What keeps the rows of all pages apart."""
    head_to_head: HeadToHead | None
    """For exactly two drugs. The filters do not narrow it."""


class OfComparison(Asked):
    drug: Names = Field([])
    """Only these drugs: brand, generic or code names."""
    indication: Name | None = None
    """Only this disease."""
    line: Annotated[str, among(LINES)] | None = None
    """Only this line of therapy."""
    mechanism: Name | None = None
    """Only this mechanism."""
    endpoint: Name | None = None
    """Only this endpoint, such as ORR."""


@operation(Outcome, Comparability)
def compare(call: Call, asked: OfComparison) -> Found:
    """Assets side by side, by indication and endpoint, with what keeps them from being comparable."""

    def order(row: Row) -> tuple[object, ...]:
        names = ("indication", "endpoint", "line", "drug", "nct_id", "arm", "cohort", "comparison_id")
        return row["estimate"] is None, *((row[name] is None, row[name]) for name in names)

    found = call.reader.compare(asked.drug, **asked.model_dump(include={"indication", "line", "mechanism", "endpoint"}))
    if direct := found["head_to_head"]:
        judged = {"claim_class": "synthetic" if call.snapshot.settings.get("demo_clock") else "derived"}
        direct |= {name: call.cited([row | judged for row in direct[name]]) for name in ("trials", "not_head_to_head")}
    rows = [row | {"locators": [row["trial_locator"], row["endpoint_locator"]]} for row in found.pop("rows")]
    return Found(sorted(rows, key=order), beside=found)
