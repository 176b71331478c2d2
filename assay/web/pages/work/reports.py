"""Kept reports, reviews and memos: reading, drafting, approving and downloading them."""

from operator import itemgetter
from typing import Annotated

from fastapi import APIRouter, Form, Response
from fastapi.responses import HTMLResponse, RedirectResponse

from assay.model.errors import AssayError
from assay.model.reports import Form as Format
from assay.research import reports
from assay.research.queue import queue
from assay.research.reports import rendering
from assay.research.theses import versions
from assay.web.decisions import Refusal, Submitted, check_present, record, words
from assay.web.parameters import Page, page_of
from assay.web.visits import Visit, Visiting

router = APIRouter()

Field = Annotated[str, Form()]
_PAGE = 50
_MEDIA = {"html": "text/html", "infographic": "application/json"}


@router.get("/reports")
def kept(visit: Visiting, page: Page = 1, subject: str = "", about: str = "") -> HTMLResponse:
    """`subject` and `about` fill in the form, for a link from a company's or a thesis's page."""
    return _listing(visit, page, {"subject": subject, "about": about, "who": ""})


@router.post("/reports")
def draft(visit: Visiting, subject: Field = "", about: Field = "", who: Field = "") -> Response:
    try:
        check_present(visit.snapshot.known_at)
        named, author = words(subject, "a company or a thesis"), words(who, "your name")
        drafted = reports.report(visit.snapshot, named, author, thesis=about == "thesis")
    except AssayError as error:
        return _listing(visit, 1, {"subject": subject, "about": about, "who": who}, error)
    return RedirectResponse(visit.url("reports", drafted.report_id), 303)


@router.get("/reports/{report_id}")
def report(visit: Visiting, report_id: str) -> HTMLResponse:
    return _report(visit, reports.opened(visit.snapshot, report_id))


@router.post("/reports/{report_id}")
def decide(visit: Visiting, report_id: str, typed: Submitted) -> Response:
    opened = reports.opened(visit.snapshot, report_id)
    typed = typed.model_copy(update={"item": opened.report.report_id})
    try:
        record(visit.snapshot.home, typed, visit.snapshot.known_at)
    except AssayError as error:
        # Somebody else may have decided it meanwhile.
        return _report(visit, reports.opened(visit.snapshot, report_id), Refusal(typed, error))
    return RedirectResponse(visit.url("reports", typed.item), 303)


@router.get("/reports/{report_id}/{form}")
def download(visit: Visiting, report_id: str, form: Format) -> Response:
    held = reports.opened(visit.snapshot, report_id).report
    saved_as = {"Content-Disposition": f'attachment; filename="{held.report_id}-{rendering.FILES[form]}"'}
    return Response(rendering.render(held, form), headers=saved_as, media_type=_MEDIA.get(form, "text/markdown"))


def _listing(visit: Visit, page: int, typed: dict[str, str], error: AssayError | None = None) -> HTMLResponse:
    drafted = (row | {"kind": "report"} for row in reports.listing(visit.snapshot))
    rows = sorted([*drafted, *reports.undrafted(visit.snapshot)], key=itemgetter("made_at"), reverse=True)
    shown, pager = page_of(rows, page, _PAGE)
    return visit.render(
        "work/reports.html",
        422 if error else 200,
        rows=shown,
        **pager,
        theses=list(versions.standing(visit.snapshot)),
        typed=typed,
        error=error,
    )


def _report(visit: Visit, opened: reports.Opened, refusal: Refusal | None = None) -> HTMLResponse:
    waiting = queue(visit.snapshot.home, None, visit.snapshot.known_at)
    return visit.render(
        "work/report.html",
        refusal.status if refusal else 200,
        **opened._asdict(),
        item=next((item for item in waiting if item.id == opened.report.report_id), None),
        refusal=refusal,
        bars=rendering.bars,
    )
