"""Dates as sentences give them. "The second half of 2026" is a range of days that is as wide as its words."""

import calendar
import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import date
from typing import NamedTuple

from dateutil.relativedelta import relativedelta

from assay.model.catalysts import Precision
from assay.model.months import MONTH, MONTHS, SHORT_MONTHS

DATE = re.compile(
    rf"\b(?:(?P<early_day>\d{{1,2}}) )?(?P<month>{MONTH})(?: (?P<day>\d{{1,2}}))?(?: ?,| of)? (?P<year>(?:19|20)\d\d)\b"
)
YEAR = re.compile(r"(?<![$\d,.])\b(?:19|20)\d\d\b")

_ORDINALS = {"first": 1, "second": 2, "third": 3, "fourth": 4, "1st": 1, "2nd": 2, "3rd": 3, "4th": 4}
_ORDINAL = "|".join(_ORDINALS)
# The first and last months of a year that each word can mean.
_SEASONS = {"early": (1, 4), "beginning": (1, 3), "start": (1, 3), "mid": (5, 8), "middle": (5, 8), "late": (9, 12)}
_SEASONS |= {"latter part": (7, 12), "latter half": (7, 12), "back half": (7, 12)}
_ANY_MONTH = rf"(?:{MONTH}|(?:{'|'.join(SHORT_MONTHS)}|sept)\b\.?)"
# These two are verbose patterns that ignore case. "Early in the second quarter" promises no more than that quarter.
SHADE = rf"(?:early|late|mid|middle)(?:\ in|\ of)?(?:\ the)?(?=[ -](?:{_ORDINAL}|Q\d|{MONTH}))"
PART = rf"""(?:(?P<ordinal>{_ORDINAL})(?:\ or\ (?P<other>{_ORDINAL}))?
        [ -](?P<fiscal_part>fiscal\ )?(?:calendar\ )?(?P<part>quarter|half)
    | (?P<code>[QH][1-4]|[1-4][QH]) | (?P<season>{"|".join(map(re.escape, _SEASONS))})(?:[ -]year)?
    | (?P<month>{_ANY_MONTH})(?:\ (?P<day>\d\d?)(?:st|nd|rd|th)?\b)?)"""
_PERIOD = re.compile(
    rf"""(?<![\w$.]) (?<![A-Za-z]-) (?=\w)
    (?: (?P<us_month>\d\d?)/(?P<us_day>\d\d?)/(?=20\d\d)
      | (?P<end>(?:year[ -]end|end(?=\ of))(?:\ of)?(?:\ the)?\ ?)? (?:{SHADE}[ -])?
        (?:(?P<early_day>\d\d?)(?:st|nd|rd|th)?\ (?:of\ )?(?={MONTH}))? (?:{PART}(?:\ ?,|\ of|\ in)?[ -]?)?
        (?:(?:the\ |our\ )?(?:(?P<fiscal>fiscal|FY)|calendar)(?:\ year)?\ ?)? )
    (?P<year>20\d\d | (?:(?<=[QH\d])|(?<=[QH\d]\ ))[’']?[2-4]\d | (?:this|next|the|(?<=the\ ))\ ?year | this\ quarter)?
    (?![^\W_]*\d|[,.]\d|\ (?:mg|patients|participants|subjects))""",
    re.VERBOSE | re.IGNORECASE,
)
_TRAILING = re.compile(r"(?: ?,| of| in)?[ -]?$")
_OR = re.compile(r" (?:or|and/or|and into) (?:in )?(?:the )?| ?[/–-] ?")
_PRECISIONS: dict[int, Precision] = {1: "month", 3: "quarter", 6: "half", 12: "year"}
# Without its year, a day that is further off than this is more likely one that has just passed.
_FURTHEST_YEARLESS = relativedelta(months=9)


class Period(NamedTuple):
    earliest: date
    latest: date
    precision: Precision
    start: int
    end: int
    """Where its words start and end."""
    is_relative: bool
    """Whether its year comes from the day on which it was said."""


