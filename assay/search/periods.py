"""The periods that a question names, and how well a document's own period fits them."""

import re
from collections.abc import Iterator, Sequence

from assay.search.shelf import Period, Shelved

_ORDINALS = ["first", "second", "third", "fourth"]
_YEAR = r"(?:(?:fy|cy|fiscal(?: year)?) ?'?(?:19|20)?\d\d|'\d\d|(?:19|20)\d\d)"
_QUARTER = rf"(?:q[1-4]|[1-4]q|(?:{'|'.join(_ORDINALS)}|1st|2nd|3rd|4th)[ -](?:fiscal )?quarter)"
PERIOD = re.compile(
    rf"(?<![\w$.,-])(?:(?P<quarter>{_QUARTER})(?:,? of|,)?[ -]?(?P<of>{_YEAR}|\d\d)"
    rf"|(?P<year>{_YEAR})(?:[ -]?(?P<then>{_QUARTER}))?)(?![\w%]|[.,]\d)",
    re.I,
)


def periods_in(text: str) -> Iterator[tuple[re.Match[str], Period]]:
    # A hyphen between two years is a range, and after letters part of a code name.
    for match in PERIOD.finditer(re.sub(r"(?<=\d\d)-(?=(?:FY)?20\d\d\b)", " ", text)):
        year = int(re.sub(r"\D", "", match["of"] or match["year"]))
        quarter = (match["quarter"] or match["then"] or "").lower()
        number = next((n for n, word in enumerate(_ORDINALS, 1) if word in quarter or str(n) in quarter), None)
        yield match, Period(year if year > 99 else year + (1900 if year > 70 else 2000), number)


def fit(document: Shelved, asked: Sequence[Period]) -> float:
    """From 0 to 1. A report shows earlier years too, so the latest year that is asked for decides."""
    own, latest = document.period, max(asked, key=lambda period: (period.year, period.quarter or 0))
    if own.year == latest.year:
        if latest.quarter:
            undivided = not own.quarter and document.kind != "annual report"
            return 1 if (own.quarter or 4) == latest.quarter or undivided else 0.7
        return 1 if own.quarter in (None, 4) else 0.7
    # Next year's report repeats this year's figures, and last year's gives guidance for them.
    return 0.55 if abs(own.year - latest.year) == 1 or own.year in (period.year for period in asked) else 0.35
