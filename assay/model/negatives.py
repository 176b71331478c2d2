"""A search that found nothing. The store moves on and it cannot be run again, so it enters bronze as a document."""

from datetime import date
from typing import Literal, Self

from pydantic import AwareDatetime, BaseModel, ConfigDict, NonNegativeInt, model_validator

ROW = "r1"


class Negative(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    assay_negative: Literal[1] = 1
    status: Literal["not_found", "not_covered"]
    query: str
    filters: dict[str, list[str]]
    as_of: date
    known_at: AwareDatetime | None
    """The moment of the store that was searched, if it was not the latest."""
    searched_at: AwareDatetime
    stage: str
    """The last stage of the search that ran."""
    doc_ids: list[str]
    """The documents that were in scope."""
    pages: NonNegativeInt
    """How many pages they have."""

    @model_validator(mode="after")
    def _not_found_needs_coverage(self) -> Self:
        if (self.status == "not_found") != bool(self.doc_ids):
            raise ValueError("a search is not_found if any document was in scope, and otherwise not_covered")
        return self
