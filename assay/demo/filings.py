"""The demo's 10-Ks and 10-Qs, in inline XBRL."""

from collections.abc import Iterator
from datetime import date, timedelta

from assay.demo.statements import AMENDED_QUARTER, Line, balance_sheet, cash_flows, operations
from assay.demo.universe import Company, DemoFile, Quarter
from assay.model.locator import SYNTHETIC_MARK
from assay.model.metadata import Metadata

# Earlier quarters are only in companyfacts, as they would be for an analyst who keeps the recent reports.
FIRST_REPORT = date(2024, 12, 31)

_NAMESPACES = {
    "xmlns": "http://www.w3.org/1999/xhtml",
    "xmlns:ix": "http://www.xbrl.org/2013/inlineXBRL",
    "xmlns:ixt": "http://www.xbrl.org/inlineXBRL/transformation/2020-02-12",
    "xmlns:xbrli": "http://www.xbrl.org/2003/instance",
    "xmlns:iso4217": "http://www.xbrl.org/2003/iso4217",
    "xmlns:us-gaap": "http://fasb.org/us-gaap/2025",
    "xmlns:dei": "http://xbrl.sec.gov/dei/2025",
}


def reports(company: Company) -> Iterator[DemoFile]:
    for quarter in company.quarters:
        if quarter.end >= FIRST_REPORT:
            yield Report(company, quarter, amended=False).file()
        if quarter.end == AMENDED_QUARTER and company.restates:
            yield Report(company, quarter, amended=True).file()


def _spoken(day: date) -> str:
    return f"{day:%B} {day.day}, {day.year}"


