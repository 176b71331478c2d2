"""The two time axes: valid time is a New York date, system time a UTC moment."""

import re
from contextlib import suppress
from datetime import UTC, date, datetime, time, timedelta
from zoneinfo import ZoneInfo

NEW_YORK = ZoneInfo("America/New_York")
# The days of a fiscal year, or between a period and its like a year on. Some years have 52 or 53 weeks.
A_YEAR = range(355, 376)


def now() -> datetime:
    return datetime.now(UTC)


def new_york_date(moment: datetime) -> date:
    return moment.astimezone(NEW_YORK).date()


def as_date(value: date | str) -> date:
    """Read an `as_of` argument."""
    if isinstance(value, str):
        value = datetime.fromisoformat(value.strip())
    if isinstance(value, datetime):
        return new_york_date(value) if value.tzinfo else value.date()
    return value


def as_first_day(value: date | str, today: date) -> date:
    """Read a `since` argument: a date, `today`, `yesterday`, or a span back from today such as `7d` or `2w`."""
    word = str(value).strip().lower()
    if span := re.fullmatch(r"(\d{1,4}) ?([dw])(?:ays?|eeks?)?", {"today": "0d", "yesterday": "1d"}.get(word, word)):
        return today - timedelta(days=int(span[1]) * (7 if span[2] == "w" else 1))
    return as_date(value)


def as_moment(value: date | str) -> datetime:
    """Read a `known_at` argument: a bare date is the end of that day in New York, a time with no zone is UTC."""
    if isinstance(value, str):
        value = value.strip()
        value = datetime.fromisoformat(value) if len(value) > len("YYYY-MM-DD") else date.fromisoformat(value)
    if not isinstance(value, datetime):
        return datetime.combine(value, time.max, NEW_YORK)
    return value if value.tzinfo else value.replace(tzinfo=UTC)


def read_day(text: str) -> date:
    """An `as_of` from outside. The ValueError says how to write one."""
    with suppress(ValueError, OverflowError):
        return as_date(text)
    raise ValueError("write it like 2026-01-05")


def read_moment(text: str) -> datetime:
    """The same for a `known_at`, which must fall on a day of the calendar in New York."""
    with suppress(ValueError, OverflowError):
        new_york_date(moment := as_moment(text))
        return moment
    raise ValueError("write it like 2026-01-05T14:30:00Z")
