"""Where on its page a quote or a number stands, by the same matching that verifies it."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import takewhile

from assay.evidence import amounts, claims, quotes
from assay.model.locator import Locator, Passage
from assay.store.snapshot import Row, Snapshot

_ELLIPSIS = re.compile(r"\[?(?:…|\.\.\.)\]?")


@dataclass(frozen=True)
class Marks:
    """Stretches of a page's text, in order."""

    words: Sequence[slice] = ()
    numbers: Sequence[slice] = ()
    pages: Sequence[int] = ()
    """Those of a quote that crosses a break."""
    how: str | None = None
    """How the numbers bear the value out."""
    is_cut: bool = False
    """Whether the quote stands only in pieces."""


@dataclass
class Marker:
    snapshot: Snapshot
    document: Row
    passage: Passage
    _crossed: set[int] = field(default_factory=set, init=False)
    _is_cut: bool = field(default=False, init=False)

    def marks(self, quote: str | None, value: float | str | None) -> Marks:
        """Empty unless the page bears the quote out. With a quote, only a number inside it is marked."""
        words = next(filter(None, map(self._words, _uncut(quote))), []) if quote else []
        pages = sorted(self._crossed) if words else []
        if value is None or (quote and not words):
            return Marks(words, pages=pages, is_cut=self._is_cut)
        printed = claims.amounts_at(self.snapshot, self.document, self.passage)
        if quote:
            printed = [amount for amount in printed if any(w.start <= amount.position < w.stop for w in words)]
        matches = claims.best_matches(printed, amounts.read_claim(value))
        numbers = {amount.position: self._place(amount) for _, amount in matches}
        return Marks(words, list(numbers.values()), pages, matches[0][0] if matches else None, self._is_cut)

    def named(self, names: Iterable[str]) -> Marks:
        """Wherever any of them stands, for a citation of a record's field, which has no sentence to quote."""
        found = (
            tokens for name in names if quotes.tokens(name) for tokens in quotes.occurrences(name, self.passage.text)
        )
        return Marks(self._stretches(index for tokens in found for index in tokens))

    def elsewhere(self, quote: str) -> Locator | None:
        """A page nearby on which the quote does stand."""
        found = (page for page in self._pages.values() if quotes.stands_in(quote, page.text))
        return next((Locator(self.document["doc_id"], page.part) for page in found), None)

    def _place(self, amount: amounts.Amount) -> slice:
        printed = amount.printed.strip()
        start = self.passage.text.index(printed, max(0, amount.position - len(printed) + 1))
        return slice(start, start + len(printed))

    def _words(self, quote: str) -> list[slice]:
        # A page may print an ellipsis of its own, so the whole is tried first.
        if whole := self._occurrences(quote):
            return self._stretches(whole[0])
        pieces = [piece for piece in dict.fromkeys(_ELLIPSIS.split(quote)) if quotes.tokens(piece)]
        found = list(takewhile(bool, map(self._occurrences, pieces))) if _ELLIPSIS.search(quote) else []
        if not found or len(found) < len(pieces):
            return []
        self._is_cut = True
        # A short piece may stand in many places. The longest says which is meant.
        anchor = max((each[0] for each in found), key=len)
        nearest = (min(each, key=lambda tokens: abs(tokens[0] - anchor[0])) for each in found)
        return self._stretches(index for tokens in nearest for index in tokens)

    def _occurrences(self, quote: str) -> list[Sequence[int]]:
        if found := list(quotes.occurrences(quote, self.passage.text)):
            return [*found]
        pages, tokens = claims.crossing(quote, self.document, self._pages, self._locator)
        self._crossed.update(pages)
        return [tokens] if tokens else []

    def _stretches(self, indexes: Iterable[int]) -> list[slice]:
        places, chosen = quotes.places(self.passage.text), set(indexes)
        starts = (places[n].start for n in sorted(chosen) if n - 1 not in chosen)
        stops = (places[n].stop for n in sorted(chosen) if n + 1 not in chosen)
        return list(map(slice, starts, stops))

    @property
    def _locator(self) -> Locator:
        return Locator(self.document["doc_id"], self.passage.part)

    @cached_property
    def _pages(self) -> dict[int, Passage]:
        return claims.around(self.snapshot, self.document, self._locator)


def _uncut(quote: str) -> Iterator[str]:
    """A quote, and then the same without a word that the ellipsis at either end may have cut in two."""
    yield quote
    if (whole_words := re.sub(r"^…\S+\s|\s\S+…$", "", quote)) != quote:
        yield whole_words
