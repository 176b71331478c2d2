"""The papers on each drug's trials, once a day."""

from collections.abc import Iterator
from datetime import date, timedelta
from functools import partial

from assay.sources.pubmed import PubMed
from assay.watch.feeds.cursors import Mark
from assay.watch.feeds.sweep import Found, Poll, Sweep, arrival

_BEGINNING = date(1900, 1, 1)
# A record gets its publication type some time after it enters.
_OVERLAP = timedelta(days=60)
_AT_ONCE = 100


def polls(sweep: Sweep) -> Iterator[Poll]:
    held = set(sweep.names("pubmed"))
    for name in dict.fromkeys(name for drug in sweep.watchlist.drugs for name in sweep.known.of_drug(drug)):
        if sweep.cursors["pubmed"].is_due(name, sweep.today):
            pubmed = sweep.client(PubMed)
            yield Poll(name, pubmed, partial(_search, sweep, pubmed, name, held))


def _search(sweep: Sweep, pubmed: PubMed, name: str, held: set[str]) -> Found:
    last = sweep.cursors["pubmed"].day(name)
    pmids = pubmed.trial_reports(name, min(last, sweep.today) - _OVERLAP if last else _BEGINNING, sweep.today)
    return _fetch(pubmed, pmids, held, Mark(name, str(sweep.today)))


def _fetch(pubmed: PubMed, pmids: list[str], held: set[str], done: Mark) -> Found:
    if wanted := [pmid for pmid in pmids if f"{pmid}.xml" not in held]:
        for pmid, file in pubmed.articles(wanted[:_AT_ONCE]).items():
            held.add(f"{pmid}.xml")
            yield arrival(f"{pmid}.xml", file)
    yield partial(_fetch, pubmed, wanted[_AT_ONCE:], held, done) if wanted[_AT_ONCE:] else done