def days_of(match: re.Match[str]) -> tuple[date, date]:
    """The first and the last day that a `DATE` can mean."""
    year, month = int(match["year"]), MONTHS.index(match["month"]) + 1
    last = calendar.monthrange(year, month)[1]
    day = min(int(match["day"] or match["early_day"] or 0), last)
    return date(year, month, day or 1), date(year, month, day or last)


def months_of(match: re.Match[str]) -> tuple[int, int]:
    """The first and the last month of a year that a `PART` can mean."""
    if match["month"]:
        return (month := SHORT_MONTHS.index(match["month"][:3].lower()) + 1), month
    if match["season"]:
        return _SEASONS[match["season"].lower()]
    if match["code"]:
        parts, length = [int(match["code"].upper().strip("QH"))], 6 if "H" in match["code"].upper() else 3
    elif match["ordinal"]:
        parts = [_ORDINALS[word.lower()] for word in (match["ordinal"], match["other"]) if word]
        length = 6 if match["part"].lower() == "half" else 3
    else:
        return 1, 12
    return length * (min(parts) - 1) + 1, length * max(parts)


def periods(text: str, said_on: date) -> list[Period]:
    """Those of the calendar: a fiscal year's are left out. "Late 2026 or early 2027" is one."""
    found: list[Period] = []
    for period in _each_period(text, said_on):
        last = found[-1] if found else period
        if _OR.fullmatch(text, last.end, period.start) and last.earliest < last.latest <= period.latest:
            relative = last.is_relative or period.is_relative
            found[-1] = last._replace(latest=period.latest, precision="range", end=period.end, is_relative=relative)
        else:
            found.append(period)
    return found


def _each_period(text: str, said_on: date) -> Iterator[Period]:
    for match in _PERIOD.finditer(text):
        year = (match["year"] or "").lower()
        is_part = match["ordinal"] or match["code"] or match["month"] or "year" in match[0].lower()
        is_vague = not match["year"] or year == "the year"
        # "May" is a month only with its capital, and "the first half of the trial" is no date.
        if (match["month"] or "M").islower() or (not year and match[0].rstrip().endswith(" of")):
            continue
        if (is_vague and (not is_part or match[0].lower() == "the year")) or match["fiscal"] or match["fiscal_part"]:
            continue
        with suppress(ValueError):
            earliest, latest = _days(match, _year(year, said_on), said_on)
            if not year and latest < said_on:
                earliest, latest = _days(match, said_on.year + 1, said_on)
            if year or earliest <= said_on + _FURTHEST_YEARLESS:
                end = match.start() + len(_TRAILING.sub("", match[0], count=1))
                yield Period(
                    earliest, latest, _precision(earliest, latest), match.start(), end, not year[-1:].isdigit()
                )


def _year(words: str, said_on: date) -> int:
    return 2000 + int(words[-2:]) if words[-1:].isdigit() else said_on.year + words.startswith("next")


def _days(match: re.Match[str], year: int, said_on: date) -> tuple[date, date]:
    """Raises ValueError for a day or a half that no year has."""
    first, last = (int(match["us_month"]),) * 2 if match["us_month"] else months_of(match)
    if day := match["day"] or match["early_day"] or match["us_day"]:
        return (only := date(year, first, int(day))), only
    if (match["year"] or "").lower() == "this quarter":
        first, last = (end := (said_on.month + 2) // 3 * 3) - 2, end
    elif match["end"]:
        # The end of a year is no finer than its last quarter.
        first = max(first, last - 2)
    return date(year, first, 1), date(year, last, 1) + relativedelta(day=31)


def _precision(earliest: date, latest: date) -> Precision:
    months = latest.month - earliest.month + 1
    return "day" if earliest == latest else _PRECISIONS.get(months, "range") if not latest.month % months else "range"
