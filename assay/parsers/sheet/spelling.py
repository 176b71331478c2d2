"""How one table spells its dates and numbers. All its cells are the evidence; where they leave doubt, it is refused."""

import re
from collections.abc import Iterable
from datetime import date, datetime
from functools import lru_cache

from dateutil import parser as dates

from assay.model.errors import Unreadable
from assay.model.numbers import Notation, read_number

Cells = Iterable[tuple[int, str]]

_NUMERIC_DATE = re.compile(r"(\d\d?)([/.-]) ?(\d\d?)\2 ?(\d{4}|\d\d)(?:[ T,].*)?")
_NOT_GIVEN = (datetime(1, 1, 1), datetime(2, 2, 2))


def day_comes_first(cells: Cells, default: bool | None) -> bool:
    """Whether 03/04/2025 is 3 April in this table."""
    proof: dict[bool, tuple[int, str]] = {}
    doubt = None
    for line, text in cells:
        if match := _NUMERIC_DATE.fullmatch(text):
            first, second = int(match[1]), int(match[3])
            if first > 12 or second > 12:
                proof.setdefault(first > 12, (line, text))
            elif first != second:
                doubt = doubt or (line, text)
    if len(proof) == 2:
        (line, text), (other_line, other) = proof[True], proof[False]
        raise Unreadable(
            f"line {line} has the day first ({text}) and line {other_line} the month ({other}). Write YYYY-MM-DD"
        )
    if not proof and doubt and default is None:
        raise Unreadable(f"line {doubt[0]}: the date {doubt[1]} is ambiguous (day or month first?). Write YYYY-MM-DD")
    return next(iter(proof), bool(default))


@lru_cache(maxsize=65_536)
def read_date(text: str, day_first: bool) -> date:
    """The date as written. A time of day is a label on it, and never moves it to another day."""
    try:
        # Whatever the text leaves out, dateutil takes from the default, so two defaults must agree.
        day, again = (
            dates.parse(
                text, default=default, ignoretz=True, dayfirst=day_first and bool(_NUMERIC_DATE.fullmatch(text))
            ).date()
            for default in _NOT_GIVEN
        )
    except (ValueError, OverflowError):
        raise ValueError(f"{text!r} is not a date") from None
    if day != again or not 1900 <= day.year < 2200 or re.fullmatch(r"\d{1,7}", text):
        raise ValueError(f"{text!r} is not a full date. Write YYYY-MM-DD")
    return day


def notation_of(cells: Cells, separator: str) -> Notation:
    """Whether 1,234 is a thousand or nearly one in this table."""
    proof: dict[Notation, tuple[int, str]] = {}
    doubt = None
    for line, text in cells:
        if "," in text or "." in text:
            readings = [notation for notation in ("dot", "comma") if _reads(text, notation)]
            if len(readings) == 1:
                proof.setdefault(readings[0], (line, text))
            elif readings:
                doubt = doubt or (line, text)
    if len(proof) == 2:
        (line, text), (other_line, other) = proof["dot"], proof["comma"]
        raise Unreadable(f"line {line} has a decimal point ({text}) and line {other_line} a decimal comma ({other})")
    # Locales with a decimal comma do not separate cells with commas.
    if not proof and doubt and separator != ",":
        raise Unreadable(
            f"line {doubt[0]}: the number {doubt[1]} is ambiguous (thousands or decimals?). Remove thousands marks"
        )
    return next(iter(proof), "dot")


def _reads(text: str, notation: Notation) -> bool:
    try:
        read_number(text, notation)
    except ValueError:
        return False
    return True
