"""Questions about products: exclusivity, Medicare, approval, and the graph's mechanisms, owners and rivals."""

import re
from collections.abc import Iterator

from assay.model.questions import Reply
from assay.model.sentences import Quantity, Sentence, Source
from assay.research.ask.periods import take_periods
from assay.research.ask.phrases import COMPARING, listed, ran
from assay.research.ask.question import Drug, Question
from assay.store.snapshot import Row, Snapshot

_EXPOSURES = {
    "negotiation": r"(?:(?:medicare|ira|drug|price) )*negotiat(?:ions?|ed)(?: program| list)?",
    "spending": r"medicare(?=.*(?:spen[dt]|pa[iy]|cost))",
    "exclusivity": r"(?:los[est]+ (?:of |its )?)?(?:market |patent )?exclusivity|loe|(?:go(?:es)? )?off[ -]patent|patent cliff|go generic",
    "patents": r"(?:last |orange book )?patents?(?: protection)?(?=.*(?:expir|run out|end))",
    "approval": r"(?:first |initial(?:ly)? |original(?:ly)? )?(?:fda )?approv(?:ed|al|e)",
}
_OF_EXPOSURE = (
    r"when|will|date|year|expir(?:es?|y|ation)|run out|ends?|expected|selected|subject|eligible|under|medicare|ira|fda|first"
    r"|spen[dt](?:ing)?|pa(?:y|id)|cost|total|face|(?-i:US)|u\.s\.?|orange book"
)
_NEGOTIATION = {
    "selected": "was selected for Medicare's price negotiation on {selected_on}, for a price from {price_year}",
    "discontinued": "has not been selected for Medicare's price negotiation, and is no longer sold",
    "copy approved": "has not been selected for Medicare's price negotiation. A copy was approved on {first_copy_on}",
    "old enough": "has not been selected for Medicare's price negotiation, but has been old enough since {negotiable_from}",
    "too new": "has not been selected for Medicare's price negotiation, and is too new until {negotiable_from}",
}
_LISTED_DATES = "listed dates ignore settlements, lawsuits and a biologic's patents, so the company's own estimate may differ"
_EDGES = {
    "rivals": r"compet(?:es?|itors?|ing|ition)|rivals?|(?:the )?same (?:mechanism|target)(?: of action)?",
    "has_mechanism": r"mechanism(?: of action)?|moa|(?:what|which) (?:kind|class|type) of drug|drug class",
    "acts_on": r"targets?|targeting|acts? on|binds?",
    "develops": r"makes?|maker|develop(?:s|ing|ed|er)?|owns?|markets|sells|manufactur(?:es|er)|pipeline",
}
_SHOWN = 8


def exposure(snapshot: Snapshot, question: Question) -> Reply | None:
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
            for sentence in (_spending(row, part["part"].lower() if part else "bd", years) if topic == "spending" else _protection(row, topic))
        ]
        reply.queries.append(ran("exposure", f"{listed(wanted)} of {drug.name}", sentences, covered=bool(rows)))
        reply.sentences += sentences
        reply.warnings += [] if sentences else [f"the FDA's and CMS's tables in the store do not say this of {drug.name}"]
    if reply.sentences and {"exclusivity", "patents"} & set(wanted):
        reply.warnings.append(_LISTED_DATES)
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
        substance = f", and its last patent on the substance on {row['substance_expiry']}" * bool(row["substance_expiry"])
        text = f"{brand}'s last patent in the Orange Book ends on {row['patent_expiry']}{substance}."
    if text and row["locators"]:
        days = [day for name, day in row.items() if day and name.endswith(("_on", "_date", "_expiry", "_from"))]
        days += [row["selected_on"].replace(year=row["price_year"], day=1)] if row["selected_on"] else []
        places = row["locators"].split()
        yield Sentence(text=text, sources=tuple(Source(locator=place) for place in places), dates=tuple(days), claim_class="background")


def _spending(row: Row, parts: str, years: list[int | None]) -> Iterator[Sentence]:
    for part in parts:
        last = row[f"part_{part}_year"]
        for year, value, terms in ((last, "spending", "terms"), (last and last - 1, "prior", "prior_terms")):
            if row[f"part_{part}_{terms}"] and year in (years or [last]):
                spent = Quantity.summed("spending", row[f"part_{part}_{value}"], "USD", row[f"part_{part}_{terms}"])
                shared = ", with other names that CMS counts with it" * row["shared_code"]
                text = f"Medicare Part {part.upper()} spent {spent} on {row['brand']} in {year}, before rebates{shared}."
                yield Sentence(text=text, quantities=(spent,))


