"""What a transcript's title says: whose call it is, for which quarter, and when it was held."""

import re
from contextlib import suppress
from datetime import date
from typing import NamedTuple

from dateutil import parser as dates

from assay.model.months import MONTH_START, QUARTERS

_MONTH = MONTH_START + r"[a-z]*\.?"
_DAY = re.compile(
    rf"(?<!ended )(?<!ending )\b(?:{_MONTH} \d\d?(?:st|nd|rd|th)?,? \d{{4}}|\d\d?[ -]{_MONTH}[ -]\d{{4}}"
    r"|\d{4}-\d\d-\d\d|\d\d?/\d\d?/\d{4})",
    re.I,
)
_QUARTERS = [
    re.compile(pattern, re.I)
    for pattern in (
        r"\bF?Q(?P<quarter>[1-4]),? ?(?:FY ?|fiscal (?:year )?)?['’]?(?P<year>20\d\d|\d\d)\b",
        r"\b(?P<quarter>[1-4])Q ?(?:FY ?)?['’]?(?P<year>20\d\d|\d\d)\b",
        r"\b(?P<quarter>first|second|third|fourth)[ -]quarter(?:,? (?:and|&|of|full|fiscal|year|end"
        r"|full-year|year-end|FY))*"
        r",? (?P<year>20\d\d)\b",
        r"(?<!\d, )\b(?:FY ?)?(?P<year>20\d\d) Q?(?P<quarter>[1-4]\b|(?:first|second|third|fourth)(?=[ -]quarter))",
        r"\b(?:full[ -]year|FY) ?(?P<year>20\d\d)(?P<quarter>) (?:earnings|results)",
    )
]
_RESULTS = re.compile(r"earnings|results|quarter", re.I)
_EVENT = re.compile(
    r"conference(?! call)|\b(?:investor|analyst|R&D|capital markets) (?:day|event|meeting)|fireside|summit|forum"
    r"|symposium|annual (?:general |shareholders?.? )?meeting|(?:M&A|special|business update) call|to acquire",
    re.I,
)
_NAME = r"(?P<company>[A-Z\d][\w&.,'’ -]{1,70}?)"
_TICKER = r"(?P<ticker>[A-Z]{1,5}(?:\.[AB])?)"
_EXCHANGE = r"(?i:NYSE|NASDAQ|OTC|AMEX)\w* ?: ?"
# In order: Seeking Alpha and the Motley Fool, S&P, LSEG, Bloomberg, FactSet, and LSEG's title alone.
_ISSUERS = [
    re.compile(pattern, re.M)
    for pattern in (
        rf"^(?:.{{0,40}}(?:: | - ))?{_NAME}\s\((?:{_EXCHANGE})?(?!CEO|CFO|[EPC][SD]?T\)|GMT"
        rf"|Q\d){_TICKER}(?: [-+\d.]+%)?\)",
        rf"^{_NAME}\s{_EXCHANGE}{_TICKER}\b",
        rf"\b{_TICKER}(?:\.[A-Z]{{1,2}})? - (?:Q[1-4]|FY) \d{{4}} {_NAME} Earnings",
        rf"Company Name: {_NAME}\s(?:.*\n){{0,3}}?Company Ticker: {_TICKER}\b",
        rf"^(?:Q[1-4]|FY) \d{{4}} {_NAME} Earnings(?P<ticker>)",
        r"^(?P<company>[A-Z][\w&.,'’ -]{1,60}? (?:Inc|Corp|Corporation|plc|Ltd|N\.V|AG)\b\.?)(?P<ticker>)",
    )
]
_TITLE_LINES, _LONGEST_TITLE = 40, 200


class Title(NamedTuple):
    words: str | None
    company: str | None
    ticker: str | None
    quarter: str | None
    held_on: date | None
    is_event: bool
    """A conference or the like, and no quarter's results."""


def read_title(front: list[str], welcome: str = "") -> Title:
    """Where the title names no quarter, the operator's `welcome` may."""
    lines = [line for line in front if len(line) <= _LONGEST_TITLE]
    # A web page's menus come first.
    start = next((n for n, line in enumerate(lines) if _quarter(line) and _RESULTS.search(line)), 0)
    lines = lines[max(0, start - _TITLE_LINES // 4) :][:_TITLE_LINES]
    text = "\n".join(lines)
    named = next(
        (line for line in lines if _quarter(line) or _EVENT.search(line) or "call" in line.lower().split()), None
    )
    named = named if named and "participants" not in named.lower() else None
    issuer = next((match for pattern in _ISSUERS if (match := pattern.search(text))), None)
    is_event = bool(named and _EVENT.search(named) and not (_quarter(named) and _RESULTS.search(named)))
    quarter = None if is_event else _quarter(text) or _quarter(welcome[:400])
    is_titled = issuer and "(" in issuer[0] and not named
    if is_titled and issuer:
        named, is_event = next(line for line in lines if issuer["ticker"] in line), not quarter
    return Title(
        named,
        issuer["company"].strip(" ,") if issuer else None,
        issuer["ticker"] or None if issuer else None,
        quarter,
        _day(" ".join(lines[lines.index(named) if named else 0 :])) or _day(text),
        is_event,
    )


def _quarter(text: str) -> str | None:
    if not (match := next((match for pattern in _QUARTERS if (match := pattern.search(text))), None)):
        return None
    quarter = match["quarter"].lower() or "4"
    return f"Q{quarter if quarter.isdigit() else QUARTERS.index(quarter) + 1} {2000 + int(match['year']) % 100}"


def _day(text: str) -> date | None:
    for printed in _DAY.findall(text):
        with suppress(ValueError):
            return dates.parse(printed).date()
    return None
