"""Dates in prose, and whether a changed one only rolled forward with the report."""

import re
from datetime import date
from typing import NamedTuple

from assay.model.months import MONTH
from assay.signals import redline

_ORDINALS = {"first": 1, "second": 2, "third": 3, "fourth": 4, "last": 4, "1": 1, "2": 2, "3": 3, "4": 4}
_SEASONS = {"early": 4, "beginning": 3, "mid": 7, "middle": 7, "late": 12, "end": 12}
_MONTH = MONTH.lower()
_MONTHS = _MONTH.split("|")
_DATE = re.compile(
    rf"""(?<![\w$.,])(?<![a-z]{{2}}-(?<!mid-))(?:
        (?:(?:\d\d?\ )?(?P<month>{_MONTH})\ (?:\d\d?,?\ |of\ )?
         | (?P<nth>first|second|third|fourth|last)[ -](?:fiscal\ )?(?P<part>quarter|half)\ (?:of\ )?(?:fiscal\ )?
         | (?P<short>[qh][1-4]|[1-4][qh])\ (?:of\ )?
         | (?P<season>{"|".join(_SEASONS)})[ -](?:of\ )?
        )? (?P<year>(?:19|20)\d\d)(?!\w|[.,]\d|\ (?:mg|patients|employees|shares))
    )""",
    re.I | re.X,
)
_YEAR = re.compile(r"(?:19|20)\d\d")
_LONGEST_DATE = 40
_PLACEHOLDER = "whenever"
RUNWAY = re.compile(
    r"(?i)\b(?:sufficient|enough|adequate|enable us|allow us) to (?:\w+ ){0,2}?(?:fund|finance|meet|support)\b"
    r"|\b(?:will|to) fund (?:\w+ ){0,3}operat|\bcash runway"
)
_MILESTONE = re.compile(
    r"(?i)\b(?:top-?line|read-?outs?|data|enroll\w*|submi(?:t|ssions?)|resubmi\w+|s?NDA|s?BLA|MAA|IND|PDUFA|action date"
    r"|approval|launch\w*|initiat(?:e|ion)|dos(?:e|ing)|trials?|study|break-?even|profitab\w+|exclusivity|patents?"
    r"|biosimilars?|generic|clos(?:e|ing)|complet(?:e|ed|ion))\b"
)
# "We expect trial costs to rise in 2025" is said anew each year.
_YEARLY = re.compile(
    r"(?i)\b(?:expenses?|costs?|spending|expenditures?|sales|revenues?|contribut\w+|dividends?|tax rate)\b"
)


class When(NamedTuple):
    year: int
    month: int
    """The last month that the words can mean."""
    printed: str
    start: int


class Move(NamedTuple):
    old: When
    new: When
    promised: bool
    """Whether it is the date of a milestone or of the end of the cash."""


def moved(old: str, old_day: date, new: str, new_day: date) -> Move | None:
    """A date that lay ahead when each sentence was written, and is not the same in both."""
    before, after = dates(old), dates(new)
    gone, come = _ahead(before, after, old_day), _ahead(after, before, new_day)
    if not gone or not come:
        return None
    promised = bool(RUNWAY.search(new) or (_MILESTONE.search(new) and not _YEARLY.search(new)))
    rolled = 0 <= come[0].year - gone[0].year <= 1
    return Move(gone[0], come[0], promised) if promised or not rolled else None


def replaces(move: Move, old: str, new: str) -> bool:
    """Whether the new date stands where the old one did."""

    def marked(text: str, when: When) -> str:
        return f"{text[: when.start]}{_PLACEHOLDER}{text[when.start + len(when.printed) :]}"

    edits = redline.edits(marked(old, move.old), marked(new, move.new))
    return not any(word.key == _PLACEHOLDER for edit in edits for word in (*edit.old, *edit.new))


def dates(text: str) -> list[When]:
    return [When(int(match["year"]), _last_month(match), match[0], match.start()) for match in _matches(text)]


def blanked(text: str) -> str:
    for match in reversed(_matches(text)):
        text = f"{text[: match.start()]} {text[match.end() :]}"
    return text


def _matches(text: str) -> list[re.Match[str]]:
    """Trying the pattern only just before a year is several times quicker."""
    found: list[re.Match[str]] = []
    for year in _YEAR.finditer(text):
        start = max(found[-1].end() if found else 0, year.start() - _LONGEST_DATE)
        if year.start() >= start and (match := _DATE.search(text, start, year.end() + _LONGEST_DATE)):
            found.append(match)
    return found


def _ahead(own: list[When], others: list[When], day: date) -> list[When]:
    shared = {when[:2] for when in others}
    # A day of the month in which the report was written is its own date, as in "as of February 14".
    return [when for when in own if when[:2] not in shared and when[:2] > (day.year, day.month)]


def _last_month(match: re.Match[str]) -> int:
    month, nth, part, short, season, _ = (group.lower() for group in match.groups(""))
    if short:
        nth, part = sorted(short)
    if nth:
        return min(12, _ORDINALS[nth] * (6 if part[0] == "h" else 3))
    return _MONTHS.index(month) + 1 if month in _MONTHS else _SEASONS.get(season, 12)
