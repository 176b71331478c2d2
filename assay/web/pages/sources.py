"""The cited page, the figures behind a stored value, and the documents that they stand in."""

import math
import re
from collections.abc import Sequence
from typing import Annotated
from urllib.parse import quote as encoded

from fastapi import APIRouter, HTTPException, Query, Response
from fastapi.responses import HTMLResponse

from assay.evidence import amounts, gate, quotes
from assay.evidence.marks import Marker, Marks
from assay.model.errors import AssayError
from assay.model.locator import Locator, Passage
from assay.research import documents
from assay.research.trace import loaded_by
from assay.store.snapshot import Row
from assay.web.metrics import described, in_full
from assay.web.parameters import Page, page_of
from assay.web.typesetting import Typesetter
from assay.web.visits import Visit, Visiting

router = APIRouter()

_PAGES_LISTED = 400


@router.get("/source")
def source(
    visit: Visiting,
    at: Annotated[str, Query(max_length=500)],
    quote: Annotated[str, Query(max_length=8000)] = "",
    value: Annotated[str, Query(max_length=60)] = "",
    name: Annotated[Sequence[str], Query(max_length=50)] = (),
) -> HTMLResponse:
    try:
        locator, number = Locator.parse(at), _number(value)
    except AssayError as error:
        raise HTTPException(422, str(error)) from None
    document, passage = gate.read(visit.snapshot, locator)
    marker, quote = Marker(visit.snapshot, document, passage), quote.strip()
    marks = marker.marks(quote, number) if quote or number is not None else marker.named(name)
    missed = None
    if quote and not marks.words:
        missed = {"nearest": quotes.nearest(quote, passage.text), "elsewhere": marker.elsewhere(quote)}
    claim = None if number is None else amounts.read_claim(number)
    stated = claim and (claim.printed if isinstance(number, str) else f"{claim.value:,f}")
    return _page(visit, document, passage, marks, quote=quote, stated=stated, missed=missed)


@router.get("/figures")
def figures(visit: Visiting, terms: Annotated[str, Query(pattern=r"\S", max_length=8000)]) -> HTMLResponse:
    # In an address that is typed by hand, a plus is a space.
    value = documents.figures(visit.snapshot, " ".join("+" * (term[0] not in "+-") + term for term in terms.split()))
    operands = [described(operand) for operand in value["operands"]]
    if operands[1:]:
        total = None if value["total"] is None else in_full(value["total"], operands[0]["unit"])
        return visit.render("sources/figures.html", operands=operands, total=total, claim_class=value["claim_class"])
    [figure] = operands
    document, passage = gate.read(visit.snapshot, Locator.parse(figure["locator"]))
    figure |= documents.print_of(visit.snapshot, figure["figure_id"])
    marks = Marks(numbers=[figure["place"]])
    return _page(visit, document, passage, marks, figure=figure, claim_class=figure["claim_class"])


@router.get("/documents/{doc_id}")
def document(visit: Visiting, doc_id: str, page: Page = 1) -> HTMLResponse:
    found = documents.find_document(visit.snapshot, doc_id)
    contents = documents.contents(visit.snapshot, found)
    listed, pager = page_of(contents["pages"], page, _PAGES_LISTED)
    return visit.render(
        "sources/document.html",
        **_provenance(visit, found),
        **contents,
        printed={each["page_no"]: each["printed_page"] or f"[{each['page_no']}]" for each in contents["pages"]},
        listed=listed,
        **pager,
    )


@router.get("/documents/{doc_id}/original")
def original(visit: Visiting, doc_id: str) -> Response:
    found = documents.find_document(visit.snapshot, doc_id)
    name = encoded(re.sub(r"[\x00-\x1f/\\]", "_", found["name"]), safe="", errors="replace")
    # A filing is somebody else's HTML, which must never run with this site's rights.
    headers = {
        "Content-Disposition": f"attachment; filename*=UTF-8''{name}",
        "Content-Security-Policy": "sandbox; default-src 'none'",
        "X-Content-Type-Options": "nosniff",
    }
    return Response(documents.original(visit.snapshot, found), media_type="application/octet-stream", headers=headers)


def _number(text: str) -> float | str | None:
    """As a link writes it, or as a person does."""
    try:
        number = float(text) if text.strip() else None
    except ValueError:
        amounts.read_claim(text)
        return text
    if number is not None and not math.isfinite(number):
        raise AssayError(f"{text!r} is not a number")
    return number


def _page(visit: Visit, document: Row, passage: Passage, marks: Marks, **cited: object) -> HTMLResponse:
    setting, typesetter = documents.setting(visit.snapshot, document, passage), Typesetter(passage.text, marks)
    if setting["locator"].page_no:
        blocks = typesetter.page(setting["headings"], has_fields=document["kind"] == "trial")
    else:
        blocks = typesetter.row()
    context = setting | _provenance(visit, document) | dict.fromkeys(("figure", "quote", "stated", "missed")) | cited
    return visit.render("sources/page.html", blocks=blocks, marks=marks, passage=passage, **context)


def _provenance(visit: Visit, document: Row) -> Row:
    return {
        "document": document,
        "call": documents.call_of(visit.snapshot, document),
        "run": loaded_by(visit.snapshot, document["doc_id"]),
    }
