"""Calls and their transcripts."""

from datetime import date
from typing import Literal

from pydantic import Field

from assay.model.parsed import Dated

Grade = Literal["A", "B", "C", "D"]


class CallSource(Dated, table="call_sources", key="doc_id"):
    """Each transcript as a source for its call, and how safely it can be quoted. A later source can raise its grade."""

    doc_id: str
    """The transcript."""
    call_id: str
    """The call. It is the same for both halves and for every source."""
    company_key: str | None
    """The company."""
    fiscal_period: str | None
    """The quarter whose results it discusses. Null for a conference."""
    held_on: date
    """The day of the call, or else of the transcript's publication."""
    grade: Grade
    """A official or Bloomberg's, B borne out by an independent source, C one third party's, D poor."""
    reason: str
    """Why it has that grade."""
    compared_with: str | None
    """The other transcript of the call with which it was compared."""
    agreement: float | None = Field(ge=0, le=1)
    """The share of the executives' words on which the two agree, in the stretches that both have."""
    coverage: float | None = Field(ge=0, le=1)
    """The share of the executives' words in the longer of the two that lie in those stretches."""
    remarks_repeat: bool
    """Whether an earlier or a better source already has its prepared remarks."""
    questions_repeat: bool
    """Whether an earlier or a better source already has its questions and answers."""
