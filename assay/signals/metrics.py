"""RA Capital's Semper Maior metrics. This, with the rule in `danger_zone`, is their only definition.

Flags are nullable, and null means unknown.
"""

from typing import Any

import numpy as np
import pandas as pd

from assay.model.settings import Settings
from assay.signals.danger_zone import IS_DANGER, Position
from assay.signals.timelines import STEP

_IMPLAUSIBLE_RISE = 5


def semper_maior(known: pd.DataFrame, settings: Settings) -> pd.DataFrame:
    """The metrics on each row of `known_inputs`."""
    foreign = known.currency.notna() & (known.currency != "USD")
    stale_sheet = _older(known, "balance_sheet_date", settings.balance_sheet_max_age_days)
    usable = known.liquidity.notna() & ~foreign & ~stale_sheet
    liquidity = known.liquidity.where(usable)
    lower_bound = known.lower_bound.astype("boolean").where(usable)
    at_least = lower_bound.fillna(False)

    quarter_burn = (0 - 4 * known.quarter_flow.where(usable)).clip(lower=0)
    ttm_burn = (0 - known.ttm_flow.where(usable)).clip(lower=0)
    burn = ttm_burn if settings.burn_basis == "ttm" else quarter_burn
    market = _market_cap(known, settings)
    cap = market.market_cap

    def runway(rate: pd.Series) -> pd.Series:
        return liquidity / rate.where(rate > 0)

    positions = list(map(Position, _plain(liquidity), _plain(lower_bound), _plain(cap)))
    verdicts = [each.verdict(rate, settings) for each, rate in zip(positions, _plain(burn), strict=True)]
    disagreements = [
        each.burns_disagree(quarter, ttm, settings)
        for each, quarter, ttm in zip(positions, _plain(quarter_burn), _plain(ttm_burn), strict=True)
    ]
    below_cash = _flag(cap < liquidity, cap, liquidity)
    holders = known.holders.fillna(0).where(known.specialists_reporting > 0).astype("Int64")

    needs_cap = cap.isna() & (burn != 0)
    reasons = [
        _say(known.liquidity.isna(), "no balance sheet"),
        _say(foreign, "reports in " + known.currency.astype(str) + ", not in dollars"),
        _say(stale_sheet & ~foreign, "the balance sheet of " + _iso(known.balance_sheet_date) + " is stale"),
        _say(
            usable & burn.isna(),
            f"no operating cash flow for the {'four quarters' if settings.burn_basis == 'ttm' else 'quarter'} ended "
            + _iso(known.balance_sheet_date),
        ),
        market.reason.where(needs_cap | usable, ""),
        _say(
            at_least,
            "liquidity is a lower bound: its source may lack securities for " + _iso(known.balance_sheet_date),
        ),
    ]
    return known[STEP].assign(
        verdict=np.array(verdicts, object),
        danger_zone=pd.array([IS_DANGER[verdict] for verdict in verdicts], "boolean"),
        reason=np.array(["; ".join(filter(None, parts)) or None for parts in zip(*reasons, strict=True)], object),
        liquidity=liquidity,
        liquidity_lower_bound=lower_bound,
        balance_sheet_date=known.balance_sheet_date,
        annual_burn=burn,
        **{name: market[name] for name in market.columns.drop(["reason", "claim_class"])},
        cash_runway_years=runway(burn),
        burn_to_cap_ratio=burn / cap,
        below_cash=below_cash.mask(at_least & ~below_cash.fillna(True)),
        ttm_burn=ttm_burn,
        ttm_runway_years=runway(ttm_burn),
        burn_disagrees=pd.array(disagreements, "boolean"),
        specialist_count=holders,
        specialists_reporting=known.specialists_reporting,
        ownership_tier=(holders > 0).astype("Int64") + (holders >= settings.core_plus_holders).astype("Int64"),
        claim_class=_weakest(
            known.liquidity_class, known.quarter_class, known.ttm_classes, market.claim_class, settings
        ),
        liquidity_terms=known.liquidity_terms.where(usable),
        quarter_terms=known.quarter_terms.where(usable),
        ttm_terms=known.ttm_terms.where(usable),
        holder_terms=known.holder_terms,
    )


