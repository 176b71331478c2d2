"""Questions about products: exclusivity, patents, Medicare and the date of approval."""

from collections.abc import Iterator

from assay.model.questions import Reply
from assay.model.sentences import Quantity, Sentence, Source
from assay.research.ask.periods import take_periods
from assay.research.ask.phrases import COMPARING, Partial, listed, ran
from assay.research.ask.question import Drug, Question
from assay.store.snapshot import Row, Snapshot

_EXPOSURES = {
    "negotiation": r"(?:(?:medicare|ira|drug|price) )*negotiat(?:ions?|ed)(?: program| list)?",
    "spending": r"medicare(?=.*(?:spen[dt]|pa[iy]|cost))",
    "exclusivity": r"(?:los[est]+ (?:of |its )?)?(?:market |patent )?exclusivity|loe"
    r"|(?:go(?:es)? )?off[ -]patent|patent cliff|go generic",
    "patents": r"(?:last |orange book )?patents?(?: protection)?(?=.*(?:expir|run out|end))"
    r"|how long(?=.*patent)|patent[ -]protect(?:ed|ion)",
    "approval": r"(?:first |initial(?:ly)? |original(?:ly)? )?(?:fda )?approv(?:ed|al|e)",
}
_OF_EXPOSURE = (
    r"when|will|date|year|expir(?:es?|y|ation)|run out|ends?|expected"
    r"|selected|subject|eligible|under|medicare|ira|fda|first"
    r"|spen[dt](?:ing)?|pa(?:y|id)|cost|total|face|(?-i:US)|u\.s\.?|united states|orange book"
)
_NEGOTIATION = {
    "selected": "was selected for Medicare's price negotiation on {selected_on}, for a price from {price_year}",
    "discontinued": "has not been selected for Medicare's price negotiation, and is no longer sold",
    "copy approved": "has not been selected for Medicare's price negotiation. A copy was approved on {first_copy_on}",
    "old enough": "has not been selected for Medicare's price negotiation, "
    "but has been old enough since {negotiable_from}",
    "too new": "has not been selected for Medicare's price negotiation, and is too new until {negotiable_from}",
}
_LISTED_DATES = (
    "listed dates ignore settlements, lawsuits and a biologic's patents, so the company's own estimate may differ"
)


def reply(snapshot: Snapshot, question: Question) -> Reply | None:
    part = question.take(r"part (?P<part>[bd])")
    wanted = [topic for topic, pattern in _EXPOSURES.items() if question.take(pattern)]
    if not wanted or (wanted == ["approval"] and not question.says("when|date|year")):
        return None
    years = [when.year for when in take_periods(question, snapshot.as_of)]
    keys, drugs = {company.key for company in question.companies()}, question.drugs(snapshot)
    question.take(rf"{_OF_EXPOSURE}|{COMPARING}")
    if question.left or not drugs or (years and wanted != ["spending"]):
        return None
    reply = Reply()
    for drug in drugs:
        rows = _brands(snapshot, drug, keys)
        sentences = [
            sentence
            for row in rows
            for topic in wanted
            for sentence in (
                _spending(row, part["part"].lower() if part else "bd", years)
                if topic == "spending"
                else _protection(row, topic)
            )
        ]
        reply.queries.append(ran("exposure", f"{listed(wanted)} of {drug.name}", sentences, covered=bool(rows)))
        reply.sentences += sentences
        reply.warnings += (
            [] if sentences else [f"the FDA's and CMS's tables in the store do not say this of {drug.name}"]
        )
    if reply.sentences and {"exclusivity", "patents"} & set(wanted):
        return Partial(reply.sentences, queries=reply.queries, warnings=[*reply.warnings, _LISTED_DATES])
    return reply


def _brands(snapshot: Snapshot, drug: Drug, company_keys: set[str]) -> list[Row]:
    """The brand that was named, or else the first brands of the ingredient."""
    rows = snapshot.rows(
        """FROM gold.exposure WHERE lower(brand) = lower($1) OR list_sort(drug_keys) = $2
           QUALIFY rank() OVER (ORDER BY lower(brand) <> lower($1)) = 1 ORDER BY approved_on, is_holder DESC""",
        [drug.name, sorted(drug.keys)],
    )
    brands: dict[str, Row] = {}
    for row in rows:
        if not company_keys or row["company_key"] in company_keys:
            brands.setdefault(row["brand"], row)
    return list(brands.values())[:3]


def _protection(row: Row, topic: str) -> Iterator[Sentence]:
    brand, text = row["brand"], None
    if topic == "approval" and row["approved_on"]:
        text = f"The FDA first approved {brand} on {row['approved_on']}."
    elif topic == "negotiation" and row["negotiation"]:
        text = f"By Assay's own list of CMS's selections, {brand} {_NEGOTIATION[row['negotiation']].format(**row)}."
    elif topic == "exclusivity" and row["loe_date"] and "not counted" not in row["loe_basis"]:
        text = f"By the FDA's listings, {brand}'s loss of exclusivity falls on {row['loe_date']}: {row['loe_basis']}."
    elif topic == "patents" and row["patent_expiry"]:
        substance = f", and its last patent on the substance on {row['substance_expiry']}" * bool(
            row["substance_expiry"]
        )
        text = f"{brand}'s last patent in the Orange Book ends on {row['patent_expiry']}{substance}."
    if text and row["locators"]:
        days = [day for name, day in row.items() if day and name.endswith(("_on", "_date", "_expiry", "_from"))]
        days += [row["selected_on"].replace(year=row["price_year"], day=1)] if row["selected_on"] else []
        places = row["locators"].split()
        yield Sentence(
            text=text,
            sources=tuple(Source(locator=place) for place in places),
            dates=tuple(days),
            claim_class="background",
        )


def _spending(row: Row, parts: str, years: list[int | None]) -> Iterator[Sentence]:
    for part in parts:
        last = row[f"part_{part}_year"]
        for year, value, terms in ((last, "spending", "terms"), (last and last - 1, "prior", "prior_terms")):
            if row[f"part_{part}_{terms}"] and year in (years or [last]):
                spent = Quantity.summed("spending", row[f"part_{part}_{value}"], "USD", row[f"part_{part}_{terms}"])
                shared = ", with other names that CMS counts with it" * row["shared_code"]
                text = (
                    f"Medicare Part {part.upper()} spent {spent} on {row['brand']} in {year}, before rebates{shared}."
                )
                yield Sentence(text=text, quantities=(spent,))
