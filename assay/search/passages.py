"""A page in pieces of a size that a person, or a model, takes in at once."""

import re
from collections.abc import Callable

from assay.search.words import Sought, Words

# A shorter stem, such as OS, starts too many other words.
_SHORTEST_START = 4
_WORD_END = r"(?=s?\b|\d)"


def passages(text: str, size: int) -> list[str]:
    """Verbatim stretches of about `size` characters. Each ends with a line or a sentence where it can."""
    return [match[0].strip() for match in re.finditer(_stretch(size), text) if match[0].strip()]


def _stretch(size: int) -> str:
    least = size // 2
    return rf"(?s).{{1,{size}}}\Z|.{{{least},{size}}}(?:\n|[.;] )|.{{{least},{size}}}\s|.{{1,{size}}}"


def scorer(things: Sought, rarity: Callable[[Words], float]) -> Callable[[str], float]:
    """How much of what is sought a passage holds, from 0 to 1. Matching stems as prefixes saves stemming it."""
    weighed = [
        ([set(map(_start, each)) for each in spellings], weight * min(map(rarity, spellings)))
        for spellings, weight in things
    ]
    starts = sorted({start for spellings, _ in weighed for each in spellings for start in each}, key=len, reverse=True)
    whole = sum(weight for _, weight in weighed)
    pattern = re.compile(rf"\b(?:{'|'.join(re.escape(s) + _WORD_END * (len(s) < _SHORTEST_START) for s in starts)})")

    def score(passage: str) -> float:
        found = set(pattern.findall(passage.lower()))
        return sum(weight / whole for spellings, weight in weighed if any(each <= found for each in spellings))

    return score


def _start(stem: str) -> str:
    """The stem of "study" and "studies" is "studi"."""
    return stem.removesuffix("i") if len(stem) > _SHORTEST_START else stem
