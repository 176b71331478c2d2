"""The Danger Zone screen, and its rows as a spreadsheet."""

import io
from collections import Counter
from typing import Annotated

from fastapi import APIRouter, HTTPException, Query, Response
from pydantic import Field

from assay.research import spreadsheets
from assay.research.history import last_fresh
from assay.research.screen import VERDICTS, Screen, why_unknown
from assay.store.snapshot import Row
from assay.web import metrics, plots
from assay.web.parameters import Thresholds
from assay.web.visits import Visit, Visiting

router = APIRouter()
_XLSX = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"
_Millions = Annotated[float, Field(ge=0)] | None


class Choices(Thresholds):
    name: str = ""
    verdict: list[str] = Field(default=[])
    tier: list[Annotated[int, Field(ge=0, le=2)]] = Field(default=[])
    below_cash: bool = False
    cap_from: _Millions = None
    cap_to: _Millions = None
    sort: str | None = None
    desc: bool = False

    def of(self, whole: Screen, *, any_verdict: bool = False) -> list[Row]:
        try:
            return whole.chosen(
                named=self.name,
                verdicts=[] if any_verdict else self.verdict,
                tiers=self.tier,
                below_cash=self.below_cash,
                min_cap=self.cap_from and self.cap_from * 1e6,
                max_cap=self.cap_to and self.cap_to * 1e6,
                sort=self.sort,
                descending=self.desc,
            )
        except ValueError as error:
            raise HTTPException(422, str(error)) from None


Chosen = Annotated[Choices, Query()]


@router.get("/")
def screen(visit: Visiting, choices: Chosen) -> Response:
    whole = Screen(rule := choices.rule(visit.snapshot))
    rows = choices.of(whole)
    listed = choices.paged(rows)
    plotted = [row for row in rows if None not in (row["cash_runway_years"], row["burn_to_cap_ratio"])]
    rule.verify(list({row["company_key"]: row for row in listed + plotted}.values()))
    counts = Counter(row["verdict"] for row in choices.of(whole, any_verdict=True))
    return visit.render(
        "screen/screen.html",
        choices=choices,
        rule=rule,
        rows=listed,
        total=len(rows),
        screened=len(whole.rows),
        counts={verdict: counts[verdict] for verdict in VERDICTS},
        unknowns=why_unknown(rows),
        plotted=len(plotted),
        figure=plots.scatter(visit, plotted, rule.settings),
        fresh=last_fresh(visit.snapshot),
        tiers=metrics.TIERS,
    )


@router.get("/screen.csv")
def as_csv(visit: Visiting, choices: Chosen) -> Response:
    spreadsheets.write_csv(_exported(visit, choices), file := io.StringIO())
    # Without the mark, Excel reads the file in a local code page.
    return _attached(visit, file.getvalue().encode("utf-8-sig"), "csv", "text/csv")


@router.get("/screen.xlsx")
def as_xlsx(visit: Visiting, choices: Chosen) -> Response:
    return _attached(visit, spreadsheets.as_xlsx(_exported(visit, choices), "Screen"), "xlsx", _XLSX)


def _exported(visit: Visit, choices: Choices) -> list[Row]:
    whole = Screen(choices.rule(visit.snapshot))
    return whole.exported(choices.of(whole))


def _attached(visit: Visit, content: bytes, suffix: str, media_type: str) -> Response:
    disposition = f'attachment; filename="screen-{visit.snapshot.as_of}.{suffix}"'
    return Response(content, media_type=media_type, headers={"Content-Disposition": disposition})
