"""Mechanisms, by how many companies work on each."""

from html import escape
from typing import Annotated

from fastapi import APIRouter, Query, Response

from assay.model.numbers import dollars
from assay.research import crowding as research
from assay.store.snapshot import Row
from assay.web.parameters import Page, page_of
from assay.web.visits import Visit, Visiting

router = APIRouter()
_PAGE, _CHARTED = 25, 15


@router.get("/crowding")
def crowding(
    visit: Visiting,
    min_companies: Annotated[int, Query(ge=1, le=10**6)] = 5,
    active: bool = False,
    mechanism: str = "",
    page: Page = 1,
) -> Response:
    """`mechanism` is the key of the one that stands open."""
    rows = research.crowding(visit.snapshot, min_companies, active=active)
    shown, pager = page_of(rows, page, _PAGE)
    return visit.render(
        "drugs/crowding.html",
        form={"min_companies": min_companies, "active": active},
        rows=shown,
        total=len(rows),
        coverage=research.coverage(visit.snapshot),
        figure=_figure(visit, shown[:_CHARTED]),
        opened=mechanism,
        **pager,
    )


def _figure(visit: Visit, rows: list[Row]) -> Row:
    bars = {
        "type": "bar",
        "orientation": "h",
        "y": [escape(row["mechanism"], quote=False) for row in rows],
        "customdata": [[visit.here(mechanism=row["mechanism_key"]) + "#opened"] for row in rows],
        "hovertemplate": "%{y}: %{text}<extra></extra>",
        "textposition": "auto",
        "textangle": 0,
        "constraintext": "none",
        "cliponaxis": False,
    }
    companies = [row["companies"] for row in rows]
    # A cap that is unknown has no bar, and its label says so.
    caps = [row["combined_market_cap"] or 0 for row in rows]
    axis = {"showticklabels": False, "showgrid": False, "zeroline": False, "fixedrange": True}
    return {
        "data": [
            bars | {"name": "Companies", "x": companies, "text": list(map(str, companies))},
            bars | {"name": "Combined market cap", "x": caps, "text": list(map(_combined, rows)), "xaxis": "x2"},
        ],
        "layout": {
            "xaxis": axis | {"domain": [0, 0.36]},
            "xaxis2": axis | {"domain": [0.4, 1], "rangemode": "nonnegative"},
            "yaxis": {
                "type": "category",
                "autorange": "reversed",
                "fixedrange": True,
                "ticksuffix": " ",
                "showgrid": False,
            },
            "legend": {"orientation": "h", "y": 1, "yanchor": "bottom", "itemclick": False, "itemdoubleclick": False},
            "colorway": ["#1d62b9", "#9db8dc"],
        },
    }


def _combined(row: Row) -> str:
    if row["combined_market_cap"] is None:
        return "unknown"
    return "≥ " * bool(row["caps_unknown"]) + dollars(row["combined_market_cap"])
