"""A report as the readers need it, and what they find in it."""

import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from assay.model.reserves import Component, Layout, Nature
from assay.signals.findings.reserves.grids import Figure, Grid, Row, grids
from assay.signals.findings.reserves.periods import Calendar, Period
from assay.signals.findings.reserves.vocabulary import component_of
from assay.signals.prose import Pages

_POWERS = {"thousand": 3, "million": 6, "billion": 9}
_SCALE = re.compile(
    r"(?i)(?<!shares )(?<!\d )\b(thousand|million|billion)s(?! of (?!dollars|U\.?S|euro))\b"
    r"|(?:[$€£]|\b(?:in|USD|EUR|CHF|DKK)) ?(thousand|million|billion)\b|[($] ?'?000'?s?\b(?![,.]\d)"
)
_CURRENCY = re.compile(r"\b(?:EUR|CHF|DKK|GBP|JPY|SEK|RMB|CAD|AUD)\b|[€£¥]")
_CODES = {"€": "EUR", "£": "GBP", "¥": "JPY", "RMB": "CNY"}


@dataclass(frozen=True, kw_only=True)
class Reading:
    """One number. `sign` turns its digits into its value."""

    page_no: int
    position: int
    printed: str
    sign: int
    scale: int
    unit: str
    period: Period
    nature: Nature
    account: str
    label: str
    component: Component
    segment: str | None = None
    layout: Layout
    quote: str


@dataclass
class Report:
    document: Any
    pages: Pages
    tags: Mapping[tuple[int, int], Any]
    """The XBRL amounts, by page and position."""

    @cached_property
    def calendar(self) -> Calendar:
        text = "\n".join(page.text for page in self.pages.values())
        return Calendar(self.document.period_end.date(), self.document.annual, self.document.fiscal_period, text)

    @cached_property
    def _usual_scale(self) -> int | None:
        """The scale of a table that states none: that of nearly all the others."""
        stated = Counter(_power(match) for page in self.pages.values() for match in _SCALE.finditer(page.text))
        if not stated:
            return 0
        [(scale, count)] = stated.most_common(1)
        return scale if count >= max(5, 0.9 * stated.total()) else None

    def grids(self, page_no: int) -> list[Grid]:
        found = grids(page_no, self.pages[page_no].text)
        if found and not found[0].caption and (before := self.pages.get(page_no - 1)):
            # A page may end on the sentence that introduces the next one's table.
            captions = re.findall(r"[^.\n]{40,400}:(?=[^|]{0,80}\Z)", before.text[-600:])
            found[0].caption = captions[-1].strip() if captions else ""
        return found

    def tag(self, grid: Grid, figure: Figure) -> Any:
        return self.tags.get((grid.page_no, figure.position))

    def read(
        self,
        grid: Grid,
        row: Row,
        figure: Figure | None,
        period: Period | None,
        nature: Nature,
        account: str,
        layout: Layout,
        *,
        sign: int = 1,
        movement: str = "",
        component: Component | None = None,
    ) -> list[Reading]:
        """A table's figure, unless it is nil or its period, scale or currency cannot be told."""
        if not figure or not figure.printed:
            return []
        is_balance, tag = nature == "balance", self.tag(grid, figure)
        if tag and (tag.period_start is None) == is_balance:
            period = period_of(tag)
        scale, unit = (tag.scale, tag.unit) if tag else self._measure(grid)
        if not period or scale is None or not unit or not (is_balance or period.start):
            return []
        return [
            Reading(
                page_no=grid.page_no,
                position=figure.position,
                printed=figure.printed,
                sign=sign,
                scale=scale,
                unit=unit,
                period=Period(None, period.end) if is_balance else period,
                nature=nature,
                account=account,
                label=": ".join(filter(None, [grid.segment, ", ".join(filter(None, [account, movement]))])),
                component=component or component_of(account),
                segment=grid.segment,
                layout=layout,
                quote=row.line,
            )
        ]

    def _measure(self, grid: Grid) -> tuple[int | None, str | None]:
        if tag := next((tag for row in grid.rows for f in row.figures if (tag := self.tag(grid, f))), None):
            return tag.scale, tag.unit
        words = " ".join([grid.heading, grid.caption, *(row.line for row in grid.rows)])
        stated, foreign = _SCALE.search(words), _CURRENCY.search(words)
        dollars = "USD" if re.search(r"(?i)\$|dollars|USD", words) else None
        return _power(stated) if stated else self._usual_scale, _CODES.get(
            foreign[0], foreign[0]
        ) if foreign else dollars


def period_of(tag: Any) -> Period:
    return Period(tag.period_start and tag.period_start.date(), tag.period_end.date())


def _power(stated: re.Match[str]) -> int:
    return _POWERS[(stated[1] or stated[2] or "thousand").lower()]
