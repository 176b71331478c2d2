"""Tables with a column for each period: gross-to-net reconciliations, accrued liabilities and balance sheets."""

import re
from collections.abc import Iterator
from functools import lru_cache

from assay.model.reserves import Component, Nature
from assay.signals.findings.reserves import vocabulary as words
from assay.signals.findings.reserves.grids import Grid, Row, adds_up, aligned
from assay.signals.findings.reserves.periods import DATE, YEAR, Period, months_in
from assay.signals.findings.reserves.report import Reading, Report, period_of

# Tables whose rows carry a reserve's name for its tax effect, its change or another company's share of it.
_DERIVED = re.compile(
    r"(?i)deferred (?:income )?tax|temporary differences|carry-?forward|operating activities|cash flows|changes in "
    r"|discontinued|held for sale|assets acquired|liabilities assumed|purchase price|previously reported|sensitivit"
)
_DERIVED_ROW = re.compile(r"(?i)carry-?forward|valuation allowance|operating activities|(?:total|gross) deferred tax")
_OF_QUARTERS = re.compile(r"(?i)\b(?:first|second|third|fourth|Q[1-4])\b")
_OF_SHARES = re.compile(r"(?i)percent|%")
_OF_CHANGES = re.compile(r"(?i)change|increase|variance|%|\bvs\b")
_DERIVED_TAG = re.compile(r"DeferredTax|DeferredIncomeTax|IncreaseDecrease|DisposalGroup|BusinessCombination")
_OF_BALANCES = re.compile(r"(?i)balance sheet|\baccru|liabilit|receivable|\bas of\b")


def column_periods(report: Report, grid: Grid, row: Row, flows: bool = False) -> list[Period | None]:
    """The period of each figure in a row. With `flows`, a bare year in an annual report is that whole year."""
    calendar, headings = report.calendar, grid.headings(row)
    dated = {n: heading for n, heading in enumerate(headings) if len(re.findall(YEAR, heading)) == 1}
    if not dated:
        years = next(filter(None, (_years(line) for line in reversed(grid.head))), [])
        dated = dict(enumerate(years)) if len(years) == len(headings) else {}
    # A year may span columns of quarters or regions, of which the first is not the whole.
    if _OF_QUARTERS.search(grid.heading) or (len(dated) < len(headings) and not _OF_CHANGES.search(grid.heading)):
        dated = {}
    says_when = months_in(grid.heading) or DATE.search(grid.heading)
    periods = calendar.of_columns(list(dated.values()), grid.heading if says_when else grid.caption) if dated else []
    if flows and calendar.annual:
        periods = [calendar.span(p.end, 12) if p and not p.start else p for p in periods]
    if len(set(periods)) < len(periods):
        # Columns of one period are segments or bases, which nothing here tells apart.
        return [None] * len(headings)
    placed = dict(zip(dated, periods, strict=True))
    return [placed.get(n) for n in range(len(headings))]


def reconciliation(report: Report, grid: Grid) -> Iterator[Reading]:
    """Whatever stands between gross and net sales, in each column where it makes up the difference."""
    first = next((n for n, row in enumerate(grid.rows) if words.GROSS_SALES.match(row.label)), len(grid.rows))
    last = next((n for n, row in enumerate(grid.rows) if n > first and words.NET_SALES.match(row.label)), 0)
    rows = [row for row in grid.rows[first : last + 1] if not _OF_SHARES.search(row.label)]
    if len(rows) < 3:
        return
    periods = column_periods(report, grid, max(rows, key=lambda row: len(row.figures)), flows=True)
    for period, (gross, *between, net) in zip(periods, zip(*aligned(rows), strict=True), strict=True):
        listed = [(row, figure) for row, figure in zip(rows[1:-1], between, strict=True) if figure]
        parts = [figure.number for row, figure in listed if row.label and not words.TOTAL.match(row.label)]
        parts = parts or [figure.number for _, figure in listed]
        side = -1 if sum(parts) < 0 else 1
        if not gross or not net or not adds_up([gross.number, *(-side * part for part in parts)], net):
            continue
        yield from report.read(grid, rows[0], gross, period, "gross_sales", rows[0].label, "reconciliation")
        yield from report.read(grid, rows[-1], net, period, "product_sales", rows[-1].label, "reconciliation")
        for row, figure in listed:
            nature: Nature = "release" if words.movement_of(row.label) == "release" else "provision"
            sign = 1 if (side * figure.number > 0) == (nature == "provision") else -1
            account = row.label or "Total"
            component: Component | None = "total" if len(listed) == 1 else None
            yield from report.read(
                grid, row, figure, period, nature, account, "reconciliation", sign=sign, component=component
            )