def _market_cap(known: pd.DataFrame, settings: Settings) -> pd.DataFrame:
    basis = settings.market_cap_basis
    shares = known.shares * known.split.astype(float).fillna(1)
    has_close = known.close.notna() & ~_older(known, "close_date", settings.quote_max_age_days) & (basis != "stated")
    has_shares = shares.notna() & ~_older(known, "shares_date", settings.balance_sheet_max_age_days)
    has_cap = known.cap.notna() & ~_older(known, "cap_date", settings.quote_max_age_days) & (basis != "price")
    # A depositary share can stand for many ordinary ones. A stated cap that implies another share count reveals it.
    other_shares = ((known.implied_shares / shares).apply(np.log2).abs() > 1) & known.split.isna()
    stated = has_cap & ~(has_close & has_shares & (known.close_date > known.cap_date) & ~other_shares)
    # A reverse split that the price file does not report would multiply the cap, and so clear the most distressed.
    leapt = has_cap & ~stated & (known.close * shares > _IMPLAUSIBLE_RISE * known.cap)
    priced = has_close & has_shares & ~stated & ~leapt

    last_quote = known[{"stated": ["cap_date"], "price": ["close_date"]}.get(basis, ["cap_date", "close_date"])].max(
        axis=1
    )
    reason = pd.Series("no market cap or price", index=known.index)
    reason = reason.mask(last_quote.notna(), "the quote of " + _iso(last_quote) + " is stale")
    reason = reason.mask(has_close, "a price, but no recent share count")
    reason = reason.mask(
        leapt, f"the price gives over {_IMPLAUSIBLE_RISE} times the cap of " + _iso(known.cap_date) + ": a split?"
    )
    with_splits = known.close_terms.astype(str) + (" " + known.split_terms.astype(str)).where(known.split.notna(), "")
    return pd.DataFrame(
        {
            "market_cap": (known.close * shares).where(priced, known.cap.where(stated)),
            "market_cap_basis": _say(priced, "price").mask(stated, "stated").where(priced | stated),
            "quote_date": known.close_date.where(priced, known.cap_date.where(stated)),
            "quote_terms": with_splits.where(priced, known.cap_terms.where(stated)),
            "share_terms": known.share_terms.where(priced),
            "claim_class": known.close_class.where(priced, known.cap_class.where(stated)),
            "reason": reason.mask(priced | stated, ""),
        }
    )


def _plain(column: pd.Series) -> list[Any]:
    """Python's own values, with None for each kind of null."""
    return column.astype(object).where(column.notna(), None).tolist()


def _older(known: pd.DataFrame, column: str, days: int) -> pd.Series:
    return known.day - known[column] > pd.Timedelta(days=days)


def _flag(holds: pd.Series, *inputs: pd.Series) -> pd.Series:
    """A comparison, left unknown where any input is."""
    return holds.astype("boolean").where(pd.concat(inputs, axis=1).notna().all(axis=1))


def _say(where: pd.Series, text: "str | pd.Series") -> pd.Series:
    return pd.Series(text, index=where.index, dtype=object).where(where.astype(bool), "")


def _iso(days: pd.Series) -> pd.Series:
    return days.astype(str)


def _weakest(liquidity: pd.Series, quarter: pd.Series, ttm: pd.Series, cap: pd.Series, settings: Settings) -> pd.Series:
    if settings.demo_clock:
        return pd.Series("synthetic", index=cap.index)
    classes = liquidity.astype(str) + (ttm if settings.burn_basis == "ttm" else quarter).astype(str) + cap.astype(str)
    return _say(classes.str.contains("background") | liquidity.isna(), "background").replace("", "derived")
