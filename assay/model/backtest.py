"""What a backtest reports. A measure's `_low` and `_high` hold 95% of its resamplings by company."""

from datetime import date
from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field

from assay.model.scores import OutcomeName

_Low = Annotated[float | None, Field(description="The low end of its 95% interval.")]
_High = Annotated[float | None, Field(description="The high end of its 95% interval.")]


class _Reported(BaseModel):
    model_config = ConfigDict(use_attribute_docstrings=True)


class Bin(_Reported):
    rows: int
    """The forecasts in it."""
    forecast: float
    """Their mean."""
    observed: float | None
    """The share of them that came true."""
    observed_low: _Low
    observed_high: _High


class _Ranked(_Reported):
    rows: int
    """The company-quarters that were forecast."""
    events: int
    """Those in which the outcome happened."""
    auc: float | None = None
    """The chance that one in which it happened was ranked above one in which it did not."""
    auc_low: _Low = None
    auc_high: _High = None


class Fold(_Ranked):
    observed_on: date
    """The quarter's end on which the forecasts were made."""


class Subset(_Ranked):
    subset: str
    """The companies: those burning cash, or those with no firm verdict, which the other measures leave out."""


class _Subject(_Reported):
    outcome: OutcomeName
    """diluted or acquired, within 12 months."""
    model: str
    """served, network, logistic, burn_to_cap (alone) or danger_zone (the flag)."""


class Backtested(_Ranked, _Subject):
    auc_over_burn_to_cap: float | None = None
    """Its AUC less that of burn over market cap, on the same rows."""
    auc_over_burn_to_cap_low: _Low = None
    auc_over_burn_to_cap_high: _High = None
    brier: float | None = None
    """The mean squared error of its probabilities."""
    brier_low: _Low = None
    brier_high: _High = None
    calibration_error: float | None = None
    """The mean gap between the forecast and the observed rate, over the bins of `calibration`."""
    calibration_error_low: _Low = None
    calibration_error_high: _High = None
    lift: float | None = None
    """The rate in each quarter's top tenth, over the rate of all."""
    lift_low: _Low = None
    lift_high: _High = None
    companies: int
    """The companies that were forecast."""
    first_observed_on: date | None
    """The first quarter's end."""
    last_observed_on: date | None
    """The last."""
    note: str | None
    """Why nothing was measured. Null if it was."""
    survivorship: str
    """Which companies and windows the measures lack."""
    calibration: list[Bin] = []
    """Each fifth of the forecasts, the lowest first."""
    subsets: list[Subset] = []
    """The ranking within some kinds of company."""
    quarters: list[Fold] = []
    """Each quarter's forecasts alone."""