class Report:
    def __init__(self, company: Company, quarter: Quarter, *, amended: bool) -> None:
        self.company, self.quarter, self.amended = company, quarter, amended
        self.form = quarter.form + "/A" * amended
        self.filed = quarter.filed + timedelta(weeks=5 * amended)
        self.contexts: dict[tuple[date | None, date], str] = {}

    def file(self) -> DemoFile:
        company, quarter = self.company, self.quarter
        statements = [
            self._statement("Balance Sheet", balance_sheet(quarter)),
            self._statement("Statement of Operations", operations(company, quarter)),
            self._statement("Statement of Cash Flows", cash_flows(company, quarter, amended=self.amended)),
        ]
        pages = [self._cover(), *self.discussion(), *statements, self._signatures()]
        first_statement = len(pages) - len(statements) - 1
        folios = ["", *map(str, range(2, first_statement + 1)), "F-1", "F-2", "F-3", str(first_statement + 1)]
        body = '\n<hr style="page-break-after:always"/>\n'.join(
            f'{page}\n<p style="text-align:center">{folio}</p>' for page, folio in zip(pages, folios, strict=True)
        )
        namespaces = " ".join(f'{name}="{uri}"' for name, uri in _NAMESPACES.items())
        text = (
            f'<?xml version="1.0" encoding="utf-8"?>\n<!-- {SYNTHETIC_MARK} -->\n<html {namespaces}>\n'
            f"<head><title>{company.ticker} {self.form}</title></head>\n"
            f"<body>\n{self._header()}\n{body}\n</body></html>\n"
        )
        name = f"filings/{company.ticker}_{self.form.replace('/', '')}_{quarter.end}.htm"
        return DemoFile(name, text, Metadata(published=self.filed, accession=company.accession(self.filed)))

    def _context(self, start: date | None, end: date) -> str:
        return self.contexts.setdefault((start, end), f"c{len(self.contexts) + 1}")

    def _dei(self, name: str, value: object) -> str:
        context = self._context(date(self.quarter.end.year, 1, 1), self.quarter.end)
        return f'<ix:nonNumeric name="dei:{name}" contextRef="{context}">{value}</ix:nonNumeric>'

    def _header(self) -> str:
        end = self.quarter.end
        hidden = (
            self._dei("EntityCentralIndexKey", self.company.cik)
            + self._dei("DocumentFiscalYearFocus", end.year)
            + self._dei("DocumentFiscalPeriodFocus", "FY" if end.month == 12 else f"Q{end.month // 3}")
        )
        entity = f'<xbrli:identifier scheme="http://www.sec.gov/CIK">{self.company.cik}</xbrli:identifier>'
        resources = [
            f'<xbrli:unit id="{name}"><xbrli:measure>{measure}</xbrli:measure></xbrli:unit>'
            for name, measure in (("usd", "iso4217:USD"), ("shares", "xbrli:shares"))
        ]
        for (start, end), name in self.contexts.items():
            days = {"startDate": start, "endDate": end} if start else {"instant": end}
            period = "".join(f"<xbrli:{tag}>{day}</xbrli:{tag}>" for tag, day in days.items())
            resources.append(
                f'<xbrli:context id="{name}"><xbrli:entity>{entity}</xbrli:entity>'
                f"<xbrli:period>{period}</xbrli:period></xbrli:context>"
            )
        return (
            f'<div style="display:none"><ix:header><ix:hidden>{hidden}</ix:hidden>'
            f"<ix:resources>{''.join(resources)}</ix:resources></ix:header></div>"
        )

    def _cover(self) -> str:
        company, counted = self.company, self.filed - timedelta(days=7)
        period = "fiscal year" if self.quarter.form == "10-K" else "quarterly period"
        return f"""<h1>FORM {self._dei("DocumentType", self.form)}</h1>
<p>For the {period} ended {self._dei("DocumentPeriodEndDate", _spoken(self.quarter.end))}</p>
<h2>{self._dei("EntityRegistrantName", company.name)}</h2>
<p>Trading symbol: {self._dei("TradingSymbol", company.ticker)}.</p>
<p>This company and all of its figures are fictional.</p>
<p>On {_spoken(counted)} there were <ix:nonFraction name="dei:EntityCommonStockSharesOutstanding" unitRef="shares"
 contextRef="{self._context(None, counted)}" decimals="INF"
 format="ixt:num-dot-decimal">{company.shares:,}</ix:nonFraction>
 shares of common stock outstanding.</p>"""

    def discussion(self) -> list[str]:
        company, quarter = self.company, self.quarter
        terms = [
            "If our partner exercises its option to acquire us, stockholders would receive cash"
            + (" and one contingent value right (CVR) for each share." if company.has_cvr else " for each share."),
            "The partner may withdraw if we suffer a Material Adverse Effect." * company.has_mae,
        ]
        correction = "We are restating our cash flows for 2025, which showed payments for trials as investments."
        return [
            "<h2>Item 1A. Risk Factors</h2>\n<p>Our candidates may fail in clinical trials, and we may need more "
            f"capital to finish them.</p>\n<p>{' '.join(terms).strip()}</p>",
            f"<h2>Item {7 if quarter.form == '10-K' else 2}. Management's Discussion and Analysis</h2>\n"
            f"<p>On {_spoken(quarter.end)} we had ${(quarter.cash + quarter.securities) / 1000:,.1f} million "
            f"in cash, cash equivalents and marketable securities.</p>\n<p>{correction * self.amended}</p>",
        ]

    def _statement(self, title: str, lines: list[Line]) -> str:
        periods = list(dict.fromkeys((line.start, line.end) for line in lines))
        heads = (
            f"{end.month - start.month + 1} months ended {_spoken(end)}" if start else _spoken(end)
            for start, end in periods
        )
        rows = ["<td></td>" + "".join(f'<td colspan="3"><b>{head}</b></td>' for head in heads)]
        for label in dict.fromkeys(line.label for line in lines):
            rows.append(f"<td>{label}</td>" + "".join(self._amount(line) for line in lines if line.label == label))
        table = "\n".join(f"<tr>{row}</tr>" for row in rows)
        return f"<h2>{title}</h2>\n<p>(in thousands)</p>\n<table>\n{table}\n</table>"

    def _amount(self, line: Line) -> str:
        opening, sign, closing = ("(", ' sign="-"', ")") if line.thousands < 0 else ("", "", "")
        return (
            f'<td>$</td><td>{opening}<ix:nonFraction name="us-gaap:{line.concept}" unitRef="usd" decimals="-3"'
            f' scale="3" contextRef="{self._context(line.start, line.end)}" format="ixt:num-dot-decimal"{sign}>'
            f"{abs(line.thousands):,}</ix:nonFraction></td><td>{closing}</td>"
        )

    def _signatures(self) -> str:
        return (
            "<h2>Signatures</h2>\n<p>The registrant has duly caused this report to be signed on its behalf.</p>\n"
            f"<p>Date: {_spoken(self.filed)}</p>"
        )
