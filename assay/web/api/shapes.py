"""What every answer looks like. A field that is named here, or in an operation's row, is public."""

from collections.abc import Callable
from datetime import date, datetime
from typing import Any, Generic, TypeVar, cast

from pydantic import BaseModel, ConfigDict, Field, create_model

from assay.model.locator import ClaimClass


class Shape(BaseModel):
    """It leaves out whatever it does not name, and writes a number that is not finite as null."""

    model_config = ConfigDict(
        use_attribute_docstrings=True, ser_json_inf_nan="null", json_schema_serialization_defaults_required=True
    )


S = TypeVar("S", bound=Shape)


def with_columns(record: type[BaseModel], names: str, *, nullable: bool = False) -> Callable[[type[S]], type[S]]:
    """Adds fields to a shape, with the types and descriptions that their table declares."""

    def add(shape: type[S]) -> type[S]:
        fields: dict[str, Any] = {}
        for name in names.split():
            declared = record.model_fields[name]
            kind: Any = declared.annotation
            fields[name] = (kind | None if nullable else kind, Field(description=declared.description))
        return cast(type[S], create_model(shape.__name__, __base__=shape, __doc__=shape.__doc__, **fields))

    return add


class Citation(Shape):
    """Where a row's evidence stands."""

    doc_id: str
    """The document."""
    locator: str | None
    """`doc_id#p12` for a physical page or `doc_id#r34` for a dataset's row. Null if the whole document is cited."""
    citation: str
    """As people say it: "Merck 10-K FY2025, p. 129"."""
    quote: str | None
    """The cited words, or the line of the cited number."""
    url: str | None
    """The original on the web, if the store knows where it is."""
    link: str | None
    """The same place in the workbench, highlighted, at this answer's two times."""


class Cited(Shape):
    claim_class: ClaimClass | None
    """The weakest class among the row's inputs. Null if the row claims nothing about the world."""
    citations: list[Citation]
    """The row's sources."""
    uncited_reason: str | None
    """Why `citations` is empty. Null if it is not."""


class OfCompany(Cited):
    company_key: str | None
    """The company's CIK, or `ticker:` and its ticker where it has no CIK."""
    ticker: str | None
    """The company's ticker."""


class Named(OfCompany):
    company: str | None
    """The company's name."""


class Listing(Shape, Generic[S]):
    rows: list[S]
    """One page of the answer."""
    total: int | None
    """The rows on all pages. It is null where counting would mean reading them all, but never on the last page."""
    next_offset: int | None
    """The `offset` of the next page, to be asked with this `as_of` and `known_at`. Null on the last."""
    next: str | None
    """The address of the next page. Null on the last, and over MCP."""
    as_of: date
    """The day on which the world could know this."""
    known_at: datetime
    """The moment at which the store held this. Passed back with `as_of`, it gives the same rows after a refresh."""
    notes: list[str]
    """What a reader must not miss: a gap, a stale source, synthetic data, a cut."""


class Refusal(Shape):
    """Every error."""

    detail: str
    """What went wrong, and what to do."""
