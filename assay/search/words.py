"""Text as the index sees it. Queries, pages and the vocabulary all go through here."""

from collections.abc import Iterator, Mapping, Sequence
from typing import TypeVar

from assay.evidence.stems import ANALYZER

T = TypeVar("T")
Words = tuple[str, ...]
Sought = list[tuple[list[Words], float]]
"""What a page can score for: the spellings of each thing, and its weight."""


def words(text: str) -> Words:
    return tuple(ANALYZER.analyze(text))


def longest_matches(said: Sequence[str], known: Mapping[Words, T], most: int = 8) -> Iterator[tuple[range, T]]:
    """The known phrases among some words, from left to right. A phrase hides the shorter ones inside it."""
    start = 0
    while start < len(said):
        ends = range(min(len(said), start + most), start, -1)
        end = next((end for end in ends if tuple(said[start:end]) in known), None)
        if end:
            yield range(start, end), known[tuple(said[start:end])]
        start = end or start + 1
