"""Questions about products: exclusivity, patents, Medicare and the date of approval."""

import re
from collections.abc import Iterator
from datetime import date
from itertools import product

from assay.model.questions import Reply
from assay.model.sentences import Quantity, Sentence, Source
from assay.research import wording
from assay.research.ask.leftovers import is_clear
from assay.research.ask.periods import take_periods
from assay.research.ask.phrases import COMPARING, WHAT_PRICE, Partial, listed, ran
from assay.research.ask.question import Drug, Question
from assay.search.shelf import Company
from assay.store.snapshot import Row, Snapshot

_COPIES = r"generics?|biosimilars?|cop(?:y|ies|ycats?)|andas?"
_EXPOSURES = {
    r"negotiat\w+|price[ -]setting|(?:selected|picked|chosen)(?=.*\b(?:medicare|ira|cms)\b)": "negotiation",
    r"spen[dt](?:ing|s)?|outlays?|expenditures?|bill|costs?|pa(?:y|id|yments)": "spending",
    rf"(?:{_COPIES})(?=.*\bapprov)|approved (?:{_COPIES})"
    rf"|(?:(?<=any )|(?<=many )|(?<=there a ))(?:{_COPIES})": "copies",
    rf"exclusivity|loe|off[ -]patent|(?:patent )?cliffs?|monopoly|{_COPIES}": "exclusivity",
    r"patents?(?:[ -]protect\w+| life| term| cover\w*| estate| runway)?|(?:ip )?protect(?:ed|ion)|ip": "patents",
    r"approv(?:ed|al|e)|green-?l(?:it|ight(?:ed)?)|cleared": "approval",
}
_OF_EXPOSURE = (
    r"when|expir\w+|laps\w+|los(?:e|es|s|t|ing)|end(?:s|ed)?|selected|subject|eligible|medicare|ira|cms|fda|first|clock"
    r"|(?-i:US)|u\.s\.?|united states|orange[ -]book|listed|protect\w+|market|entry|competition|launch\w*|versions?"
    r"|composition(?:[ -]of[ -]matter)?|(?:drug )?substance|compound|core|basic|inflation reduction act|earliest"
    r"|drugs|brands|medicines|products|(?:initial|original)(?:ly)?(?= ¦)|until|before(?= ¦)"
)
_WHEN = r"when|how (?:long|soon|much|far)|years?|dates?|expir\w+|until|through|loe|cliffs?|los(?:e|es|t|ing)|off|still"
_GROWING = r"gr[eo]w\w*|chang\w+|(?:in|de)creas\w+|r[io]se|f[ae]ll|trend\w*"
_OWN_ESTIMATE = r"patent|exclusiv|generic|biosimilar|\bLOE\b|\|"
_SHOWN = 5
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
    wanted = _wanted(question, is_medicare=bool(part) or question.says("medicare|cms"))
    if not wanted:
        return None
    bound = question.take(r"(?P<side>before|by|through) (?:the end of )?(?P<year>20\d\d)")
    years = [when.year for when in take_periods(question, snapshot.as_of) if when.year]
    companies, drugs = question.companies(), question.drugs(snapshot)
    growing = "spending" in wanted and bool(question.take(_GROWING))
    question.take(
        "prices?|pricing|kicks? in|appl(?:y|ies)|effect|round|cycle|at risk"
    ) if "negotiation" in wanted else None
    question.take(rf"{_OF_EXPOSURE}|{COMPARING}")
    keys = {company.key for company in companies}
    brands = {drug.name: _brands(snapshot, drug, keys) for drug in drugs}
    bases = " ".join(row["loe_basis"] or "" for rows in brands.values() for row in rows)
    if not is_clear(question, bases, verbs=question.says("when|how long|what year") or wanted == ["negotiation"]):
        return None
    if not drugs:
        if not companies or not set(wanted) <= {"exclusivity", "patents", "negotiation"}:
            return None
        last = int(bound["year"]) - (bound["side"].lower() == "before") if bound else max(years, default=date.max.year)
        span = range(min(years, default=snapshot.as_of.year), last + 1)
        brands = {str(company): _most_exposed(snapshot, company, wanted, span) for company in companies}
        wanted = list(dict.fromkeys("exclusivity" if topic == "patents" else topic for topic in wanted))
    elif years and "approval" in wanted:
        return None
    reply = Reply()
    for name, rows in brands.items():
        sentences: list[Sentence] = []
        for row, topic in product(rows, wanted):
            if topic == "spending":
                sentences += _spending(row, part["part"].lower() if part else "bd", years, growing=growing)
            elif topic == "negotiation" and not row["locators"]:
                sentences += _at_risk(snapshot, row)
            elif topic != "exclusivity":
                sentences += _protection(row, topic)
            elif "not counted" not in (row["loe_basis"] or ""):
                sentences += wording.exclusivity(snapshot, row)
        reply.queries.append(ran("exposure", f"{listed(wanted)} of {name}", sentences, covered=bool(rows)))
        reply.sentences += sentences
        reply.warnings += [] if sentences else [f"the FDA's and CMS's tables in the store do not say this of {name}"]
    if reply.sentences and {"exclusivity", "patents"} & set(wanted):
        warnings = [*reply.warnings, _LISTED_DATES]
        names = {row[name] for rows in brands.values() for row in rows for name in ("brand", "drug") if row[name]}
        saying = f"^(?=.*(?:{'|'.join(map(re.escape, sorted(names)))})).*(?:{_OWN_ESTIMATE})"
        return Partial(reply.sentences, queries=reply.queries, warnings=warnings, saying=saying)
    return reply


