"""Contingent value rights, and the most that those of one share can pay."""

import re
from itertools import pairwise

from assay.signals.findings.deals.text import Money, Span, Text, total

NAME = re.compile(
    r"(?i:contingent (?:value|payment|consideration) rights?)|\bCVRs?\b(?! (?:Energy|Partners|Refining|Medical))"
)
_QUALIFIERS = r"(?:\(\d\) )?(?:[\w,-]+ ){0,4}"
_GRANTED = re.compile(rf"\b(?:plus|and|receive|with),? (?:\(\w+\) )?(?:one|two|an?|1) {_QUALIFIERS}(?:{NAME.pattern})")
_TWO = re.compile(rf"\btwo {_QUALIFIERS}(?:{NAME.pattern})")
_EARLIER = re.compile(r"(?i)\b(?:acquired|received|issued|previous\w*|earlier|former)\b")
_CEILING = re.compile(r"(?i)\b(?:up to|maximum|not (?:to )?exceed|as much as)\b[a-z ,-]{0,60}$")
_NO_PAYMENT = re.compile(
    r"(?i)(?:total|aggregate) (?:\w+ ){0,3}(?:consideration|value|price)|for a total|including the upfront"
    r"|exercise|par value|closing price|present value"
)
_DEFINED = re.compile(
    r'"(?P<name>[\w #]{0,30}Milestone[\w #]{0,20} (?:Payment|Amount)(?: #?\w{1,2})?) ?" (?:shall )?means?\b'
)
_INSTEAD = re.compile(r"\b(?:or|reduced to|decreas\w+ (?:to|by)|otherwise),? (?:\(\w+\) )?(?:if [^$]*)?$")
_GRANTED_WITHIN, _DESCRIBED_WITHIN = 1200, 6000


def granted_after(text: Text, clause: Span) -> re.Match[str] | None:
    """Where a sentence of its own adds a CVR to the price."""
    matches = _GRANTED.finditer(text.words, clause.start, clause.stop + _GRANTED_WITHIN)
    return next((match for match in matches if not _EARLIER.search(text.before(match.start(), 300))), None)


def maximum(text: Text, granted: re.Match[str], cash: Money | None) -> Money | None:
    """The stated ceiling, or else the payments, from where the CVR is granted or from its own agreement."""
    mentions = NAME.finditer(text.words, granted.start(), granted.start() + _DESCRIBED_WITHIN)
    sentences = dict.fromkeys(text.sentence(match.start()) for match in mentions)
    described = [payments for sentence in sentences if (payments := _payments(text, sentence, cash))]
    ceilings = [[m for m in payments if _CEILING.search(text.before(m.span.start, 80))] for payments in described]
    payments = next((found for found in [*ceilings, *described] if found), [])
    most = _combined(text, payments) if payments else _defined(text)
    if most and _TWO.search(text[text.sentence(granted.start())]):
        wording = text[text.sentence(most.span.start)]
        if not most.formula and not re.search(r"aggregate|collectively|together", wording):
            # Whether the amount is for one right or for both must be said.
            return total([most, most]) if re.search(r"(?i)each (?:of which|CVR|represent)|per CVR", wording) else None
    return most


def _payments(text: Text, sentence: Span, cash: Money | None) -> list[Money]:
    first = NAME.search(text.words, *sentence)
    return [
        money
        for money in text.money(sentence)
        if money.fits_a_share
        and not _NO_PAYMENT.search(text.before(money.span.start, 80))
        and (
            re.match(r"(?: in cash)? (?:per|for each) CVR", text.after(money.span.stop, 25))
            or (first and money.span.start > first.start() and not (cash and money.value == cash.value))
        )
    ]


def _defined(text: Text) -> Money | None:
    """The sum of the milestone payments that a CVR agreement defines."""
    defined = {}
    for match in _DEFINED.finditer(text.words):
        if amounts := [m for m in text.money(Span(match.end(), text.sentence(match.end()).stop)) if m.fits_a_share]:
            defined[match["name"]] = amounts
    if every := defined.get("Milestone Payment"):
        return _combined(text, every)
    return total([max(amounts, key=lambda m: m.value) for amounts in defined.values()]) if defined else None


def _combined(text: Text, payments: list[Money]) -> Money:
    """Payments add up, unless one is their total or they are alternatives."""
    largest = max(payments, key=lambda money: money.value)
    around = text.before(largest.span.start, 50) + text.after(largest.span.stop, 40)
    adds_up = len(payments) > 2 and round(total(payments).value - 2 * largest.value, 6) == 0
    is_total = adds_up and bool(re.search("aggregate|total|maximum|up to", around))
    either = any(_INSTEAD.search(text.words[a.span.stop : b.span.start]) for a, b in pairwise(payments))
    return largest if is_total or either else total(payments)
