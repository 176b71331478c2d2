"""Gives rows their citations, whichever way the library names their sources."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from assay.evidence import gate
from assay.model.locator import Locator, split_terms
from assay.research.markdown import web_address
from assay.store.snapshot import Row, Snapshot
from assay.web.visits import Links


class Source(NamedTuple):
    at: str
    """A locator, or the `doc_id` of a whole document."""
    citation: str
    url: str | None
    quote: str | None = None
    value: float | None = None
    """The number to highlight."""


def whole_words(line: str) -> str:
    """The line of a number, without the broken words at which a long one was cut."""
    return re.sub(r"^…\S*\s|\s\S*…$", "", line)


def cited(snapshot: Snapshot, rows: list[Row], links: Links | None, origin: str) -> list[Row]:
    """A row lists its `sources`, which the library has read, or names them for the gate to read.

    It names them by `document` (a whole one), `terms`, `locator`, `before_locator`, `places` and `locators`.
    """
    unnamed = [row for row in rows if "sources" not in row]
    terms = [row["terms"] for row in unnamed if row.get("terms")]
    evidence = gate.verify(snapshot, terms) if terms else {}
    read: dict[str, Row] = {each.locator: {"citation": each.citation, "url": each.url} for each in evidence.values()}
    if unread := {locator for row in unnamed for locator, _ in _places(row)} - read.keys():
        read |= gate.cite(snapshot, ((locator, None) for locator in unread))

    def sources(row: Row) -> Iterator[Source]:
        told = set()
        yield from filter(None, [row.get("document")])
        for _, figure_id in split_terms(row.get("terms")):
            figure = evidence[figure_id]
            told.add(figure.locator)
            yield Source(figure.locator, figure.citation, figure.url, whole_words(figure.line), figure.value)
        for locator, quote in _places(row):
            if quote or locator not in told:
                told.add(locator)
                yield Source(locator, read[locator]["citation"], read[locator]["url"], quote)

    def shaped(row: Row) -> Row:
        distinct: dict[tuple[str, str | None], Source] = {}
        for source in row["sources"] if "sources" in row else sources(row):
            distinct.setdefault((source.at, source.quote), source)
        citations = [_citation(source, links, origin) for source in distinct.values()]
        reason = None if citations else row.get("uncited_reason") or "it rests on no document in the store"
        return row | {"citations": citations, "uncited_reason": reason}

    return list(map(shaped, rows))


def _places(row: Row) -> list[tuple[str, str | None]]:
    places = [(row.get(f"{side}locator"), row.get(f"{side}quote")) for side in ("", "before_")]
    places += [*row.get("places", ()), *((locator, None) for locator in row.get("locators") or ())]
    return [(locator, quote) for locator, quote in places if locator]


def _citation(source: Source, links: Links | None, origin: str) -> Row:
    locator = source.at if "#" in source.at else None
    link = None
    if links:
        path = links.source(locator, source.quote, source.value) if locator else links.url("documents", source.at)
        link = origin + path
    return {
        "doc_id": Locator.parse(locator).doc_id if locator else source.at,
        "locator": locator,
        "citation": source.citation,
        "quote": source.quote,
        "url": web_address(source.url),
        "link": link,
    }
