"""Whether a piece speaks of the period that a question names."""

import re
from datetime import date

from assay.model.months import MONTHS
from assay.research.ask.passages.pieces import Piece
from assay.research.ask.passages.question import QUARTERS, Question, looks_ahead
from assay.research.ask.passages.wants import FIGURES
from assay.search.periods import periods_in
from assay.search.shelf import Period

_REPORTED_WITHIN = 75
_FLOW = re.compile(r"(?i)\b(?:sales|revenues?|expenses?|spend\w*|income|earnings|eps|loss|margin)\b")
_PART_YEAR = re.compile(r"(?i)\b(?:quarter|Q[1-4]|(?:three|six|nine) months|half)\b")
_WHOLE_YEAR = re.compile(r"(?i)\b(?:full.year|for the year|years? ended|annual)\b")
_LONGER = re.compile(r"(?i)\b(?:(?:six|nine) months|first half|year.to.date|full.year|years? ended)\b")


def fit(piece: Piece, question: Question) -> float:
    """From 0, if it is of another time, to 1."""
    return min((_fit(piece, period, question) for period in question.route.periods), default=1)


def _fit(piece: Piece, asked: Period, question: Question) -> float:
    document, wants_figure = piece.document, question.want in (*FIGURES, "cause")
    said = " ".join([*(part.text for part in piece.frame), piece.heading * piece.is_row, piece.text])
    if not _years(said) and piece.before:
        said = f"{piece.before.text} {said}"
    if not _years(said) and _years(piece.heading):
        said = f"{piece.heading} {said}"
    years, own = _years(said), document.period
    is_of = bool(own and own.year == asked.year and asked.quarter in (None, own.quarter or 4))
    if asked.quarter and document.kind in ("release", "current report") and document.published:
        is_of = 0 < (document.published - date(asked.year, 3 * asked.quarter, 28)).days < _REPORTED_WITHIN
    if asked.day:
        is_of = asked.day in (document.row["period_end"], document.published)
    # "In its 2024 annual report" dates the document, and not what it says.
    if document.kind in question.route.kinds and (is_of or len(question.route.periods) == 1):
        is_undivided = own and own.year == asked.year and document.kind not in ("call", "quarterly report")
        return 1 if is_of or is_undivided else 0.7 * (asked.year in years and not asked.quarter and looks_ahead(said))
    published = document.published
    is_early = published and published < date(asked.year, 3 * (asked.quarter or 4), 28) and not asked.day
    if is_early and wants_figure and not question.looks_ahead:
        # What was expected of a period, or seen in part of it, is not what it came to.
        is_event = published and published.year == asked.year and not asked.quarter
        if not is_event or looks_ahead(piece.text) or _FLOW.search(question.text):
            return 0
    if asked.day and asked.day in (period.day for _, period in periods_in(said)):
        return 1
    if asked.quarter:
        if _LONGER.search(said) and not re.search(r"(?i)quarter|three months|Q[1-4]", said) and wants_figure:
            return 0
        if asked.year in years and _names_quarter(said, asked.quarter):
            return 1 if is_of else 0.9
        others = any(_names_quarter(said, quarter) for quarter in range(1, 5) if quarter != asked.quarter)
        if is_of and wants_figure and not question.looks_ahead:
            is_annual = not (own and own.quarter) and document.kind == "annual report"
            return 0 if is_annual or (others and not _names_quarter(said, asked.quarter)) else 0.95
        return 0.95 * is_of
    partial = 1.0
    is_quarterly = own and own.quarter and asked.year not in years
    if (
        wants_figure
        and not question.looks_ahead
        and (is_quarterly or _PART_YEAR.search(said))
        and not _WHOLE_YEAR.search(said)
    ):
        # A quarter's sales are not the year's, but what happened in a quarter happened in its year.
        partial = 0 if _FLOW.search(question.text) and not _PART_YEAR.search(question.text) else 0.9
    elif question.looks_ahead and wants_figure and _PART_YEAR.search(piece.text) and not _WHOLE_YEAR.search(piece.text):
        partial = 0.85
    if asked.year in years and not asked.day:
        return partial * (1 if is_of or not wants_figure or question.looks_ahead else 0.92)
    if is_of or (published and published.year == asked.year and not (wants_figure or asked.day)):
        return partial * (0.75 if years else 0.9)
    return 0.85 * (not years and not asked.day and asked.year in _years(f"{piece.heading} {piece.paragraph}"))


def _years(text: str) -> set[int]:
    return {period.year for _, period in periods_in(text)}


def _names_quarter(text: str, quarter: int) -> bool:
    month = MONTHS[3 * quarter - 1]
    named = rf"(?i)\b(?:{QUARTERS[quarter - 1]}[ -](?:fiscal )?quarter|Q{quarter}|{quarter}Q|{month} [23]\d)"
    return bool(re.search(named, text))
