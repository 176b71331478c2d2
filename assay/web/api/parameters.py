"""The parameters that operations share."""

from collections.abc import Callable, Iterable
from datetime import UTC, date, datetime
from typing import Annotated

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, GetPydanticSchema
from pydantic_core import core_schema

from assay.model.errors import AssayError
from assay.model.locator import Locator
from assay.model.time import read_day, read_moment

MOST_ROWS = 500
# Spans are added to a date and taken from it, and must stay within the calendar.
_YEARS = range(1900, 2200)
_MOST_NAMES = 50


def read_with(read: Callable[[str], object], text: str) -> str:
    """Makes the library's refusal of a value a fault of its parameter."""
    try:
        read(text)
    except (AssayError, OverflowError) as error:
        raise ValueError(str(error)) from None
    return text


def readable_by(read: Callable[[str], object]) -> AfterValidator:
    return AfterValidator(lambda text: read_with(read, text))


def among(choices: Iterable[str]) -> GetPydanticSchema:
    """Holds a string, or each of a list of them, to choices that the library lists."""
    one = core_schema.literal_schema(list(choices))
    return GetPydanticSchema(lambda kind, _: one if kind is str else core_schema.list_schema(one))


def _time(read: Callable[[str], date]) -> BeforeValidator:
    def check(text: object) -> date:
        if (found := read(text if isinstance(text, str) else "")).year not in _YEARS:
            raise ValueError(f"give one from the year {_YEARS[0]} to {_YEARS[-1]}")
        return found.astimezone(UTC) if isinstance(found, datetime) else found

    return BeforeValidator(check)


def _has_words(text: str) -> None:
    if not any(map(str.isalnum, text)):
        raise ValueError("it has no letter or digit")


def _listed(given: object) -> object:
    return [given] if isinstance(given, str | int) else given


Words = Annotated[str, Field(min_length=1, max_length=1000), readable_by(_has_words)]
Name = Annotated[str, Field(min_length=1, max_length=200), readable_by(_has_words)]
# An agent often gives one value where it could give several.
Several = BeforeValidator(_listed)
Names = Annotated[list[Name], Field(max_length=_MOST_NAMES), Several]
Place = Annotated[str, Field(max_length=500), readable_by(Locator.parse)]
Share = Annotated[float, Field(ge=0, le=1)]


class Asked(BaseModel):
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False, use_attribute_docstrings=True)

    as_of: Annotated[date, _time(read_day)] | None = None
    """Answer as the world could know by the end of this day in New York. By default, today."""
    known_at: Annotated[datetime, _time(read_moment)] | None = None
    """Answer as this store did at this moment (UTC unless it names a zone). By default, now."""
    limit: int = Field(50, ge=1, le=MOST_ROWS)
    """The most rows on a page."""
    offset: int = Field(0, ge=0, le=10**9)
    """How many rows to skip."""

    @property
    def reach(self) -> int:
        """How many rows tell whether there is a page after this one."""
        return self.offset + self.limit + 1


class OfCompanies(Asked):
    company: Names = Field([])
    """Only these companies: tickers, CIKs or names."""


class OfOne(Asked):
    company: Name
    """A ticker, a CIK or a name."""
