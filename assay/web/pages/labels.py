"""The labels held, their versions and redlines, and rivals side by side."""

from itertools import groupby
from typing import Annotated

from fastapi import APIRouter, Query
from fastapi.responses import HTMLResponse

from assay.model.errors import AssayError
from assay.research import labels
from assay.research.label_names import find_label, title
from assay.research.review.rivals import Market
from assay.signals.redline import Span, trimmed
from assay.store.snapshot import Row
from assay.web.parameters import Page, page_of
from assay.web.visits import Visiting

router = APIRouter(prefix="/labels")

Name = Annotated[str, Query(max_length=200)]
_SHOWN = 50
_CONTEXT_WORDS = 25


@router.get("")
def held(visit: Visiting, q: Name = "", page: Page = 1) -> HTMLResponse:
    every = labels.listing(visit.snapshot)
    try:
        rows = labels.listing(visit.snapshot, q) if q.strip() else every
    except AssayError:
        rows = []
    # A label that has moved is what a reader comes for.
    rows = sorted(rows, key=lambda row: (str(row["last_clinical_change"] or ""), bool(row["ticker"])), reverse=True)
    shown, pager = page_of(rows, page, _SHOWN)
    return visit.render(
        "labels/labels.html",
        rows=shown,
        count=len(rows),
        choices=_choices(every),
        q=q,
        **pager,
    )


@router.get("/compare")
def compare(visit: Visiting, a: Name, b: Name, section: Name = "", full: bool = False) -> HTMLResponse:
    answer = labels.compare_section(visit.snapshot, a, b, section)
    rows = answer["section"]["rows"]
    # Where nothing differs, a count of what is left out would be the whole answer.
    everything = full or not any(map(labels.differs, rows))
    runs = [(shown, list(run)) for shown, run in groupby(rows, lambda row: everything or labels.differs(row))]
    return visit.render("labels/compare.html", **answer, runs=runs, full=full)


@router.get("/{name}")
def label(visit: Visiting, name: str) -> HTMLResponse:
    found, market = find_label(visit.snapshot, name), Market(visit.snapshot)
    if not found["current"]:  # A doc_id names one version.
        found = find_label(visit.snapshot, found["set_id"])
    set_id = found["set_id"]
    own = market.products(found["company_key"]) if found["company_key"] else []
    every = labels.listing(visit.snapshot, versions=True)
    versions = [row for row in every if row["set_id"] == set_id]
    return visit.render(
        "labels/label.html",
        label=versions[-1],
        versions=versions,
        rivals=market.rivals(found, own) if found["brand"] or found["generic"] else [],
        choices=_choices([row for row in every if row["current"] and row["set_id"] != set_id]),
    )


@router.get("/{name}/redline")
def redline(
    visit: Visiting, name: str, old: int | None = None, new: int | None = None, full: bool = False
) -> HTMLResponse:
    answer = labels.diff(visit.snapshot, name, old, new)
    for section in answer["sections"]:
        spans = [Span(**span) for span in section["spans"]]
        section["spans"] = spans if full else trimmed(spans, _CONTEXT_WORDS)
    versions = labels.listing(visit.snapshot, answer["set_id"], versions=True)
    return visit.render("labels/redline.html", **answer, versions=versions, full=full)


def _choices(rows: list[Row]) -> dict[str, str]:
    return {row["set_id"]: title(row) for row in rows}
