"""The screen over time: one company's quarters, and the days on which the store's figures were fresh."""

from datetime import date, timedelta
from typing import NamedTuple

from assay.model.derived import Metrics
from assay.store.snapshot import Row, Snapshot

# Shares of the most companies that ever had a verdict at once.
_STALE, _FRESH = 0.5, 0.9

# Gold shows one day's metrics. These are all that had been valid by that day.
_SO_FAR = f"""(
    FROM {Metrics.table} WHERE valid_from <= getvariable('as_of')
        AND recorded_from <= getvariable('known_at') AND getvariable('known_at') < coalesce(recorded_to, 'infinity')
)"""


class Fresh(NamedTuple):
    day: date
    verdicts: int
    verdicts_now: int


def last_fresh(snapshot: Snapshot) -> Fresh | None:
    """If most verdicts have lapsed by the reader's date, the last day on which nearly all of them stood."""
    steps = snapshot.rows(
        f"""SELECT day, sum(sum(step)) OVER (ORDER BY day) AS verdicts, lead(day) OVER (ORDER BY day) AS until
            FROM (
                SELECT unnest([valid_from, valid_to]) AS day, unnest([1, -1]) AS step
                FROM {_SO_FAR} WHERE verdict <> 'unknown'
            ) WHERE day <= getvariable('as_of') GROUP BY day ORDER BY day DESC"""
    )
    most = max((step["verdicts"] for step in steps), default=0)
    if not steps or steps[0]["verdicts"] >= _STALE * most:
        return None
    last = next(step for step in steps if step["verdicts"] >= _FRESH * most)
    return Fresh(last["until"] - timedelta(days=1), last["verdicts"], steps[0]["verdicts"])


def first_screened(snapshot: Snapshot, company: Row, since: date | None) -> list[Row]:
    """The first burn and runway that each balance sheet gave. They have yet to pass the gate."""
    return snapshot.rows(
        f"""SELECT ?::TEXT AS ticker, valid_from, balance_sheet_date, liquidity, liquidity_lower_bound, annual_burn,
                   cash_runway_years, liquidity_terms, quarter_terms, ttm_terms
            FROM {_SO_FAR} WHERE company_key = ? AND annual_burn IS NOT NULL AND balance_sheet_date >= ?
            QUALIFY row_number() OVER (PARTITION BY balance_sheet_date ORDER BY valid_from) = 1""",
        [company["ticker"], company["company_key"], since],
    )
