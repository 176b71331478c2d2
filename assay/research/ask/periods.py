"""The periods that a question asks about, and a company's fiscal calendar."""

import calendar
import re
from dataclasses import dataclass, replace
from datetime import date, timedelta
from typing import NamedTuple

from assay.model.errors import AssayError
from assay.research.ask.phrases import COUNT, count_of
from assay.research.ask.question import Question
from assay.search.periods import periods_in
from assay.store.snapshot import Snapshot

_ORDINALS = {"first": 1, "1st": 1, "second": 2, "2nd": 2, "third": 3, "3rd": 3, "fourth": 4, "4th": 4}
_MONTHS = {name.lower(): n for names in (calendar.month_name, calendar.month_abbr) for n, name in enumerate(names) if n}
_YEAR = r"(?:of |in )?(?:the )?(?:fiscal(?: year)? |fy ?)?(?P<year>(?:19|20)\d\d|(?<=fy)\d\d)"
_LATEST = r"(?:latest|last|most recent(?:ly)?|past|newest)(?: (?:reported|available|full|fiscal|completed))*"
_FORM = r"(?:form )?(?:(?P<annual>10-?k|annual report)|10-?q|quarterly report|filing)s?"
_LENGTH = re.compile(
    rf"(?i)\b(?:(?P<months>{COUNT})[ -]months?|(?P<quarter>quarter(?:ly)?)|year)(?: period)? end\w+ (?:on |in )?$"
)
# A year of 52 or 53 weeks ends within a week of its month's last day.
SLACK = timedelta(days=7)


@dataclass(frozen=True)
class When:
    """What is left out is the latest that has been reported."""

    year: int | None = None
    quarter: int | None = None
    """The fiscal quarter in which it ends."""
    months: int | None = None
    day: date | None = None
    back: int = 0
    """How many periods of its length it lies before that."""

    @property
    def is_latest(self) -> bool:
        return not (self.year or self.day)

    def __str__(self) -> str:
        if self.day or self.is_latest:
            return str(self.day or "the latest period")
        return _name(self.year or 0, self.quarter or 4, self.months or 12) or f"{self.months} months of {self.year}"


class Calendar(NamedTuple):
    last_month: int

    @classmethod
    def of(cls, snapshot: Snapshot, company_key: str) -> "Calendar":
        [row] = snapshot.rows(
            """SELECT mode(month(period_end - 7)) AS month FROM (
                   SELECT DISTINCT period_end FROM gold.facts WHERE company_key = $1
                       AND period_end - period_start BETWEEN 350 AND 380 ORDER BY 1 DESC LIMIT 3)""",
            [company_key],
        )
        return cls(row["month"] or 12)

    def end(self, year: int, quarter: int) -> date:
        """A fiscal year goes by the year in which it ends."""
        return months_before(date(year, self.last_month, 28), 12 - 3 * quarter)

    def place(self, end: date) -> tuple[int, int] | None:
        """The fiscal year and quarter that end on a day."""
        both = ((year, quarter) for year in (end.year - 1, end.year, end.year + 1) for quarter in (1, 2, 3, 4))
        return next((each for each in both if abs(self.end(*each) - end) <= SLACK), None)

    def words(self, end: date, months: int) -> str:
        """Such as "in Q3 2025 (ended 2025-09-30)". A balance has no months."""
        if not months:
            return f"on {end}"
        name = (place := self.place(end)) and _name(*place, months, fiscal=self.last_month != 12)
        length = {3: "quarter", 6: "six months", 9: "nine months", 12: "twelve months"}.get(months, "period")
        return f"in {name} (ended {end})" if name else f"in the {length} ended {end}"


def _name(year: int, quarter: int, months: int, *, fiscal: bool = False) -> str | None:
    said = f"FY{year}" if fiscal else year
    longer = {
        (4, 12): f"FY{year}",
        (2, 6): f"the first half of {said}",
        (4, 6): f"the second half of {said}",
        (3, 9): f"the first nine months of {said}",
    }
    return f"Q{quarter} {said}" if months == 3 else longer.get((quarter, months))


def span_of(when: When) -> tuple[date, date]:
    """The first and the last day of a period of the calendar year."""
    end = when.day or Calendar(12).end(when.year or 0, when.quarter or 4)
    return months_before(end, when.months or 1) + timedelta(days=1), end


def months_before(end: date, months: int) -> date:
    """The last day of the month that lies so many before the one that a period ends with."""
    within = end - SLACK
    year, month = divmod(within.year * 12 + within.month - months, 12)
    return date(year, month + 1, 1) - timedelta(days=1)


