"""From a proposed term to a term of a deal. It fills what the rules left unstated, and never overrides them."""

import math
import re
from typing import Any

from assay.evidence import amounts
from assay.evidence.gate import quote_fault
from assay.model.errors import AssayError
from assay.model.extraction import SaidTerm
from assay.model.identifiers import name_alias
from assay.model.locator import Passage
from assay.model.numbers import dollars
from assay.signals.findings.deals.text import SUPERSEDED, Money, Span, Text
from assay.signals.proposals.source import DENIAL, Excerpt, Reading, Refused, Source, spans

_BUYS = r"acquires?|acquired|acquiring|buys?|bought|purchases?|purchased|takes? over"
_SELLS = r"(?:be|been|was|being) (?:acquired|bought)|licen[cs]e[sd]|grant(?:s|ed)?|sells?|sold"
_THEN = r"(?:[^.;]|\.(?! [A-Z])){0,90}?"
# What stands before a party's name, or else after it.
PARTIES = {
    "target": (
        rf"(?:{_BUYS}|(?:acquisition|purchase|takeover) of|shares of) $",
        rf"(?:(?!{_BUYS}){_THEN}) (?:{_SELLS})\b",
    ),
    "acquirer": (
        r"(?:(?:acquired|bought|acquisition|offer) by|(?:sale|sold|rights|licen[cs]ed?) to|grant(?:s|ed)?) $",
        rf"{_THEN}(?<!\bbe)(?<!been)(?<!\bwas)(?<!being) (?:{_BUYS})\b(?! by)",
    ),
}
_CVR = r"contingent value rights?|\bCVRs?\b"
# An amount is the term whose words stand nearest to it, unless those of `_NO_TERM` stand as near.
AMOUNTS = {
    "cash_per_share": r"(?:per|a|each) (?:\w+ )?share\b[ ,]*(?:net )?(?:in )?cash|in cash"
    r"|offer price|cash consideration",
    "cvr_max_per_share": _CVR,
    "upfront": r"up-?front|at (?:the )?(?:closing|signing)|initial payment",
    "milestones": r"milestones?",
    "termination_fee": r"(?:termination|break(?:-?up)?) (?:fee|payment)",
    "exchange_ratio": r"exchange ratio|(?:shares?|ADSs?) of (?:\w+ ){1,3}(?:common )?stock"
    r"|of an? (?:\w+ )?(?:share|ADS)",
}
_NO_TERM = (
    r"(?:par value|exercise price|closing (?:\w+ )?price|(?:reverse|parent) (?:termination|break\S*) fee|expenses"
    r"|(?:equity|enterprise|total|transaction) value|royalt\w+|premium|dividends?)(?: of)?"
)
CLAUSES = {
    "has_cvr": _CVR,
    "has_mae": r"material adverse (?:effect|change)",
    "has_election": r"\belect\w*\b[^.;]{0,120}\bcash\b[^.;]{0,120}\bor\b",
}
_ABSENT = re.compile(r"(?i)\b(?:no|not (?:\w+ ){1,3}?(?:any|an?)|without(?: any| an?)?) $")
_PAID_BY_BUYER = re.compile(r"(?i)\b(?:Parent|Purchaser|Buyer|Acquirer)\b[\w ]{0,30}\bpay\b")
_CEILINGS = ("cvr_max_per_share", "milestones")
_TOTAL = re.compile(r"(?i)aggregate|total|maximum")
_AT_MOST = re.compile(r"(?i)\b(?:up to|aggregate|total\w*|maximum|as much as|eligible|potential)\b")
_UNAGREED = re.compile(r"\b(?:may|might|could|option to|rejected|declined)\b")
_REACH = 160


