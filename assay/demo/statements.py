"""The numbers that a demo company reports, as XBRL would tag them."""

from datetime import date
from typing import NamedTuple

from assay.demo.universe import Company, Quarter

AMENDED_QUARTER = date(2025, 6, 30)


class Line(NamedTuple):
    label: str
    concept: str
    start: date | None
    end: date
    thousands: int


def balance_sheet(quarter: Quarter) -> list[Line]:
    prepaid = quarter.research // 5
    rows = [
        ("Cash and cash equivalents", "CashAndCashEquivalentsAtCarryingValue", quarter.cash),
        ("Marketable securities", "MarketableSecuritiesCurrent", quarter.securities),
        ("Prepaid expenses", "PrepaidExpenseCurrent", prepaid),
        ("Total assets", "Assets", quarter.cash + quarter.securities + prepaid),
    ]
    return [Line(label, concept, None, quarter.end, amount) for label, concept, amount in rows if amount]


def _year_to_date(company: Company, quarter: Quarter) -> list[Quarter]:
    return [other for other in company.quarters if other.end.year == quarter.end.year and other.end <= quarter.end]


def operations(company: Company, quarter: Quarter) -> list[Line]:
    """A 10-Q gives its own three months, and a 10-K only the year."""
    period = _year_to_date(company, quarter) if quarter.form == "10-K" else [quarter]
    start = date(quarter.end.year, period[0].end.month - 2, 1)
    revenue, research = sum(q.revenue for q in period), sum(q.research for q in period)
    overhead = research // 2
    rows = [
        ("Revenue", "Revenues", revenue),
        ("Research and development", "ResearchAndDevelopmentExpense", research),
        ("General and administrative", "GeneralAndAdministrativeExpense", overhead),
        ("Net income (loss)", "NetIncomeLoss", revenue - research - overhead),
    ]
    return [Line(label, concept, start, quarter.end, amount) for label, concept, amount in rows]


def cash_flows(company: Company, quarter: Quarter, *, amended: bool = False) -> list[Line]:
    """Always for the year to date. An amendment restates the earlier quarters' totals as well."""
    lines = []
    for through in _year_to_date(company, quarter)[::-1] if amended else [quarter]:
        flow = sum(q.operating_cash_flow for q in _year_to_date(company, through))
        if company.restates and not amended and date(2025, 1, 1) < through.end <= AMENDED_QUARTER:
            flow += abs(flow) // 4
        concept = "NetCashProvidedByUsedInOperatingActivities"
        lines.append(
            Line(
                "Net cash from (used in) operating activities", concept, date(through.end.year, 1, 1), through.end, flow
            )
        )
    return lines
