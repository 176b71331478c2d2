"""What a report says of a company."""

from collections.abc import Iterator
from datetime import timedelta

from assay.evidence.sentences import Gate
from assay.model.briefs import Brief, Section
from assay.model.errors import AssayError
from assay.model.sentences import Quantity, Sentence
from assay.model.time import A_YEAR
from assay.research import theses
from assay.research.coverage import ABSENT
from assay.research.dossier import Dossier
from assay.research.findings import findings
from assay.research.reports.reading import reading
from assay.store.snapshot import Row, Snapshot

_QUARTERS, _SHOWN, _BRANDS = 8, 8, 5
SERIES = {"revenue": "Revenue", "liquidity": "Liquidity", "operating_cash_flow": "Operating cash flow"}
_TILES = {
    "liquidity": "Liquidity",
    "annual_burn": "Annual burn",
    "cash_runway_years": "Runway",
    "market_cap": "Market cap",
    "burn_to_cap_ratio": "Burn over market cap",
}
_VERDICTS = {"danger": "is in", "possible": "may be in", "clear": "is clear of"}


def on_company(snapshot: Snapshot, company: Row) -> Brief:
    dossier, today = Dossier(gate := Gate(snapshot, "report"), company), snapshot.as_of
    quarters = {measure: _quarters(snapshot, company, measure) for measure in SERIES}
    revenue, held = list(latest_revenue(quarters["revenue"])), theses.of_company(snapshot, company["company_key"])
    brands = {row["revenue_line"] or row["brand"]: row for row in reversed(dossier.brands)}
    stands = verdict(company["company"] or dossier.name, dossier.screen, dossier.metrics, snapshot.settings)
    sections = [
        gate.section("Where it stands", [*stands, *dossier.position, *revenue], layout="prose"),
        gate.section("Key figures", _tiles(dossier, quarters), layout="figures"),
        _listed("What stands out", list(map(_dated, dossier.findings))),
        *(gate.section(f"{name} by quarter", series(quarters[m]), layout="series") for m, name in SERIES.items()),
        Section(
            heading="Products and their exposure",
            statements=tuple(
                said
                for row in [row for row in dossier.brands if row in brands.values()][:_BRANDS]
                for said in dossier.exposure(row)
            ),
        ),
        _listed("Pipeline", dossier.programs),
        _listed("Due, with no word of the outcome", [row for row in dossier.catalysts if row["latest_date"] < today]),
        _listed("Ahead", [row for row in dossier.catalysts if row["latest_date"] >= today]),
    ]
    sections = [section for section in sections if section.statements]
    if not (sections := [*sections, *(section for thesis in held for section in _thesis(thesis))]):
        raise AssayError(f"the store holds nothing on {dossier.name} to report as of {snapshot.as_of}")
    flagged = [f"{each.title} needs another look. Its status, below, says why" for each in held if each.warnings]
    warnings = [*dossier.warnings, *flagged]
    sections[1:1] = reading(gate, sections, warnings)
    unseen = (row for row in findings(snapshot, company["cik"] or dossier.name, limit=0) if row["kind"] in ABSENT)
    if notes := tuple(row["summary"] for row in unseen if row["kind"] != "not_found"):
        sections.append(Section(heading="What this report could not see", notes=notes))
    return Brief(
        kind="report",
        title=f"{company['company'] or dossier.name}"
        + f" ({company['ticker']})" * bool(company["ticker"] and company["company"]),
        as_of=snapshot.as_of,
        known_at=snapshot.known_at,
        sections=tuple(sections),
        warnings=tuple(warnings),
        withheld=len(gate.withheld) + sum(thesis.withheld for thesis in held),
    )


def _thesis(thesis: Brief) -> Iterator[Section]:
    """Its flags go with its status, or they would bury the top of the report."""
    status, *claims = thesis.sections
    for section in (status.model_copy(update={"notes": (*status.notes, *thesis.warnings)}), *claims):
        yield section.model_copy(update={"heading": f"{thesis.title}. {section.heading}"})


def _listed(heading: str, rows: list[Row]) -> Section:
    notes = (f"These are the first {_SHOWN}.",) if rows[_SHOWN:] else ()
    return Section(heading=heading, statements=tuple(row["said"] for row in rows[:_SHOWN]), notes=notes)


def _dated(finding: Row) -> Row:
    return finding | {"said": finding["said"].model_copy(update={"label": str(finding["published_at"])})}


def _quarters(snapshot: Snapshot, company: Row, measure: str) -> list[Row]:
    rows = snapshot.rows(
        "FROM gold.financials WHERE company_key = ? AND measure = ? ORDER BY period_end",
        [company["company_key"], measure],
    )
    return recent_quarters(rows, measure)


def recent_quarters(rows: list[Row], measure: str) -> list[Row]:
    """Oldest first, back to two years before the latest."""
    name = SERIES[measure].lower()
    return [
        row | {"quantity": Quantity.summed(name, row["value"], "USD", row["terms"])}
        for row in rows[-_QUARTERS:]
        if rows[-1]["period_end"] - row["period_end"] < timedelta(days=91 * _QUARTERS - 30)
    ]


def verdict(subject: str, screen: Row, known: dict[str, Quantity], settings: Row) -> Iterator[Sentence]:
    runway, ratio = known.get("cash_runway_years"), known.get("burn_to_cap_ratio")
    if (stands := _VERDICTS.get(screen.get("verdict", ""))) and runway and ratio:
        years, share = (
            Quantity.assumed(name, settings[name], unit, "a setting in assay.toml", threshold=True)
            for name, unit in (("runway_years", "years"), ("burn_to_cap", "%"))
        )
        yield Sentence(
            text=f"{subject} {stands} the Danger Zone, which takes a runway under "
            f"{years} and a burn over {share} of the market cap.",
            quantities=(runway, ratio, years, share),
        )


def latest_revenue(quarters: list[Row]) -> Iterator[Sentence]:
    for latest in quarters[-1:]:
        text, quantities = f"Revenue was {latest['quantity']} in the quarter to {latest['period_end']}", []
        for before in quarters:
            if (latest["period_end"] - before["period_end"]).days in A_YEAR and before["value"] > 0:
                quantities = [growth := latest["quantity"].growth(before["quantity"])]
                text += f", {'up' if growth.value >= 0 else 'down'} {str(growth).lstrip('-')} on a year before"
        yield Sentence(text=f"{text}.", quantities=(latest["quantity"], *quantities))


def _tiles(dossier: Dossier, quarters: dict[str, list[Row]]) -> Iterator[Sentence]:
    for name, label in _TILES.items():
        if quantity := dossier.metrics.get(name):
            is_floor = dossier.screen["liquidity_lower_bound"] and name in ("liquidity", "cash_runway_years")
            yield Sentence(text=f"{'At least ' * bool(is_floor)}{quantity}", label=label, quantities=(quantity,))
    # Where the screen is stale, the last report still said something.
    for measure in ("revenue", *({"liquidity"} - dossier.metrics.keys())):
        for sentence in series(quarters[measure][-1:]):
            yield sentence.model_copy(update={"label": f"{SERIES[measure]}, quarter to {sentence.label}"})


def series(quarters: list[Row]) -> Iterator[Sentence]:
    for row in quarters:
        text = f"{'At least ' * row['lower_bound']}{row['quantity']}"
        yield Sentence(text=text, label=str(row["period_end"]), quantities=(row["quantity"],))
