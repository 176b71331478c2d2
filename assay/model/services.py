"""How to reach the outside services: the `[sources]` table of `assay.toml`."""

import os
from pathlib import Path
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, HttpUrl, PositiveFloat, PositiveInt, model_validator

from assay.model.errors import AssayError

EDGAR_PER_SECOND = 10

ExtraName = Literal["ctgov", "orange_book", "purple_book", "drugsfda", "cms", "pubmed", "gdelt"]
# Sources that share the address and the limits of another.
SERVED_BY = {"drugsfda": "openfda"}


def _checked(url: str) -> str:
    HttpUrl(url)
    return url


Url = Annotated[str, AfterValidator(_checked)]
BaseUrl = Annotated[Url, AfterValidator(lambda url: url.rstrip("/"))]


class Services(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, use_attribute_docstrings=True)

    sec_contact: str | None = None
    """Who is asking, with an email address. The SEC refuses requests that do not say."""
    tiingo_key: str | None = Field(default=None, repr=False)
    """Needed for Tiingo's prices."""
    openfda_key: str | None = Field(default=None, repr=False)
    """Raises openFDA's daily allowance."""
    pubmed_key: str | None = Field(default=None, repr=False)
    """Raises PubMed's rate limit."""
    pubmed_email: str | None = None
    """Whom the NCBI can write to before it blocks an address."""
    prices: Literal["yahoo", "tiingo"] = "yahoo"
    """Where daily prices come from."""
    poll_seconds: PositiveInt = 600
    """How often the sensors ask the services."""
    webhook_url: Url | None = Field(default=None, repr=False)
    """Receives each digest once."""

    sec_url: BaseUrl = "https://www.sec.gov"
    sec_data_url: BaseUrl = "https://data.sec.gov"
    dailymed_url: BaseUrl = "https://dailymed.nlm.nih.gov"
    openfda_url: BaseUrl = "https://api.fda.gov"
    yahoo_url: BaseUrl = "https://query2.finance.yahoo.com"
    tiingo_url: BaseUrl = "https://api.tiingo.com"
    ctgov_url: BaseUrl = "https://clinicaltrials.gov"
    orange_book_url: BaseUrl = "https://www.fda.gov"
    purple_book_url: BaseUrl = "https://purplebooksearch.fda.gov"
    purple_book_files_url: BaseUrl = "https://www.accessdata.fda.gov"
    cms_url: BaseUrl = "https://data.cms.gov"
    pubmed_url: BaseUrl = "https://eutils.ncbi.nlm.nih.gov"
    gdelt_url: BaseUrl = "https://api.gdeltproject.org"

    switched_off: frozenset[ExtraName] = frozenset()
    """The extra sources that are never asked."""
    extras_timeout_seconds: PositiveFloat = 4
    """How long a command waits for an extra source that did not answer last time, or was never asked."""
    extras_rest_seconds: float = Field(default=3600, ge=0, le=86_400)
    """How long an extra source is left alone after a failure. It doubles with each next one, up to a day."""
    extras_seconds: float = Field(default=120, ge=0)
    """How long a command goes on with the extra sources, if the others finish sooner."""
    gdelt_seconds: float = Field(default=10, ge=0)
    """The same for GDELT, which answers once in five seconds."""

    timeout_seconds: PositiveFloat = 20
    """How long a service may stay silent."""
    retries: int = Field(default=3, ge=0, le=10)
    """Further attempts after a timeout, a server's error or a damaged body. A refusal gets none."""
    backoff_seconds: float = Field(default=1, ge=0)
    """The wait before the first retry. It doubles for each next one."""
    cool_down_seconds: float = Field(default=600, ge=0)
    """How long a service that has refused is left alone."""
    max_response_mb: PositiveFloat = 256
    """A larger response is a failure. The bulk zips have a limit of their own."""
    requests_per_second: dict[str, PositiveInt] = {}
    """Replaces a service's published limits: for a paid plan, a mirror, or a limit shared with other machines."""
    bulk_from: PositiveInt = 500
    """EDGAR's bulk zips are used when this many companies are new to the store."""
    pace_folder: Path = Path("~/.cache/assay/pace")
    """Where processes count their requests together. It is outside the store, as the limits are not per store."""

    @model_validator(mode="after")
    def _within_edgars_limit(self) -> Self:
        at_the_sec = any(url.endswith(".sec.gov") for url in (self.sec_url, self.sec_data_url))
        if at_the_sec and self.requests_per_second.get("edgar", 0) > EDGAR_PER_SECOND:
            raise ValueError(f"the SEC allows no more than {EDGAR_PER_SECOND} requests a second")
        return self

    @property
    def secrets(self) -> list[str]:
        """The names of those that are set here, and not in the environment."""
        return [name for name, field in type(self).model_fields.items() if not field.repr and getattr(self, name)]

    def base(self, source: str) -> str:
        return str(getattr(self, f"{SERVED_BY.get(source, source)}_url"))

    def credential(self, name: Literal["sec_contact", "tiingo_key", "openfda_key", "pubmed_key"]) -> str | None:
        """The environment's value as it is now, or else the file's."""
        value = (os.environ.get(f"ASSAY_{name.upper()}") or getattr(self, name) or "").strip()
        if not (value.isascii() and value.isprintable()):
            raise AssayError(f"{name} is sent with each request, so it must be one line of ASCII")
        return value or None
