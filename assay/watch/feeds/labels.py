"""Every version of each drug's label."""

from collections.abc import Iterator
from datetime import date
from functools import partial

from assay.sources.dailymed import DailyMed
from assay.sources.http import QueryFailed
from assay.watch.feeds.sweep import Found, Poll, Sweep, arrival


def polls(sweep: Sweep) -> Iterator[Poll]:
    held = {entry.name for entry in sweep.entries("labels")}
    for drug in sweep.watchlist.drugs:
        if drug.set_id:
            dailymed = sweep.client(DailyMed)
            yield Poll(drug.name, dailymed, partial(_poll, dailymed, drug.set_id, held))


def _poll(dailymed: DailyMed, set_id: str, held: set[str]) -> Found:
    # The history may leave out any version, so the current one is asked for as well.
    current = {listing.version: listing.published for listing in dailymed.search(setid=set_id)}
    if not (versions := dailymed.history(set_id) | current):
        raise QueryFailed(f"DailyMed no longer has the label {set_id}. The drug may have a new set id")
    for version, published in sorted(versions.items()):
        if _name(set_id, version) not in held:
            yield partial(_fetch, dailymed, set_id, version, published, version in current)


def _fetch(dailymed: DailyMed, set_id: str, version: int, published: date, is_current: bool) -> Found:
    # The current version comes without its images, unless a newer one has just taken its place.
    label = dailymed.current(set_id) if is_current else None
    if not label or label.version != version:
        label = dailymed.version(set_id, version)
    yield arrival(_name(set_id, version), label.file, published=published)


def _name(set_id: str, version: int) -> str:
    return f"{set_id}_v{version}.xml"
