"""The periods that a question names, and how well a document's own period fits them."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress

from dateutil.parser import parse

from assay.model.months import MONTH_START, QUARTERS
from assay.search.shelf import Period, Shelved

_YEAR = r"(?:(?:fy|cy|fiscal(?: year)?) ?'?(?:19|20)?\d\d|'\d\d|(?:19|20)\d\d)"
_QUARTER = rf"(?:q[1-4]|[1-4]q|(?:{'|'.join(QUARTERS)}|1st|2nd|3rd|4th)[ -](?:fiscal )?quarter)"
PERIOD = re.compile(
    rf"(?<![\w$.,-])(?:(?P<quarter>{_QUARTER})(?:,? of|,)?[ -]?(?P<of>{_YEAR}|\d\d)"
    rf"|(?P<year>{_YEAR})(?:[ -]?(?P<then>{_QUARTER}))?)(?![\w%]|[.,]\d)",
    re.I,
)
_MONTH = MONTH_START + r"[a-z]*\.?"
_DAY = re.compile(rf"\b(?:{_MONTH} \d\d?,?|\d\d? {_MONTH}) (?:19|20)\d\d\b|\b(?:19|20)\d\d-\d\d-\d\d\b", re.I)
_HALF = re.compile(r"(?<![\w-])(?:(?P<before>[12])H|H(?P<after>[12]) )'?(?:20)?(?P<year>\d\d)\b")


def periods_in(text: str) -> Iterator[tuple[re.Match[str], Period]]:
    for match in _DAY.finditer(text):
        with suppress(ValueError):
            day = parse(match[0]).date()
            yield match, Period(day.year, day=day)
    for match in _HALF.finditer(text):
        yield match, Period(2000 + int(match["year"]), 2 * int(match["before"] or match["after"]))
    for pattern in (_DAY, _HALF):
        text = pattern.sub(lambda match: " " * len(match[0]), text)
    # A hyphen between two years is a range, and after letters part of a code name.
    for match in PERIOD.finditer(re.sub(r"(?<=\d\d)-(?=(?:FY)?20\d\d\b)", " ", text)):
        year = int(re.sub(r"\D", "", match["of"] or match["year"]))
        quarter = (match["quarter"] or match["then"] or "").lower()
        number = next((n for n, word in enumerate(QUARTERS, 1) if word in quarter or str(n) in quarter), None)
        yield match, Period(year if year > 99 else year + (1900 if year > 70 else 2000), number)


def fit(document: Shelved, asked: Sequence[Period]) -> float:
    """From 0 to 1. A report shows earlier years too, so the latest year that is asked for decides."""
    own, latest = document.period, max(asked, key=lambda period: (period.year, period.quarter or 0, str(period)))
    if not own:
        return 0.55
    if latest.day:
        exact = latest.day in (document.row["period_end"], document.published)
        return 1 if exact else 0.7 * fit(document, [period._replace(day=None) for period in asked])
    if own.year == latest.year:
        if latest.quarter:
            undivided = not own.quarter and document.kind != "annual report"
            return 1 if (own.quarter or 4) == latest.quarter or undivided else 0.7
        return 1 if own.quarter in (None, 4) else 0.7
    # Next year's report repeats this year's figures, and last year's gives guidance for them.
    return 0.55 if abs(own.year - latest.year) == 1 or own.year in (period.year for period in asked) else 0.35
