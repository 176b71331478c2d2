"""Each approved drug's Medicare spending. It changes once a year, so only CMS's catalog is watched."""

import json
from collections.abc import Iterator
from functools import partial

from assay.sources.cms import DATASETS, Cms
from assay.sources.http import Download
from assay.watch.feeds.cursors import Mark
from assay.watch.feeds.sweep import Found, Poll, Sweep, arrival, fingerprint
from assay.watch.watchlist import Drug

_EVERY_DAYS = 7


def polls(sweep: Sweep) -> Iterator[Poll]:
    for drug in sweep.watchlist.drugs:
        if drug.set_id and sweep.cursors["cms"].is_due(drug.name, sweep.today, _EVERY_DAYS):
            cms = sweep.client(Cms)
            yield Poll(drug.name, cms, partial(_poll, sweep, cms, drug))


def _poll(sweep: Sweep, cms: Cms, drug: Drug) -> Found:
    releases, names = sweep.once(Cms, cms.releases), sweep.known.of_drug(drug, codes=False)
    for part in DATASETS:
        key, release = f"{drug.name}, Part {part}", fingerprint([releases.get(part, f"{sweep.today:%Y-%m}"), names])
        if sweep.cursors["cms"].get(key) != release:
            # A brand and its ingredient find the same rows.
            rows = {json.dumps(row): None for name in names for row in cms.spending(part, name)}
            file = Download(cms.address(part, drug.name), f"[{', '.join(sorted(rows))}]".encode())
            if rows and not sweep.holds(file):
                yield arrival(f"part_{part.lower()}_{fingerprint(sorted(rows))}.json", file)
            yield Mark(key, release)
    yield Mark(drug.name, str(sweep.today))
