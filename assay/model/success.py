"""The table behind a probability of success: `[success]` in `assay.toml`, laid over these defaults."""

import re
from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field, field_validator

Stage = Literal["phase_1", "phase_2", "phase_3", "filing"]
STAGES: tuple[Stage, ...] = ("phase_1", "phase_2", "phase_3", "filing")
_BIO = "BIO, Clinical Development Success Rates and Contributing Factors 2011-2020"
_ASSUMED = "Assay's default, which is not estimated from data"
_Rate = Annotated[float, Field(ge=0, le=1)]


class _Table(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, use_attribute_docstrings=True)


class BaseRates(_Table):
    """The share of programs that pass from each stage to the next."""

    phase_1: _Rate
    phase_2: _Rate
    phase_3: _Rate
    filing: _Rate
    source: str


class Adjustment(_Table):
    change: float = Field(ge=-1, le=1)
    """What it adds to the chance of the next transition."""
    source: str = Field(min_length=1)
    """Where the number comes from."""


_RATES = {
    "base_rates": BaseRates(phase_1=0.520, phase_2=0.289, phase_3=0.578, filing=0.906, source=_BIO),
    "oncology": BaseRates(phase_1=0.488, phase_2=0.246, phase_3=0.477, filing=0.920, source=f"{_BIO}, oncology"),
}
_CHANGES = {
    "missed_primary_endpoint": -0.18,
    "stopped_for_futility": -0.18,
    "stopped_for_safety": -0.15,
    "clinical_hold": -0.10,
    "cvr": 0.06,
}
_ADJUSTMENTS = {name: Adjustment(change=change, source=_ASSUMED) for name, change in _CHANGES.items()}


def adjustment_name(text: str) -> str:
    return re.sub(r"[\s_-]+", "_", text.strip().lower())


class Priors(_Table):
    base_rates: BaseRates = _RATES["base_rates"]
    oncology: BaseRates = _RATES["oncology"]
    adjustments: dict[str, Adjustment] = _ADJUSTMENTS

    @field_validator("base_rates", "oncology", mode="before")
    @classmethod
    def _over_default_rates(cls, given: Any, field: Any) -> Any:
        """A rate that a person has changed is no longer BIO's."""
        edited = {"source": "assay.toml, and BIO's for any rate that it leaves out"}
        return _RATES[field.field_name].model_dump() | edited | given if isinstance(given, dict) else given

    @field_validator("adjustments", mode="before")
    @classmethod
    def _over_default_adjustments(cls, given: Any) -> Any:
        if not isinstance(given, dict):
            return given
        return _ADJUSTMENTS | {adjustment_name(name): each for name, each in given.items()}
