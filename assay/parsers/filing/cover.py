"""What a document with no header says of itself in print."""

import re
from collections import Counter
from contextlib import suppress
from datetime import date, timedelta

from dateutil import parser as dates

from assay.model.identifiers import name_alias
from assay.model.metadata import Metadata
from assay.model.months import MONTH_START, QUARTERS

_DAY = MONTH_START + r"[a-z]*\.?\s+\d\d?\s*,\s*\d{4}"
_SIGNATURES = re.compile(
    r"duly\s+caused\s+this\s+(?:\S+\s+){1,8}?to\s+be\s+signed|this report was signed on behalf", re.I
)
_SIGNATURE_BLOCK = 4000
_FRONT_PAGES, _STATEMENT_PAGES, _TOP_OF_PAGE = 20, 40, 600

# Not a sentence that starts with the form's name.
_FORM = re.compile(
    r"(?:^|20549)[\W_]{0,200}?FORM\s+(10-[KQ](?:/A)?|8-K(?:/A)?|[24]0-F|6-K)\b(?![,.]| (?-i:[a-z]{2}))", re.I | re.M
)
_PERIOD = re.compile(rf"(?:fiscal year|quarterly period)\s+ended:?[\s|]+(?:Commission file\D{{0,12}})?({_DAY})", re.I)
_REGISTRANT = re.compile(r"^[\W_]*(?!commission)(\w[^\n|_]{1,80}?)[\s|_-]*\(exact name of registrant", re.I | re.M)
# Some covers drop that caption.
_CORPORATION = re.compile(
    r"(?i:commission file).*\n([A-Z\d][\w&.,’' -]{1,60} (?i:inc|corp\w*|company|plc|ltd)\.?)$", re.M
)
_SYMBOL = re.compile(r"(?i:symbol)[\s\S]{0,400}?\| (?!NYSE\b|NONE\b)([A-Z]{1,5}(?:\.[A-Z])?) \|")

_HIGHLIGHTS = re.compile(r"highlights do not include all the information needed to\s+use\s+(.{2,80}?)\s+safely")
_ANNOUNCES = re.compile(r"today (?:announce|report|release)|(?:announced|reported) today", re.I)
_LISTED = re.compile(
    r"(?P<name>[A-Z\d][\w.’']*(?:,? (?:& )?[A-Z][\w.’']*|,? plc){0,6}) ?"
    r"\((?i:NYSE|Nasdaq)[\w ]{0,20}: ?(?P<ticker>[A-Z]{1,5})\b"
)
_RESULTS = re.compile(r"(?:financial|operating|quarter|year|\d{4}) (?:results|earnings)|results for", re.I)
_QUARTER = re.compile(
    rf"(?:(?P<before>20\d\d) )?\b(?:(?P<ordinal>{'|'.join(QUARTERS)})[ -]quarter|Q(?P<digit>[1-4])\b)"
    r"(?:[a-z ,-]{0,30}?(?P<after>20\d\d|(?<=FY)\d\d)\b)?",
    re.I,
)
_TO_DATE = re.compile(r"\b([\w-]{2,11})[ -](?:months?|weeks?)(?: periods?)? ended[\s|]+([a-z]{3})", re.I)
_QUARTERS_IN = dict.fromkeys(["six", "24", "26", "28", "twenty-six"], 2) | dict.fromkeys(
    ["nine", "36", "39", "40", "thirty-nine"], 3
)
_YEAR_END = re.compile(rf"year ended\s+({_DAY})", re.I)


def printed_metadata(pages: list[str]) -> Metadata:
    """What an SEC cover says. A glossy annual report puts it behind a letter to shareholders."""
    inside = (page for page in pages[:_FRONT_PAGES] if "20549" in page[:_TOP_OF_PAGE] and _FORM.search(page))
    cover = next(inside, "".join(pages[:1]))
    form, period = _FORM.search(cover), _PERIOD.search(cover)
    ends = _days(period[1]) if period else []
    name, symbol = (
        (_REGISTRANT.search(cover) or _CORPORATION.search(cover), _SYMBOL.search(cover)) if form else (None, None)
    )
    return Metadata(
        form=form[1] if form else None,
        period=str(ends[0]) if ends else None,
        company=name[1].replace(" .", ".") if name else None,
        ticker=symbol[1] if symbol else None,
    )


def announced_metadata(cover: str, given: Metadata, imported_on: date) -> Metadata:
    """What a press release says in its headline and its first sentence."""
    if not (lead := _ANNOUNCES.search(cover)):
        return Metadata()
    opening = cover[cover.rfind("\n", 0, lead.start()) + 1 : lead.start()]
    issuers = list(_LISTED.finditer(opening))
    # A release can be a partner's, or be issued by two companies.
    named = name_alias(given.company) if given.company else ""
    own = len(issuers) == 1 and not (given.ticker or given.cik) and name_alias(issuers[0]["name"]).startswith(named)
    return Metadata(
        form="EARNINGS" if _RESULTS.search(cover, lead.end(), lead.end() + 200) and _named_quarter(cover) else None,
        company=issuers[0]["name"] if own else None,
        ticker=issuers[0]["ticker"] if own else None,
        published=next((day for day in _days(opening) if day <= imported_on), None),
    )


def labelled_drug(cover: str) -> str | None:
    """The drug, if this is US prescribing information, whose opening words are set by regulation."""
    match = _HIGHLIGHTS.search(cover)
    return match[1].strip(" ®™") if match else None


def fiscal_period(pages: list[str], known: Metadata, given: Metadata) -> str | None:
    """The period as the filer names it. What is `given` stands, but a year alone gains its quarter."""
    named = None if given.period_end else given.period
    if named and named.startswith("Q"):
        return named
    if known.period_end and (known.form or "").startswith("10-Q"):
        quarter = _quarter_ending(known.period_end, "\n".join(pages[:_STATEMENT_PAGES]))
        year: int | None = (known.period_end + timedelta(days=91 * (4 - quarter) - 10)).year
    elif (known.form or "").startswith("EARNINGS") and (found := _named_quarter("".join(pages[:1]))):
        quarter, year = found
    else:
        return named
    return f"Q{quarter} {named.removeprefix('FY') if named else year}" if named or year else None


def _quarter_ending(end: date, text: str) -> int:
    """No cover prints it. The length of the year to date tells, or else the end of the last fiscal year."""
    spans = Counter(
        _QUARTERS_IN.get(span.lower()) for span, month in _TO_DATE.findall(text) if month.title() == f"{end:%b}"
    )
    if spans[2] or spans[3]:
        return max((2, 3), key=spans.__getitem__)
    year_ends = Counter(day for printed in _YEAR_END.findall(text) for day in _days(printed))
    recent = (day for day, _ in year_ends.most_common() if 60 < (end - day).days < 310)
    return max(1, round((end - next(recent, date(end.year - 1, 12, 31))).days / 91))


def _named_quarter(cover: str) -> tuple[int, int | None] | None:
    if not (match := _QUARTER.search(cover)):
        return None
    quarter = int(match["digit"] or QUARTERS.index(match["ordinal"].lower()) + 1)
    year = match["before"] or match["after"]
    return quarter, 2000 + int(year) % 100 if year else None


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
