"""Is the data fit to use?"""

from typing import Literal

from fastapi import APIRouter
from fastapi.responses import HTMLResponse

from assay.research import status
from assay.web.pages.governance.visits import Overseeing
from assay.web.parameters import Page

router = APIRouter()

Part = Literal[
    "blocked", "unpublished", "drifts", "checks", "sources", "failures", "paused", "rejected", "overdue", "gaps",
    "quarantine", "unread", "withheld",
]  # fmt: skip
_GLANCE, _PAGE = 8, 100


@router.get("/health")
def health(visit: Overseeing, only: Part | None = None, page: Page = 1) -> HTMLResponse:
    """The top of each list or, with `only`, the whole of one."""
    start, end = ((page - 1) * _PAGE, page * _PAGE) if only else (0, _GLANCE)
    report = status.health(visit.home, visit.snapshot)
    return visit.render("governance/health.html", health=report, only=only, page=page, start=start, end=end)
