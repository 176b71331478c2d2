"""Contingent value rights, and the most that those of one share can pay."""

import re
from collections.abc import Iterator
from itertools import pairwise

from assay.signals.findings.deals.text import REVISED, Money, Span, Term, Text, priced, total

_NAME = re.compile(
    r"(?i:contingent (?:value|payment|consideration) rights?)|\bCVRs?\b(?! (?:Energy|Partners|Refining|Medical))"
)
_QUALIFIERS = r"(?:\(\d\) )?(?:[\w,-]+ ){0,4}"
_GRANTED = re.compile(
    r"\b(?:plus|and|receive|with|issued?|granted|distributed?|entitled to),? (?:\(\w+\) )?(?:one|two|an?|1) "
    rf"{_QUALIFIERS}$"
)
_DENIED = re.compile(
    r"(?i)\b(?:no|nor|without(?! interest)|(?:not|never)(?: be)? (?:receiv|includ|issu|entitl|provid|get)\w*)"
    r"(?: (?:to|for|an?|any|other|additional|\w+ or))* $"
)
_TO_BE_AGREED = re.compile(rf"(?:will|shall) (?:enter into|execute)[a-z ]{{1,20}}(?:{_NAME.pattern}) [Aa]greement")
_TWO = re.compile(rf"\btwo {_QUALIFIERS}(?:{_NAME.pattern})")
_EARLIER = re.compile(r"(?i)\b(?:acquired|received|(?<!be )issued(?! and outstanding)|previous\w*|earlier|former)\b")
_CEILING = re.compile(r"(?i)\b(?:up to|maximum|not (?:to )?exceed|as much as)\b[a-z ,-]{0,60}$")
_NO_PAYMENT = re.compile(
    r"(?i)(?:total|aggregate) (?:\w+ ){0,3}(?:consideration|value|price)|for a total|including the upfront"
    r"|exercise|par value|closing price|present value"
)
_ESTIMATE = re.compile(r"(?i)estimat|probabilit|fair value|risk-adjusted|\bvalued\b")
_OPEN_ENDED = re.compile(r"(?i)(?:%|percent\)?|rata (?:share|portion)) of [^$;]{0,60}(?:proceeds|net cash)")
_LATE = re.compile(r"\b(?:achieved|attained|occurs|approved|obtained|met) (?:thereafter|after|later|between)\b")
_DEFINED = re.compile(
    r'"(?P<name>[\w #]{0,30}Milestone[\w #]{0,20} (?:Payment|Amount)(?: #?\w{1,2})?) ?" (?:shall )?means?\b'
)
_INSTEAD = re.compile(
    r"(?<!/)\b(?:or|reduced (?:to|by)|decreas\w+ (?:to|by)|otherwise),? (?:\(\w+\) )?(?:if [^$]*|up to )?$"
)
_PARTS_FOLLOW = re.compile(r":|\b(?:being|consist\w+|compris\w+|composed|including|of which|as follows)\b")
_SUMS_UP = re.compile(
    r"(?i)\b(?:for|or|representing) (?:up to )?an? (?:total|aggregate|maximum|combined)\b[a-z ]{0,50}$"
    r"|\b(?:totall?ing|not (?:to )?exceed|the maximum)\b[a-zA-Z ]{0,80}$"
)
_ADDS = re.compile(
    r"(?i)\b(?:further|additional|another|second|third|also (?:\w+ )?(?:entitle|receive|pay))[^$]{0,50}$"
)
_GRANTED_WITHIN, _DESCRIBED_WITHIN = 1200, 6000


def terms(text: Text, spans: list[Span], cash: Money | None, price: Span) -> Iterator[Term]:
    """A CVR is the deal's own if the holders get it with the rest, or if a sentence soon after adds it."""
    own = [match for span in spans for match in _mentions(text, span)]
    nearby = _mentions(text, Span(spans[0].start, spans[0].stop + _GRANTED_WITHIN))
    near = [match for match in nearby if not _EARLIER.search(text.before(match.start(), 300))]
    if granted := next(iter(own or [m for m in near if _GRANTED.search(text.before(m.start(), 120))]), None):
        yield Term("has_cvr", Span(*granted.span()), holds=True)
        if most := _maximum(text, granted, cash):
            yield priced("cvr_max_per_share", most)
    # A CVR that is spoken of in some other way may yet be this deal's.
    elif not near and not _TO_BE_AGREED.search(text.words):
        yield Term("has_cvr", price, holds=False)


def _mentions(text: Text, span: Span) -> Iterator[re.Match[str]]:
    """A denial covers the short name that follows it too."""
    for match in _NAME.finditer(text.words, *span):
        first = _NAME.search(text.words, max(span.start, match.start() - 40), match.end()) or match
        if not _DENIED.search(text.before(first.start(), 80)):
            yield match