class Terms:
    def __init__(self, source: Source) -> None:
        self._source = source
        self.parties = {side: term["words"] for side, term in source.stated_terms.items() if side in PARTIES}
        """Those that the rules read, and those admitted since."""

    def read(self, said: SaidTerm, excerpt: Excerpt) -> Reading:
        deal_id, term = self._source.document.deal_id, "_".join(said.term.lower().split())
        if not deal_id:
            raise Refused("a document of this form is not read for deals")
        if term not in PARTIES | AMOUNTS | CLAUSES:
            raise Refused("a deal has no such term")
        # A release can tell of several deals, and a file has one.
        if term != "target" and not self._is_target(said.target, excerpt):
            raise Refused("it is not shown to be a term of this document's deal")
        read = self._party if term in PARTIES else self._amount if term in AMOUNTS else self._clause
        fields, shown = read(term, said.printed, excerpt)
        stated = self._source.stated_terms.get(term)
        if stated and not _agrees(stated, fields):
            raise Refused("the rules read that term otherwise")
        claim = f"{term.replace('_', ' ')}: {shown}"
        fields |= {"doc_id": deal_id, "company_key": self._source.document.company_key, "term": term}
        return Reading(f"{deal_id} {term}", claim, fields, bool(stated))

    def _is_target(self, name: str, excerpt: Excerpt) -> bool:
        if "target" not in self.parties:
            return False
        is_named = _is_same(name, self.parties["target"])
        if "target" in self._source.stated_terms:
            return is_named or name.lower() in ("company", "the company")
        return is_named and bool(spans(name, self._source.page(excerpt.page_no)))

    def _party(self, side: str, name: str, excerpt: Excerpt) -> tuple[dict[str, Any], str]:
        found = [(part.text, span) for part in excerpt.parts for span in spans(name, part.text)]
        if not found:
            raise Refused("the name is not in the quote")
        before, after = PARTIES[side]
        for text, (start, stop) in found:
            is_cast = re.search(before, text[:start], re.I) or re.match(after, text[stop:], re.I)
            is_other = any(_is_same(name, party) for other, party in self.parties.items() if other != side)
            is_agreed = not any(doubt.search(text) for doubt in (DENIAL, SUPERSEDED, _UNAGREED))
            if is_cast and text[start].isupper() and not is_other and is_agreed:
                return {"words": text[start:stop]}, text[start:stop]
        raise Refused("the quote does not give that party that side")

    def _clause(self, term: str, printed: str, excerpt: Excerpt) -> tuple[dict[str, Any], str]:
        if printed.lower() in ("no", "false", "none"):
            raise Refused("no quote can show that a document lacks a clause")
        cue = re.search(CLAUSES[term], excerpt.text, re.I)
        # "No material adverse effect has occurred" is the clause itself.
        if not cue or (term != "has_mae" and _ABSENT.search(excerpt.text[: cue.start()])):
            raise Refused("the quote does not word that term")
        return {"holds": True}, "yes"

    def _amount(self, term: str, printed: str, excerpt: Excerpt) -> tuple[dict[str, Any], str]:
        text = Text("", {1: Passage("p1", None, excerpt.text)})
        every = list(_ratios(text) if term == "exchange_ratio" else text.money(Span(0, len(text.words))))
        if not (pointed := [money for money in every if _prints(text[money.span], printed)]):
            raise Refused("the number is not in the quote")
        money = next((money for money in pointed if _term_of(text, money, every) == term), None)
        if not money:
            raise Refused("the quote does not give that number as that term")
        alike = [other for other in every if other.value != money.value and _term_of(text, other, every) == term]
        is_total = _TOTAL.search(text.before(money.span.start, 40)) and all(o.value < money.value for o in alike)
        if alike and term in _CEILINGS and not is_total:
            raise Refused("the quote gives that number as one payment of several")
        sentence, lead = text[text.sentence(money.span.start)], text.before(money.span.start, _REACH)
        if term == "milestones" and not _AT_MOST.search(sentence):
            raise Refused("the quote does not give that number as the most that milestones pay")
        if text.amended(money) != money or SUPERSEDED.search(sentence) or DENIAL.search(lead[-40:]):
            raise Refused("the quote gives it as a term that does not hold")
        buyer = self.parties.get("acquirer", "").partition(" ")[0]
        is_buyers = _PAID_BY_BUYER.search(lead) or (
            buyer and re.search(rf"{re.escape(buyer)}[\w ]{{0,40}}\bpay\b", lead)
        )
        if term == "termination_fee" and is_buyers:
            raise Refused("the quote has the acquirer pay that fee")
        # Whoever shows the term reads its number again in this way.
        if quote_fault(self._source.pages[excerpt.page_no], excerpt.text, money.value):
            raise Refused("the number is not in the quote")
        shown = dollars(money.value, money.currency, cents=money.fits_a_share) if money.currency else f"{money.value:g}"
        return {"value": money.value, "currency": money.currency}, shown


def _ratios(text: Text) -> list[Money]:
    decimals = re.finditer(r"(?<![\w$€£.,])\d{1,2}\.\d+(?![\d%]| ?(?:million|billion))", text.words)
    return [Money(Span(*match.span()), float(match[0]), None) for match in decimals]


def _prints(on_page: str, printed: str) -> bool:
    """The model's number only picks one of the page's. It may leave out the scale, and may not change it."""
    try:
        own, claim = (amounts.read_claim(re.sub(r"^[^\d.]+|^\.(?!\d)", "$", each)) for each in (on_page, printed))
    except AssayError:
        return False
    return claim.value == own.value or (not claim.scaled_by and claim.digits == own.digits)


def _term_of(text: Text, money: Money, every: list[Money]) -> str | None:
    """No term's words reach past another amount."""
    start, stop = money.span
    since = max((other.span.stop for other in every if other.span.stop <= start), default=0)
    until = min((other.span.start for other in every if other.span.start >= stop), default=len(text.words))
    before, after = text.before(start, min(_REACH, start - since)), text.after(stop, min(_REACH, until - stop))
    # In "$5 million upfront and $9 million in milestones", each side of the "and" is one amount's.
    before = re.split(r"\b(?:and|plus)\b|;", before)[-1] if since else before
    after = re.split(r"\b(?:and|plus)\b|;", after)[0] if until < len(text.words) else after
    distances: dict[str | None, int] = {}
    for term, cue in ((None, _NO_TERM), *AMOUNTS.items()):
        near = [len(before) - match.end() for match in re.finditer(cue, before, re.I)]
        near += [match.start() for match in re.finditer(cue, after, re.I)]
        if near and (term is None or _fits(term, money)):
            distances[term] = min(near)
    # A CVR is paid in cash too.
    if re.search(_CVR, before, re.I) and "cvr_max_per_share" in distances:
        distances.pop("cash_per_share", None)
    return min(distances, key=distances.__getitem__, default=None)


def _fits(term: str, money: Money) -> bool:
    if term == "exchange_ratio" or not money.currency:
        return term == "exchange_ratio" and not money.currency
    return money.fits_a_share == term.endswith("per_share")


def _is_same(name: str, other: str) -> bool:
    """A release shortens names."""
    short, long = sorted((name_alias(each).removeprefix("name:") for each in (name, other)), key=len)
    return len(short) > 2 and long.startswith(short)


def _agrees(stated: dict[str, Any], fields: dict[str, Any]) -> bool:
    if "words" in fields:
        return _is_same(stated["words"], fields["words"])
    return math.isclose(stated["value"], fields["value"]) if "value" in fields else bool(stated["holds"])
