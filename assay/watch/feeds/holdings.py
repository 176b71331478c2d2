"""The specialists' 13Fs, as whole submissions: the table alone does not say whose it is."""

from collections.abc import Iterator
from datetime import date
from functools import partial

from assay.sources.edgar import Edgar, Filing
from assay.watch.feeds.filings import described
from assay.watch.feeds.sweep import Found, Poll, Sweep

_FORMS = ("13F-HR", "13F-HR/A")


def polls(sweep: Sweep) -> Iterator[Poll]:
    if since := min((company.since for company in sweep.watchlist.companies), default=None):
        for cik in sweep.settings.specialists:
            edgar = sweep.client(Edgar)
            yield Poll(f"CIK {cik}", edgar, partial(_poll, sweep, edgar, cik, since))


def _poll(sweep: Sweep, edgar: Edgar, cik: str, since: date) -> Found:
    if fund := edgar.submissions(cik, since):
        for filing in fund.filings:
            if filing.form in _FORMS and filing.accession not in sweep.accessions:
                yield partial(_fetch, edgar, filing, fund.name)


def _fetch(edgar: Edgar, filing: Filing, fund: str) -> Found:
    yield described(edgar.whole_submission(filing), filing, fund)
