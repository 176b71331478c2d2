"""Tables that lead from one balance to the next. Only what adds up is taken."""

import re
from collections.abc import Iterator, Sequence
from datetime import date, timedelta
from itertools import pairwise

from assay.model.reserves import Component, Nature
from assay.signals.findings.reserves import vocabulary as words
from assay.signals.findings.reserves.grids import Figure, Grid, Row, adds_up, aligned
from assay.signals.findings.reserves.listings import column_periods
from assay.signals.findings.reserves.periods import DATE, YEAR, Calendar, Period
from assay.signals.findings.reserves.report import Reading, Report

_BALANCE = re.compile(
    rf"(?i)\bbalances?\b(?! sheet)|\b(?:beginning|end) of\b|^(?:opening|closing|beginning|ending)\b"
    rf"|(?:^|\bas of |\bat ){DATE.pattern}\W*$"
)
_DAY_ALONE = re.compile(r"[a-z]\.? \d\d?$")
_ACROSS = re.compile(r"(?i)\b(?:balance|beginning|opening)\b.*\b(?:balance|end|ending|closing)\b")
_HALF_A_LABEL = re.compile(
    r"(?i)^(?:(?:related|relating) to )?(?:sales (?:made )?in )?(?:the )?(?:current|prior|\d{4})"
)
_HEADING_ENDS = re.compile(
    r"(?i)(?:fees|rebates|backs|discounts|returns|allowances|adjustments|incentives|assistance|total)\b(?!,| and| &)"
)
# A scale or a period that spans the columns lands in the first one's heading.
_SPANNING = re.compile(
    rf"(?i)\(?(?:\$ |dollars |amounts )?in (?:thousands|millions)[^)]*\)?|^.*(?:ended|ending) {DATE.pattern}|^{YEAR}"
)
# These are stored positive, though they lower the balance.
_DIRECTION: dict[Nature, int] = {"payment": -1, "release": -1}


def downward(report: Report, grid: Grid) -> Iterator[Reading]:
    """Movements in rows. The columns are reserves, or else periods."""
    balances = [n for n, row in enumerate(grid.rows) if _BALANCE.search(row.label)]
    group: tuple[str, ...] = ()
    for first, last in pairwise(balances):
        group = grid.rows[first].above or group
        rows = [
            row for row in grid.rows[first : last + 1] if not words.TOTAL.match(row.label) or _BALANCE.search(row.label)
        ]
        if len(rows) < 3:
            continue
        table, labels = aligned(rows), list(_labels(rows))
        fullest = max(rows, key=lambda row: len(row.figures))
        periods = _periods(report, grid, fullest, group, rows[0].label, rows[-1].label)
        by_period = len(set(periods)) > 1
        accounts = _accounts(grid, fullest, group, rows[0].label, by_period)
        natures = [words.movement_of(label) or "other" for label in labels[1:-1]]
        for account, period, column in zip(accounts, periods, zip(*table, strict=True), strict=True):
            if account:
                yield from _movements(report, grid, rows, column, natures, labels, period, account)


def across(report: Report, grid: Grid) -> Iterator[Reading]:
    """Movements in columns, as in Schedule II. Rows name the reserve and the lines above the period, or the reverse."""
    if not _ACROSS.search(grid.heading):
        return
    calendar, table = report.calendar, aligned(grid.rows)
    labels = grid.headings(max(grid.rows, key=lambda row: len(row.figures)))
    natures = _column_natures(labels[1:-1], grid.heading)
    is_topic = words.mentions_deduction(" ".join([grid.caption, *(row.label for row in grid.rows)]))
    period = _stated(calendar, [f"{labels[0]} to {labels[-1]}", grid.heading, grid.caption])
    group, is_pure = words.name_in(grid.caption) if words.is_deduction(grid.caption) else "", True
    for row, figures in zip(grid.rows, table, strict=True):
        for line in (*row.above, row.label):
            if re.search(YEAR, line):
                period, is_pure = _stated(calendar, [line]), True
            elif line != row.label and not _ACROSS.search(f"balance {line}"):
                group = line.rstrip(":")
        account = group if re.search(YEAR, row.label) else row.label or "Total"
        # A total that takes in doubtful accounts is no longer gross-to-net.
        is_total = bool(words.TOTAL.match(account))
        is_wanted = is_pure if is_total else words.may_be_deduction(account) and not words.is_foreign(group)
        is_pure &= is_wanted
        if is_wanted and natures and (is_topic or words.is_deduction(account)):
            yield from _movements(report, grid, [row] * len(figures), figures, natures, labels, period, account)


