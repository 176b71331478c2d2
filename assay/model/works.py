"""What people and models make with Assay. It cannot be recomputed, so it enters bronze as a document."""

from datetime import date
from typing import Any, Literal

from pydantic import AwareDatetime, Field

from assay.model.sentences import Frozen

Kind = Literal["thesis", "seal", "review", "memo", "report", "extraction", "grade"]


class Work(Frozen):
    assay_work: Literal[1] = 1
    mark: str | None = None
    """The demo's, so that no real store takes it in."""
    kind: Kind
    name: str = Field(min_length=1)
    """A later work of the same kind and name is its next version."""
    author: str
    made_at: AwareDatetime
    as_of: date
    """The day for which it speaks, from which it is valid."""
    body: dict[str, Any]
    doc_id: str = Field("", exclude=True)
    """Its own document, once it is in bronze."""
