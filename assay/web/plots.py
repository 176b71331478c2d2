"""Plotly figures of the screen and of a company, as plain data."""

from collections.abc import Sequence
from datetime import date, timedelta
from html import escape
from math import log10
from statistics import median
from typing import Any, NamedTuple

from assay.model.settings import Settings
from assay.store.snapshot import Row
from assay.web.metrics import written
from assay.web.visits import Links

_BLUE, _RED = "#1d62b9", "#b3382c"
_COLOURS = {"clear": "#7f9fc7", "possible": "#d98a1f", "danger": _RED}
_TICKS = [digit * 10.0**power for power in range(-5, 7) for digit in (1, 2, 5)]
_OUTLYING, _MARGIN = 0.02, 1.6
_HALF_QUARTER, _BAR_MILLISECONDS = timedelta(days=50), 66 * 86_400_000
_HOVER = {"bgcolor": "#fff", "bordercolor": "#c3ccd6", "font": {"color": "#16202b"}, "align": "left"}


class _Axis(NamedTuple):
    """Logarithmic. It spans the threshold and all but the outliers, which are drawn at its ends."""

    low: float
    high: float

    @classmethod
    def fitting(cls, values: Sequence[float], threshold: float) -> "_Axis":
        ranked = sorted(value for value in values if value > 0) or [threshold]
        cut = int(len(ranked) * _OUTLYING)
        low, high = max(ranked[cut], threshold / 100), min(ranked[-1 - cut], threshold * 100)
        return cls(min(low, threshold / 2) / _MARGIN, max(high, threshold * 2) * _MARGIN)

    def place(self, value: float) -> float:
        return min(max(value, self.low * 1.08), self.high / 1.08)

    def layout(self, title: str, scale: int = 1, suffix: str = "") -> dict[str, Any]:
        ticks = [tick for tick in _TICKS if self.low <= tick <= self.high]
        return {
            "type": "log",
            "title": {"text": title, "standoff": 6},
            "range": [log10(self.low), log10(self.high)],
            "tickvals": ticks,
            "ticktext": [f"{tick * scale:,g}{suffix}" for tick in ticks],
            "tickangle": 0,
            "ticklabelstandoff": 4,
        }


def scatter(links: Links, rows: list[Row], settings: Settings) -> dict[str, Any]:
    """Of rows that have both a runway and a burn over market cap."""
    years, share = settings.runway_years, settings.burn_to_cap
    across = _Axis.fitting([row["cash_runway_years"] for row in rows], years)
    up = _Axis.fitting([row["burn_to_cap_ratio"] for row in rows], share)
    zone = {
        "x": [across.low, years, years, across.low, across.low],
        "y": [share, share, up.high, up.high, share],
        "mode": "lines",
        "fill": "toself",
        "fillcolor": "rgba(179, 56, 44, .08)",
        "line": {"color": _RED, "width": 1, "dash": "dot"},
        "hoverinfo": "skip",
        "showlegend": False,
    }

    def points(verdict: str, own: list[Row]) -> dict[str, Any]:
        spots = [(row["cash_runway_years"], row["burn_to_cap_ratio"]) for row in own]
        placed = [(across.place(x), up.place(y)) for x, y in spots]
        symbols = [
            ("circle" if spot == place else "diamond") + "-open" * bool(row["liquidity_lower_bound"])
            for row, spot, place in zip(own, spots, placed, strict=True)
        ]
        return {
            "legendgroup": verdict,
            "showlegend": False,
            "x": [x for x, _ in placed],
            "y": [y for _, y in placed],
            "mode": "markers",
            "marker": {"color": _COLOURS[verdict], "size": 8, "symbol": symbols, "line": {"width": 1, "color": "#fff"}},
            "customdata": [[links.url("companies", row["company_key"])] for row in own],
            "hovertext": list(map(_hover, own)),
            "hoverinfo": "text",
        }

    groups = {verdict: [row for row in rows if row["verdict"] == verdict] for verdict in _COLOURS}
    drawn = {verdict: own for verdict, own in groups.items() if own}
    # A legend would take the symbol of a group's first point, which may be an outlier's.
    keys = [
        {"name": verdict.capitalize(), "legendgroup": verdict, "x": [None], "y": [None], "mode": "markers"}
        | {"marker": {"color": _COLOURS[verdict], "size": 9}}
        for verdict in reversed(drawn)
    ]
    corner = {"xref": "paper", "yref": "paper", "x": 0.005, "y": 0.97, "xanchor": "left", "yanchor": "top"}
    return {
        "data": [zone, *(points(verdict, own) for verdict, own in drawn.items()), *keys],
        "layout": {
            "xaxis": across.layout("Runway, years"),
            "yaxis": up.layout("Annual burn / market cap", 100, "%"),
            "annotations": [corner | {"text": "<b>Danger Zone</b>", "font": {"color": _RED}, "showarrow": False}],
            "showlegend": True,
            "legend": {"orientation": "h", "y": 1, "yanchor": "bottom", "traceorder": "normal"},
            "hoverlabel": _HOVER,
        },
    }