def _movements(
    report: Report,
    grid: Grid,
    rows: Sequence[Row],
    figures: Sequence[Figure | None],
    natures: Sequence[Nature],
    labels: Sequence[str],
    period: Period | None,
    account: str,
) -> Iterator[Reading]:
    """An opening balance, the movements and a closing balance."""
    if not (closing := figures[-1]):
        return
    numbers = [figure.number if figure else 0 for figure in figures]
    # A liability may be shown negative, and what is paid may be shown positive.
    side = -1 if numbers[0] + numbers[-1] < 0 else 1
    moves = numbers[1:-1]
    if not adds_up([numbers[0], *moves], closing):
        moves = [-move if nature == "payment" else move for nature, move in zip(natures, moves, strict=True)]
        if not adds_up([numbers[0], *moves], closing):
            return
    opening = Period(None, period.start - timedelta(1)) if period and period.start else None
    steps = zip(
        rows,
        figures,
        ["balance", *natures, "balance"],
        [numbers[0], *moves, numbers[-1]],
        ["beginning balance", *labels[1:-1], "ending balance"],
        [opening, *[period] * (len(figures) - 1)],
        strict=True,
    )
    # A table of one reserve is named by its caption.
    is_whole = account == words.name_in(grid.caption) and account.lower() not in grid.heading.lower()
    for row, figure, nature, number, label, when in steps:
        sign = side * _DIRECTION.get(nature, 1) * (-1 if number < 0 else 1)
        movement = label[:1].lower() + label[1:] or nature
        component: Component | None = "total" if is_whole else None
        yield from report.read(
            grid, row, figure, when, nature, account, "rollforward", sign=sign, movement=movement, component=component
        )


def _labels(rows: Sequence[Row]) -> Iterator[str]:
    """A line such as "Provision related to sales made in:" completes the "Current period" under it."""
    group = ""
    for n, row in enumerate(rows):
        group = row.above[-1].rstrip(":") if n and row.above else group
        yield f"{group} {row.label.lower()}" if group and _HALF_A_LABEL.match(row.label) else row.label


def _accounts(grid: Grid, row: Row, group: Sequence[str], opening: str, by_period: bool) -> list[str | None]:
    """The reserve of each column, or None for one that is not gross-to-net."""
    count = len(row.figures)
    headings = [_SPANNING.sub("", heading).rstrip(" 123").strip() for heading in grid.headings(row)]
    if by_period or (count == 1 and not words.may_be_deduction(headings[0])):
        # The nearest words that say what the table is about decide.
        for title in (opening, *reversed(group), grid.heading, grid.caption):
            if words.is_foreign(title) or words.mentions_deduction(title):
                return [None if words.is_foreign(title) else words.name_in(title)] * count
        return [None] * count
    if not (words.mentions_deduction(f"{grid.heading} {' '.join(headings)}") or words.is_deduction(grid.caption)):
        return [None] * count
    if not all(headings):
        headings = _loose_headings(grid.heading, count)
    is_pure = not any(map(words.is_foreign, [*headings, *([] if all(headings) else [grid.heading])]))
    return [
        heading or f"Column {n}" if is_pure or words.may_be_deduction(heading) else None
        for n, heading in enumerate(headings, 1)
    ]


def _loose_headings(heading: str, count: int) -> list[str]:
    """A PDF may give tall headings one after another, out of their columns."""
    text = re.split(YEAR, _SPANNING.sub("", heading))[-1]
    ends = [0, *(match.end() for match in _HEADING_ENDS.finditer(text))]
    return [text[start:stop].strip() for start, stop in pairwise(ends)] if len(ends) == count + 1 else [""] * count


def _column_natures(headings: Sequence[str], heading: str) -> list[Nature]:
    if all(headings):
        return [words.movement_of(each) or "other" for each in headings]
    in_order = re.search(r"(?i)(?:accruals|provision|additions|charged).*(?:payments|credits|deductions)", heading)
    return ["provision", "payment"] if in_order and len(headings) == 2 else []


def _periods(
    report: Report, grid: Grid, row: Row, group: Sequence[str], opening: str, closing: str
) -> list[Period | None]:
    """The period of each column."""
    years = grid.headings(row)
    if all(re.fullmatch(YEAR, year) for year in years) and all(_DAY_ALONE.search(each) for each in (opening, closing)):
        ends = [_between(report.calendar, grid, (), f"{opening}, {year}", f"{closing}, {year}") for year in years]
        if all(ends):
            return ends
    dated = column_periods(report, grid, row, flows=True)
    if len(set(dated) - {None}) > 1 or len(re.findall(YEAR, " ".join(years))) == len(years) > 1:
        return dated
    return [_between(report.calendar, grid, group, opening, closing)] * len(years)


def _between(calendar: Calendar, grid: Grid, group: Sequence[str], opening: str, closing: str) -> Period | None:
    start, end = (_day(calendar, label) for label in (opening, closing))
    if start and end:
        return Period(calendar.closing(start) + timedelta(1), end) if start < end else None
    stated = _stated(calendar, [*reversed(group), grid.heading, grid.caption])
    if not end or (stated and stated.end == end):
        return stated
    return calendar.span(end, 12) if calendar.annual else Period(None, end)


def _day(calendar: Calendar, label: str) -> date | None:
    return named[0].end if len(named := calendar.named(label)) == 1 else None


def _stated(calendar: Calendar, texts: Sequence[str]) -> Period | None:
    """The period of the first text that names any, if it names one alone: by its length or by its two ends."""
    match next(filter(None, map(calendar.named, texts)), []):
        case [Period(None, end)] if calendar.annual:
            return calendar.span(end, 12)
        case [period]:
            return period
        case [Period(None, start), Period(None, end)] if start < end:
            return Period(calendar.closing(start) + timedelta(1), end)
    return None
