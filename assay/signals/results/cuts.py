"""How mature a report's data are: the date of its cut-off, and its median follow-up."""

import re
from datetime import date, datetime

from dateutil import parser

from assay.model.months import MONTH_START

_MONTH = MONTH_START + r"[a-z]{0,6}\.?"
_DATE = (
    rf"(?:\d\d?(?:st|nd|rd|th)?[- ]?{_MONTH}[-, ]{{0,2}}20\d\d|{_MONTH},? (?:\d\d?(?:st|nd|rd|th)?,? ?)?20\d\d"
    r"|20\d\d-\d\d-\d\d|\d\d?/\d\d?/20\d\d)"
)
_CUTOFF = r"(?:(?:data(?:base)?[- ]?)?cut[- ]?off|data[- ]cut|DCO)"
_CUT = re.compile(
    rf"(?i)\b{_CUTOFF}(?: dates?)?(?: \(DCO\))?(?: for (?:this|the) (?:\w+ ){{0,3}}analysis)?"
    rf"(?:[ ,:(\[]{{1,3}}(?:of|on|was|in|as of|date))*[ ,:(\[]{{1,3}}({_DATE})"
    rf"|\b({_DATE}),? \(?(?:the )?(?:efficacy |clinical )?{_CUTOFF}"
)
_AS_OF = re.compile(rf"(?i)\bas of ({_DATE})")
_CLINICAL = re.compile(r"(?i)\b(?:patients|participants|subjects|evaluable|response|survival|ORR)\b")
_FINANCIAL = re.compile(r"(?i)[$€£]|\b(?:cash|shares|million)\b")
_SPAN = r"(\d{1,3}(?:[.·]\d+)?)(?: \([^()]{0,40}\))?[- ](month|mo\b|year|week)s?"
FOLLOW_UP = re.compile(
    rf"(?i)\bmedian (?:(?:duration|time) of |study |survival )?follow[- ]?up(?: (?:time|duration|period))?"
    rf"(?: \([^()]{{0,60}}\)| for [a-z -]{{2,30}}?)?(?: of| was|,|:)? (?:approximately )?{_SPAN}"
    rf"|\bmedian (?:of )?{_SPAN}(?: of)? follow[- ]?up|(?<![\d.·]){_SPAN}(?: of)? median follow[- ]?up"
)
_MONTHS_IN = {"mo": 1.0, "ye": 12.0, "we": 12 / 52}


def data_cuts(sentence: str, published: date) -> list[str]:
    """In ISO form, to the day or the month. A cut-off that is still to come is a plan."""
    stated = [match[1] or match[2] for match in _CUT.finditer(sentence)]
    if not stated and _CLINICAL.search(sentence) and not _FINANCIAL.search(sentence):
        stated = _AS_OF.findall(sentence)
    return list(dict.fromkeys(cut for cut in map(_iso, stated) if cut and cut <= published.isoformat()))


def follow_ups(sentence: str) -> list[float]:
    """In months."""
    spans = (filter(None, match.groups()) for match in FOLLOW_UP.finditer(sentence))
    return [round(float(count.replace("·", ".")) * _MONTHS_IN[unit[:2].lower()], 1) for count, unit in spans]


def _iso(printed: str) -> str | None:
    try:
        day, other = (
            parser.parse(printed, default=datetime(2000, 1, 1), dayfirst=first and "/" in printed).date()
            for first in (False, True)
        )
    except ValueError:
        return None
    # 03/04/2025 is March in Boston and April in Basel.
    if day != other:
        return None
    return day.isoformat()[: 10 if len(re.findall(r"\d+", printed)) > 1 else 7]
