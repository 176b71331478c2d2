"""Whether a company left the market, and whether a buyer took it."""

from collections.abc import Sequence
from datetime import date, timedelta
from typing import NamedTuple

from assay.model.locator import ClaimClass

# A tender offer is listed under its bidder too, and an exchange files Form 25 for each note that matures.
_OFFERS = {"SC 14D9", "SC14D9C", "SC 13E3", "PREM14A", "DEFM14A", "PREM14C", "DEFM14C"}
_TENDER = "SC TO-T"
_DELISTINGS = {"25", "25-NSE"}
_DEREGISTRATIONS = {"15", "15-12B", "15-12G", "15-15D", "15F-12B", "15F-12G", "15F-15D"}
ENDINGS = _DELISTINGS | _DEREGISTRATIONS
_REPORTS = {"10-K", "10-Q", "10-KT", "20-F", "40-F"}
_TERMINATION, _BANKRUPTCY, _CHANGE_OF_CONTROL = "1.02", "1.03", "5.01"

# The longest wait between two reports, which is that from a third quarter's to a late annual one.
SILENCE = timedelta(days=160)
_LONGEST_DEAL = timedelta(days=548)
# A completed merger ends the target's loan agreements, under the same Item as a merger that fails.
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
        if (offer := _offer(around, left.day, _OFFERS | {_TENDER} if is_final else _OFFERS)) or is_final:
            return Exit(left, known_on, offer)
    return None


def _offer(filings: list[Filing], left_on: date, forms: set[str]) -> Filing | None:
    """The first offer since any deal fell through. A change of control shows that none did."""
    ended = [
        each.day
        for each in filings
        if _has(each, _BANKRUPTCY) or (_has(each, _TERMINATION) and each.day < left_on - _CLOSING)
    ]
    changed_hands = any(_has(each, _CHANGE_OF_CONTROL) and each.day >= left_on - _CLOSING for each in filings)
    since = date.min if changed_hands else max(ended, default=date.min)
    return next((each for each in filings if each.form in forms and since <= each.day <= left_on), None)


def _has(filing: Filing, item: str) -> bool:
    return item in (filing.items or "").split(",")
