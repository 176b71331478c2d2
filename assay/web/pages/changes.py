"""What moved, one finding in full, and the redline between a company's reports."""

from typing import Annotated, Literal

from fastapi import APIRouter, HTTPException, Query
from fastapi.responses import HTMLResponse

from assay.evidence.lookup import find_company
from assay.model.errors import AssayError
from assay.model.time import as_first_day
from assay.research import changes, documents, findings, redlines
from assay.signals.redline import Span, redline
from assay.store.snapshot import Row
from assay.web.metrics import described
from assay.web.parameters import Page
from assay.web.visits import Visiting

router = APIRouter()

_SHOWN = 25


@router.get("/changes")
def moved(
    visit: Visiting,
    since: str = "",
    company: Annotated[str, Query(max_length=200)] = "",
    kind: str = "",
    min_materiality: Annotated[float, Query(ge=0, le=1)] = 0,
    page: Page = 1,
) -> HTMLResponse:
    snapshot, kind = visit.snapshot, changes.spelled(kind)
    try:
        first_day = as_first_day(since or "7d", snapshot.as_of)
    except (ValueError, OverflowError):
        raise HTTPException(422, f"{since!r} is not written like 2026-01-05 or 30d") from None
    companies = [company.strip()] if company.strip() else []
    kinds = changes.tally(snapshot, first_day, companies, min_materiality)
    chosen = [row for row in kinds if kind in ("", row["kind"])]
    count = sum(row["count"] for row in chosen)
    rows = changes.changes(
        snapshot,
        first_day,
        companies,
        kinds=[kind] if kind else [],
        min_materiality=min_materiality,
        limit=_SHOWN,
        offset=(page - 1) * _SHOWN,
    )
    return visit.render(
        "changes/changes.html",
        rows=rows,
        count=count,
        kinds=kinds,
        last=max((row["last"] for row in chosen), default=None),
        first_day=first_day,
        asked={"since": since or "7d", "company": company, "kind": kind, "min_materiality": min_materiality},
        page=page,
        has_more=count > page * _SHOWN,
    )


@router.get("/findings/{finding_id}")
def finding(visit: Visiting, finding_id: str) -> HTMLResponse:
    row = findings.finding(visit.snapshot, finding_id)
    # With a formula, the terms only list the figures, and one may come up twice.
    listed = {side: row[f"{side}terms"] for side in ("before_", "")}
    figures = {side: documents.figures(visit.snapshot, terms)["operands"] for side, terms in listed.items() if terms}
    if row["formula"]:
        figures = {side: list({each["figure_id"]: each for each in some}.values()) for side, some in figures.items()}
    operands = [part for quantity in row["quantities"] for part in list(quantity.parts())[1:]]
    return visit.render(
        "changes/finding.html",
        row=row,
        spans=_redline(row),
        figures={side: list(map(described, some)) for side, some in figures.items()},
        quantities=[quantity for quantity in row["quantities"] if quantity not in operands],
    )


@router.get("/companies/{company}/redlines")
def company_redlines(
    visit: Visiting,
    company: str,
    report: str = "",
    item: str = "",
    kind: Literal["", "added", "removed", "reworded"] = "",
    page: Page = 1,
) -> HTMLResponse:
    snapshot = visit.snapshot
    found = find_company(snapshot, company)
    compared = redlines.comparisons(snapshot, found["company_key"])
    report = report or next((row["new_doc_id"] for row in compared), "")
    sections = [row for row in compared if row["new_doc_id"] == report]
    if report and not sections:
        raise AssayError(f"that report of {found['company'] or company} has no redline as of {snapshot.as_of}")
    rows = redlines.changed_sentences(snapshot, report, item or None, kind or None, _SHOWN + 1, (page - 1) * _SHOWN)
    return visit.render(
        "changes/redlines.html",
        company=found,
        reports={row["new_doc_id"]: row for row in compared},
        sections=sections,
        rows=[row | {"spans": _spans(row["old_text"], row["new_text"])} for row in rows[:_SHOWN]],
        asked={"report": report, "item": item, "kind": kind},
        page=page,
        has_more=len(rows) > _SHOWN,
    )


def _spans(old: str | None, new: str | None) -> list[Span]:
    return redline(old, new) if old and new else [Span("added", new)] if new else [Span("removed", old or "")]


def _redline(row: Row) -> list[Span]:
    """Only where one wording took the place of another. A question and its answer have no redline."""
    if row["kind"] in ("added", "removed", "reworded"):
        return _spans(row["before"], row["after"])
    if row["terms"] or not (row["before_quote"] and row["quote"]) or row["kind"] == "deflection":
        return []
    spans = redline(row["before_quote"], row["quote"])
    kept = sum(len(span.text) for span in spans if span.kind == "same")
    return spans if spans[1:] and 3 * kept > min(len(row["before_quote"]), len(row["quote"])) else []
