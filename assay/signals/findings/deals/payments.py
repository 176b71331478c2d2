"""What is paid at the start, and what on milestones, where a deal is priced as a whole."""

import re
from collections.abc import Iterator

from assay.signals.findings.deals.text import Money, Span, Term, Text, priced, total

_UPFRONT_BEFORE = re.compile(
    r"(?i)\b(?:up-?front|up front|initial|closing)(?:,? (?:and )?[\w-]+){0,3}? "
    r"(?:payment|fee|consideration|purchase price|amount)s?"
    r"(?: (?:to|from) [\w ]{1,30}?)?(?: (?:of|totaling|totalling|equal to|in the amount of|in cash|approximately))+ $"
)
_UPFRONT_AFTER = re.compile(
    r"(?i)(?:,? (?:in|as|an?|cash|one-time|non-refundable|non-creditable|paid|payable))*,? "
    r"(?:up-?front|up front|(?:at|upon) (?:the )?(?:closing|signing))"
)
_MILESTONES_BEFORE = re.compile(
    r"(?i)\bmilestones?(?:[ -](?:based )?payments?)?"
    r"(?:,? (?:of|to \w+|totall?ing|worth|that|which|could|may|total|reach|up to|an|in|the"
    r"|aggregate|aggregating|amount|additional|approximately|maximum|potentially))+ $"
)
_MILESTONES_AFTER = re.compile(
    r"(?i),? (?:in|upon|on|for|if|based|subject|tied|payable|contingent|of|related)\b[^$;]{0,140}?milestone"
)
_FORECAST = re.compile(
    r"(?i)\b(?:market|peak sales|sales (?:of|exceed\w*|reach\w*|above)|revenues? of|thresholds?)\b[^$,;]{0,40}$"
)
_WITH_UPFRONT = re.compile(
    r"(?i) (?:in|of|through) (?:\w+ )?up-?front(?: \w+)?(?:, [\w -]{1,30})?,? and (?:[\w-]+ ){0,3}"
    r"(?:milestones?|payments)\b(?! of)"
    r"|[^$;]{0,60}\b(?:including|inclusive of) (?:an?|the) up-?front"
)
_EACH = re.compile(r"(?i)\b(?:per|for each) (?:\w+ )?(?:product|target|program|candidate|indication)")
_SMALLEST = 50_000


def payments(text: Text) -> Iterator[Term]:
    amounts = [
        money
        for money in text.money(Span(0, len(text.words)))
        if money.value >= _SMALLEST
        and not _FORECAST.search(text.before(money.span.start, 80))
        and not _WITH_UPFRONT.match(text.after(money.span.stop, 120))
    ]
    upfronts = [money for money in amounts if _is_upfront(text, money)]
    if upfronts:
        yield priced("upfront", upfronts[0])
    milestones = [money for money in amounts if money not in upfronts and _is_milestone(text, money)]
    if milestones:
        sentence = text.sentence(milestones[0].span.start)
        tranches = [money for money in milestones if money.span.start < sentence.stop]
        # How many products will earn a payment "per product" is not known, so there is no total.
        if not _EACH.search(text[sentence]):
            is_total = sum(money.value for money in tranches[1:]) and re.search(
                r"(?i)\b(?:including|consisting|comprised|comprising|of which)\b",
                text.words[tranches[0].span.stop : tranches[1].span.start],
            )
            yield priced("milestones", tranches[0] if is_total else total(tranches))


def _is_upfront(text: Text, money: Money) -> bool:
    return bool(
        _UPFRONT_BEFORE.search(text.before(money.span.start, 120))
        or _UPFRONT_AFTER.match(text.after(money.span.stop, 70))
    )


def _is_milestone(text: Text, money: Money) -> bool:
    before = text.before(money.span.start, 120)
    is_ceiling = re.search(r"(?i)\b(?:up to|additional|further|receive|and)\b[a-z ]{0,30}$", before)
    return bool(
        _MILESTONES_BEFORE.search(before) or (is_ceiling and _MILESTONES_AFTER.match(text.after(money.span.stop, 170)))
    )