def listing(report: Report, grid: Grid) -> Iterator[Reading]:
    """Rows that their label or their tag names as a deduction, and all the rows of a table of deductions."""
    title = f"{grid.caption} {grid.heading}"
    lines = [line for row in grid.rows for line in row.above]
    is_sheet = any(row.label.lower().startswith("total current") for row in grid.rows)
    if not is_sheet and (
        _DERIVED.search(" ".join([title, *lines])) or any(_DERIVED_ROW.search(row.label) for row in grid.rows)
    ):
        return
    whole = _all_deductions(grid)
    of_balances = is_sheet or _OF_BALANCES.search(" ".join([title, grid.rows[-1].label]))
    of_provisions = whole or words.is_deduction(grid.caption) or words.GROSS_SALES.match(grid.rows[0].label)
    for row in grid.rows:
        is_named = row in whole or words.is_deduction(row.label)
        periods = column_periods(report, grid, row) if is_named else [None] * len(row.figures)
        for figure, period in zip(row.figures, periods, strict=True):
            tag = report.tag(grid, figure)
            if tag and _DERIVED_TAG.search(tag.concept):
                continue
            tagged_as = tagged_name(tag.concept, tag.dimensions) if tag and not words.is_foreign(row.label) else None
            if not (period := period_of(tag) if tag else period) or not (is_named or tagged_as):
                continue
            account = (row.label or "Total") if is_named else tagged_as or ""
            nature: Nature | None = None
            if not period.start:
                nature = "balance" if tag or of_balances else None
            elif not is_named:
                nature = words.movement_of(row.label)
            elif of_provisions:
                nature = words.movement_of(row.label) or "provision"
            # Without the arithmetic, only these have a sign that can be taken for granted.
            if nature in ("balance", "provision", "payment"):
                movement = "" if is_named else row.label
                yield from report.read(grid, row, figure, period, nature, account, "listing", movement=movement)


@lru_cache(maxsize=4096)
def tagged_name(concept: str, dimensions: str) -> str | None:
    """The deduction that a tag stands for. Filers put a member such as "Rebates" on the concept for bad debts."""
    name, *members = (words.words_of(each) for each in [concept, *filter(None, dimensions.split(";"))])
    if _DERIVED_TAG.search(concept) or re.search(
        r"(?i)^(?:sales )?revenues? (?:from|net|goods)|^revenues$|net of", name
    ):
        return None
    if words.is_deduction(name):
        return f"{name} ({', '.join(members)})" if members else name
    return next(filter(words.is_deduction, members), None)


def _all_deductions(grid: Grid) -> list[Row]:
    """The rows down to the first total, if they add up to it and it is one of deductions."""
    last = next((n for n, row in enumerate(grid.rows) if words.TOTAL.match(row.label) or not row.label), 0)
    *parts, total = rows = grid.rows[: last + 1]
    # "Total accrued expenses" may have rebates among its rows, and in its caption.
    is_named = words.is_deduction(total.label) and not re.search(
        r"(?i)other (?:\w+ )?(?:liabilit|expenses)", total.label
    )
    fits = words.may_be_deduction if words.is_deduction(grid.caption) else words.is_deduction
    is_listed = all(fits(row.label) for row in parts)
    summed = adds_up([row.figures[0].number for row in parts], total.figures[0])
    return rows if parts and summed and (is_named or is_listed) else []


def _years(line: str) -> list[str]:
    return [match[0] for match in re.finditer(rf"(?i){DATE.pattern}|{YEAR}", line) if re.search(YEAR, match[0])]
