"""A page in pieces of a size that a person, or a model, takes in at once."""

import math
import re
from collections import defaultdict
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
    """How much of what is sought a passage holds, at most 1. Matching stems as prefixes saves stemming it."""
    weights = [weight * min(map(rarity, spellings)) for spellings, weight in things]
    # Each spelling is listed under its first word.
    spelled: defaultdict[str, list[tuple[set[str], int]]] = defaultdict(list)
    for number, (spellings, _) in enumerate(things):
        for spelling in spellings:
            spelled[_start(spelling[0])].append((set(map(_start, spelling)), number))
    starts = sorted(set().union(*(needed for listed in spelled.values() for needed, _ in listed)), reverse=True)
    pattern = re.compile(rf"\b(?:{'|'.join(re.escape(s) + _WORD_END * (len(s) < _SHORTEST_START) for s in starts)})")
    whole = sum(map(abs, weights))

    def score(passage: str) -> float:
        found = set(pattern.findall(passage.lower()))
        held = {number for start in found for needed, number in spelled.get(start, ()) if needed <= found}
        return math.fsum([weights[number] for number in held]) / whole if held else 0

    return score


def _start(stem: str) -> str:
    """The stem of "study" and "studies" is "studi"."""
    return stem.removesuffix("i") if len(stem) > _SHORTEST_START else stem