def _wanted(question: Question, *, is_medicare: bool) -> list[str]:
    wanted = question.asks({said: topic for said, topic in _EXPOSURES.items() if is_medicare or topic != "spending"})
    if "copies" in wanted:
        return ["copies"]
    # The tables have dates, and neither a negotiated price nor what a patent claims.
    asks_price = question.says(f"how much|{WHAT_PRICE}")
    # A vaccine protects too.
    if wanted == ["patents"] and not question.says(r"patent\w*|ip|orange book|(?:is|be|remain|stay)\b.*\bprotected"):
        return []
    is_dated = question.says("when|date|year" if wanted == ["approval"] else _WHEN)
    fits = {"negotiation": not asks_price, "spending": True}
    return wanted if all(fits.get(topic, is_dated) for topic in wanted) else []


def _most_exposed(snapshot: Snapshot, company: Company, wanted: list[str], years: range) -> list[Row]:
    """A company's brands that were selected, or that lose exclusivity in those years. The best sellers come first."""
    rows = snapshot.rows(
        """FROM gold.exposure WHERE company_key = ? AND NOT coalesce(discontinued, false)
           ORDER BY revenue / (period_end - period_start + 1) DESC NULLS LAST, loe_date, brand""",
        [company.key],
    )
    if "negotiation" in wanted:
        return [row for row in rows if row["negotiation"] == "selected"]
    return [row for row in rows if row["loe_date"] and row["loe_date"].year in years][:_SHOWN]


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


def _at_risk(snapshot: Snapshot, brand: Row) -> list[Sentence]:
    """A brand that the FDA's lists lack has no row to cite, but the finding on its selection cites its sales."""
    query = "FROM gold.findings WHERE kind = 'revenue_at_risk' AND lower(drug) = lower(?) ORDER BY published_at DESC"
    return list(map(wording.finding, snapshot.rows(query, [brand["brand"]])[:1]))


def _protection(row: Row, topic: str) -> Iterator[Sentence]:
    brand, text = row["brand"], None
    counts: tuple[Quantity, ...] = ()
    if topic == "approval" and row["approved_on"]:
        text = f"The FDA first approved {brand} on {row['approved_on']}."
    elif topic == "negotiation" and row["negotiation"]:
        text = f"By Assay's own list of CMS's selections, {brand} {_NEGOTIATION[row['negotiation']].format(**row)}."
    elif topic == "copies" and row["copies"] is not None:
        counts = (Quantity.tallied("copies", row["copies"], "gold.exposure"),)
        text = f"The FDA's lists have no approved generic or biosimilar of {brand}."
        if row["copies"]:
            text = f"The FDA's lists have {counts[0]} approved {'copies' if row['copies'] > 1 else 'copy'} of {brand}"
            text += f", the first on {row['first_copy_on']}. An approved copy need not be on sale."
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
            quantities=counts,
            dates=tuple(days),
            claim_class="background",
        )


def _spending(row: Row, parts: str, years: list[int], *, growing: bool) -> Iterator[Sentence]:
    for part in parts:
        if not (last := row[f"part_{part}_year"]):
            continue
        spent = {
            year: Quantity.summed("spending", row[f"part_{part}_{value}"], "USD", row[f"part_{part}_{terms}"])
            for year, value, terms in ((last, "spending", "terms"), (last - 1, "prior", "prior_terms"))
            if row[f"part_{part}_{terms}"]
        }
        shared = ", with other names that CMS counts with it" * row["shared_code"]
        for year in sorted(years or [last]) if spent.keys() >= set(years or [last]) else ():
            text = (
                f"Medicare Part {part.upper()} spent {spent[year]} on {row['brand']} in {year}, before rebates{shared}."
            )
            used = [spent[year]]
            if growing and year - 1 in spent and spent[year - 1].value:
                used += [spent[year - 1], spent[year].growth(spent[year - 1])]
                text += f" That is a change of {used[2]} from {used[1]} in {year - 1}."
            yield Sentence(text=text, quantities=tuple(used))
