"""The dates and periods that a report's headings and sentences name."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from datetime import date, timedelta
from typing import NamedTuple, TypeVar

from dateutil.relativedelta import relativedelta

from assay.model.months import QUARTERS, SHORT_MONTHS

_DAY = rf"\b(?P<month>{'|'.join(SHORT_MONTHS)})[a-z]{{0,6}}\.?\s+(?P<day>\d\d?)\b"
YEAR = r"(?<![\d$.])(?:19|20)\d\d(?![,.]?\d)"
DATE = re.compile(rf"{_DAY}(?: ?,?\s*(?P<year>{YEAR}))?", re.IGNORECASE)
_COUNTS = {"three": 3, "six": 6, "nine": 9, "twelve": 12, "quarter": 3, "year": 12}
_LENGTH = re.compile(
    r"\b(three|six|nine|twelve)(?=-?(?: and \w+)?[- ](?:fiscal )?months?)|\b(quarter|year)s?(?= end(?:ed|ing))", re.I
)
_MENTION = re.compile(
    rf"(?P<length>{_LENGTH.pattern})|(?P<quarter>{'|'.join(QUARTERS)}) (?:fiscal )?quarter|{_DAY}|(?P<year>{YEAR})",
    re.IGNORECASE,
)
_ONE_DAY = timedelta(1)
_T = TypeVar("_T")


class Period(NamedTuple):
    start: date | None
    end: date


class Calendar:
    """A filer's fiscal calendar. A year of 52 or 53 weeks shows in the dates that its report prints."""

    def __init__(self, end: date, annual: bool, fiscal_period: str | None, text: str) -> None:
        self.end, self.annual, self._fiscal_period = end, annual, fiscal_period
        self._printed = Counter(_date(match, match["year"]) for match in DATE.finditer(text) if match["year"])
        year_ago = end - relativedelta(years=1)
        usual = max((year_ago + timedelta(n) for n in (0, *range(-7, 8))), key=self._printed.__getitem__)
        self._weekly = usual.weekday() == end.weekday()

    def before(self, end: date, months: int) -> date:
        """The end of the period that ended so many months earlier."""
        day = end + _ONE_DAY - relativedelta(months=months) - _ONE_DAY
        if not self._weekly:
            return day
        near = (day + timedelta(n) for n in sorted(range(-8, 9), key=abs))
        return max((each for each in near if each.weekday() == end.weekday()), key=self._printed.__getitem__)

    def span(self, end: date, months: int) -> Period:
        return Period(self.before(end, months) + _ONE_DAY, end)

    def same_day_in(self, year: int) -> date | None:
        """The report's own closing day in a fiscal year. One that ends in late January may go by either year."""
        own = (self.end - timedelta(7)).year
        if not 0 <= own - year <= 10 or (self.annual and (self.end - timedelta(7)).month == 1):
            return None
        return self.before(self.end, 12 * (own - year))

    def closing(self, day: date) -> date:
        """A balance "at January 1" is that of the night before."""
        opens = (day - _ONE_DAY).weekday() == self.end.weekday() if self._weekly else day.day == 1
        return day - _ONE_DAY if opens else day

    def of_columns(self, years: Sequence[str], heading: str) -> list[Period | None]:
        """`years` are the cells that name one each. Days and lengths in the heading may each span several of them."""
        days = _spread([match for match in DATE.finditer(heading) if not match["year"]], len(years))
        lengths = _spread(months_in(heading), len(years))
        if days is None or lengths is None:
            return [None] * len(years)
        periods: list[Period | None] = []
        for cell, day, months in zip(years, days, lengths, strict=True):
            year, day = re.findall(YEAR, cell)[0], DATE.search(cell) or day
            end = _date(day, year) if day else self.same_day_in(int(year)) if self.annual or months else None
            if end and self._weekly and end.weekday() != self.end.weekday():
                end = None
            periods.append((self.span(end, months) if months else Period(None, end)) if end else None)
        return periods

    def named(self, text: str) -> list[Period]:
        """Each period in a sentence or a label, in order. None at all, if any is unclear."""
        found = list(self._named(text))
        return [period for period in found if period] if all(found) else []

    def _named(self, text: str) -> Iterator[Period | None]:
        lengths: list[int] = []
        day, quarter, used = None, None, False
        for match in _MENTION.finditer(text):
            if match["length"]:
                lengths, day, quarter = [*([] if used else lengths), _COUNTS[match[0].lower().rstrip("s")]], None, None
            elif match["quarter"]:
                lengths, day, quarter = [], None, QUARTERS.index(match["quarter"].lower()) + 1
            elif match["month"]:
                day = match
            elif used and len(lengths) > 1:
                # Filers order the four amounts of "three and six months of 2024 and 2023" either way.
                yield None
            else:
                yield from self._ending(match["year"], day, quarter, lengths)
            used = bool(match["year"]) or (used and bool(match["month"]))

    def _ending(
        self, year: str, day: re.Match[str] | None, quarter: int | None, lengths: list[int]
    ) -> list[Period | None]:
        end = _date(day, year) if day else self.same_day_in(int(year))
        if end and day:
            return [self.span(end, months) for months in lengths] or [Period(None, end)]
        if end and self.annual:
            return [self.span(self.before(end, 12 - 3 * quarter), 3) if quarter else self.span(end, 12)]
        if end and self._fiscal_period == f"Q{quarter}":
            return [self.span(end, 3)]
        return [self.span(end, months) for months in lengths] if end and lengths else [None]


def months_in(text: str) -> list[int]:
    """The length of each period that a heading names."""
    return [_COUNTS[(count or unit).lower()] for count, unit in _LENGTH.findall(text)]


def _spread(stated: Sequence[_T], columns: int) -> list[_T | None] | None:
    if not stated:
        return [None] * columns
    return None if columns % len(stated) else [each for each in stated for _ in range(columns // len(stated))]


def _date(day: re.Match[str], year: str) -> date | None:
    try:
        return date(int(year), SHORT_MONTHS.index(day["month"].lower()) + 1, int(day["day"]))
    except ValueError:
        return None
