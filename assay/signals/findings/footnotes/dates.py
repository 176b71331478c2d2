"""Dates as sentences give them."""

import calendar
import re
from datetime import date

MONTHS = [
    "January",
    "February",
    "March",
    "April",
    "May",
    "June",
    "July",
    "August",
    "September",
    "October",
    "November",
    "December",
]
MONTH = "|".join(MONTHS)
DATE = re.compile(
    rf"\b(?:(?P<early_day>\d{{1,2}}) )?(?P<month>{MONTH})(?: (?P<day>\d{{1,2}}))?(?: ?,| of)? (?P<year>(?:19|20)\d\d)\b"
)
YEAR = re.compile(r"(?<![$\d,.])\b(?:19|20)\d\d\b")


def days_of(match: re.Match[str]) -> tuple[date, date]:
    """The first and the last day that a `DATE` can mean."""
    year, month = int(match["year"]), MONTHS.index(match["month"]) + 1
    last = calendar.monthrange(year, month)[1]
    day = min(int(match["day"] or match["early_day"] or 0), last)
    return date(year, month, day or 1), date(year, month, day or last)
