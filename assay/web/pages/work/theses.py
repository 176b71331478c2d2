"""Theses, and what has befallen their claims."""

import re
from contextlib import suppress

from fastapi import APIRouter
from fastapi.responses import HTMLResponse

from assay.evidence.lookup import find_company
from assay.model.errors import AssayError
from assay.model.sentences import Statement
from assay.research import theses
from assay.research.theses import versions
from assay.research.theses.appraisal import Appraised, appraise
from assay.store.snapshot import Row, Snapshot
from assay.web.parameters import Page, page_of
from assay.web.visits import Visiting

router = APIRouter()

# Each thesis takes seconds to appraise.
_PAGE = 5
_VERSIONS = 20
# Statements that belong to the one before them.
_FOLLOWING = ("Because", "Note", "Since then")
_POINTER = re.compile(r"((?:evidence (?:for|against)) \d+) \([^()]*\)", re.IGNORECASE)
_METRIC = re.compile(r"(?<![\w/])[a-z]+(?:_[a-z]+)+\b(?!\.\w)")


@router.get("/theses")
def listing(visit: Visiting, page: Page = 1) -> HTMLResponse:
    standing = sorted(versions.standing(visit.snapshot).values(), key=lambda version: version.thesis.retired)
    shown, pager = page_of(standing, page, _PAGE)
    return visit.render(
        "work/theses.html",
        appraisals=appraise(visit.snapshot, shown),
        unkept=versions.unkept(visit.snapshot).values(),
        **pager,
        plain=_plain,
    )


@router.get("/theses/{name}")
def thesis(visit: Visiting, name: str) -> HTMLResponse:
    [appraisal] = appraise(visit.snapshot, [version := versions.named(visit.snapshot, name)])
    return visit.render(
        "work/thesis.html",
        appraisal=appraisal,
        version=version,
        company=_company(visit.snapshot, version.thesis.company),
        unkept=versions.unkept(visit.snapshot, version.thesis.name).values(),
        grouped=_grouped,
        plain=_plain,
    )


@router.get("/theses/{name}/history")
def history(visit: Visiting, name: str, page: Page = 1) -> HTMLResponse:
    version, kept = versions.named(visit.snapshot, name), theses.history(visit.snapshot, name)[::-1]
    shown, pager = page_of(kept, page, _VERSIONS)
    return visit.render(
        "work/history.html",
        version=version,
        company=_company(visit.snapshot, version.thesis.company),
        kept=shown,
        **pager,
        plain=_plain,
    )


def _company(snapshot: Snapshot, name: str | None) -> Row | None:
    with suppress(AssayError):
        return find_company(snapshot, name) if name else None
    return None


def _grouped(found: Appraised) -> dict[str, list[list[Statement]]]:
    """A claim's conditions and its evidence for and against, each with the statements that follow from it."""
    parts: dict[str, list[list[Statement]]] = {"Claim": [], "Conditions": [], "For": [], "Against": []}
    entry: list[Statement] = []
    for said in found.statements:
        if said.label in _FOLLOWING and entry:
            entry.append(said)
        else:
            parts.get(said.label or "", parts["Conditions"]).append(entry := [said])
    return parts


def _plain(account: str) -> str:
    """Code's account of a claim, without the ids and the names of columns that its file needs."""
    return _METRIC.sub(lambda name: name[0].replace("_", " "), _POINTER.sub(r"\1", account))
