"""The calendar of catalysts."""

from calendar import Calendar
from collections import defaultdict
from dataclasses import dataclass, field
from datetime import date
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Depends, Query, Response

from assay.research import catalysts as research
from assay.research.ics import as_ics
from assay.store.snapshot import Row, Snapshot
from assay.web.pages.forms import answered, filled
from assay.web.parameters import Page, page_of
from assay.web.visits import Visiting

router = APIRouter()
_MONTHS = 6


@dataclass
class Month:
    first: date
    days: defaultdict[int, list[Row]] = field(default_factory=lambda: defaultdict(list))
    windows: list[Row] = field(default_factory=list)
    """Events with no day, under the first month in which they can still fall."""
    still_open: list[Row] = field(default_factory=list)
    """Earlier months' windows that reach this one."""

    @property
    def weeks(self) -> list[list[int]]:
        return Calendar().monthdayscalendar(self.first.year, self.first.month)


def by_month(rows: list[Row], first_day: date, last_day: date) -> list[Month]:
    """The months in which anything can fall."""
    months: dict[int, Month] = {}
    for row in rows:
        ends = max(row["earliest_date"], first_day), min(row["latest_date"], last_day)
        start, end = (12 * day.year + day.month - 1 for day in ends)
        for number in range(start, end + 1):
            month = months.setdefault(number, Month(date(number // 12, number % 12 + 1, 1)))
            if row["date_precision"] == "day":
                month.days[row["earliest_date"].day].append(row)
            else:
                (month.windows if number == start else month.still_open).append(row)
    return [months[number] for number in sorted(months)]


def _form(
    days: Annotated[int, Query(ge=0, le=36_500)] = 90,
    types: Annotated[list[str] | None, Query(alias="type")] = None,
    company: Annotated[list[str] | None, Query()] = None,
    scope: Literal["", "holdings", "all"] = "",
) -> Row:
    return {"days": days, "type": filled(types), "company": filled(company), "scope": scope}


Form = Annotated[Row, Depends(_form)]


def _ahead(snapshot: Snapshot, form: Row) -> research.Calendar:
    # The form always sends a scope, and a company that is named outranks it.
    holdings = None if form["company"] or not form["scope"] else form["scope"] == "holdings"
    return research.catalysts(snapshot, form["company"], days=form["days"], holdings=holdings, types=form["type"])


@router.get("/catalysts")
def calendar(visit: Visiting, form: Form, page: Page = 1) -> Response:
    def answer() -> dict[str, Any]:
        rows, notes = _ahead(visit.snapshot, form)
        last_day = research.horizon(visit.snapshot.as_of, form["days"])
        months, pager = page_of(by_month(rows, visit.snapshot.as_of, last_day), page, _MONTHS)
        return {"rows": rows, "notes": notes, "last_day": last_day, "months": months} | pager

    return answered(visit, "drugs/catalysts.html", answer, **form)


@router.get("/catalysts.ics")
def download(visit: Visiting, form: Form) -> Response:
    saved = f'attachment; filename="catalysts-{visit.snapshot.as_of}.ics"'
    events = as_ics(_ahead(visit.snapshot, form).rows)
    return Response(events, media_type="text/calendar", headers={"Content-Disposition": saved})