def take_periods(question: Question, today: date) -> list[When]:
    """In the order in which they are named."""
    found: dict[int, When] = {}

    def year_of(match: re.Match[str]) -> int:
        return int(match["year"]) + 2000 * (len(match["year"]) == 2)

    for match in question.take_all(rf"(?:(?P<n>first|second|1st|2nd)[ -]half|h(?P<h>[12])|(?P<g>[12])h),? {_YEAR}"):
        half = _ORDINALS[match["n"].lower()] if match["n"] else int(match["h"] or match["g"])
        found[match.start()] = When(year_of(match), 2 * half, 6)
    for match in question.take_all(rf"(?:first )?(?P<n>three|six|nine|[369])(?:[ -]months?|m) ?{_YEAR}"):
        found[match.start()] = When(year_of(match), count_of(match["n"]) // 3, count_of(match["n"]))
    for match in question.take_all(r"(?P<month>1[0-2]|0?[1-9])/(?P<day>[0-3]?\d)/(?P<year>20\d\d|\d\d)"):
        try:
            day = date(year_of(match), int(match["month"]), int(match["day"]))
        except ValueError:
            raise AssayError(f"{match[0]} is not a date. Write the month, the day and the year") from None
        found[match.start()] = _ending(question, match.start(), day)
    for match in question.take_all(rf"(?<!\d )(?P<month>{'|'.join(_MONTHS)}),? (?:of )?(?P<year>20\d\d)"):
        day = months_before(date(year_of(match), _MONTHS[match["month"].lower()], 28), 0)
        when = _ending(question, match.start(), day)
        # A month's sales are not those of the quarter that ends with it.
        found[match.start()] = when if when.months else replace(when, months=3 if question.says("quarter") else 1)
    for match, period in list(periods_in(question.rest)):
        question.spend([match.span()])
        months = 6 if "h" in re.sub(r"(?i)third|fourth|4th", "", match[0]).lower() else 3 if period.quarter else 12
        found[match.start()] = (
            _ending(question, match.start(), period.day)
            if period.day
            else When(period.year, period.quarter or 4, months)
        )
    # In "Q1 and Q2 2024" one year serves both. So it does in "in 2024, the third quarter".
    for match in question.take_all(rf"q(?P<q>[1-4])|(?P<n>{'|'.join(_ORDINALS)})(?:[ -]quarters?|(?= and .*¦))"):
        near = min(found, key=lambda start: abs(start - match.start()), default=None)
        quarter = int(match["q"]) if match["q"] else _ORDINALS[match["n"].lower()]
        if near is not None and found[near].months == 12 and found[near].year:
            found[near] = When(found[near].year, quarter, 3)
        else:
            found[match.start()] = When(None if near is None else found[near].year, quarter, 3)
    found |= _relative(question, today, bool(found))
    # In "2022 revenue in the 2023 10-K" one year only says where to look.
    forms = question.take_all(_FORM)
    for form in forms:
        titled = [start for start in found if re.fullmatch("¦+ ", question.rest[start : form.start()])]
        if titled and len(found) > 1:
            del found[titled[-1]]
    question.take("first(?= full year)") if found else None
    if (
        question.take(r"annual|full[ -]year|yearly|year[ -]end") or any(form["annual"] for form in forms)
    ) and not found:
        found[0] = When(quarter=4, months=12)
    if question.says("quarterly|(?:by|each) quarter") and [when.months for when in found.values()] == [12]:
        question.take("quarterly")
        [year] = found.values()
        found = {quarter: replace(year, quarter=quarter, months=3) for quarter in (1, 2, 3, 4)} if year.year else found
    if found:
        question.take(
            r"(?:fiscal |calendar )?years?|fiscal|period|(?:each|by) quarter"
            r"|(?:at )?(?:the )?(?:end|close) of|end(?:ed|ing)?"
        )
    if any(when.months == 3 for when in found.values()):
        question.take("quarter(?:ly)?")
    question.take(rf"{_LATEST}|current(?! (?:assets|liab|ratio|portion))")
    return list(dict.fromkeys(found[start] for start in sorted(found)))


def _ending(question: Question, start: int, day: date) -> When:
    if not (length := _LENGTH.search(question.rest[:start])):
        return When(day=day)
    question.spend([length.span()])
    return When(day=day, months=count_of(length["months"]) if length["months"] else 3 if length["quarter"] else 12)


def _relative(question: Question, today: date, is_dated: bool) -> dict[int, When]:
    found: dict[int, When] = {}
    if is_dated:
        return found
    if match := question.take(rf"ttm|ltm|(?:trailing|{_LATEST}) (?:twelve|12)[ -]months?|trailing (?:four|4) quarters"):
        found[match.start()] = When(months=12)
    if match := question.take(
        rf"(?:over )?(?:the )?{_LATEST} (?P<n>{COUNT}) (?:fiscal )?(?:(?P<years>years)|quarters)"
    ):
        latest, count = When(quarter=4, months=12) if match["years"] else When(months=3), count_of(match["n"])
        found |= {match.start() + n: replace(latest, back=count - 1 - n) for n in range(count)}
    if match := question.take(r"(?<!the )last year"):
        found[match.start()] = When(today.year - 1, 4, 12)
    if match := question.take(rf"{_LATEST} year"):
        found[match.start()] = When(quarter=4, months=12)
    if match := question.take(rf"{_LATEST} quarter|quarterly(?! report)"):
        found[match.start()] = When(months=3)
    return found
