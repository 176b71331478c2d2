"""A report's pages as one text, in which a place is a single offset."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

from assay.model.locator import Passage
from assay.parsers.items.forms import Item

LONGEST_HEADER = 200
_TOP_LINES = 6


class Mark(NamedTuple):
    """Where some Items start, to run until the next mark. With none, what follows belongs to no Item."""

    start: int
    items: tuple[Item, ...] = ()


class Span(NamedTuple):
    item: Item
    start: int
    end: int


def spans(marks: list[Mark], end: int) -> list[Span]:
    ends = dict(pairwise([*sorted({mark.start for mark in marks}), end]))
    return [Span(item, mark.start, ends[mark.start]) for mark in marks for item in mark.items]


class Report:
    """Pages count from 0 here."""

    def __init__(self, pages: Sequence[Passage]) -> None:
        self.pages = pages
        # Every line follows a newline, which a pattern finds many times faster than `^`.
        self.text = "\n".join(["", *(page.text for page in pages), ""])
        self.starts = list(accumulate((len(page.text) + 1 for page in pages), initial=1))

    def page_at(self, offset: int) -> int:
        return bisect_right(self.starts, offset) - 1

    def top(self, page: int) -> list[str]:
        """The lines among which a page has its running header and its title."""
        return self.pages[page].text.split("\n", _TOP_LINES)[:_TOP_LINES] if 0 <= page < len(self.pages) else []

    def line_before(self, offset: int) -> str:
        return self.text[self.text.rfind("\n", 0, offset - 1) + 1 : offset - 1]

    def pieces(self, start: int, end: int) -> Iterator[tuple[int, int, int]]:
        """The page, position and length of each part of a stretch of the text."""
        for page in range(self.page_at(start), self.page_at(end - 1) + 1):
            position, whole = max(start - self.starts[page], 0), self.pages[page].text
            piece = whole[position : end - self.starts[page]].rstrip()
            if piece and (position or len(piece) == len(whole) or not self._is_running_header(piece, page)):
                yield page, position, len(piece)

    def _is_running_header(self, piece: str, page: int) -> bool:
        if len(piece) > 2 * LONGEST_HEADER:
            return False
        nearby = [line for step in (-1, 1, -2, 2) for line in self.top(page + step) if len(line) < LONGEST_HEADER]
        return all(line in nearby or _unnumbered(line) in map(_unnumbered, nearby) for line in piece.split("\n"))


def _unnumbered(line: str) -> str:
    return re.sub(r"\d+[A-C]?|\W", "", line)
