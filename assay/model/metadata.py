"""What a catalog says of a file, and what the ledger keeps of it."""

import re
from datetime import date, datetime, timedelta
from typing import Annotated, Self

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, ValidationError

from assay.model.identifiers import as_accession, as_cik, as_ticker, best_alias
from assay.model.locator import FILE_ID_LENGTH

FISCAL_PERIOD = re.compile(
    r"(?:FY\s*)?(?P<year>\d{4})(?:[\s-]*(?P<after>Q[1-4]))?|(?P<before>Q[1-4])[\s-]*(?P<of>\d{4})", re.I
)


def _as_period(text: str) -> str:
    if match := FISCAL_PERIOD.fullmatch(text):
        quarter, year = match["after"] or match["before"], match["year"] or match["of"]
        return f"{quarter.upper()} {year}" if quarter else f"FY{year}"
    return date.fromisoformat(text).isoformat()


class Metadata(BaseModel):
    """What files cannot say about themselves."""

    model_config = ConfigDict(frozen=True, extra="forbid", str_strip_whitespace=True)

    ticker: Annotated[str, AfterValidator(as_ticker)] | None = None
    cik: Annotated[str, BeforeValidator(as_cik)] | None = None
    company: str | None = None
    form: Annotated[str, AfterValidator(str.upper)] | None = None
    period: Annotated[str, AfterValidator(_as_period)] | None = None
    published: date | None = None
    accession: Annotated[str, AfterValidator(as_accession)] | None = None
    url: str | None = None
    confidential: bool | None = None
    """Only a local model may see the file. None is silence, which leaves an earlier mark as it is."""

    def over(self, other: "Metadata") -> Self:
        """These values, with `other`'s wherever these are silent."""
        return self.model_copy(update={name: value for name, value in other if getattr(self, name) is None})

    def correcting(self, earlier: "Metadata") -> Self:
        """As `over`, but to name another company drops all that was said of the first."""
        whose = {name: getattr(self, name) for name in ("ticker", "cik", "company")}
        same = [value == getattr(earlier, name) for name, value in whose.items() if value]
        return self.over(earlier.model_copy(update=dict.fromkeys(whose)) if same and not any(same) else earlier)

    def marked(self, confidential: bool = True) -> Self:
        return self.model_copy(update={"confidential": confidential or None})

    @property
    def subject(self) -> str | None:
        return best_alias(self.cik, self.ticker, self.company)

    @property
    def period_end(self) -> date | None:
        return date.fromisoformat(self.period) if self.period and self.period[0].isdigit() else None

    @property
    def fiscal_period(self) -> str | None:
        if self.period_end and re.match(r"10-?K|[24]0-F", self.form or ""):
            # A 52/53-week year can end in the first days of the next January.
            return f"FY{(self.period_end - timedelta(days=7)).year}"
        return self.period


class Survey(BaseModel):
    """How a file compared with its source's contract when it arrived."""

    source: str
    drift: list[str] = []
    """The changes that stop the source's writes."""
    new_fields: list[str] = []


class Entry(BaseModel):
    """One line of the bronze ledger. A later line for the same bytes is a correction."""

    model_config = ConfigDict(frozen=True)

    sha256: str
    name: str
    retrieved_at: datetime
    parser: str
    parser_version: str
    metadata: Metadata
    feed: str | None = None
    """The feed that brought it. None for a person's import."""
    withdrawn: str | None = None
    """Why a person took the file out of use."""
    survey: Survey | None = None
    """None for a format that no one source controls, such as a person's table."""

    @property
    def file_id(self) -> str:
        return self.sha256[:FILE_ID_LENGTH]


def complaint(error: Exception) -> str:
    """A validation failure in one line, with none of pydantic's links."""
    if not isinstance(error, ValidationError):
        return str(error)
    return "; ".join(
        ": ".join(filter(None, [".".join(map(str, detail["loc"])), detail["msg"].removeprefix("Value error, ")]))
        for detail in error.errors()
    )
