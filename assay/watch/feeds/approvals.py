"""Each drug's applications in Drugs@FDA, once a day."""

import json
from collections.abc import Iterator
from functools import partial

from assay.sources.openfda import DrugsAtFda
from assay.watch.feeds.cursors import Mark
from assay.watch.feeds.sweep import Found, Poll, Sweep, arrival, fingerprint
from assay.watch.watchlist import Drug


def polls(sweep: Sweep) -> Iterator[Poll]:
    for drug in sweep.watchlist.drugs:
        if sweep.cursors["drugsfda"].is_due(drug.name, sweep.today):
            fda = sweep.client(DrugsAtFda)
            yield Poll(drug.name, fda, partial(_poll, sweep, fda, drug))


def _poll(sweep: Sweep, fda: DrugsAtFda, drug: Drug) -> Found:
    for file, records in fda.applications(sweep.known.of_drug(drug)):
        # The envelope has a new date with each of openFDA's updates, whether or not these records changed.
        name = f"drugsfda_{fingerprint(sorted(json.dumps(record, sort_keys=True) for record in records))}.json"
        if name not in sweep.names("drugsfda"):
            yield arrival(name, file)
    yield Mark(drug.name, str(sweep.today))
