"""Assets side by side."""

from typing import Annotated, Any

from fastapi import APIRouter, Query, Response

from assay.research import assets, starts
from assay.store.snapshot import Row
from assay.web.pages.forms import answered, filled
from assay.web.parameters import Page, page_of
from assay.web.visits import Visiting

router = APIRouter()
_PAGE = 40
_LINES = [(line, line) for line in assets.LINES]


@router.get("/compare")
def compare(
    visit: Visiting,
    drug: Annotated[list[str] | None, Query(max_length=20)] = None,
    indication: str = "",
    line: str = "",
    mechanism: str = "",
    endpoint: str = "",
    page: Page = 1,
) -> Response:
    typed = {"indication": indication, "line": line, "mechanism": mechanism, "endpoint": endpoint}
    drugs, filters = filled(drug), {name: text.strip() for name, text in typed.items()}

    def answer() -> dict[str, Any]:
        if not (drugs or any(filters.values())):
            return {"starts": starts.comparisons(visit.snapshot)}
        found = assets.compare(visit.snapshot, drugs, **filters)
        shown, pager = page_of(found["rows"], page, _PAGE)
        return found | pager | {"shown": shown, "in_brief": _in_brief}

    return answered(visit, "drugs/compare.html", answer, drug=drugs, lines=_LINES, **filters)


def _in_brief(warnings: list[Row]) -> str:
    """One endpoint's warnings in a line. Most of them say that something differs."""
    reasons = [warning["reason"] for warning in warnings]
    differing = [
        reason.removesuffix(" differs").removeprefix("the ") for reason in reasons if reason.endswith(" differs")
    ]
    others = [reason for reason in reasons if not reason.endswith(" differs")]
    return "; ".join([f"they differ in {', '.join(differing)}"] * bool(differing) + others)
