"""The review queue."""

from collections import Counter
from typing import Literal

from fastapi import APIRouter, HTTPException, Response
from fastapi.responses import HTMLResponse, RedirectResponse

from assay.model.errors import AssayError
from assay.model.extraction import SaidFigure
from assay.research import queue
from assay.research.deciding import DONE
from assay.research.extraction import review
from assay.store.rulings import Rulings
from assay.web.decisions import Refusal, Submitted, record
from assay.web.pages.governance.visits import Overseeing, Oversight
from assay.web.parameters import Page

router = APIRouter()

Kind = Literal["failure", "drift", "quarantine", "figure", "report", "warning", "match", "edge"]
_PAGE = 20


@router.get("/queue")
def items(visit: Overseeing, kind: Kind | None = None, page: Page = 1, decided: str = "") -> HTMLResponse:
    return _page(visit, kind, page, decided=decided)


@router.post("/queue")
def decide(visit: Overseeing, typed: Submitted, kind: Kind | None = None, page: Page = 1) -> Response:
    try:
        decision = record(visit.home, typed, visit.known_at)
    except AssayError as error:
        return _page(visit, kind, page, refusal=Refusal(typed, error))
    return RedirectResponse(visit.here(decided=decision.doc_id), 303)


@router.get("/queue/{item_id}/picture")
def picture(visit: Overseeing, item_id: str) -> Response:
    if not visit.snapshot:
        raise HTTPException(404, "nothing is published yet")
    return Response(review.picture(visit.snapshot, item_id), media_type="image/png")


def _page(
    visit: Oversight, kind: Kind | None, page: int, decided: str = "", refusal: Refusal | None = None
) -> HTMLResponse:
    home, snapshot, known_at = visit.home, visit.snapshot, visit.known_at
    every = queue.queue(home, snapshot, known_at)
    wanted = [item for item in every if kind in (None, item.kind)]
    # Deciding the last item of the last page leaves no such page.
    page = min(page, max(len(wanted) - 1, 0) // _PAGE + 1)
    refused = [item for item in every if refusal and item.id == refusal.typed.item]
    shown = refused + [item for item in wanted[(page - 1) * _PAGE : page * _PAGE] if item not in refused]
    made = Rulings(home, known_at).decisions.values() if decided else ()
    mentions = queue.mentions(snapshot, shown) if snapshot else []
    locators = [*(item.locator for item in shown), *(row["locator"] for row in mentions)]
    return visit.render(
        "governance/queue.html",
        refusal.status if refusal else 200,
        items=shown,
        counts=Counter(item.kind for item in every),
        mentions=mentions,
        places=queue.places(snapshot, locators) if snapshot else {},
        unpublished=queue.unpublished(home, snapshot, known_at),
        decided=next((each for decisions in made for each in decisions if each.doc_id == decided), None),
        refusal=refusal,
        kind=kind,
        page=page,
        has_more=len(wanted) > page * _PAGE,
        done=DONE,
        figure_fields=list(SaidFigure.model_fields),
    )
