"""What a sentence says that can be checked: its quotes, dates and numbers."""

import re
from collections.abc import Iterable, Iterator
from datetime import date
from typing import NamedTuple

from assay.evidence import amounts
from assay.evidence.amounts import Amount
from assay.model.months import month_number

Day = tuple[int, ...]
"""A year, with its month and day where they are given."""

_NAME = r"(?P<name>jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sept?(?:ember)?"
_NAME += r"|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)\.?"
_YEAR = r"(?P<year>(?:19|20)\d\d)(?![\d%]|[.,]\d)"
# The fullest spelling comes first, and hides the others.
_DATES = [
    re.compile(rf"(?i)(?<![\d$€£.]){pattern}")
    for pattern in (
        rf"{_YEAR}-(?P<month>[01]\d)(?:-(?P<day>[0-3]\d))?(?!\d)",
        rf"\b{_NAME}\s+(?P<day>[0-3]?\d)(?:st|nd|rd|th)?,?[\s|]+{_YEAR}",
        rf"\b(?P<day>[0-3]?\d)[\s-]{_NAME}[\s-]{_YEAR}",
        rf"\b(?P<month>[01]?\d)/(?P<day>[0-3]?\d)/{_YEAR}",
        rf"\b{_NAME},?\s+(?:of )?{_YEAR}",
        rf"(?:\b|(?<=FY)){_YEAR}(?! ?(?:[mµμn]?g|patients|subjects|participants|employees|shares|[mb]illion)\b)",
    )
]
# A column's heading gives the day on one line, and the years on the next.
_DAY_ALONE = re.compile(rf"(?i)\b{_NAME}\s+(?P<day>[0-3]?\d)\b(?![.,]?\d)")
# These have digits, but are names.
_NAMES = re.compile(
    r"(?<![$€£¥\d.,])\b(?:\d+-?[A-Z][A-Z\d-]*(?<!\d[KMBT])(?<!\dMM)|(?:8|6|10|20|40)-[KQF])\b"
    r"|\b(?i:phases? [1-4][ab]?(?:/[2-4][ab]?)?|(?:note|item) \d\d?[A-C]?(?:\.\d\d)?)\b"
)
_MARKS = {"“": "”", "«": "»", "„": "“"}


class Mentions(NamedTuple):
    quotes: list[str]
    days: list[Day]
    amounts: list[Amount]
    prose: str
    """What is left without the quotes."""


def mentions(text: str, verified: Iterable[str], titles: Iterable[str]) -> Mentions:
    """A quote that is `verified` whole needs no reading, and the numbers in `titles` are no claims."""
    for quote in sorted(verified, key=len, reverse=True):
        text = text.replace(quote, " ")
    quotes, prose = _quotes(text)
    rest = prose
    for title in sorted({title for title in titles if title in rest and not title.isdigit()}, key=len, reverse=True):
        rest = re.sub(rf"(?<![\w$.,]){re.escape(title)}(?!\w|[.,]\d)", " ", rest)
    days, rest = _days(rest)
    return Mentions(quotes, days, list(amounts.in_sentence(_NAMES.sub(" ", rest))), prose)


def days_in(text: str) -> set[Day]:
    """Every date that a page gives, and each one's month and year."""
    days, rest = _days(text)
    years = {day[0] for day in days}
    days += [(year, *_day(match)) for match in _DAY_ALONE.finditer(rest) for year in years]
    return {day[:n] for day in days for n in (1, 2, 3)}


def days_of(dates: Iterable[date | None]) -> set[Day]:
    return {(day.year, day.month, day.day)[:n] for day in dates if day for n in (1, 2, 3)}


def _days(text: str) -> tuple[list[Day], str]:
    days: list[Day] = []
    for pattern in _DATES:
        days += map(_day, pattern.finditer(text))
        text = pattern.sub(" ", text)
    return days, text


def _day(match: re.Match[str]) -> Day:
    said = match.groupdict()
    month = month_number(said["name"]) if said.get("name") else said.get("month")
    return tuple(int(part) for part in (said.get("year"), month, said.get("day")) if part)


def _quotes(text: str) -> tuple[list[str], str]:
    quotes, prose = [], ""
    for piece, is_quote in _pieces(text):
        if is_quote:
            quotes.append(piece)
        prose += " " if is_quote else piece
    return quotes, prose


def _pieces(text: str) -> Iterator[tuple[str, bool]]:
    """A quote may hold quotes of its own. One that is never closed runs to the end."""
    awaited: list[str] = []
    start = 0
    for position, mark in enumerate(text):
        if awaited and mark == awaited[-1]:
            awaited.pop()
            if not awaited:
                yield text[start:position], True
                start = position + 1
        elif mark in _MARKS or (mark == '"' and not awaited):
            if not awaited:
                yield text[start:position], False
                start = position + 1
            awaited.append(_MARKS.get(mark, mark))
    yield text[start:], bool(awaited)