def _hover(row: Row) -> str:
    ticker, name = (escape(row[each] or "", quote=False) for each in ("ticker", "company"))
    runway = written("cash_runway_years", row["cash_runway_years"], row["liquidity_lower_bound"])
    return (
        f"<b>{ticker}</b> {name}<br>Runway {runway}<br>Burn / cap {row['burn_to_cap_ratio']:,.1%}"
        f"<br>Market cap {written('market_cap', row['market_cap'])}"
    )


class Point(NamedTuple):
    """A company's figure for one quarter."""

    value: float
    text: str
    link: str
    lower_bound: bool


def over_time(days: list[str], known: dict[str, Point], threshold: float | None = None) -> dict[str, Any]:
    """Bars of dollars, or with a threshold a line of years. The days are the latest first, and some lack a point."""
    points = [known.get(day) for day in days]
    values = [point.value for point in known.values()]
    trace: dict[str, Any] = {
        "x": days,
        "customdata": [[point and point.link] for point in points],
        "hovertext": [point and f"<b>{point.text}</b><br>{day}" for day, point in zip(days, points, strict=True)],
        "hoverinfo": "text",
    }
    # At least some quarters wide, or one bar would fill the chart.
    last, first = date.fromisoformat(days[0]), date.fromisoformat(days[-1])
    span = [min(first, last - 11 * _HALF_QUARTER) - _HALF_QUARTER, last + _HALF_QUARTER]
    axis = {"fixedrange": True, "ticklabelstandoff": 5}
    layout: dict[str, Any] = {
        "xaxis": axis | {"type": "date", "range": list(map(str, span)), "showgrid": False, "nticks": 6},
        "yaxis": axis | {"rangemode": "tozero"},
        "hoverlabel": _HOVER,
    }
    floors = [bool(point and point.lower_bound) for point in points]
    if threshold is None:
        scale, suffix = (1e9, "B") if max(map(abs, values)) >= 2e9 else (1e6, "M")
        trace |= {"type": "bar", "width": _BAR_MILLISECONDS, "y": [point and point.value / scale for point in points]}
        trace["marker"] = {"color": ["#a9c2e3" if is_floor else _BLUE for is_floor in floors]}
        layout["yaxis"] |= {"tickformat": "$,~f", "ticksuffix": suffix}
        return {"data": [trace], "layout": layout}
    # A quarter of next to no burn gives a runway of centuries, which would flatten the others.
    ceiling = 5 * max(threshold, median(values))
    symbols = [
        ("diamond" if point and point.value > ceiling else "circle") + "-open" * is_floor
        for point, is_floor in zip(points, floors, strict=True)
    ]
    trace |= {"y": [point and min(point.value, ceiling) for point in points], "mode": "lines+markers"}
    trace |= {"marker": {"size": 8, "symbol": symbols}, "line": {"width": 1.5}, "cliponaxis": False}
    level = {"type": "line", "xref": "paper", "x0": 0, "x1": 1, "y0": threshold, "y1": threshold}
    layout["shapes"] = [level | {"line": {"color": _RED, "width": 1, "dash": "dot"}}]
    return {"data": [trace], "layout": layout}
