"""What a report with no header says of itself in print."""

import re
from contextlib import suppress
from datetime import date, timedelta

from dateutil import parser as dates

from assay.model.metadata import Metadata

_DAY = r"(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]*\.?\s+\d\d?\s*,\s*\d{4}"
_SIGNATURES = re.compile(r"duly\s+caused\s+this\s+(?:\S+\s+){1,8}?to\s+be\s+signed", re.I)
_SIGNATURE_BLOCK = 4000


def printed_metadata(cover: str) -> Metadata:
    form = re.search(r"^\W*FORM\s+(10-[KQ](?:/A)?|8-K(?:/A)?|[24]0-F|6-K)\b", cover, re.I | re.M)
    period = re.search(rf"(?:fiscal year|quarterly period)\s+ended:?[\s|]+({_DAY})", cover, re.I)
    ends = _days(period[1]) if period else []
    return Metadata(form=form[1] if form else None, period=str(ends[0]) if ends else None)


def signature_date(pages: list[str], period_end: date | None, imported_on: date) -> date | None:
    """The latest date in the signature block. A report is filed on that day or within a few more."""
    for page in reversed(pages):
        if block := _SIGNATURES.search(page):
            days = _days(page[block.end() : block.end() + _SIGNATURE_BLOCK])
            earliest = period_end or imported_on - timedelta(days=36_500)
            return max((day for day in days if earliest <= day <= imported_on), default=None)
    return None


def _days(text: str) -> list[date]:
    days = []
    for printed in re.findall(_DAY, text, re.I):
        with suppress(ValueError):
            days.append(dates.parse(printed).date())
    return days
