"""A fictional market whose dilutions and acquisitions follow known rules."""

import json
from datetime import timedelta

import numpy as np
import pandas as pd
from fixtures import M, cik_of, file, name_of

QUARTER_ENDS = [day.date() for day in pd.date_range("2018-03-31", "2024-12-31", freq="QE")]
_FACTS, _QUOTES = "ticker,cik,measure,start,end,value,filed", "ticker,date,market_cap"


def filings_list(ticker, *filings):
    """EDGAR's list of a company's filings, each a day, a form and perhaps an 8-K's items."""
    days, forms, items = zip(*((*filing, "")[:3] for filing in filings), strict=True)
    numbers = [f"{cik_of(ticker)}-20-{n:06}" for n in range(len(days))]
    recent = {"accessionNumber": numbers, "form": forms, "filingDate": list(map(str, days)), "items": items}
    recent["reportDate"] = [""] * len(days)
    return file(json.dumps({"cik": cik_of(ticker), "name": name_of(ticker), "filings": {"recent": recent}}))


def market(until, after=None, companies=130):
    """The files that were published in a span of days. Small companies dilute, and those with revenue are bought."""
    random, facts, quotes, deals, lists = np.random.default_rng(7), [], [], [], {}
    for n in range(companies):
        ticker, sells = f"P{chr(65 + n // 26)}{chr(65 + n % 26)}", n % 2
        cap, burn, shares = random.lognormal(6, 1.2) * M, random.lognormal(2.5, 0.4) * M, 30 * M
        for end in QUARTER_ENDS:
            filed, start = end + timedelta(days=40), (end - timedelta(days=80)).replace(day=1)
            shares *= 1.35 if random.random() < (0.25 if cap < 300 * M else 0.02) else 1.005
            cap *= random.lognormal(0, 0.1)
            balances = {
                "cash": 2 * burn,
                "short_term_investments": random.uniform(2, 12) * burn,
                "shares_outstanding": shares,
            }
            flows = {"operating_cash_flow": -burn, "net_income": -burn} | ({"revenue": 20 * M} if sells else {})
            for measure, value in (balances | flows).items():
                period = f"{start if measure in flows else ''},{end}"
                facts.append((filed, f"{ticker},{cik_of(ticker)},{measure},{period},{value:.0f},{filed}"))
            quotes.append((filed, f"{ticker},{filed},{cap:.0f}"))
            if random.random() < (0.07 if sells else 0.004):
                offered, closed = filed + timedelta(days=10), filed + timedelta(days=45)
                if n % 4 < 2:
                    deals.append((closed, f"{ticker},Buyer plc,{offered},{closed}"))
                else:
                    lists[ticker] = [(offered, "SC 14D9"), (closed, "25-NSE")]
                break

    def due(rows):
        return [row for row in rows if (after or "") < str(row[0]) <= until]

    tables = {_FACTS: facts, _QUOTES: quotes, "ticker,acquirer,announced,closed": deals}
    return [
        *(file("\n".join([header, *(line for _, line in due(rows))])) for header, rows in tables.items()),
        *(filings_list(ticker, *due(filings)) for ticker, filings in lists.items() if due(filings)),
    ]
