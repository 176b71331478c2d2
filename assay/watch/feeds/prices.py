"""Each company's daily closes, from the day after the last one stored."""

import re
from collections.abc import Iterator
from datetime import date, timedelta
from functools import partial

from assay.sources.prices import PROVIDERS, Prices, last_closed_day
from assay.watch.feeds.sweep import Found, Poll, Sweep, arrival
from assay.watch.watchlist import Company

# A file's name in the ledger gives the first day that was asked for, and the last that it holds.
_SPAN = re.compile(r".*_([\d-]{10})_([\d-]{10})\.\w+")


def polls(sweep: Sweep) -> Iterator[Poll]:
    last = last_closed_day(sweep.began)
    for company in sweep.watchlist.companies:
        if company.ticker and (first := _first_missing(sweep, company)) <= last:
            provider = sweep.client(PROVIDERS[sweep.settings.sources.prices])
            yield Poll(company.ticker, provider, partial(_fetch, provider, company.cik, company.ticker, first, last))


def _first_missing(sweep: Sweep, company: Company) -> date:
    spans = [span for entry in sweep.entries("prices", company.cik) if (span := _SPAN.fullmatch(entry.name))]
    if not spans or str(company.since) < min(span[1] for span in spans):
        return company.since
    return date.fromisoformat(max(span[2] for span in spans)) + timedelta(days=1)


def _fetch(provider: Prices, cik: str, ticker: str, first: date, last: date) -> Found:
    if closes := provider.closes(ticker, first, last):
        yield arrival(f"{ticker}_{first}_{closes.last_day}.{closes.extension}", closes.file, cik=cik, ticker=ticker)
