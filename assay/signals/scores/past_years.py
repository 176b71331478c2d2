"""Each company's last year as it was known on each day: how its share count grew, and what it earned and lost."""

from datetime import date, timedelta

import pandas as pd

from assay.signals.scores.shares import WEEK, Shares, figures_by_company
from assay.signals.timelines import STEP, as_intervals, latest, turning_days, valid_on

# From the end of the latest quarter to that of the fourth latest, with room for a 53-week year.
_THREE_QUARTERS = pd.Timedelta(days=300)
_LOOKING_BACK = timedelta(days=550)


def past_years(figures: pd.DataFrame, quarters: pd.DataFrame) -> pd.DataFrame:
    growth = pd.DataFrame(
        [
            (key, day, *_growth(Shares(own["shares_outstanding"], own["split"], day - _LOOKING_BACK, day)))
            for key, own in figures_by_company(figures).items()
            for day in sorted({figure.published for figure in own["shares_outstanding"] + own["split"]})
        ],
        columns=[*STEP, "share_growth", "growth_terms"],
    ).astype({"day": "datetime64[us]"})
    income = _income(quarters[quarters.measure.isin(["net_income", "revenue"]) & (quarters.unit == "USD")])
    days = pd.concat([growth[STEP], income[STEP]]).drop_duplicates()
    return as_intervals(latest(latest(days, growth), income))


def _growth(shares: Shares) -> tuple[float | None, str | None]:
    last = shares.counts[-1].day if shares.counts else date.max
    # The dates of cover pages wander by some weeks from one year to the next.
    first = shares.on(last - timedelta(days=365) + 3 * WEEK)
    if first and (rise := shares.rises(first, last)[-1]).is_whole:
        return rise.value, " ".join(figure.terms for figure in rise.figures)
    return None, None


def _income(quarters: pd.DataFrame) -> pd.DataFrame:
    """At a yearly rate, from as many of the last four quarters as are known."""
    days = turning_days(quarters)
    valid = valid_on(days, quarters).sort_values("period_end")
    valid = valid[valid.groupby(STEP).period_end.transform("max") - valid.period_end <= _THREE_QUARTERS]
    for measure, name, sign in ("net_income", "net_loss", -1), ("revenue", "revenue", 1):
        year = valid[valid.measure == measure].groupby(STEP)
        columns = {f"annual_{name}": sign * 4 * year.value.mean(), f"{name}_terms": year.terms.agg(" ".join)}
        days = days.join(pd.DataFrame(columns), on=STEP)
    return days
