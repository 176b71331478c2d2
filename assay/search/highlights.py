"""Which words of a snippet a search was looking for."""

import re

from assay.evidence.stems import TOKEN
from assay.search.words import Sought, longest_matches, words


def highlighted(snippet: str, sought: Sought) -> list[tuple[str, bool]]:
    """The whole snippet in pieces, each with whether it is a spelling of something sought."""
    wanted = {spelling: True for spellings, weight in sought if weight > 0 for spelling in spellings}
    tokens = [(stem, match) for match in re.finditer(TOKEN, snippet) for stem in words(match[0])[:1]]
    pieces: list[tuple[str, bool]] = []
    done = 0
    for span, _ in longest_matches([stem for stem, _ in tokens], wanted):
        start, end = tokens[span[0]][1].start(), tokens[span[-1]][1].end()
        pieces += [(snippet[done:start], False), (snippet[start:end], True)]
        done = end
    return [*pieces, (snippet[done:], False)]
