"""The top bar's box: to a locator's page, a company, a drug or a search."""

from contextlib import suppress
from typing import Annotated

from fastapi import APIRouter, Query
from fastapi.responses import RedirectResponse

from assay.evidence.lookup import find_company, find_drugs
from assay.model.errors import AssayError
from assay.model.locator import Locator
from assay.research.company import documents, screened_as
from assay.research.graph.names import find_node
from assay.research.label_names import find_label, fitting
from assay.store.snapshot import Row
from assay.web.visits import Visit, Visiting

router = APIRouter()
# The distance that `find_company` gives to a name that only starts so.
_BY_PREFIX = 9


@router.get("/go")
def go(visit: Visiting, q: Annotated[str, Query(max_length=1000)] = "") -> RedirectResponse:
    words = " ".join(q.split())
    return RedirectResponse(_destination(visit, words) if words else visit.url(), 303)


def _destination(visit: Visit, words: str) -> str:
    """A price list names thousands of companies, among them Vertex and CASH, so those come last."""
    with suppress(AssayError):
        return visit.source(str(Locator.parse(words)))
    named = _company(visit, words)
    if named and (named["screened"] or documents(visit.snapshot, named)):
        return visit.url("companies", named["company_key"])
    if drug := _drug(visit, words):
        return drug
    is_plain_word = named and words.islower() and named["ticker"] == words.upper()
    if company := screened_as(visit.snapshot, words) or (None if is_plain_word else named):
        return visit.url("companies", company["company_key"])
    return visit.url("search", q=words)


def _company(visit: Visit, words: str) -> Row | None:
    with suppress(AssayError):
        if (found := find_company(visit.snapshot, words))["distance"] < _BY_PREFIX:
            return found
    return None


def _drug(visit: Visit, words: str) -> str | None:
    with suppress(AssayError):
        first, *_ = find_drugs(visit.snapshot, words)
        with suppress(AssayError):
            return visit.url("labels", find_label(visit.snapshot, words)["set_id"])
        with suppress(AssayError):
            if fitting(visit.snapshot, words):
                return visit.url("labels", q=words)
        return visit.url("graph", name=find_node(visit.snapshot, f"drug:{first['drug_key']}"))
    return None
