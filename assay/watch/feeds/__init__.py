"""A feed compares what a service offers with what the ledger holds, and says what to fetch."""

from collections.abc import Callable, Iterable

from assay.watch.feeds import (
    approvals,
    books,
    facts,
    filings,
    holdings,
    labels,
    medicare,
    papers,
    press,
    prices,
    trials,
)
from assay.watch.feeds.sweep import Poll, Sweep

Polls = Callable[[Sweep], Iterable[Poll]]

POLLS: dict[str, Polls] = {
    "filings": filings.polls,
    "facts": facts.polls,
    "holdings": holdings.polls,
    "prices": prices.polls,
    "labels": labels.polls,
}
# Each is named after its source. One that fails gives a note, and fails no command.
EXTRA_POLLS: dict[str, Polls] = {
    "ctgov": trials.polls,
    "orange_book": books.orange,
    "purple_book": books.purple,
    "drugsfda": approvals.polls,
    "cms": medicare.polls,
    "pubmed": papers.polls,
    "gdelt": press.polls,
}
