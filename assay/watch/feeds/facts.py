"""Each company's XBRL facts. The file holds its whole history, so it is fetched only when a report is missing."""

import re
from collections.abc import Iterator
from datetime import timedelta
from functools import lru_cache, partial

from assay.sources.edgar import Edgar
from assay.store import bronze
from assay.store.home import Home
from assay.watch.feeds import filings
from assay.watch.feeds.sweep import Found, Poll, Sweep, arrival
from assay.watch.watchlist import Company

# Facts can lag a filing by weeks, and those of an amendment may never come.
_AWAITED_FOR = timedelta(days=60)


def polls(sweep: Sweep) -> Iterator[Poll]:
    for company in sweep.watchlist.companies:
        edgar = sweep.client(Edgar)
        yield Poll(str(company), edgar, partial(_poll, sweep, edgar, company))


def _poll(sweep: Sweep, edgar: Edgar, company: Company) -> Found:
    arrived: frozenset[str] = frozenset()
    if stored := sweep.entries("facts", company.cik):
        arrived = _stored_accessions(sweep.home, stored[-1].sha256)
        if _expected(sweep, edgar, company) <= arrived:
            return
    facts = edgar.companyfacts(company.cik, filings.bulk(sweep, edgar, company, "facts", "xbrl/companyfacts.zip"))
    if facts and _accessions(facts.body) - arrived:
        yield arrival(facts.name, facts, cik=company.cik, ticker=company.ticker, company=company.name)


def _expected(sweep: Sweep, edgar: Edgar, company: Company) -> set[str]:
    """The recent reports, and the latest original however old, as the store may have been off for months."""
    listed = filings.listing(sweep, edgar, company).filings
    reports = [filing for filing in listed if filing.has_xbrl and filings.PERIODIC.fullmatch(filing.form)]
    recent = [report for report in reports if sweep.today - report.filed <= _AWAITED_FOR]
    originals = [report for report in reports if not report.form.endswith("/A")]
    return {report.accession for report in recent + originals[:1]}


@lru_cache(maxsize=4096)
def _stored_accessions(home: Home, sha256: str) -> frozenset[str]:
    return _accessions(bronze.get(home, sha256))


def _accessions(body: bytes) -> frozenset[str]:
    return frozenset(found.decode() for found in set(re.findall(rb'"accn":\s*"([\d-]+)"', body)))
