"""Whether a company left the market, and whether a buyer took it."""

from collections.abc import Sequence
from datetime import date, timedelta
from typing import NamedTuple

from assay.model.locator import ClaimClass

# A tender offer is listed under its bidder too, and an exchange files Form 25 for each note that matures.
_OFFERS = {"SC 14D9", "SC14D9C", "SC 13E3", "PREM14A", "DEFM14A", "PREM14C", "DEFM14C"}
_OF_EITHER_SIDE = {"SC TO-T", "425"}
_DELISTINGS = {"25", "25-NSE"}
_DEREGISTRATIONS = {"15", "15-12B", "15-12G", "15-15D", "15F-12B", "15F-12G", "15F-15D"}
ENDINGS = _DELISTINGS | _DEREGISTRATIONS
_REPORTS = {"10-K", "10-Q", "10-KT", "20-F", "40-F"}
# The Items of an 8-K: a terminated agreement, a bankruptcy or a notice of delisting; and a change of control.
_SETBACKS, _CHANGE_OF_CONTROL = {"1.02", "1.03", "3.01"}, {"5.01"}

# The longest wait between two reports, which is that from a third quarter's to a late annual one.
SILENCE = timedelta(days=160)
_LONGEST_DEAL = timedelta(days=548)
# A completed merger ends the target's loans and its listing, under the same Items as a failure does.
_CLOSING = timedelta(days=7)


class Filing(NamedTuple):
    day: date
    form: str
    items: str | None
    locator: str
    claim_class: ClaimClass


class Exit(NamedTuple):
    left: Filing
    known_on: date
    offer: Filing | None
    """The first filing of the deal. None if the company left without one."""


def find_exit(filings: Sequence[Filing], reported_on: Sequence[date]) -> Exit | None:
    """The first delisting after which the company fell silent. It is known once that silence has run its length."""
    filings = sorted(filings)
    reports = [*reported_on, *(filing.day for filing in filings if filing.form in _REPORTS)]
    for left in filings:
        known_on = left.day + SILENCE
        if left.form not in ENDINGS or any(left.day < day <= known_on for day in reports):
            continue
        is_final = any(left.day <= each.day <= known_on and each.form in _DEREGISTRATIONS for each in filings)
        around = [each for each in filings if left.day - _LONGEST_DEAL <= each.day <= left.day + _CLOSING]
        if (offer := _offer(around, left.day, is_final)) or is_final:
            return Exit(left, known_on, offer)
    return None


def _offer(filings: list[Filing], left_on: date, is_final: bool) -> Filing | None:
    """The first filing of the last deal. A setback ends a deal, unless the company changed hands all the same."""
    closings = [each for each in filings if _has(each, _CHANGE_OF_CONTROL) and each.day >= left_on - _CLOSING]
    forms = _OFFERS | _OF_EITHER_SIDE if is_final or closings else _OFFERS
    offers = [each for each in filings if each.form in forms and each.day <= left_on]
    until = offers[-1].day if closings and offers else date.max
    since = max((each.day for each in filings if _has(each, _SETBACKS) and each.day < until), default=date.min)
    return next(iter([each for each in offers if each.day > since] or closings * is_final), None)


def _has(filing: Filing, items: set[str]) -> bool:
    return not items.isdisjoint((filing.items or "").split(","))