def _maximum(text: Text, granted: re.Match[str], cash: Money | None) -> Money | None:
    """From where the CVR is granted, or else from its own agreement."""
    described = _descriptions(text, granted, cash)
    most = _agreed(text, described) if described else _defined(text)
    if most and _TWO.search(text[text.sentence(granted.start())]):
        wording = text[text.sentence(most.span.start)]
        if not most.formula and not re.search(r"aggregate|collectively|together", wording):
            # Whether the amount is for one right or for both must be said.
            return total([most, most]) if re.search(r"(?i)each (?:of which|CVR|represent)|per CVR", wording) else None
    return most


def _descriptions(text: Text, granted: re.Match[str], cash: Money | None) -> list[list[Money]]:
    """The payments in each sentence about the CVR, with those that the next sentences add to them."""
    described: list[list[Money]] = []
    sentence, follows = text.sentence(granted.start()), False
    while sentence.start < granted.start() + _DESCRIBED_WITHIN:
        payments = _payments(text, sentence, cash)
        if adds := bool(follows and payments and _ADDS.search(text.before(payments[0].span.start, 90))):
            described[-1] += payments
        elif payments and _NAME.search(text[sentence]):
            described.append(payments)
        follows = adds or bool(described and _NAME.search(text[sentence]))
        if sentence.stop + 1 >= len(text.words):
            break
        sentence = text.sentence(sentence.stop + 1)
    return [found for found in described if REVISED.search(text.before(found[0].span.start, 400))] or described


def _agreed(text: Text, described: list[list[Money]]) -> Money | None:
    """The largest amount described, if it is a ceiling on the others, or their sum, or they only repeat it."""
    totals = [_combined(text, payments) for payments in described]
    if not (stated := [money for money in totals if money]):
        return None
    most = max(stated, key=lambda money: (money.value, not money.formula))
    others = {money.value for money in stated} - {most.value} - {m.value for m in described[totals.index(most)]}
    lead = text.before(most.span.start, 80)
    is_ceiling = _SUMS_UP.search(lead) or (_CEILING.search(lead) and (most is totals[0] or "aggregate" in lead))
    # A share of proceeds has no maximum, whatever is paid beside it.
    is_open = _OPEN_ENDED.search(text[text.sentence(most.span.start)])
    return most if is_ceiling or (round(sum(others), 6) in (0, most.value) and not is_open) else None


def _payments(text: Text, sentence: Span, cash: Money | None) -> list[Money]:
    first = _NAME.search(text.words, *sentence)
    payments = (
        text.amended(money)
        for money in text.money(sentence)
        if money.fits_a_share
        and not _ESTIMATE.search(text.before(money.span.start, 200))
        and not _NO_PAYMENT.search(text.before(money.span.start, 80))
        and (
            re.match(r"(?: in cash)? (?:per|for each) CVR", text.after(money.span.stop, 25))
            or ((not first or money.span.start > first.start()) and not (cash and money.value == cash.value))
        )
    )
    return list(dict.fromkeys(payments))


def _defined(text: Text) -> Money | None:
    """The sum of the milestone payments that a CVR agreement defines."""
    defined = {}
    for match in _DEFINED.finditer(text.words):
        if amounts := [m for m in text.money(Span(match.end(), text.sentence(match.end()).stop)) if m.fits_a_share]:
            defined[match["name"]] = amounts
    if every := defined.get("Milestone Payment"):
        return _combined(text, every)
    return total([max(amounts, key=lambda m: m.value) for amounts in defined.values()]) if defined else None


def _combined(text: Text, payments: list[Money]) -> Money | None:
    """Payments add up, but of alternatives only the largest counts, and a total is not added to its parts."""
    largest = max(payments, key=lambda money: money.value)
    gaps = [text.words[a.span.stop : b.span.start] for a, b in pairwise(payments)]
    lead = text.before(largest.span.start, 80)
    adds_up = round(total(payments).value - 2 * largest.value, 6) == 0
    if not gaps or _SUMS_UP.search(lead) or (largest is payments[0] and _PARTS_FOLLOW.search(gaps[0])):
        return largest
    if adds_up and len(payments) > 2 and re.search("aggregate|total|up to", lead + text.after(largest.span.stop, 40)):
        return largest
    # The same amount in a later sentence may be a second payment, or the first one told again.
    if adds_up and text.sentence(payments[0].span.start) != text.sentence(payments[-1].span.start):
        return None
    # One milestone may pay less for being late. Where there are several, what adds to what is unclear.
    wording = text[text.sentence(largest.span.start)]
    if _LATE.search(wording) and not all(map(_INSTEAD.search, gaps)):
        return largest if len(re.findall(r"the Milestone (?:is|occurs)", wording)) == len(payments) else None
    counted = payments[:1]
    for gap, money in zip(gaps, payments[1:], strict=True):
        counted.append(max(counted.pop(), money, key=lambda m: m.value) if _INSTEAD.search(gap) else money)
    return total(counted)
