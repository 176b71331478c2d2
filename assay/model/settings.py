"""The settings in a store's `assay.toml`."""

import tomllib
from datetime import date
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, PositiveFloat, PositiveInt, model_validator

from assay.model.errors import AssayError
from assay.model.identifiers import as_cik
from assay.model.metadata import complaint
from assay.model.roles import ModelSettings
from assay.model.services import Services
from assay.model.success import Priors

SPECIALISTS = {
    "0001263508": "Baker Bros. Advisors",
    "0001346824": "RA Capital Management",
    "0001224962": "Perceptive Advisors",
    "0001056807": "BVF",
    "0001055951": "OrbiMed Advisors",
    "0001009258": "Deerfield Management",
    "0001633313": "Avoro Capital Advisors",
    "0001839948": "TCG Crossover Management",
    "0001855655": "Paradigm Biocapital Advisors",
    "0001920938": "Braidwell",
}


class SqlLimits(BaseModel):
    """What one query of a person or an agent may use."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, use_attribute_docstrings=True)

    seconds: float = Field(default=30, gt=0, le=86_400)
    memory_mb: PositiveInt = 2048
    spill_mb: int = Field(default=4096, ge=0)
    """Temporary files, for what does not fit in memory."""
    result_mb: PositiveInt = 256
    """The rows returned, as text."""
    result_rows: PositiveInt = 1_000_000


class SearchSettings(BaseModel):
    """The older spellings of the roles embed and rerank."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    embedding_model: str | None = None
    reranker: str | None = None


class ExportSettings(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", use_attribute_docstrings=True)

    delta: str | None = None
    """The folder or URI of the Delta tables that each refresh updates."""
    tables: tuple[str, ...] = ()
    """By default, all."""


class Settings(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, use_attribute_docstrings=True)

    specialists: tuple[Annotated[str, BeforeValidator(as_cik)], ...] = tuple(SPECIALISTS)
    """The CIKs of the funds that count as specialists."""
    core_plus_holders: int = Field(default=3, ge=2)
    """Specialists needed for Core+."""
    runway_years: PositiveFloat = 2.0
    """The Danger Zone needs a runway below this."""
    burn_to_cap: PositiveFloat = 0.25
    """The Danger Zone needs annual burn above this share of the market cap."""
    burn_basis: Literal["quarter", "ttm"] = "quarter"
    """Annual burn is the latest `quarter` times four, or the last four quarters (`ttm`)."""
    liquidity_basis: Literal["cash_and_securities", "cash"] = "cash_and_securities"
    """Liquidity is `cash_and_securities`, or `cash` alone."""
    market_cap_basis: Literal["latest", "stated", "price"] = "latest"
    """A `stated` market cap, `price` times shares, or the `latest` of the two."""
    burn_disagreement: float = Field(default=2.0, gt=1)
    """The two burn rates disagree when one is more than this many times the other."""
    quote_max_age_days: int = Field(default=100, ge=0, le=36_500)
    """An older quote is stale."""
    balance_sheet_max_age_days: int = Field(default=200, ge=0, le=36_500)
    """An older balance sheet or share count is stale."""
    success: Priors = Priors()
    """The base rates and adjustments of `assay success`."""
    workers: PositiveInt | None = None
    """Processes that parse. By default one for each core."""
    demo_clock: date | None = None
    """Set by `assay demo`: marks the store as the demo's, and pins its today."""
    sources: Services = Field(default=Services(), exclude=True)
    """The outside services. They decide no result and hold keys, so no recipe or snapshot records them."""
    engine: Literal["embedded", "spark"] = Field(default="embedded", exclude=True)
    """Where parsing and the metrics run. Both give the same rows, so a change recomputes nothing."""
    sql: SqlLimits = Field(default=SqlLimits(), exclude=True)
    """They too decide no result, and apply from the next query."""
    search: SearchSettings = Field(default=SearchSettings(), exclude=True)
    """Read into `models`, which alone is consulted."""
    models: ModelSettings = Field(default=ModelSettings(), exclude=True)
    """They decide nothing that a run derives, and apply from the next command."""
    export: ExportSettings = Field(default=ExportSettings(), exclude=True)
    """It only copies what was published."""

    @model_validator(mode="before")
    @classmethod
    def _with_older_spellings(cls, stated: dict[str, Any]) -> dict[str, Any]:
        for older, role in ("embedding_model", "embed"), ("reranker", "rerank"):
            search, models = stated.get("search"), stated.get("models", {})
            if isinstance(search, dict) and isinstance(search.get(older), str) and isinstance(models, dict):
                if role in models:
                    raise ValueError(f"[search] {older} and [models.{role}] set the same role. Remove the first")
                stated = stated | {"models": models | {role: {"model": search[older]}}}
        return stated

    @classmethod
    def read(cls, path: Path) -> Self:
        try:
            return cls.model_validate(tomllib.loads(path.read_text("utf-8-sig")) if path.exists() else {})
        except ValueError as error:
            raise AssayError(f"{path}: {complaint(error)}") from None
