"""How far two transcripts of one call say the same."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from rapidfuzz.distance import LCSseq

# A transcriber's notes, and what one desk writes down and another leaves out.
_UNSAID = re.compile(r"\[[^\]]{0,60}\]|\b(?:u[hm]|you know|i mean)\b")
_SPELLINGS = {"’": "'", "%": " percent", "&": " and ", "n't": " not", "'re": " are", "'ve": " have", "'ll": " will"}
_WORD = re.compile(r"\d+(?:[.,]\d+)*|[^\W\d_]+")
# So many words in a row do not match by chance.
_ANCHOR = 4
# Where one has this many words more between two anchors, the other has left a passage out, and not misheard it.
_OMISSION = 30
_REPEATED = 0.25


class Agreement(NamedTuple):
    agreement: float
    coverage: float


def words_of(text: str) -> list[str]:
    text = _UNSAID.sub(" ", text.lower())
    for printed, spoken in _SPELLINGS.items():
        text = text.replace(printed, spoken)
    return _WORD.findall(text)


def compare(one: Sequence[str], other: Sequence[str]) -> Agreement:
    blocks = LCSseq.editops(one, other).as_matching_blocks()
    shared, a, b = [len(one), len(other)], 0, 0
    for block in blocks:
        # The last block is empty, and marks both ends.
        if block.size >= _ANCHOR or not block.size:
            surplus = (block.a - a) - (block.b - b)
            if abs(surplus) > _OMISSION:
                shared[surplus < 0] -= abs(surplus)
            a, b = block.a + block.size, block.b + block.size
    if not all(shared):
        return Agreement(0.0, 0.0)
    agreement = 2 * sum(block.size for block in blocks) / sum(shared)
    return Agreement(round(min(agreement, 1.0), 3), round(min(shared[0] / len(one), shared[1] / len(other)), 3))


def repeats(words: Sequence[str], earlier: Sequence[str]) -> bool:
    """Whether these words are the earlier ones again, however badly heard, and not another part of the call."""
    own, known = (set(zip(*(text[n:] for n in range(_ANCHOR)), strict=False)) for text in (words, earlier))
    return len(own & known) > _REPEATED * len(own)
