"""Metrics, findings, catalysts and brands as quantities and sentences, for the gate to check again."""

import re
from collections.abc import Iterator

from assay.evidence import gate
from assay.evidence.mentions import days_in
from assay.model.locator import Locator
from assay.model.sentences import Quantity, Sentence, Source, Workings
from assay.research.screen import TERMS, metrics_of, worked_out
from assay.store.snapshot import Row, Snapshot


def metrics(snapshot: Snapshot, company: Row) -> dict[str, Quantity]:
    """Those that are known, by their names in `gold.semper_maior_metrics`. Raises AssayError if it has none."""
    row = metrics_of(snapshot, company)
    known = worked_out(snapshot, row, gate.verify(snapshot, (row[terms] for terms in TERMS)))
    # The screen's number is the one that is shown, and the gate holds it to the formula.
    return {name: quantity.model_copy(update={"value": row[name]}) for name, quantity in known.items()}


def position(screen: Row, known: dict[str, Quantity]) -> Iterator[Sentence]:
    """Of a row of `gold.semper_maior_metrics` and its `metrics`."""
    bound = "at least " * bool(screen.get("liquidity_lower_bound"))
    if cash := known.get("liquidity"):
        text = f"Liquidity was {bound}{cash} on {screen['balance_sheet_date']}."
        yield Sentence(text=text, quantities=(cash,))
    if (burn := known.get("annual_burn")) and (runway := known.get("cash_runway_years")):
        text = f"Operations burn {burn} a year, which leaves a runway of {bound}{runway}."
        yield Sentence(text=text, quantities=(burn, runway))
    elif burn:
        period = "quarter" if burn.operands["flow"].name.endswith("the quarter") else "year"
        no_burn = f"Operations burned no cash in the {period} to {screen['balance_sheet_date']}."
        text = f"Operations burn {burn} a year." if burn.value else no_burn
        yield Sentence(text=text, quantities=(burn,))
    if screen.get("burn_disagrees") and (yearly := known.get("ttm_burn")):
        yield Sentence(text=f"Over the last four quarters the burn was {yearly}.", quantities=(yearly,))
    if cap := known.get("market_cap"):
        yield Sentence(text=f"The market cap was {cap} on {screen['quote_date']}.", quantities=(cap,))


def finding(row: Row) -> Sentence:
    """A row of `gold.findings`, as its summary with all that it rests on."""
    workings = Workings.model_validate_json(row.get("workings") or "{}")
    sides = (side for side in ("", "before_") if row[f"{side}locator"])
    own = (Source(locator=row[f"{side}locator"], quote=row[f"{side}quote"]) for side in sides)
    return Sentence(
        text=row["summary"],
        sources=(*own, *workings.sources),
        quantities=workings.quantities,
        dates=workings.dates,
        claim_class=row["claim_class"],
    )


def catalyst(row: Row) -> Sentence:
    """A row of `gold.fact_catalyst`, in the words of its source where it has any."""
    page = Source(locator=row["locator"])
    days = (row["earliest_date"], row["expected_date"], row["latest_date"], row["published_at"])
    if not row["quote"]:
        # What follows the basis of a loss of exclusivity comes from other rows than the one that is cited.
        text = f"{re.split('[;.] (?!its)', row['description'])[0]} ({row['date_words']})."
        return Sentence(text=text, sources=(page,), dates=days, claim_class=row["claim_class"])
    lead = f"{row['description']} (stated on {row['published_at']}):"
    said = Sentence.quoting(row["locator"], row["quote"].lstrip("●•▪ "), lead)
    return said.model_copy(update={"sources": (*said.sources, page), "dates": days, "claim_class": row["claim_class"]})


def sales(brand: Row) -> Iterator[Sentence]:
    """Of a row of `gold.exposure`."""
    if brand["revenue"]:
        revenue = Quantity.summed("revenue", brand["revenue"], brand["unit"], brand["revenue_terms"])
        whose = f"The line that includes {brand['brand']}" if brand["shared_line"] else brand["brand"]
        text = f"{whose} sold {revenue} from {brand['period_start']} to {brand['period_end']}."
        yield Sentence(text=text, quantities=(revenue,))


def exclusivity(snapshot: Snapshot, brand: Row) -> Iterator[Sentence]:
    """Of a row of `gold.exposure`."""
    if not ((day := brand["loe_date"]) and brand["locator"]):
        return
    basis = re.sub(r" (?:RE)?\d{5,}\S*", "", brand["loe_basis"].partition(";")[0].rpartition(": ")[2])
    text = f"{brand['brand']} {'loses' if day >= snapshot.as_of else 'lost'} exclusivity on {day} ({basis})."
    places = [brand["locator"]]
    if (last := brand["patent_expiry"]) and last > day:
        rows = {place: gate.read(snapshot, Locator.parse(place))[1].text for place in brand["locators"].split()}
        if patent := [place for place in rows if (last.year, last.month, last.day) in days_in(rows[place])][:1]:
            text, places = f"{text} Other patents run to {last}.", places + patent
    yield Sentence(text=text, sources=tuple(Source(locator=place) for place in places), dates=(day,))


def cited(source: Source) -> Sentence:
    if source.quote:
        return Sentence.quoting(source.locator, source.quote)
    return Sentence(text="See the cited page.", sources=(source,))
