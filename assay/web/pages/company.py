"""A company's tabs, and the workings of its metrics."""

from collections.abc import Callable
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Query, Response

from assay.evidence.lookup import find_company
from assay.research import company as held
from assay.research import facts
from assay.research.catalysts import catalysts
from assay.research.coverage import ABSENT
from assay.research.explain import METRICS, explained
from assay.research.scores import scores
from assay.research.screen import Rule
from assay.research.trace import run_behind
from assay.store.snapshot import Row
from assay.web import metrics, plots
from assay.web.pages import go
from assay.web.parameters import PAGE_SIZE, Form, Thresholds
from assay.web.visits import Visit, Visiting

router = APIRouter()
router.include_router(go.router)
_DAYS_AHEAD = 20 * 365
_Shown = dict[str, Any]


class Choices(Form):
    tab: Literal["overview", "reported", "findings", "catalysts", "brands", "documents"] = "overview"
    measure: str = ""
    restated: bool = False


@router.get("/companies/{name}")
def company(visit: Visiting, name: str, choices: Annotated[Choices, Query()]) -> Response:
    found = find_company(visit.snapshot, name)
    return visit.render(
        f"company/{choices.tab}.html",
        company=found,
        choices=choices,
        metrics=metrics,
        **_TABS[choices.tab](visit, found, choices),
    )


def _overview(visit: Visit, company: Row, _: Choices) -> _Shown:
    settings = Rule(visit.snapshot).settings
    row, quarters, holders = held.profile(visit.snapshot, company)
    days = [str(quarter["period_end"]) for quarter in quarters]
    series = _series(visit, company, quarters)
    burns = bool(series["cash_runway_years"]) and next(iter(series["annual_burn"].values())).value > 0
    charted = ("liquidity", "annual_burn", "cash_runway_years") if burns else held.MEASURES
    thresholds = {"cash_runway_years": settings.runway_years}
    return {
        "row": row,
        "settings": settings,
        "days": days,
        "series": series,
        "charts": {name: plots.over_time(days, series[name], thresholds.get(name)) for name in charted if series[name]},
        "holders": holders,
        "scores": {score["model"]: score for score in scores(visit.snapshot, [company["company_key"]])},
        "last_known": max((each["screened"]["valid_from"] for each in quarters if each["screened"]), default=None),
    }


def _series(visit: Visit, company: Row, quarters: list[Row]) -> dict[str, dict[str, plots.Point]]:
    """A reported figure opens its page, and a metric its formula on the day that it was computed for."""
    series: dict[str, dict[str, plots.Point]] = {}
    for name in ("revenue", "operating_cash_flow", "liquidity", "annual_burn", "cash_runway_years"):
        series[name] = {}
        for quarter in quarters:
            if row := quarter.get(name):
                value, at_least, link = row["value"], row["lower_bound"], visit.figures(row["terms"])
            elif name not in quarter and (row := quarter["screened"]) and row[name] is not None:
                value, at_least = row[name], name != "annual_burn" and row["liquidity_lower_bound"]
                link = visit.url("companies", company["company_key"], "explain", name, as_of=row["valid_from"])
            else:
                continue
            day = str(quarter["period_end"])
            series[name][day] = plots.Point(value, metrics.written(name, value, at_least), link, at_least)
    return series


def _reported(visit: Visit, company: Row, choices: Choices) -> _Shown:
    versions = facts.versions(visit.snapshot, company)
    measures = [choices.measure] if choices.measure else []
    periods = facts.by_period(facts.chosen(visit.snapshot, versions, measures, restated=choices.restated))
    listed = choices.paged(periods)
    facts.cite(visit.snapshot, [version for period in listed for version in period])
    return {
        "rows": listed,
        "total": len(periods),
        "restated": len(facts.by_period(facts.chosen(visit.snapshot, versions, measures, restated=True))),
        "measures": sorted({row["measure"] for row in versions}),
    }


def _findings(visit: Visit, company: Row, choices: Choices) -> _Shown:
    rows = visit.reader.findings(company["company_key"], limit=choices.offset + PAGE_SIZE + 1)
    found = [row for row in rows if row["kind"] not in ABSENT]
    return {"rows": choices.paged(found), "total": len(found), "absent": rows[len(found) :]}


def _catalysts(visit: Visit, company: Row, choices: Choices) -> _Shown:
    rows, notes = catalysts(visit.snapshot, [company["company_key"]], days=_DAYS_AHEAD)
    return {"rows": choices.paged(rows), "total": len(rows), "notes": notes}


def _brands(visit: Visit, company: Row, choices: Choices) -> _Shown:
    rows = visit.reader.exposure(company["company_key"], limit=choices.offset + PAGE_SIZE + 1)
    return {"rows": choices.paged(rows), "total": len(rows)}


def _documents(visit: Visit, company: Row, choices: Choices) -> _Shown:
    rows = held.documents(visit.snapshot, company)
    return {"rows": choices.paged(rows), "total": len(rows)}


_TABS: dict[str, Callable[[Visit, Row, Choices], _Shown]] = {
    "overview": _overview,
    "reported": _reported,
    "findings": _findings,
    "catalysts": _catalysts,
    "brands": _brands,
    "documents": _documents,
}


@router.get("/companies/{name}/explain/{metric}")
def explain(visit: Visiting, name: str, metric: str, choices: Annotated[Thresholds, Query()]) -> Response:
    found, rule = find_company(visit.snapshot, name), choices.rule(visit.snapshot)
    number = explained(visit.snapshot, found, metric, rule)
    return visit.render(
        "company/explain.html",
        company=found,
        tree=number.tree,
        run=run_behind(visit.snapshot, number),
        choices=choices,
        rule=rule,
        others=METRICS if number.tree["name"] in METRICS else (),
        metrics=metrics,
    )
