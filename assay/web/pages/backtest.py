"""How the scores would have done, and the outcomes that they are held against."""

from typing import Any

from fastapi import APIRouter, Response

from assay.evidence.lookup import find_company
from assay.model.scores import OUTCOME_OF
from assay.research import backtest as research
from assay.research import scores
from assay.store.snapshot import Row
from assay.web.parameters import PAGE_SIZE, Page, page_of
from assay.web.visits import Visiting

router = APIRouter()
_MODELS = {
    "served": ("Served", "#1d62b9"),
    "network": ("Network", "#7d55c7"),
    "logistic": ("Logistic baseline", "#4a9b8e"),
    "burn_to_cap": ("Burn / cap alone", "#d98a1f"),
    "danger_zone": ("Danger Zone flag", "#b3382c"),
}
# The served model is always one of the other two, whose lines would hide it.
_DRAWN = ("served", "burn_to_cap", "danger_zone")
_GUIDE = {"type": "line", "line": {"color": "#8794a3", "width": 1, "dash": "dot"}}
_LEGEND = {"showlegend": True, "legend": {"orientation": "h", "y": 1, "yanchor": "bottom"}}


@router.get("/backtest")
def backtest(visit: Visiting) -> Response:
    rows, cards = research.backtest(visit.snapshot), scores.model_cards(visit.snapshot)
    parts = [
        {
            "model": model,
            "rows": (own := [row for row in rows if row["outcome"] == outcome]),
            "cards": [card for card in cards if card["model"] == model],
            "charts": {} if own[0]["note"] else {draw.__name__[1:]: draw(own) for draw in _CHARTS},
        }
        for model, outcome in OUTCOME_OF.items()
    ]
    names = {model: name for model, (name, _) in _MODELS.items()}
    return visit.render("backtest/backtest.html", parts=parts, names=names, method=research.METHOD)


@router.get("/companies/{name}/outcomes")
def outcomes(visit: Visiting, name: str, page: Page = 1) -> Response:
    company = find_company(visit.snapshot, name)
    rows, pager = page_of(scores.outcomes(visit.snapshot, [company["company_key"]]), page, PAGE_SIZE)
    return visit.render("backtest/outcomes.html", company=company, rows=rows, **pager)


def _trace(model: str, points: list[Row], measure: str, axis: str) -> dict[str, Any]:
    """A measure along one axis, with its interval."""
    name, colour = _MODELS[model]
    points = [point for point in points if point[measure] is not None]
    bars = {
        side: [abs(point[f"{measure}_{end}"] - point[measure]) for point in points]
        for side, end in (("array", "high"), ("arrayminus", "low"))
    }
    return {
        "name": name,
        axis: [point[measure] for point in points],
        f"error_{axis}": bars | {"color": colour, "thickness": 1, "width": 3},
        "mode": "lines+markers",
        "line": {"color": colour, "width": 1.5},
        "marker": {"size": 8},
    }


def _by_model(rows: list[Row], measure: str, title: str, chance: float) -> Row:
    return {
        "data": [_trace(row["model"], [row], measure, "x") | {"y": [_MODELS[row["model"]][0]]} for row in rows],
        "layout": {
            "xaxis": {"title": {"text": title}, "hoverformat": ".3f"},
            "yaxis": {"type": "category", "autorange": "reversed", "ticksuffix": " "},
            "shapes": [_GUIDE | {"yref": "paper", "x0": chance, "x1": chance, "y0": 0, "y1": 1}],
            "showlegend": False,
        },
    }


def _auc(rows: list[Row]) -> Row:
    return _by_model(rows, "auc", "AUC", 0.5)


def _lift(rows: list[Row]) -> Row:
    return _by_model(rows, "lift", "Times the base rate", 1)


def _calibration(rows: list[Row]) -> Row:
    # A flag makes only two forecasts.
    drawn = [row for row in rows if row["model"] in _DRAWN[:2]]
    top = max(part["forecast"] for row in drawn for part in row["calibration"]) * 1.1
    percent = {"tickformat": ".0%", "rangemode": "tozero"}
    return {
        "data": [
            _trace(row["model"], row["calibration"], "observed", "y")
            | {"x": [part["forecast"] for part in row["calibration"]]}
            for row in drawn
        ],
        "layout": _LEGEND
        | {
            "xaxis": percent | {"title": {"text": "Forecast"}},
            "yaxis": percent | {"title": {"text": "Observed"}},
            "shapes": [_GUIDE | {"x0": 0, "y0": 0, "x1": top, "y1": top}],
        },
    }


def _quarters(rows: list[Row]) -> Row:
    days = [str(quarter["observed_on"]) for quarter in rows[0]["quarters"] if quarter["auc"] is not None]
    return {
        "data": [
            _trace(row["model"], row["quarters"], "auc", "y") | {"x": days} for row in rows if row["model"] in _DRAWN
        ],
        "layout": _LEGEND
        | {
            "xaxis": {"type": "category", "showgrid": False},
            "yaxis": {"title": {"text": "AUC"}, "hoverformat": ".3f"},
            "shapes": [_GUIDE | {"xref": "paper", "x0": 0, "x1": 1, "y0": 0.5, "y1": 0.5}],
        },
    }


_CHARTS = _auc, _lift, _calibration, _quarters
