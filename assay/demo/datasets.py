"""The demo's companyfacts, tickers, market caps, prices and 13Fs."""

import json
from collections import defaultdict
from collections.abc import Iterator
from datetime import date, timedelta

from assay.demo.filings import FIRST_REPORT
from assay.demo.statements import balance_sheet, cash_flows, operations
from assay.demo.universe import FUNDS, QUARTER_ENDS, TODAY, Company, DemoFile
from assay.model.locator import SYNTHETIC_MARK
from assay.model.metadata import Metadata


def companyfacts(company: Company) -> DemoFile:
    rows = defaultdict(list)
    for quarter in (quarter for quarter in company.quarters if quarter.end < FIRST_REPORT):
        filing = {"accn": company.accession(quarter.filed), "fy": quarter.end.year, "fp": f"Q{quarter.end.month // 3}"}
        for line in balance_sheet(quarter) + operations(company, quarter) + cash_flows(company, quarter):
            period = {"start": line.start, "end": line.end} if line.start else {"end": line.end}
            rows[line.concept].append(
                {**period, "val": line.thousands * 1000, **filing, "form": quarter.form, "filed": quarter.filed}
            )
    facts = {"us-gaap": {concept: {"units": {"USD": values}} for concept, values in rows.items()}}
    body = {"note": SYNTHETIC_MARK, "cik": int(company.cik), "entityName": company.name, "facts": facts}
    return DemoFile(f"companyfacts/CIK{company.cik}.json", json.dumps(body, default=str), Metadata())


def _price(company: Company, quarter: int) -> float:
    return round(company.quarters[quarter].market_cap * 1000 / company.shares, 2)


def market_files(companies: list[Company]) -> Iterator[DemoFile]:
    listed = [[int(company.cik), company.name, company.ticker, "Nasdaq"] for company in companies]
    tickers = {"note": SYNTHETIC_MARK, "fields": ["cik", "name", "ticker", "exchange"], "data": listed}
    yield DemoFile("company_tickers_exchange.json", json.dumps(tickers), Metadata(published=QUARTER_ENDS[0]))

    for quarter, end in enumerate(QUARTER_ENDS):
        day = end + timedelta(days=45)
        rows = [
            {
                "symbol": company.ticker,
                "name": f"{company.name} Common Stock",
                "lastsale": f"${_price(company, quarter):.2f}",
                "marketCap": f"{_price(company, quarter) * company.shares:.2f}",
            }
            for company in companies
        ]
        screener = json.dumps({"message": SYNTHETIC_MARK, "data": {"rows": rows}})
        yield DemoFile(f"screener/nasdaq_{day}.json", screener, Metadata(published=day))

    friday = TODAY - timedelta(days=3)
    prices = [
        SYNTHETIC_MARK,
        "date,ticker,close",
        *(f"{friday},{company.ticker},{_price(company, -1):.2f}" for company in companies),
    ]
    yield DemoFile("prices.csv", "\n".join(prices) + "\n", Metadata())


def holdings_reports(companies: list[Company]) -> Iterator[DemoFile]:
    for quarter in (-2, -1):
        for cik, name in FUNDS.items():
            rows = [_holding(company, quarter) for company in companies if cik in company.holders]
            # An option makes no owner.
            rows.append(
                _holding(
                    next(company for company in companies if not company.holders), quarter, "<putCall>Put</putCall>"
                )
            )
            yield _submission(cik, name, QUARTER_ENDS[quarter], "\n".join(rows))


def _holding(company: Company, quarter: int, option: str = "") -> str:
    shares = company.shares // 25
    return (
        f"<infoTable><nameOfIssuer>{company.name.upper().replace(',', '').rstrip('.')}</nameOfIssuer>"
        f"<titleOfClass>COM</titleOfClass><cusip>{company.cusip}</cusip>"
        f"<value>{round(shares * _price(company, quarter))}</value>"
        f"<shrsOrPrnAmt><sshPrnamt>{shares}</sshPrnamt><sshPrnamtType>SH</sshPrnamtType></shrsOrPrnAmt>"
        f"{option}</infoTable>"
    )


def _submission(cik: str, name: str, period: date, rows: str) -> DemoFile:
    filed = period + timedelta(days=45)
    accession = f"{cik}-{filed:%y}-{filed:%j}001"
    text = f"""<SEC-DOCUMENT>{accession}.txt : {filed:%Y%m%d}
<SEC-HEADER>{SYNTHETIC_MARK}
ACCESSION NUMBER:\t{accession}
CONFORMED SUBMISSION TYPE:\t13F-HR
CONFORMED PERIOD OF REPORT:\t{period:%Y%m%d}
FILED AS OF DATE:\t{filed:%Y%m%d}
FILER:
\tCOMPANY CONFORMED NAME:\t{name}
\tCENTRAL INDEX KEY:\t{cik}
</SEC-HEADER>
<DOCUMENT>
<TYPE>13F-HR
<TEXT><XML>
<edgarSubmission xmlns="http://www.sec.gov/edgar/thirteenffiler"><headerData><submissionType>13F-HR</submissionType>
<filerInfo><periodOfReport>{period:%m-%d-%Y}</periodOfReport></filerInfo></headerData></edgarSubmission>
</XML></TEXT>
</DOCUMENT>
<DOCUMENT>
<TYPE>INFORMATION TABLE
<TEXT><XML>
<informationTable xmlns="http://www.sec.gov/edgar/document/thirteenf/informationtable">
{rows}
</informationTable>
</XML></TEXT>
</DOCUMENT>
</SEC-DOCUMENT>
"""
    return DemoFile(f"13f/{accession}.txt", text, Metadata())
