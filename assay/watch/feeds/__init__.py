"""A feed compares what a service offers with what the ledger holds, and says what to fetch."""

from collections.abc import Callable, Iterable

from assay.watch.feeds import facts, filings, holdings, labels, prices
from assay.watch.feeds.sweep import Poll, Sweep

POLLS: dict[str, Callable[[Sweep], Iterable[Poll]]] = {
    "filings": filings.polls,
    "facts": facts.polls,
    "holdings": holdings.polls,
    "prices": prices.polls,
    "labels": labels.polls,
}
