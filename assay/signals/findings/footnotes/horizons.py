"""How long a sentence says that the cash will last, as a range of days that is as wide as its words."""

import re
from collections.abc import Iterator
from datetime import date
from typing import NamedTuple

from dateutil.relativedelta import relativedelta

from assay.model.footnotes import Basis
from assay.signals.dates import DATE, PART, SHADE, days_of, months_of

_SMALL = "one two three four five six seven eight nine ten eleven twelve"
_COUNTS = {word: n for n, word in enumerate(_SMALL.split(), 1)}
_COUNTS |= {"a": 1, "fifteen": 15, "eighteen": 18, "twenty-four": 24, "thirty": 30, "thirty-six": 36}
_COUNT = rf"(?:\d{{1,2}}(?:\.5)?|{'|'.join(sorted(_COUNTS, key=len, reverse=True))})"
_AT_LEAST = r"(?:at\sleast|at\sa\sminimum|a\sminimum\sof)"
_DATED = re.compile(
    rf"""(?P<least>{_AT_LEAST}\ )? \b(?P<preposition>(?:well\ )?into|through(?:out)?|until|to|beyond|past)
    (?P<least_late>,?\ {_AT_LEAST},?)? (?:\ (?:approximately|about|around))? (?:\ the)?
    (?P<end>\ (?:year[ -]end|end|remainder|rest|balance)(?:\ of)?(?:\ the)?)?
    (?:\ {SHADE})? (?:[ -]{PART}(?:,|\ of|\ in)?)?
    (?:\ (?:the|our|its))? (?:\ (?P<fiscal>fiscal|FY)|\ calendar)? (?:\ year)?
    (?P<year>[ -]?20\d\d | (?<=[QH\d])\ ?[’']?[2-4]\d | \ next\ year) \b(?![,.]\d)""",
    re.VERBOSE | re.IGNORECASE,
)
_COUNTED = re.compile(
    rf"""\b(?:for|through|over|during|beyond|within|of|(?={_AT_LEAST}))\ ?(?:a\ period\ of\ )?
    (?P<least>{_AT_LEAST}\ |more\ than\ |in\ excess\ of\ |over\ |greater\ than\ )? (?P<about>approximately\ |about\ )?
    (?:the\ |a\ period\ of\ )?(?P<next>next\ |coming\ |following\ )? (?:(?P<low>{_COUNT})(?:\ to\ |[-–]))??
    (?P<count>{_COUNT})(?:\ \(\d+\))?[ -](?P<unit>month|year)s?\b(?!\ (?:period\ )?ended)""",
    re.VERBOSE | re.IGNORECASE,
)
_BREAKEVEN = re.compile(
    r"(?i)(?<!ability )\b(?:to|through|until) (?:reach |achieve |we (?:reach|achieve|become) )?(?:sustained "
    r"|operating )?"
    r"(?:profitability|(?:cash[ -]?flow )?break[ -]?even|cash[ -]?flow positiv\w+|positive cash[ -]?flow)"
)
_SINCE = re.compile(rf" (?:from|after|following) {DATE.pattern}")
_STATUTORY_MONTHS = 12


class Horizon(NamedTuple):
    horizon: str
    basis: Basis
    earliest: date | None
    latest: date | None


def horizons(text: str, published: date, year_end_month: int | None) -> Iterator[tuple[int, Horizon]]:
    """Each with where it starts. A fiscal year's is left out if the month in which that year ends is not known."""
    for match in _DATED.finditer(text):
        if found := _dated(match, published, year_end_month):
            yield match.start(), found
    for match in _COUNTED.finditer(text):
        yield match.start(), _counted(match, published)
    for match in _BREAKEVEN.finditer(text):
        yield match.start(), Horizon(match[0], "breakeven", None, None)


def _dated(match: re.Match[str], published: date, year_end_month: int | None) -> Horizon | None:
    digits = re.sub(r"\D", "", match["year"])
    year = 2000 + int(digits) % 100 if digits else published.year + 1
    is_fiscal = (match["fiscal"] or match["fiscal_part"]) and not match["month"]
    if not (end_month := year_end_month if is_fiscal else 12):
        return None
    first, last = months_of(match)
    start = date(year, 1, 1) + relativedelta(months=end_month - 12)
    earliest, latest = start + relativedelta(months=first - 1), start + relativedelta(months=last, days=-1)
    preposition = match["preposition"].lower()
    if match["day"]:
        earliest = latest = earliest + relativedelta(day=max(1, int(match["day"])))
    elif not match["season"] and (match["end"] or preposition in ("through", "throughout", "beyond", "past")):
        # "Through 2026" is to its end, which is no finer than its last quarter.
        earliest = max(earliest, start + relativedelta(months=last - 3)) if not match["other"] else earliest
    is_open = match["least"] or match["least_late"] or preposition in ("beyond", "past")
    # A horizon that has passed is history, and one beyond any plan is a maturity or a patent's term.
    if not published <= latest <= published + relativedelta(years=10):
        return None
    return Horizon(match[0], "date", earliest, None if is_open else latest)


def _counted(match: re.Match[str], published: date) -> Horizon:
    low, high = (
        round(float(_COUNTS.get(word.lower(), word)) * (12 if match["unit"].lower() == "year" else 1))
        for word in (match["low"] or match["count"], match["count"])
    )
    words = match[0].strip()
    since = _SINCE.match(match.string, match.end())
    start = days_of(since)[1] if since else published
    earliest, latest = (start + relativedelta(months=months) for months in (low, high))
    if high == low == _STATUTORY_MONTHS and not match["about"]:
        return Horizon(words, "floor", earliest, None)
    is_open = match["least"] or words.lower().startswith("beyond")
    return Horizon(words, "months", earliest, None if is_open else latest)
