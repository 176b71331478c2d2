"""The Orange Book and the Purple Book, for a store that watches anything. Each is monthly, on no fixed day."""

from collections.abc import Iterator
from functools import partial

from assay.sources.books import OrangeBook, PurpleBook
from assay.watch.feeds.cursors import Mark
from assay.watch.feeds.sweep import Found, Poll, Sweep, arrival

_EVERY_DAYS = 7


def orange(sweep: Sweep) -> Iterator[Poll]:
    if _is_due(sweep, "orange_book"):
        book = sweep.client(OrangeBook)
        yield Poll("the release", book, partial(_orange, sweep, book))


def purple(sweep: Sweep) -> Iterator[Poll]:
    if _is_due(sweep, "purple_book"):
        book = sweep.client(PurpleBook)
        yield Poll("the release", book, partial(_purple, sweep, book))


def _is_due(sweep: Sweep, feed: str) -> bool:
    return bool(sweep.watchlist) and sweep.cursors[feed].is_due("asked", sweep.today, _EVERY_DAYS)


def _orange(sweep: Sweep, book: OrangeBook) -> Found:
    yield from (arrival(name, file) for name, file in book.files().items() if not sweep.holds(file))
    yield Mark("asked", str(sweep.today))


def _purple(sweep: Sweep, book: PurpleBook) -> Found:
    held, newest = sweep.names("purple_book"), book.releases()[:2]
    for month, url in newest:
        if (name := f"purple_book_{month:%Y_%m}.csv") in held:
            break
        if file := book.release(url, required=url == newest[-1][1]):
            yield from [] if sweep.holds(file) else [arrival(name, file)]
            break
    yield Mark("asked", str(sweep.today))
