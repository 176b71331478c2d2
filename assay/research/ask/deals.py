"""Questions about the terms of an acquisition."""

import re
from collections.abc import Iterator
from datetime import date

from assay.model.identifiers import short_name
from assay.model.questions import Reply
from assay.model.sentences import Quantity, Sentence, Source
from assay.research.ask.leftovers import is_clear
from assay.research.ask.periods import take_periods
from assay.research.ask.phrases import Partial, ran
from assay.research.ask.question import Question
from assay.store.snapshot import Row, Snapshot

_PRICE = ("cash_per_share", "exchange_ratio", "has_election", "cvr_max_per_share", "has_cvr", "upfront", "milestones")
_ALL = (*_PRICE, "termination_fee", "structure", "signed_on")
_TERMS: dict[str, tuple[str, ...]] = {
    r"(?:termination|break-?[ ]?up|break|walk-?[ ]?away|kill|exit) (?:fee|payment|penalty)s?"
    r"|if\b.*?\b(?:walk\w*(?: away)?|back\w* out|terminat\w+|f[ae]ll\w* (?:through|apart)|br[eo]a?k\w*|collaps\w+)"
    r"|(?:if\b.*?|accept\w* an? )(?:better|superior|higher|rival|competing) (?:offer|bid|proposal)": (
        "termination_fee",
    ),
    r"cvrs?|contingent value rights?|earn-?outs?": ("cvr_max_per_share", "has_cvr"),
    r"exchange ratio": ("exchange_ratio",),
    r"ma[ec](?: clause| condition| out)?|material adverse (?:effect|change)(?: clause| condition)?": ("has_mae",),
    r"structured?|tender offer or|or (?:a |via )?tender offer|(?:one|two)-step": ("structure",),
    r"all[ -]cash|cash or stock|stock or cash": ("cash_per_share", "exchange_ratio", "has_stock"),
    r"(?:when|(?:what )?date)(?=.*\b(?:sign|agree\b|agreed|enter|str[iu]ck|dated))": ("signed_on",),
    r"(?:per|a|each)[ -]share|each(?= \w+ share)|apiece|price|consideration": _PRICE,
    r"terms|economics": _ALL,
    r"(?:who|which company)(?= (?:is |was |has )?(?:acquir|b[ou][uy]|agreed|bid|offer|took|launched|made))"
    r"|(?:who (?:is|was) the )?(?:acquirer|buyer|bidder)": ("acquirer", "cash_per_share"),
}
_DEALING = (
    r"acquir(?:e[ds]?|ing)|acquisition|buy(?:ing|out)?|bought|purchased?|take-?(?:over|out)|merger|deal|tender"
    r"|offer(?:ed|ing)?|bid(?:ding)?|transaction"
)
_ASKS_PRICE = r"(?:how much|what)\b.*\b(?:pa(?:y|id|ying)|offer\w*|bid\w*|get|got|receive|cost|worth)"
_OF_A_DEAL = r"agreement|pa(?:y|id|ying|yable|yout)|between|cash|(?:share|stock)?holders|max(?:imum)?|shares?|stock"
_AMOUNTS = {
    "cash_per_share": "the price is {} a share in cash",
    "cvr_max_per_share": "a contingent value right pays up to {} a share",
    "exchange_ratio": "the exchange ratio is {}",
    "upfront": "the upfront payment is {}",
    "milestones": "milestones come to as much as {}",
    "termination_fee": "the termination fee that the target would owe is {}",
}
_CLAUSES = {
    "has_stock": "payment in stock",
    "has_election": "choice between cash and stock",
    "has_cvr": "contingent value right",
    "has_mae": "material adverse effect clause",
}


