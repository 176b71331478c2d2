"""Search and ask. Both go by words alone unless a person asks for the models, which take seconds."""

from typing import Annotated, Any

from fastapi import APIRouter, Query, Response

from assay.research import ask as asking
from assay.research import starts
from assay.search import lexical
from assay.search.filters import Filters
from assay.search.highlights import highlighted
from assay.search.searcher import Searcher
from assay.web.pages.forms import answered, filled
from assay.web.visits import Visiting

router = APIRouter()
Repeated = Annotated[list[str] | None, Query(max_length=20)]


@router.get("/search")
def search(
    visit: Visiting,
    q: str = "",
    company: Repeated = None,
    drug: Repeated = None,
    trial: Repeated = None,
    form: Repeated = None,
    section: Repeated = None,
    period: Repeated = None,
    limit: Annotated[int, Query(ge=1, le=100)] = 10,
    models: bool = False,
) -> Response:
    typed = {"company": company, "drug": drug, "trial": trial, "form": form, "section": section, "period": period}
    given = {name: filled(fields) for name, fields in typed.items()}

    def answer() -> dict[str, Any]:
        if not (q.strip() or given["drug"] or given["trial"]):
            return {"starts": starts.searches(visit.snapshot)}
        searcher, filters = Searcher(visit.snapshot), Filters(*given.values())
        found = searcher.search(q, filters, limit, "reranked" if models else "lexical")
        route = searcher.scoper.route(q, filters)
        sought = lexical.sought(route, synonyms=True) + lexical.subjects(route)
        return {"found": found, "hits": [hit | {"pieces": highlighted(hit["snippet"], sought)} for hit in found.hits]}

    return answered(visit, "questions/search.html", answer, q=q, filters=given, limit=limit, models=models)


@router.get("/ask")
def ask(visit: Visiting, q: str = "", models: bool = False) -> Response:
    def answer() -> dict[str, Any]:
        if not q.strip():
            return {"starts": starts.questions(visit.snapshot)}
        return {"answer": asking.ask(visit.snapshot, q, lexical=not models)}

    return answered(visit, "questions/ask.html", answer, q=q, models=models)
