"""Two fictional companies and a drug on the loopback server, with dates that follow the calendar."""

from datetime import timedelta

from fixtures import SHARES, cik_of, companyfacts, fact, name_of, quarterly_report
from label_fixtures import INDICATIONS, PANEL, WARNINGS, spl

from assay.model.time import new_york_date, now

SET_ID = "00000000-0000-4000-8000-000000000001"
TICKERS = ["ACME", "BOLT"]
OLD_WARNING, NEW_WARNING = "Monitor liver tests.", "Monitor liver tests. Fatal hepatitis has occurred."


def ago(days):
    return str(new_york_date(now()) - timedelta(days=days))


def populate(server):
    """Each company has four years of runway and a $300M cap."""
    for ticker in TICKERS:
        server.add_company(cik_of(ticker), ticker, f"{name_of(ticker)}, Inc.")
        file_report(server, ticker, cash=349, period=ago(131), filed=ago(95))
        server.add_prices(ticker, {ago(days): 10 for days in (95, 30, 8)})
    publish_label(server, 1, ago(400), OLD_WARNING)


def file_report(server, ticker, cash, period, filed):
    report = quarterly_report(ticker, cash, flow=-25, day=period)
    accession = server.add_filing(cik_of(ticker), "10-Q", filed, report, period=period)
    server.set_companyfacts(
        cik_of(ticker), companyfacts(ticker, fact(SHARES, period, 30, filed, accession=accession)).read()
    )


def run_short_of_cash(server, ticker="ACME"):
    """A new 10-Q that leaves a year and a half."""
    file_report(server, ticker, cash=99, period=ago(39), filed=ago(1))


def publish_label(server, version, effective, warning, carton="Blue carton"):
    sections = {INDICATIONS: "Treats fictional disease.", WARNINGS: warning, PANEL: carton}
    server.add_label(spl(SET_ID, version, effective, "Zorvia", sections))


def point_at(server, home, **settings):
    home.settings.write_text("specialists = []\n" + server.settings_toml(webhook_url=server.webhook_url, **settings))
