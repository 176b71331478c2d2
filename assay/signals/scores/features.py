"""What a model is shown of a company. Training and scoring both take it from here."""

from collections.abc import Callable, Sequence

import numpy as np
import numpy.typing as npt
import pandas as pd

from assay.model.scores import OVER_CAP
from assay.signals.timelines import STEP, latest

Array = npt.NDArray[np.float64]

_OF_METRICS = [
    *("danger_zone", "liquidity", "market_cap", "cash_runway_years"),
    *("burn_to_cap_ratio", "ttm_burn", "below_cash", "specialist_count", "claim_class"),
]
_OF_PAST_YEAR = ["share_growth", "annual_net_loss", "annual_revenue"]
# The cap on runway, which also stands for a company that generates cash.
_ENDLESS_YEARS = 10.0

# Each is bounded, and most are logarithms, so that no one company's extreme sets a weight.
_SCALES: dict[str, Callable[[Array], Array]] = {
    **dict.fromkeys(["burn_to_cap_ratio", *OVER_CAP], lambda ratio: np.log(ratio.clip(0.01, 3))),
    "cash_runway_years": lambda years: np.log(np.nan_to_num(years, nan=_ENDLESS_YEARS).clip(0.1, _ENDLESS_YEARS)),
    "market_cap": lambda dollars: np.log(dollars.clip(1e6, 1e11)),
    # A company with no revenue has no such line to report.
    "annual_revenue": lambda dollars: np.log(np.nan_to_num(dollars).clip(1e6, 1e10)),
    "share_growth": lambda rise: np.log(rise.clip(0, 1) + 0.01),
    "specialist_count": lambda holders: holders.clip(0, 8),
    "below_cash": np.asarray,
    "danger_zone": np.asarray,
}


def features(rows: pd.DataFrame, names: Sequence[str]) -> Array:
    """One column for each name. What is unknown is NaN."""

    def column(name: str) -> Array:
        if name in OVER_CAP:
            return column(OVER_CAP[name]) / column("market_cap")
        return np.asarray(rows[name].astype("Float64").to_numpy(float, na_value=np.nan), float)

    return np.column_stack([_SCALES[name](column(name)) for name in names])


def steps_of(metrics: pd.DataFrame, past_years: pd.DataFrame) -> pd.DataFrame:
    """Every input, from each day on which any of them changed."""
    parts = [
        rows.rename(columns={"valid_from": "day"})[STEP + names]
        for rows, names in ((metrics, _OF_METRICS), (past_years, _OF_PAST_YEAR))
    ]
    steps = pd.concat(part[STEP] for part in parts).drop_duplicates()
    for part in parts:
        steps = latest(steps, part)
    return steps
