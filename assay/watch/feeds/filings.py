"""Each company's reports, current reports and deal papers, with the exhibits that are worth reading."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import timedelta
from functools import partial
from zipfile import ZipFile

from assay.signals.scores.exits import ENDINGS
from assay.sources.edgar import Bulk, Edgar, Filing, Submissions
from assay.sources.http import Download, QueryFailed
from assay.store import bronze
from assay.store.intake import Arrival
from assay.watch.feeds.sweep import Found, Poll, Sweep, arrival
from assay.watch.watchlist import Company

PERIODIC = re.compile(r"(?:10-[KQ]T?|10-K405|10-[KQ]SB|[24]0-F)(?:/A)?")
_EVENT = re.compile(r"(?:[68]-K|SC TO-[TI]|SC 14D9|(?:PRE|DEF)M14A)(?:/A)?")
_EVENTS_FOR = timedelta(days=366)
# Merger agreements, annual reports to shareholders, lists of subsidiaries, and press releases.
_EXHIBIT = re.compile(r"EX-(?:2|13|21|99)(?!\d)")
_PROSE = re.compile(r".+\.(?:html?|txt)", re.I)
# A new filing's exhibit may be late. An old one's is lost, and must not keep its report out for ever.
_EXHIBITS_AWAITED_FOR = timedelta(days=7)


def polls(sweep: Sweep) -> Iterator[Poll]:
    for company in sweep.watchlist.companies:
        edgar = sweep.client(Edgar)
        yield Poll(str(company), edgar, partial(_poll, sweep, edgar, company))


def listing(sweep: Sweep, edgar: Edgar, company: Company) -> Submissions:
    def ask() -> Submissions:
        zipped = bulk(sweep, edgar, company, "filings", "bulkdata/submissions.zip")
        if not (found := edgar.submissions(company.cik, company.since, zipped)):
            raise QueryFailed(f"EDGAR has no filer with CIK {company.cik}. Correct it in {sweep.home.watchlist}")
        return found

    return sweep.once(company, ask)


def bulk(sweep: Sweep, edgar: Edgar, company: Company, feed: str, name: Bulk) -> ZipFile | None:
    """A bulk zip is up to a day old and takes minutes, so it serves only a first load of many companies."""

    def ask() -> ZipFile | None:
        newcomers = sum(not sweep.entries(feed, other.cik) for other in sweep.watchlist.companies)
        if newcomers >= sweep.settings.sources.bulk_from:
            with suppress(QueryFailed):  # It is in the log, and each company can still be asked for.
                return sweep.enter_context(edgar.bulk(name))
        return None

    return None if sweep.hurried or sweep.entries(feed, company.cik) else sweep.once(name, ask)


def described(file: Download, filing: Filing, name: str, ticker: str | None = None, form: str | None = None) -> Arrival:
    return arrival(
        f"{filing.accession}/{file.name}",
        file,
        cik=filing.cik,
        ticker=ticker,
        company=name,
        form=form or filing.form,
        period=filing.period and str(filing.period),
        published=filing.filed,
        accession=filing.accession,
    )


def _poll(sweep: Sweep, edgar: Edgar, company: Company) -> Found:
    submissions = listing(sweep, edgar, company)
    held = {entry.name for entry in sweep.entries("filings", company.cik)}
    pages = [arrival(page.name, page, cik=company.cik, ticker=company.ticker) for page in submissions.pages]
    yield from (page for page in pages if page.name not in held)
    # The list changes with every insider's trade. A later copy is kept only together with a filing that was wanted.
    update = pages[:1] if pages[0].name in held else []
    if update and _lists_a_new_ending(sweep, company, submissions):
        yield update.pop()
    for filing in submissions.filings:
        is_recent = sweep.today - filing.filed <= _EVENTS_FOR
        wanted = PERIODIC.fullmatch(filing.form) or (is_recent and _EVENT.fullmatch(filing.form))
        if wanted and filing.accession not in sweep.accessions:
            yield partial(_fetch, sweep, edgar, company, filing, update)
            update = []


def _lists_a_new_ending(sweep: Sweep, company: Company, submissions: Submissions) -> bool:
    """A company that leaves the market files nothing further, and the list is all that shows it."""
    recent = submissions.pages[0]
    if not (endings := [filing.accession.encode() for filing in submissions.filings if filing.form in ENDINGS]):
        return False
    *_, kept = (entry for entry in sweep.entries("filings", company.cik) if entry.name == recent.name)
    listed = bronze.get(sweep.home, kept.sha256)
    return any(ending in recent.body and ending not in listed for ending in endings)


def _fetch(sweep: Sweep, edgar: Edgar, company: Company, filing: Filing, alongside: list[Arrival]) -> Found:
    yield from alongside
    if not _PROSE.fullmatch(filing.primary_document):
        # Before 2001, a filing's documents had no names.
        yield described(edgar.whole_submission(filing), filing, company.name, company.ticker)
        return
    exhibits = {name: kind for name, kind in edgar.contents(filing).items() if _EXHIBIT.match(kind)}
    if main := edgar.document(filing, filing.primary_document):
        yield described(main, filing, company.name, company.ticker)
    for name in filter(_PROSE.fullmatch, exhibits):
        exhibit = edgar.document(filing, name, required=sweep.today - filing.filed <= _EXHIBITS_AWAITED_FOR)
        # An exhibit that is filed again unchanged must keep the date on which it was first public.
        if exhibit and not sweep.holds(exhibit):
            yield described(exhibit, filing, company.name, company.ticker, exhibits[name])
