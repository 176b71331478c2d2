"""A company's tabs, the workings of its metrics, and the way to it from the top bar."""

from collections.abc import Callable
from contextlib import suppress
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Query, Response
from fastapi.responses import RedirectResponse

from assay.evidence.lookup import find_company, find_drugs
from assay.model.errors import AssayError
from assay.research import company as held
from assay.research import facts, history, label_names
from assay.research.catalysts import catalysts
from assay.research.coverage import ABSENT
from assay.research.explain import METRICS, explained
from assay.research.graph.names import find_node
from assay.research.screen import Rule, Screen
from assay.research.trace import run_behind
from assay.store.snapshot import Row
from assay.web import metrics, plots
from assay.web.parameters import PAGE_SIZE, Form, Thresholds
from assay.web.visits import Visit, Visiting

router = APIRouter()
_QUARTERS, _DAYS_AHEAD = 20, 20 * 365
# What `find_company` gives as the distance of a name that only starts so.
_BY_PREFIX = 9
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
    rule = Rule(visit.snapshot)
    rule.verify(rows := Screen(rule, [company["company_key"]]).rows)
    quarters = history.quarters(visit.snapshot, company, _QUARTERS)
    series = _series(visit, company, quarters)
    burns = bool(series["cash_runway_years"]) and next(iter(series["annual_burn"].values())).value > 0
    charted = ("liquidity", "annual_burn", "cash_runway_years") if burns else history.MEASURES
    thresholds = {"cash_runway_years": rule.settings.runway_years}
    return {
        "row": rows[0] if rows else None,
        "settings": rule.settings,
        "days": [str(quarter["period_end"]) for quarter in quarters],
        "series": series,
        "charts": {
            name: plots.over_time(list(series[name].values()), thresholds.get(name)) for name in charted if series[name]
        },
        "holders": held.holders(visit.snapshot, company),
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
            series[name][day] = plots.Point(day, value, metrics.written(name, value, at_least), link, at_least)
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
        dagster_url=visit.request.app.state.dagster_url,
        choices=choices,
        rule=rule,
        others=METRICS if number.tree["name"] in METRICS else (),
        metrics=metrics,
    )


@router.get("/go")
def go(visit: Visiting, q: Annotated[str, Query(max_length=1000)] = "") -> Response:
    return RedirectResponse(_destination(visit, q.strip()) if q.strip() else visit.url(), 303)


def _destination(visit: Visit, words: str) -> str:
    """A company's whole name beats a drug's, and that beats the start of a name of a company on the screen."""
    company = None
    with suppress(AssayError):
        company = find_company(visit.snapshot, words)
    if company and company["distance"] < _BY_PREFIX:
        return visit.url("companies", company["company_key"])
    with suppress(AssayError):
        drugs = find_drugs(visit.snapshot, words)
        with suppress(AssayError):
            return visit.url("labels", label_names.find_label(visit.snapshot, words)["set_id"])
        return visit.url("graph", name=find_node(visit.snapshot, f"drug:{drugs[0]['drug_key']}"))
    if company and company["screened"]:
        return visit.url("companies", company["company_key"])
    return visit.url("search", q=words)
