"""A program's odds and a brand's yearly sales."""

from assay.model.sentences import Quantity, Sentence, Source
from assay.store.snapshot import Row

_STAGES = {"phase_1": "phase 1", "phase_2": "phase 2", "phase_3": "phase 3", "filing": "FDA review"}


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