def graph(snapshot: Snapshot, question: Question) -> Reply | None:
    wanted = [name for name, pattern in _EDGES.items() if question.take(pattern)]
    if not wanted:
        return None
    companies, drugs = question.companies(), question.drugs(snapshot)
    asks_who = question.take(r"who|compan(?:y|ies)")
    asks_what = question.take(r"drugs?|programs?|candidates?|assets?|products?|other|else|molecular")
    if drugs and not question.left and wanted[0] == "rivals":
        return _rivals(snapshot, drugs)
    if drugs and not question.left and (wanted != ["develops"] or (asks_who and not companies)):
        side = "object" if wanted == ["develops"] else "subject"
        ids = [f"drug:{key}" for drug in drugs for key in drug.keys]
        rows = _edges(snapshot, f"predicate IN $1 AND {side}_id IN $2", [wanted, ids])
        return _told(rows, f"{listed(wanted)} of {listed(drug.name for drug in drugs)}")
    if question.left and not drugs and not companies and (asks_who or asks_what) and set(wanted) <= {"acts_on", "develops"}:
        # What is left must be all of a target's or a mechanism's name.
        name = re.sub(r"[\W_]|s$", "", "".join(question.left).lower())
        spelled = r"regexp_replace(lower(object_name), '[\W_]|s$', '', 'g')"
        rows = _edges(snapshot, f"subject_kind = 'drug' AND {spelled} = $1", [name])
        return _told(_with_owners(snapshot, rows), f"drugs with the target or mechanism {' '.join(question.left)}") if rows else None
    return None


def _edges(snapshot: Snapshot, condition: str, parameters: list[object]) -> list[Row]:
    """An edge from Assay's own lists has no page, and so cannot be cited."""
    return snapshot.rows(
        f"FROM gold.triples WHERE locator IS NOT NULL AND {condition} ORDER BY quote IS NULL, subject_name, object_name", parameters
    )


def _with_owners(snapshot: Snapshot, rows: list[Row]) -> list[Row]:
    owned = _edges(snapshot, "predicate = 'develops' AND list_contains($1::VARCHAR[], object_id)", [[row["subject_id"] for row in rows]])
    return [row | {"owners": [edge for edge in owned if edge["object_id"] == row["subject_id"]][:2]} for row in rows]


def _rivals(snapshot: Snapshot, drugs: list[Drug]) -> Reply:
    ids = [f"drug:{key}" for drug in drugs for key in drug.keys]
    shared = "object_id IN (SELECT object_id FROM gold.triples WHERE predicate = 'has_mechanism' AND subject_id IN $1)"
    rows = _edges(snapshot, f"predicate = 'has_mechanism' AND subject_id NOT IN $1 AND {shared}", [ids])
    reply = _told(_with_owners(snapshot, rows), f"drugs that share a mechanism with {listed(drug.name for drug in drugs)}")
    reply.warnings += ["a rival here is a drug of the same mechanism that a page in the store describes, whatever it treats"] * bool(rows)
    return reply


def _told(rows: list[Row], query: str) -> Reply:
    reply = Reply(queries=[ran("graph", query, rows)])
    for row in rows[:_SHOWN]:
        owners, subject, object_ = row.get("owners", []), row["subject_name"], row["object_name"]
        subject += f" ({listed(edge['subject_name'] for edge in owners)})" if owners else ""
        text = {
            "has_mechanism": f"The mechanism of {subject} is: {object_}.",
            "acts_on": f"{subject} acts on {object_}.",
            "develops": f"{subject} develops or markets {object_}.",
        }[row["predicate"]]
        sources = tuple(Source(locator=edge["locator"], quote=edge["quote"]) for edge in (row, *owners))
        reply.sentences.append(Sentence(text=text[0].upper() + text[1:] if text.split()[0].islower() else text, sources=sources, claim_class=row["claim_class"]))
    reply.warnings += [f"these are {_SHOWN} of {len(rows):,}. `assay graph` has them all"] * bool(rows[_SHOWN:])
    return reply
