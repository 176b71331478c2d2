"""The studies that each company leads, and those that give each drug. Each update of a study is a file."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from functools import partial

from assay.sources.ctgov import By, ClinicalTrials, Study
from assay.sources.extra import words
from assay.sources.http import BadQuery
from assay.watch.feeds.cursors import Mark
from assay.watch.feeds.known import names_the_firm
from assay.watch.feeds.sweep import Found, Poll, Sweep, arrival, fingerprint

_NAMES_AT_ONCE = 20
# An update can appear some days after the date that it bears.
_OVERLAP = timedelta(days=7)


def polls(sweep: Sweep) -> Iterator[Poll]:
    subjects: list[tuple[str, By, list[str], date | None]]
    subjects = [(drug.name, "intr", sweep.known.of_drug(drug), None) for drug in sweep.watchlist.drugs]
    subjects += [(str(each), "lead", sweep.known.of_company(each), each.since) for each in sweep.watchlist.companies]
    for subject, by, names, since in subjects:
        registry = sweep.client(ClinicalTrials)
        yield Poll(subject, registry, partial(_poll, sweep, registry, by, names, since))


def _poll(sweep: Sweep, registry: ClinicalTrials, by: By, names: list[str], since: date | None) -> Found:
    """Each name has a cursor of its own, so that a new one is searched from the start and the others are not."""
    stamp, cursors = sweep.once(ClinicalTrials, registry.data_timestamp), sweep.cursors["ctgov"]
    stale: defaultdict[date | None, dict[str, str]] = defaultdict(dict)
    for name in names:
        if cursors.get(key := f"{by} {since} {words(name).strip()}") != stamp.isoformat():
            stale[last - _OVERLAP if (last := cursors.day(key)) else since][key] = name
    for first, keyed in stale.items():
        keys = list(keyed)
        for start in range(0, len(keys), _NAMES_AT_ONCE):
            asked = {key: keyed[key] for key in keys[start : start + _NAMES_AT_ONCE]}
            yield _Search(sweep, registry, by, asked, first, stamp).resume


@dataclass(frozen=True)
class _Search:
    sweep: Sweep
    registry: ClinicalTrials
    by: By
    names: dict[str, str]
    """By the key of each one's cursor."""
    since: date | None
    stamp: datetime

    @property
    def _bookmark(self) -> str:
        return f"page {fingerprint(list(self.names))}"

    def resume(self) -> Found:
        """A page's token holds only while the data stays the same."""
        stamp, _, token = self.sweep.cursors["ctgov"].get(self._bookmark, "").partition(" ")
        if stamp == self.stamp.isoformat():
            try:
                return list(self._page(token))
            except BadQuery:
                pass  # It has expired.
        return self._page(None)

    def _is_of(self, study: Study, name: str) -> bool:
        """This decides only what is kept. Whose a study is, the identity registry decides."""
        return names_the_firm(study.sponsor, name) if self.by == "lead" else study.gives(name)

    def _page(self, token: str | None) -> Found:
        names = list(self.names.values())
        page = self.registry.search(self.by, names, self.since, token)
        for study in page.studies:
            # The bytes of a study change daily with the registry's own timestamp.
            name = f"{study.nct_id}_{study.updated}.json"
            if name not in self.sweep.names("ctgov") and any(self._is_of(study, each) for each in names):
                yield arrival(name, study.file)
        yield Mark(self._bookmark, f"{self.stamp.isoformat()} {page.token}" if page.token else "")
        if page.token:
            yield partial(self._page, page.token)
        else:
            yield from (Mark(key, self.stamp.isoformat()) for key in self.names)
