"""Questions about the terms of an acquisition."""

import re
from collections.abc import Iterator
from datetime import date

from assay.model.identifiers import short_name
from assay.model.questions import Reply
from assay.model.sentences import Quantity, Sentence, Source
from assay.research.ask.periods import take_periods
from assay.research.ask.phrases import ran
from assay.research.ask.question import Question
from assay.store.snapshot import Row, Snapshot

_PRICE = ("cash_per_share", "exchange_ratio", "cvr_max_per_share", "upfront", "milestones")
_TERMS = {
    r"(?:termination|break-?[ ]?up|break) fee": ("termination_fee",),
    r"(?:max(?:imum)? )?(?:(?:payout|payment) (?:of|under|on) (?:the )?)?(?:cvrs?|contingent value rights?)(?: (?:worth|payout|payments?))?": (
        "cvr_max_per_share",
        "has_cvr",
    ),
    r"exchange ratio": ("exchange_ratio",),
    r"mae(?: clause)?|material adverse (?:effect|change)(?: clause)?": ("has_mae",),
    r"structured?|tender offer or (?:a )?(?:one-step )?merger": ("structure",),
    r"when(?=.*(?:sign|agree|enter))|(?:what )?date(?=.*(?:sign|agree))": ("signed_on",),
    r"(?:offer |purchase |deal )?price|(?:per|a|each)[ -]share|consideration|how much(?=.*(?:pa[iy]|offer))|(?:pay|paid) for": _PRICE,
    r"terms": (*_PRICE, "termination_fee", "structure"),
    r"(?:who|which company)(?= (?:is |was |has )?(?:acquir|b[ou][uy]|agreed|the (?:acquirer|buyer)))": ("acquirer",),
}
_DEALING = (
    r"acquir(?:e[dr]?|ing)|acquisition|buy(?:ing|er|out)?|bought|purchased?|take-?over|merger|deal|agree(?:d|ment)?|tender"
    r"|offer(?:ed|ing)?|transaction|pa(?:y|id|ying|yable)|owed?|sign(?:ed)?|enter(?:ed)? into|includes?|under|between|cash"
    r"|(?:share|stock)holders|receive|big|large|size|max(?:imum)?|would|must"
)
_AMOUNTS = {
    "cash_per_share": "the price is {} a share in cash",
    "cvr_max_per_share": "a contingent value right pays up to {} a share",
    "exchange_ratio": "the exchange ratio is {}",
    "upfront": "the upfront payment is {}",
    "milestones": "milestones come to as much as {}",
    "termination_fee": "the termination fee is {}",
}
_CLAUSES = {"has_cvr": "contingent value right", "has_mae": "material adverse effect clause"}


def reply(snapshot: Snapshot, question: Question) -> Reply | None:
    wanted = [term for pattern, terms in _TERMS.items() if question.take(pattern) for term in terms]
    if not wanted:
        return None
    if "termination_fee" in wanted and not question.says("price|terms|share|consideration"):
        wanted = ["termination_fee"]
    deals = snapshot.rows("FROM gold.deals WHERE target IS NOT NULL ORDER BY published_at DESC, doc_id")
    targets = {name for name in sorted({deal["target"] for deal in deals}) if _take_party(question, name)}
    deals = [deal for deal in deals if deal["target"] in targets]
    for name in {deal["acquirer"] for deal in deals if deal["acquirer"]}:
        _take_party(question, name)
    years = {when.year for when in take_periods(question, snapshot.as_of)}
    # A buyer may go by its ticker, or by part of its name. Any other company is in another deal.
    parties = " ".join(f"{deal['target']} {deal['acquirer']}" for deal in deals).lower()
    others = [company for company in question.companies() if str(company).split()[0].lower() not in parties]
    is_about_a_deal = question.take(_DEALING) or wanted != list(_PRICE)
    if not deals or question.left or others or not is_about_a_deal:
        return None
    if years - {day.year for deal in deals for day in (deal["signed_on"], deal["published_at"]) if day}:
        return None
    reply = Reply()
    for target in sorted(targets):
        own = [deal for deal in deals if deal["target"] == target]
        # The latest document that states a term decides it, since an amendment can raise the price.
        rows = snapshot.rows(
            """SELECT DISTINCT ON (term) * FROM gold.deal_terms WHERE doc_id IN $1 AND term IN $2
               ORDER BY list_position($2, term), published_at DESC""",
            [[deal["doc_id"] for deal in own], wanted],
        )
        reply.queries.append(ran("deals", f"{', '.join(wanted)} of the deal for {target}", rows))
        reply.sentences += _told(own[0], rows)
        reply.warnings += [] if rows else [f"no such term was read from the documents of the deal for {target}"]
    return reply


def _take_party(question: Question, name: str) -> bool:
    """By its name, or the start of it. "Five" alone is not Five Prime, unless it has a capital."""
    first, *others = re.findall(r"\w+", name)
    rest = "".join(rf"(?:\W+{re.escape(word)}\b)?" for word in others)
    return bool(question.take(re.escape(first) + (rest if len(first) > 4 or not others else rf"(?=\W+{others[0]}){rest}")))


def _told(deal: Row, terms: list[Row]) -> Iterator[Sentence]:
    target, acquirer = short_name(deal["target"]), short_name(deal["acquirer"] or "")
    lead = f"In the deal for {target}{' by ' * bool(acquirer)}{acquirer}"
    for row in terms:
        term, sources = row["term"], (Source(locator=row["locator"], quote=row["quote"]),)
        if term in _AMOUNTS:
            amount = _amount(row)
            shown = f"{amount.value:g}" if term == "exchange_ratio" else amount
            yield Sentence(text=f"{lead}, {_AMOUNTS[term].format(shown)}.", sources=sources, quantities=(amount,))
        elif term == "has_cvr" and any(other["term"] == "cvr_max_per_share" for other in terms):
            continue
        elif term in _CLAUSES:
            yield Sentence(text=f"{lead}, there is {'a' if row['holds'] else 'no'} {_CLAUSES[term]}.", sources=sources)
        elif term == "signed_on":
            day = date.fromisoformat(row["words"])
            yield Sentence(text=f"{lead}, the agreement is dated {day}.", sources=sources, dates=(day,))
        elif term == "structure":
            yield Sentence(text=f"{lead}, the structure is a {row['words'].replace('tender', 'tender offer')}.", sources=sources)
        else:
            yield Sentence(text=f"The acquirer in the deal for {target} is {acquirer}.", sources=sources)


def _amount(row: Row) -> Quantity:
    unit, addends = row["currency"] or "", (row["formula"] or "").split(" + ")
    if not addends[1:]:
        return Quantity.read(row["term"], row["value"], unit, row["locator"], row["quote"])
    parts = {f"part{n}": Quantity.read("payment", float(said), unit, row["locator"]) for n, said in enumerate(addends, 1)}
    return Quantity.computed(row["term"], unit, " + ".join(parts), **parts)
