"""The amounts and dates that are news when they change. The rest are the period's results."""

import re
from typing import NamedTuple

from assay.evidence.amounts import Amount, on_page
from assay.signals.findings.drift import dates, topics

_OF_WHAT = r"(?: (?:for|related to|relating to) (?:the )?[a-z][\w-]+(?: (?:matters|claims|litigation|liabilit\w+))?)?"
_EXPECTS = r"\b(?:(?:we|company) (?:\w+ )?(?:expects?|anticipates?|projects?)|(?:is|are) expected|guidance)\b"


class Subject(NamedTuple):
    name: str | None
    """None where the sentence's own words name it."""
    weight: float
    pattern: re.Pattern[str]


# The first that fits both sentences. Rebates and returns have a detector of their own.
_SUBJECTS = [
    Subject(
        None, 0.4, re.compile(r"(?i)\b(?:reserve|accrual)s? for (?:\w+ ){0,2}(?:rebates|returns|discounts|accounts)")
    ),
    Subject(None, 0.68, re.compile(rf"(?i)\b(?:reserves?|accruals?|loss contingency)\b{_OF_WHAT}")),
    Subject("Amount accrued", 0.6, re.compile(r"(?i)\b(?:accrued|reserved)(?= (?:approximately |a total of )?\$)")),
    Subject(None, 0.6, re.compile(r"(?i)\b(?:damages|verdict|possible loss)\b")),
    Subject("Guidance", 0.64, re.compile(rf"(?i){_EXPECTS}[^$]{{0,60}}\b(?:revenues?|sales|expenses|earnings|cash)\b")),
    Subject("Expected amount", 0.36, re.compile(rf"(?i){_EXPECTS}")),
]
_COMPARES = re.compile(
    r"(?i)\b(?:offset|respectively|non-?cash|(?:months|years?) ended|(?:operating|investing) activities)\b"
)
_BOUND = re.compile(r"(?i)\b(less than|more than|at least|up to|in excess of|below|above|approximately) (\d[\d.]*%)")
_HORIZON = re.compile(
    r"(?i)\b(?:least|next|for|approximately) ((?:\d+|twelve|eighteen|twenty-four|one|two|three) (?:months|years?))\b"
    r"|\b(?:into|through|until|beyond) (?:[a-z-]+ ){0,6}20\d\d\b"
)
_CURRENCY = re.compile(r"[$€£¥]|USD|EUR|GBP|JPY")
_NEAREST = 70
_SMALLEST_MOVE = 0.05


class Moved(NamedTuple):
    name: str
    weight: float
    before: Amount
    after: Amount


def amount(old: str, new: str) -> Moved | None:
    """A reserve, an award or guidance that both sentences give, and give differently."""
    if not _CURRENCY.search(new) or _COMPARES.search(new) or _COMPARES.search(old):
        return None
    for name, weight, pattern in _SUBJECTS:
        if not ((was := _nearest(pattern, old)) and (now := _nearest(pattern, new))):
            continue
        (_, before), (words, after) = was, now
        if before.value <= 0 or before.currency != after.currency or not _same_matter(old, before, new, after):
            return None
        move = abs(float(after.value / before.value) - 1)
        weight += 0.12 * min(1, 3 * move)
        return Moved(name or words[0].upper() + words[1:], weight, before, after) if move >= _SMALLEST_MOVE else None
    return None


def bound(old: str, new: str) -> tuple[str, re.Match[str]] | None:
    """The same figure, on other terms: "less than 1%" that is now "approximately 1%"."""
    if "%" not in new:
        return None
    before = {match[2]: match[0] for match in _BOUND.finditer(old)}
    changed = (match for match in _BOUND.finditer(new) if match[2] in before and match[0].lower() not in old.lower())
    return next(((before[match[2]], match) for match in changed), None)


def falls_short(text: str) -> bool:
    """Whether it states, and does not only suppose, that the cash will not last."""
    runway = dates.RUNWAY.search(text)
    return bool(runway and topics.is_denied(text, runway.start()))


def horizon(text: str) -> str | None:
    """How long the cash is said to last."""
    runway = dates.RUNWAY.search(text)
    found = _HORIZON.search(text, runway.end()) if runway and not falls_short(text) else None
    return re.sub(r"(?i)twelve months|one year", "12 months", found[1] or found[0]) if found else None


def _nearest(pattern: re.Pattern[str], text: str) -> tuple[str, Amount] | None:
    """The words for a subject, and the sum of money nearest to them. One in parentheses only glosses another."""
    named = list(pattern.finditer(text))
    near = [
        (max(each.position - match.end(), match.start() - each.position - len(each.printed)), match[0], each)
        for each in (on_page(text, {}) if named else ())
        if each.currency and text.count("(", 0, each.position) <= text.count(")", 0, each.position)
        for match in named
    ]
    near.sort(key=lambda candidate: candidate[0])
    return near[0][1:] if near and near[0][0] <= _NEAREST else None


def _same_matter(old: str, before: Amount, new: str, after: Amount) -> bool:
    one, other = (
        set(re.findall(r"[a-z]{4,}", text[max(0, at - _NEAREST) : at + _NEAREST].lower())) - {"million", "billion"}
        for text, at in ((old, before.position), (new, after.position))
    )
    return len(one & other) >= 0.5 * min(len(one), len(other))
