"""What the detectors found, and what reports reworded."""

from datetime import date
from typing import Annotated, Any, get_args

from pydantic import Field

from assay.model.derived import Finding
from assay.model.drift import Drift, Kind
from assay.model.time import as_first_day
from assay.research import listings
from assay.research.coverage import SEARCHES
from assay.store.snapshot import Row
from assay.web.api.answering import Call, Found, Refused, operation
from assay.web.api.citing import Source
from assay.web.api.parameters import Asked, Name, Names, OfCompanies, Several, Share, among
from assay.web.api.shapes import Named, OfCompany, with_columns


@with_columns(Finding, "detector kind summary materiality before after before_value value formula drug set_id doc_id")
@with_columns(Finding, "finding_id before_locator locator", nullable=True)
class Noticed(Named):
    """A finding or, with the kind not_found, not_covered or query_failed, why a detector has none."""

    published_at: date | None
    """The day on which it became public."""
    query: str | None = None
    """The query that found nothing."""


class Ranked(Asked):
    kind: Names = Field([])
    """Only these kinds, such as restatement."""
    min_materiality: Share | None = None
    """Only this rank or above."""

    @property
    def filters(self) -> dict[str, Any]:
        return {"kinds": self.kind, "min_materiality": self.min_materiality, "limit": self.reach}


class OfChanges(Ranked, OfCompanies):
    since: Name = "7d"
    """The first day: a date, or a span back from `as_of` such as 30d or 2w."""


@operation(Noticed)
def changes(call: Call, asked: OfChanges) -> Found:
    """What moved: the findings that became public since a day, the most material first."""
    today = call.snapshot.as_of
    try:
        first_day = as_first_day(asked.since, today)
    except (ValueError, OverflowError):
        raise Refused(422, "since: write it like 2026-01-05 or 30d") from None
    if first_day > today:
        raise Refused(422, f"since: {first_day} is after {today}, the day of the answer")
    return Found(list(map(_noticed, call.reader.changes(first_day, asked.company, **asked.filters))), whole=False)


class OfFindings(Ranked):
    company: Name | None = None
    """A ticker, a CIK or a name. By default, every company."""
    detector: Annotated[list[str], among(SEARCHES), Several] = Field([])
    """Only these detectors."""


@operation(Noticed)
def findings(call: Call, asked: OfFindings) -> Found:
    """What the detectors found in filings, calls and labels, the most worth reading first.

    After them, each detector that has none gives a row that says why. Its kind is `not_found` if it looked,
    `not_covered` if the store lacks the documents, or `query_failed`.
    """
    rows = call.reader.findings(asked.company, asked.detector, **asked.filters)
    return Found(list(map(_noticed, rows)), whole=False)


def _noticed(row: Row) -> Row:
    if not row["finding_id"]:
        return row | {"uncited_reason": row["summary"]}
    # What a document leaves out, such as a holding that was sold, stands on no page of it.
    if row["citation"] and not row["locator"]:
        return row | {"document": Source(row["doc_id"], row["citation"], row["url"])}
    return row


@with_columns(Drift, "old_doc_id section item change_no passage_no kind heading old_text new_text reason topic")
@with_columns(Drift, "summary materiality before_value value before_locator locator")
class Reworded(OfCompany):
    """A sentence that a report added, removed or reworded."""

    new_doc_id: str
    """The newer report."""
    form: str | None
    """The newer report's form."""
    period_end: date | None
    """The last day of the newer report's period."""
    published_at: date
    """The day on which the newer report became public."""


class OfDrift(OfCompanies):
    doc_id: Names = Field([])
    """Only the changes that these reports made."""
    kind: Annotated[list[str], among(get_args(Kind)), Several] = Field([])
    """Only these kinds of change."""


@operation(Reworded)
def drift(call: Call, asked: OfDrift) -> Found:
    """The changed sentences of risk factors and MD&A: the latest report first, and its most material first."""
    rows = listings.drift(call.snapshot, asked.company, doc_ids=asked.doc_id, kinds=asked.kind, limit=asked.reach)
    return Found(rows, whole=False)
