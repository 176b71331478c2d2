"""What was known of a company on each day on which any of it changed or went stale."""

import numpy as np
import pandas as pd

from assay.model.settings import Settings
from assay.model.time import A_YEAR
from assay.signals.ownership import holder_steps
from assay.signals.timelines import STEP, latest, turning_days, valid_on

_DAY = pd.Timedelta(days=1)
# Period ends within a week of each other are one quarter's.
_WEEK = 7 * _DAY


def known_inputs(
    quarters: pd.DataFrame,
    shares: pd.DataFrame,
    quotes: pd.DataFrame,
    positions: pd.DataFrame,
    portfolios: pd.DataFrame,
    settings: Settings,
) -> pd.DataFrame:
    sheets, counts, holders = _balance_sheets(quarters, settings), _share_counts(shares), holder_steps(positions)
    # A company is screened from its first balance sheet, or from the first 13F in which a specialist holds it.
    first_day = pd.concat([sheets[STEP], holders[STEP]]).groupby("company_key").day.min()
    quotes = quotes[quotes.company_key.isin(first_day.index)].rename(columns={"valid_from": "day"})
    caps, closes = _stated_caps(quotes), _quotes(quotes, "close", "close")
    reporting_since = portfolios.groupby("manager_cik").valid_from.min().sort_values()

    days = pd.concat(
        part.astype({"day": "datetime64[us]"})
        for part in [
            *(steps[STEP] for steps in (sheets, counts, holders, caps, closes)),
            _expiries(sheets, "balance_sheet_date", settings.balance_sheet_max_age_days),
            _expiries(counts, "shares_date", settings.balance_sheet_max_age_days),
            _expiries(caps, "cap_date", settings.quote_max_age_days),
            _expiries(closes, "close_date", settings.quote_max_age_days),
            first_day.reset_index()[["company_key"]].merge(reporting_since.rename("day"), how="cross"),
        ]
    ).drop_duplicates()
    known = days[days.day >= first_day.reindex(days.company_key).to_numpy()]
    for steps in (sheets, counts, holders, caps, closes):
        known = latest(known, steps)
    known["specialists_reporting"] = np.searchsorted(reporting_since.to_numpy(), known.day.to_numpy(), side="right")
    return _with_splits(known, _quotes(quotes, "split", "split"))


def _balance_sheets(quarters: pd.DataFrame, settings: Settings) -> pd.DataFrame:
    """The latest balance sheet, with the operating cash flow of the quarter and of the year that end with it."""
    measure = "cash" if settings.liquidity_basis == "cash" else "liquidity"
    balances, flows = (quarters[quarters.measure == name] for name in (measure, "operating_cash_flow"))
    days = turning_days(pd.concat([balances, flows]))
    valid = valid_on(days, balances).assign(in_dollars=lambda rows: rows.unit == "USD")
    sheets = valid.sort_values(["period_end", "in_dollars", "unit"]).drop_duplicates(STEP, keep="last")
    sheets = sheets[[*STEP, "unit", "period_end", "value", "lower_bound", "terms", "claim_class"]].set_axis(
        [*STEP, "currency", "balance_sheet_date", "liquidity", "lower_bound", "liquidity_terms", "liquidity_class"],
        axis=1,
    )

    flows = valid_on(sheets[[*STEP, "currency", "balance_sheet_date"]], flows).sort_values(
        "period_end", ascending=False
    )
    before = flows.balance_sheet_date - flows.period_end
    flows = flows[(flows.unit == flows.currency) & before.between(-_WEEK, 300 * _DAY)]
    quarter = flows[(flows.balance_sheet_date - flows.period_end).abs() <= _WEEK].drop_duplicates(STEP)
    quarter = quarter[[*STEP, "value", "terms", "claim_class"]].set_axis(
        [*STEP, "quarter_flow", "quarter_terms", "quarter_class"], axis=1
    )
    year = flows.groupby(STEP).agg(
        ttm_flow=("value", "sum"),
        ttm_terms=("terms", " ".join),
        ttm_classes=("claim_class", " ".join),
        quarters=("value", "size"),
        start=("period_start", "min"),
        end=("period_end", "max"),
    )
    year = year[(year.quarters == 4) & (year.end - year.start).between(A_YEAR[0] * _DAY, A_YEAR[-1] * _DAY)]
    for part in (sheets, quarter, year[["ttm_flow", "ttm_terms", "ttm_classes"]].reset_index()):
        days = days.merge(part, on=STEP, how="left")
    return days


def _share_counts(shares: pd.DataFrame) -> pd.DataFrame:
    shares = shares[(shares.measure == "shares_outstanding") & (shares.value > 0)]
    counts = valid_on(turning_days(shares), shares).sort_values("period_end").drop_duplicates(STEP, keep="last")
    return counts[[*STEP, "period_end", "value", "terms"]].set_axis(
        [*STEP, "shares_date", "shares", "share_terms"], axis=1
    )


def _quotes(quotes: pd.DataFrame, measure: str, name: str) -> pd.DataFrame:
    columns = {"value": name, "terms": f"{name}_terms", "claim_class": f"{name}_class"}
    chosen = quotes[quotes.measure == measure]
    return chosen[[*STEP, *columns]].rename(columns=columns).assign(**{f"{name}_date": chosen.day})


def _stated_caps(quotes: pd.DataFrame) -> pd.DataFrame:
    """Each stated cap, with the share count that it implies where the same day has a price."""
    caps = _quotes(quotes, "market_cap", "cap").merge(
        _quotes(quotes, "close", "close")[[*STEP, "close"]], on=STEP, how="left"
    )
    return caps.assign(implied_shares=caps.cap / caps.close).drop(columns="close")


def _expiries(steps: pd.DataFrame, column: str, max_age_days: int) -> pd.DataFrame:
    """The first day on which each input is too old, unless a newer one has come by then."""
    steps = steps.sort_values(STEP)
    expiry = steps[column] + (max_age_days + 1) * _DAY
    superseded = steps.groupby("company_key").day.shift(-1) <= expiry
    return steps[STEP].assign(day=expiry)[~superseded & (expiry > steps.day)]


def _with_splits(known: pd.DataFrame, splits: pd.DataFrame) -> pd.DataFrame:
    """A reverse split between the share count and the price would otherwise multiply the cap."""
    pairs = known[[*STEP, "shares_date", "close_date"]].merge(splits.drop(columns="day"), on="company_key")
    since = pairs[(pairs.split_date > pairs.shares_date) & (pairs.split_date <= pairs.close_date)].sort_values(
        "split_date"
    )
    factors = since.groupby(STEP).agg(split=("split", "prod"), split_terms=("split_terms", " ".join))
    return known.merge(factors.reset_index(), on=STEP, how="left")