def reply(snapshot: Snapshot, question: Question) -> Reply | None:
    deals = snapshot.rows("FROM gold.deals WHERE target IS NOT NULL ORDER BY published_at DESC, doc_id")
    targets = {name for name in sorted({deal["target"] for deal in deals}) if _take_party(question, name)}
    if not (deals := [deal for deal in deals if deal["target"] in targets]):
        return None
    buyers = [name for name in {deal["acquirer"] for deal in deals if deal["acquirer"]} if _take_party(question, name)]
    asked = question.asks(_TERMS)
    wanted = [term for terms in asked for term in terms]
    is_about_a_deal = question.take(_DEALING) or buyers or any(terms is not _PRICE for terms in asked)
    asks_price = question.says(_ASKS_PRICE)
    wanted = wanted or list(_PRICE if asks_price else _ALL)
    years = {when.year for when in take_periods(question, snapshot.as_of)}
    # A buyer may go by its ticker, or by part of its name. Any other company is in another deal.
    parties = " ".join(f"{deal['target']} {deal['acquirer']}" for deal in deals).lower()
    others = [company for company in question.companies() if str(company).split()[0].lower() not in parties]
    question.take(_OF_A_DEAL)
    if others or not is_about_a_deal or not is_clear(question, parties, verbs=bool(asked)):
        return None
    # With no term named, only a question of the whole deal is one for this table.
    if not (asked or asks_price or question.says("summar\\w+|overview|tell me about|describe|details|walk|recap")):
        return None
    # The fee that is read is the target's.
    owes = r"\W+(?:\w+ )?(?:(?:have|has|had) to |must )?(?:pay|owe)s?"
    is_reverse = "termination_fee" in wanted and any(question.says(re.escape(n.split()[0]) + owes) for n in buyers)
    if question.says("how many") or (is_reverse and "cash_per_share" not in wanted):
        return None
    if years - {day.year for deal in deals for day in (deal["signed_on"], deal["published_at"]) if day}:
        return None
    # No table has the worth of a whole deal.
    reply = (
        Partial(saying=r"[$€£]") if "cash_per_share" in wanted and not question.says("share|apiece|who") else Reply()
    )
    by_name = {term for terms in asked if terms not in (_PRICE, _ALL) for term in terms}
    for target in sorted(targets):
        own = [deal for deal in deals if deal["target"] == target]
        # The latest document that states a term decides it, since an amendment can raise the price.
        rows = snapshot.rows(
            """SELECT DISTINCT ON (term) * FROM gold.deal_terms WHERE doc_id IN $1 AND term IN $2
               ORDER BY list_position($2, term), published_at DESC""",
            [[deal["doc_id"] for deal in own], wanted],
        )
        # That a price has no such part goes without saying.
        rows = [row for row in rows if row["holds"] is not False or row["term"] in by_name]
        reply.queries.append(ran("deals", f"{', '.join(wanted)} of the deal for {target}", rows))
        reply.sentences += _told(own[0], rows)
        reply.warnings += [] if rows else [f"no such term was read from the documents of the deal for {target}"]
    return reply


def _take_party(question: Question, name: str) -> bool:
    """By its name, or the start of it. "Five" alone is not Five Prime, unless it has a capital."""
    first, *others = re.findall(r"\w+", name)
    rest = "".join(rf"(?:\W+{re.escape(word)}\b)?" for word in others)
    return bool(
        question.take(re.escape(first) + (rest if len(first) > 4 or not others else rf"(?=\W+{others[0]}\b){rest}"))
    )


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
            yield Sentence(
                text=f"{lead}, the structure is a {row['words'].replace('tender', 'tender offer')}.", sources=sources
            )
        else:
            yield Sentence(text=f"The acquirer in the deal for {target} is {acquirer}.", sources=sources)


def _amount(row: Row) -> Quantity:
    unit, addends = row["currency"] or "", (row["formula"] or "").split(" + ")
    if not addends[1:]:
        return Quantity.read(row["term"], row["value"], unit, row["locator"], row["quote"])
    parts = {
        f"part{n}": Quantity.read("payment", float(said), unit, row["locator"]) for n, said in enumerate(addends, 1)
    }
    return Quantity.computed(row["term"], unit, " + ".join(parts), **parts)
