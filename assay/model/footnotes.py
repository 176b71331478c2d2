"""What the notes to the statements say."""

from datetime import date
from typing import Literal

from pydantic import Field

from assay.model.derived import OfCompany, Quoted
from assay.model.parsed import Dated

Topic = Literal["tax", "legal", "contingencies", "going_concern", "concentration", "debt", "subsequent_events", "other"]
Stance = Literal["raised", "alleviated", "denied"]
Basis = Literal["date", "months", "breakeven", "floor", "shortfall"]


class NoteSpan(Dated, table="note_spans", key="doc_id note_no topic page_no"):
    """The part of each page that belongs to each note to the statements, and to each sub-note with a topic."""

    doc_id: str
    """The report, or its exhibit, that has the note."""
    note_no: int
    """The note's place among the document's notes and sub-notes, from 1."""
    topic: Topic
    """tax, legal, contingencies, going_concern, concentration, debt, subsequent_events or other."""
    number: str | None
    """The note's number or letter, as printed. A sub-note has its note's."""
    title: str
    """The heading of the note or sub-note."""
    parent: str | None
    """For a sub-note, the title of its note."""
    page_no: int
    """The physical page, from 1."""
    position: int = Field(ge=0)
    """Where the part starts on its page, in characters."""
    length: int = Field(gt=0)
    """Its length in characters."""


class Noted(Quoted, OfCompany):
    report_id: str
    """The report that the notes belong to. It differs from `doc_id` where they are in an exhibit."""
    note: str
    """The number and title of the note that says it."""


class NoteAmount(Noted, table="note_amounts", key="doc_id amount_no"):
    """The amounts and shares in the notes that have a topic: every tagged one, and the untagged ones of sentences."""

    amount_no: int
    """The amount's place among those of the document, from 1."""
    topic: Topic
    """The topic of its measure, or else of its note."""
    measure: str | None
    """What it is, if it is of a kind that is followed from report to report, such as `valuation allowance`."""
    label: str
    """The label of its row, or the words around it."""
    series: str | None
    """What a report calls it: the tag's concept and dimensions, or the sentence without its numbers and dates."""
    unit: str
    """A currency code, or `pure` for a share."""
    period_start: date | None
    """The first day of the period. Null for a balance, and for an untagged amount."""
    period_end: date | None
    """The last day of the period. Null for an untagged amount that is not plainly of the report's own date."""
    value: float
    """The number, in whole units."""
    terms: str | None
    """The figure, if the number is tagged."""


class SubsequentEvent(Noted, table="subsequent_events", key="doc_id event_no"):
    """What the notes say happened between the balance sheet's date and the report."""

    event_no: int
    """The event's place among those of the document, from 1."""
    event: str
    """Its kind, such as acquisition or financing."""
    summary: str
    """What happened, shortened from the note's words."""
    value: float | None
    """The first amount that the note gives for it, in dollars."""
    terms: str | None
    """The figure, where only its tag gives the amount's scale."""


class GoingConcern(Quoted, OfCompany, table="going_concern", key="doc_id"):
    """What each document concludes about the company's ability to continue as a going concern, if anything."""

    stance: Stance
    """Substantial doubt is raised, alleviated (or no longer exists), or denied."""


class RunwayGuidance(Quoted, OfCompany, table="runway_guidance", key="doc_id statement_no"):
    """How long management says that the cash will last: each different statement of each document."""

    statement_no: int
    """1 for the statement that stands for the document: the most precise, and then the most repeated."""
    horizon: str
    """The words that say how long, such as `into 2027`."""
    basis: Basis
    """date, months (from publication), breakeven, floor (the statutory twelve months) or shortfall (not until then)."""
    earliest: date | None
    """The first day on which the words allow the cash to run out. Null for breakeven."""
    latest: date | None
    """The last such day. Null where the words set no limit, as with `at least`."""
    counts_on: str | None
    """What the statement adds to the cash on hand: proceeds, borrowing, revenue or milestones."""
