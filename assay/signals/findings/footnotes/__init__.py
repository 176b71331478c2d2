"""What the notes to the statements say: amounts that moved, later events, going concern and runway guidance."""

from collections.abc import Iterator
from typing import Any

import pandas as pd

from assay.model.footnotes import GoingConcern, NoteAmount, NoteSpan, RunwayGuidance, SubsequentEvent
from assay.signals.findings import Detector
from assay.signals.findings.footnotes.doubt import going_concern
from assay.signals.findings.footnotes.events import event_findings, subsequent_events
from assay.signals.findings.footnotes.guidance import runway_guidance
from assay.signals.findings.footnotes.moves import moves
from assay.signals.findings.footnotes.notes import note_spans
from assay.signals.findings.footnotes.outlook import doubts, runways
from assay.signals.findings.footnotes.stated import note_amounts
from assay.signals.timelines import rows_by, rows_of
from assay.store.derivation import Derivation

_NOTES, _OUTLOOKS, _PAGES = "staging.stg_note_texts", "staging.stg_outlook_texts", "staging.stg_pages"
_SPANS, _FIGURES = "silver.note_spans", "staging.stg_note_figures"


def footnotes(
    reports: pd.DataFrame,
    amounts: pd.DataFrame,
    events: pd.DataFrame,
    outlooks: pd.DataFrame,
    facts: pd.DataFrame,
    quarters: pd.DataFrame,
) -> Iterator[dict[str, Any]]:
    """Amounts in the notes that moved, subsequent events, going-concern doubt, and runway guidance beside ours."""
    stated = rows_by(amounts.sort_values(["doc_id", "amount_no"]), "report_id")
    told = rows_by(events.sort_values(["doc_id", "event_no"]), "report_id")
    sizes = rows_by(
        facts[(facts.measure == "total_assets") & (facts.unit == "USD")].sort_values(["period_end", "valid_from"]),
        "company_key",
    )
    ends = dict(zip(reports.doc_id, reports.period_end, strict=True))
    previous_ends = pd.Series([ends.get(doc_id) for doc_id in reports.previous_id], reports.index, object)
    for report in rows_of(reports.assign(previous_end=previous_ends)):
        known = [size.value for size in sizes[report.company_key] if _is_size_of(size, report)]
        assets = known[-1] if known else None
        yield from moves(report, stated[report.doc_id], stated[report.previous_id], assets)
        yield from event_findings(told[report.doc_id], assets)
    classes = dict(zip(quarters.terms, quarters.claim_class, strict=True))
    for timeline in rows_by(outlooks.sort_values(["valid_from", "report_id", "doc_id"]), "company_key").values():
        yield from doubts(timeline)
        yield from runways(timeline, classes)


def _is_size_of(size: Any, report: Any) -> bool:
    return bool(
        size.value > 0
        and size.valid_from <= report.valid_from
        and 0 <= (report.period_end - size.period_end).days < 400
    )


DETECTOR = Detector(
    "footnotes",
    [
        "staging.stg_reports",
        "silver.note_amounts",
        "silver.subsequent_events",
        "staging.stg_outlooks",
        "silver.facts",
        "silver.quarters",
    ],
    footnotes,
    tables=[
        Derivation(NoteSpan.table, [_NOTES, _PAGES, "silver.headings"], note_spans, by="doc_id", watched=[_NOTES]),
        Derivation(
            NoteAmount.table,
            [_NOTES, _PAGES, _SPANS, _FIGURES],
            note_amounts,
            by="doc_id",
            watched=[_NOTES, _SPANS, _FIGURES],
        ),
        Derivation(
            SubsequentEvent.table,
            [_NOTES, _PAGES, _SPANS, _FIGURES],
            subsequent_events,
            by="doc_id",
            watched=[_NOTES, _SPANS, _FIGURES],
        ),
        Derivation(GoingConcern.table, [_OUTLOOKS, _PAGES], going_concern, by="doc_id", watched=[_OUTLOOKS]),
        Derivation(RunwayGuidance.table, [_OUTLOOKS, _PAGES], runway_guidance, by="doc_id", watched=[_OUTLOOKS]),
    ],
)
