"""Releases, balances and provisions that a report states in words."""

import re
from collections.abc import Iterator

from assay.evidence import amounts
from assay.model.locator import Locator
from assay.model.reserves import Nature
from assay.signals.findings.reserves import vocabulary as words
from assay.signals.findings.reserves.listings import tagged_name
from assay.signals.findings.reserves.periods import YEAR, Period
from assay.signals.findings.reserves.report import Reading, Report, period_of
from assay.signals.prose import Prose

_SALES = (
    r"(?:our |the Company.s )?(?:U\.S\. |net |gross |product |total ){0,3}(?:sales|revenues?)\b"
    r"(?! (?:reserve|allowance|accrual|return|provision))"
)
_RESERVE = r"(?:reserve|accrual|provision|allowance|liabilit|estimate)"
_REVISED = re.compile(
    rf"(?i){words.EARLIER}s?\W+(?:\w+ ){{0,2}}(?:sales|{_RESERVE})"
    rf"|(?:sales|shipments) (?:\w+ )?in (?:the )?{words.EARLIER}"
    r"|changes? in (?:\w+ )?estimate|previous(?:ly)? (?:\w+ )?(?:estimate|recorded|accrued)"
    rf"|\brevers(?:al|ed)\b|true-up|\breleased? .{{0,50}}{_RESERVE}"
)
# Which way it moved sales. The first that fits decides.
_DIRECTIONS = [
    (-1, rf"unfavou?rabl|negative|(?:decreas|reduc|lower)\w+ (?:of \S+ \w+ )?(?:in |to |of )?{_SALES}"),
    (1, rf"favou?rabl|positive|benefit|increas\w+ (?:of \S+ \w+ )?(?:in |to |of )?{_SALES}|\brevers|\breleas"),
    (1, rf"(?:decreas|reduc|lower)\w+ (?:\S+ ){{0,6}}{_RESERVE}"),
    (-1, rf"(?:increas\w+|additional) (?:\S+ ){{0,6}}{_RESERVE}"),
]
_ABOUT = r"(?:approximately |about )?(?=\$)"
# Each runs up to the first amount.
_STATEMENTS: dict[Nature, str] = {
    "provision": rf"reduced {_SALES} by {_ABOUT}",
    "balance": rf"(?:reserve|accru|allowance|liabilit)[^$]{{0,250}}\b(?:totall?ed|was|were|amounted to) {_ABOUT}"
    rf"|(?:reserve|accrual|allowance)s? for [\w ,-]{{3,60}} of {_ABOUT}",
}
_UNREAL = re.compile(
    r"(?i)\b(?:would|could|may|expects?|hypothetical|less than|up to|offset|compared (?:to|with) (?!\$))"
)
_CHANGE = re.compile(r"(?i)increase|decrease|change|portion|net of|\b(?:less|after)\b|^[^$]{0,30}receivable")
# "The reserve rose by $4 million to $7 million" states one balance, and "from $3 million to $7 million" two.
_MOVED = re.compile(
    rf"(?i)^[^$]{{0,60}}\b(?:reserve|accrual|allowance)s?\b(?:(?!sales\b|revenue)[^$]){{0,60}} "
    r"(?:(?:in|de)creased|rose|fell) "
    rf"(?:by {_ABOUT}\S+ \w+,? )?(?:from|to) {_ABOUT}(?!.*(?:due to|driven by|reflect).*\$)"
)
_YEAR_OF_SALES = re.compile(rf"(?i)(?:related|relating|attributable) to (?:\w+ ){{0,4}}{YEAR}|sales made in {YEAR}")
_LONGEST = 900
_LARGEST = 10**12


def stated(report: Report, sentence: Prose) -> Iterator[Reading]:
    """Each amount needs its tag, or a period of its own in the sentence."""
    text = sentence.text
    if "$" not in text or len(text) > _LONGEST or not is_about_deductions(text) or _UNREAL.search(text):
        return
    locator, quote = sentence.place(longest=_LONGEST)
    page_no = Locator.parse(locator).page_no or 0
    if not (span := re.search(r"\s+".join(map(re.escape, quote.split())), report.pages[page_no].text)):
        return
    money = [amount for amount in amounts.on_page(span[0].replace("\n", " "), {}) if amount.currency == "$"]
    if _MOVED.search(text):
        money = [amount for amount in money if not re.search(r"\bby\s+(?:\w+\s+)?\$?$", span[0][: amount.position])]
    named: list[Period | None] = [*report.calendar.named(_YEAR_OF_SALES.sub("", text))]
    periods = named if len(named) == len(set(named)) == len(money) else [None] * len(money)
    said, sign = _meaning(text)
    for amount, period in zip(money, periods, strict=True):
        position = span.start() + amount.position
        nature, account, tag = said, words.name_in(text), report.tags.get((page_no, position))
        if tag:
            # Filers copy a sentence from the last report, with its tag's period.
            period = period if period and period.start else period_of(tag)
            if (name := tagged_name(tag.concept, tag.dimensions)) and not _REVISED.search(text):
                nature, account = (words.movement_of(name) or "provision") if period.start else "balance", name
        if not (nature and period and (tag or amount.scaled_by)) or (nature == "balance") == bool(period.start):
            continue
        if 0 < amount.value < _LARGEST and (printed := re.search(r"[\d,.]*\d", amount.printed)):
            yield Reading(
                page_no=page_no,
                position=position,
                printed=printed[0],
                sign=sign,
                scale=tag.scale if tag else amount.scale,
                unit=tag.unit if tag else "USD",
                period=period,
                nature=nature,
                account=account,
                label=f"{account}, change in earlier estimates" if nature == "release" else account,
                component="total" if said == "provision" else words.component_of(text),
                layout="prose",
                quote=quote,
            )


def is_about_deductions(text: str) -> bool:
    return words.mentions_deduction(text) or bool(
        re.search(r"(?i)\bdiscounts\b[^.]{0,40}\breduced|provisions for product", text)
    )


def _meaning(text: str) -> tuple[Nature | None, int]:
    if words.is_foreign(re.sub(r"%|percent", "", text)):
        return None, 1
    if _REVISED.search(text):
        sign = next((sign for sign, cue in _DIRECTIONS if re.search(cue, text, re.IGNORECASE)), None)
        return ("release", sign) if sign and _is_the_revision(text) else (None, 1)
    if _MOVED.search(text):
        return "balance", 1
    found = (nature for nature, cue in _STATEMENTS.items() if re.match(rf"(?i)[^$]*?(?:{cue})", text))
    return None if _CHANGE.search(text) else next(found, None), 1


def _is_the_revision(text: str) -> bool:
    """In "sales rose by $40 million, partly due to a release", the amount is not the release."""
    lead, _, rest = text.partition("$")
    is_explained = re.search(r"(?i)due to|driven by|includ|reflect|result of|attributable to", rest)
    return not is_explained or bool(
        re.search(r"(?i)adjust|revers|releas|estimate|benefit|true-up|recorded an? \d", lead + rest[:25])
    )
