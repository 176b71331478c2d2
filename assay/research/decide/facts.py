"""Rows of the pipeline, the calendar and the exposure, as sentences and quantities."""

import re
from collections.abc import Iterator

from assay.evidence.gate import read
from assay.evidence.mentions import days_in
from assay.model.locator import Locator
from assay.model.sentences import Quantity, Sentence, Source
from assay.store.snapshot import Row, Snapshot

_STAGES = {"phase_1": "phase 1", "phase_2": "phase 2", "phase_3": "phase 3", "filing": "FDA review"}
_EVENTS = {"pdufa": "FDA goal date", "adcom": "Advisory committee", "readout": "Readout"}


def cited(source: Source) -> Sentence:
    if source.quote:
        return Sentence.quoting(source.locator, source.quote)
    return Sentence(text="See the cited page.", sources=(source,))


def odds(program: Row) -> Quantity:
    """The chance of approval, as `assay success` gives it."""
    base, *steps = program["steps"]
    adjusted = "".join(f", adjusted for {step['name'].replace('_', ' ')}" for step in steps if step["name"] != "clamp")
    reason = f"the base rate from {_STAGES[program['stage']]} to approval ({base['source']}){adjusted}"
    return Quantity.assumed("chance", program["to_approval"], "%", reason)


def yearly_sales(brand: Row) -> Quantity | None:
    if not brand["revenue"] or brand["unit"] != "USD":
        return None
    revenue = Quantity.summed("revenue", brand["revenue"], "USD", brand["revenue_terms"])
    periods = round(365 / ((brand["period_end"] - brand["period_start"]).days + 1))
    if periods == 1 and (brand["period_end"] - brand["period_start"]).days > 350:
        return revenue
    scale = {1: "4 / (4 - 1)", 2: "2", 4: "4"}.get(periods)
    return Quantity.computed("yearly sales", "USD", f"revenue * {scale}", revenue=revenue) if scale else None


def program(row: Row) -> Sentence:
    chance = odds(row)
    setbacks = [step for step in row["steps"] if step["locator"]]
    after = f" after its {' and '.join(step['name'].replace('_', ' ') for step in setbacks)}" if setbacks else ""
    of = f" ({'; '.join(row['indications'].split('; ')[:2])})" if row["indications"] else ""
    return Sentence(
        text=f"{row['drug']}{of} is in {_STAGES[row['stage']]}, by a source of {row['published_at']}. "
        f"Base rates put its chance of approval at {chance}{after}.",
        sources=tuple(Source(locator=place["locator"], quote=place["quote"]) for place in (row, *setbacks)),
        quantities=(chance,),
    )


def catalyst(row: Row) -> Sentence:
    event = f"Trial {row['nct_id']}" if row["basis"] == "registry" else _EVENTS.get(row["event_type"], "Event")
    label = f"{event}, {row['drug']}" if row["drug"] else event
    if row["quote"]:
        return Sentence.quoting(row["locator"], row["quote"].lstrip("●•▪ "), label=label)
    day = row["expected_date"]
    return Sentence(text=f"Expected by {day}.", sources=(Source(locator=row["locator"]),), dates=(day,), label=label)


def exposure(row: Row, snapshot: Snapshot) -> Iterator[Sentence]:
    brand = row["brand"]
    if row["revenue"]:
        revenue = Quantity.summed("revenue", row["revenue"], row["unit"], row["revenue_terms"])
        whose = f"The line that includes {brand}" if row["shared_line"] else brand
        text = f"{whose} sold {revenue} from {row['period_start']} to {row['period_end']}."
        yield Sentence(text=text, quantities=(revenue,))
    if (day := row["loe_date"]) and row["locator"]:
        basis = re.sub(r" (?:RE)?\d{5,}\S*", "", row["loe_basis"].partition(";")[0].rpartition(": ")[2])
        text = f"{brand} {'loses' if day >= snapshot.as_of else 'lost'} exclusivity on {day} ({basis})."
        places = [row["locator"]]
        if (last := row["patent_expiry"]) and last > day:
            rows = {place: read(snapshot, Locator.parse(place))[1].text for place in row["locators"].split()}
            if patent := [place for place in rows if (last.year, last.month, last.day) in days_in(rows[place])][:1]:
                text, places = f"{text} Other patents run to {last}.", places + patent
        yield Sentence(text=text, sources=tuple(Source(locator=place) for place in places), dates=(day,))
