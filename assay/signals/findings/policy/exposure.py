"""The amount that a sentence ties to a policy as the company's own gain or loss."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from assay.evidence.amounts import Amount, on_page

_HEDGE = (
    r"(?:(?:approximately|about|around|roughly|nearly|almost|less than|more than|no more than|under|over|up to|at least"
    r"|between|close to|in the range of|an?|estimated|additional|incremental|another) |~ ?)"
)
_BOUND = re.compile(
    r"(?i)(?:(?:approximately|about|around|roughly|nearly|\w+ than|under|over|up to|at least|between) |~)$"
)
_RANGE = re.compile(r" ?[-–] ?| (?:to|and) ")
_POINTS = re.compile(r"[ -](?:(?P<basis>basis[ -]points?|bps?\b)|(?:percentage[ -])?points?\b)")
_PER_SHARE = re.compile(r"(?i)per (?:diluted )?share|\bEPS\b")
_EFFECT = r"(?:impacts?|headwinds?|tailwinds?|exposure|hit|drag|effects?|benefit|burden|pressure|dilution)\b"
_OUTLAY = r"(?:costs?|expenses?|charges?|liabilit(?:y|ies)|payments?|rebates?|discounts?|refunds?|accruals?|reduction)"
_RESULTS = r"(?:revenues?|sales|earnings|EPS|margins?|income|profits?|costs?|growth|results)"
_FROM = (
    r"(?:from|of|for|due to|related to|relating to|associated with|attributable to|as a result of|resulting from|under)"
)


def _words(most: int) -> str:
    """Words that keep to one subject: no other amount, no break of the clause and no further cause."""
    others = r"and|but|while|which|offset\w*|despite|excluding|including|partly|partially|primarily|mainly|largely|with"
    return rf"(?:(?!(?:{others})\b)[^\s§,;:]+ ){{0,{most}}}?"


# In a sentence's outline ¤ is the policy and § an amount: $§ if it is money. Each form has the amount as its group.
_FORMS = [
    re.compile(form, re.IGNORECASE)
    for form in (
        # A $2 billion headwind from ¤. $100 million in costs related to the impact of ¤.
        rf"(\$?§) {_words(4)}{_EFFECT} {_words(5)}{_FROM} {_words(5)}¤",
        rf"(\$§) {_words(3)}{_OUTLAY} {_words(3)}{_FROM} {_words(5)}¤",
        # $200 million of ¤ costs. A 2% ¤ headwind.
        rf"(\$§) (?:(?:of|in|from|for|related to) {_words(3)})?¤",
        rf"(§) (?:from (?:the )?{_words(2)}¤|¤\S* {_EFFECT})",
        # A negative impact of $1 billion from ¤.
        rf"{_EFFECT} {_words(4)}of {_HEDGE}*(\$?§),? {_words(4)}{_FROM} {_words(4)}¤",
        # ¤ of $500 million. ¤ costs were $40 million.
        rf"¤\S* {_words(2)}(?:of|totall?(?:ed|ing)|amount(?:ed|ing)? to) {_HEDGE}*(\$§)",
        rf"¤\S* {_words(2)}{_OUTLAY} {_words(7)}(?:of|be|is|are|was|were|at) {_HEDGE}*(\$§)",
        # We cut the ¤ impact from $400 million to $200 million.
        rf"(?:¤\S* (?:{_EFFECT}|{_OUTLAY})|{_EFFECT} {_FROM} ¤) {_words(3)}(?:from {_HEDGE}*\$§ )?to {_HEDGE}*(\$§)",
        # The impact of ¤ is expected to be $200 million. ¤ will be a headwind of 2%.
        rf"{_EFFECT} {_words(8)}¤\S*,? {_words(12)}(?:be|is|was|were|at|of) {_HEDGE}*(\$?§)",
        rf"¤\S*,? {_words(12)}{_EFFECT} {_words(7)}(?:of|be|is|was|at|by) {_HEDGE}*(\$?§)",
        rf"¤\S*,? {_words(10)}(\$?§) {_words(2)}{_EFFECT}",
        # ¤ reduced sales by $300 million. ¤ will cost us $50 million.
        rf"¤\S*,? (?:which )?{_words(8)}(?:reduc|lower|decreas|increas|impact|affect)\w* {_words(5)}{_RESULTS} "
        rf"{_words(4)}by {_HEDGE}*(\$?§)",
        rf"¤\S* {_words(6)}(?:cost|add)(?:ed)? (?:us |the company )?{_HEDGE}*(\$§)",
        # Sales were reduced by $80 million due to ¤.
        rf"(?:reduced|lowered|impacted|affected) by {_HEDGE}*(\$?§) {_words(4)}{_FROM} {_words(4)}¤",
        # 30% of our revenue is subject to ¤.
        rf"(§) of (?:our|the company['’]s) {_words(8)}(?:subject to|exposed to|affected by|impacted by) {_words(4)}¤",
    )
]
# The law's own numbers, and those of the whole industry.
_NOT_OURS = re.compile(
    r"(?i)out.of.pocket|threshold|per day|deductible|civil monetary|excise tax|Congressional Budget|\bCBO\b|taxpayers"
    r"|beneficiaries|Medicare (?:spend|expenditure|sav)|\bsavings? (?:to|for) Medicare|(?:CMS|HHS) (?:estimat|project)"
    r"|the industry|industry-wide|worth of|§ (?:of|in) (?:\S+ ){0,2}(?:goods|imports|exports)|\binvest(?:ed|ing"
    r"|ments?)?\b"
)
# An amount that the policy shares with other causes is not the policy's.
_SHARED = re.compile(
    r"(?i)\band (?:\S+ ){0,3}¤|¤,? (?:and|as well as) (?!(?:we|our|it|this|that|expect\w*|is|are|will)\b)"
)
_LEAST = 100_000


class Exposure(NamedTuple):
    start: int
    stop: int
    worded: str
    value: float
    unit: str


def exposure(sentence: str, cues: Sequence[re.Match[str]]) -> Exposure | None:
    amounts = list(_amounts(sentence))
    marks = [(a.start, a.stop, "§" if a.unit in ("fraction", "basis points", "points") else "$§") for a in amounts]
    outline, at = "", 0
    for start, stop, mark in sorted([*marks, *((*cue.span(), "¤") for cue in cues)]):
        outline, at = outline + sentence[at:start].replace("§", "") + mark, stop
    outline += sentence[at:].replace("§", "")
    # "Part D redesign under the Inflation Reduction Act (IRA)" names one policy.
    outline = re.sub(r"¤(?: of 2022)?(?:['’]s)?(?: (?:(?:under|of|in) the )?\(?(?:Medicare )?¤\)?)+", "¤", outline)
    for match in sorted(filter(None, (form.search(outline) for form in _FORMS)), key=lambda match: match.start(1)):
        around = outline[max(0, match.start() - 40) : match.end() + 40]
        if not _NOT_OURS.search(around) and not _SHARED.search(outline, max(0, match.start() - 1), match.end() + 20):
            return amounts[outline.count("§", 0, match.start(1))]
    return None


def _amounts(sentence: str) -> Iterator[Exposure]:
    """Those that can be an exposure. A range is one, whose value is its upper end."""
    found = list(on_page(sentence, {}))
    spans = [_span(amount) for amount in found]
    for index, (amount, (start, stop)) in enumerate(zip(found, spans, strict=True)):
        if index + 1 < len(found) and _is_range(sentence, spans[index], spans[index + 1]):
            continue
        if index and _is_range(sentence, spans[index - 1], spans[index]):
            start = spans[index - 1][0]
        value, points = abs(float(amount.value)), _POINTS.match(sentence, stop)
        currency = amount.currency or (found[index - 1].currency if start < spans[index][0] else None)
        if points:
            unit, stop = "basis points" if points["basis"] else "points", points.end()
        elif amount.is_percent:
            unit = "fraction"
        elif currency and (value >= _LEAST or (value < 100 and _PER_SHARE.search(sentence))):
            unit = {"$": "USD", "€": "EUR", "£": "GBP", "¥": "JPY"}[currency] + " per share" * (value < _LEAST)
        else:
            continue
        bound = _BOUND.search(sentence, max(0, start - 20), start)
        yield Exposure(start, stop, sentence[bound.start() if bound else start : stop], value, unit)


def _span(amount: Amount) -> tuple[int, int]:
    start = amount.position - len(re.split(r"[\d.]", amount.printed)[0])
    return start, start + len(amount.printed)


def _is_range(sentence: str, low: tuple[int, int], high: tuple[int, int]) -> bool:
    """ "From $400 million to $200 million" is a revision, and "$5 million and $9 million" two periods."""
    joint, before = _RANGE.fullmatch(sentence, low[1], high[0]), sentence[: low[0]].lower()
    return bool(joint and (before.endswith("between ") if "and" in joint[0] else not before.endswith("from ")))
