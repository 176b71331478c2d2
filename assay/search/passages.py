"""A page in pieces of a size that a person, or a model, takes in at once."""

import re
from collections.abc import Callable

from assay.search.words import Sought, Words, words


def passages(text: str, size: int) -> list[str]:
    """Verbatim stretches of about `size` characters. Each ends with a line or a sentence where it can."""
    return [match[0].strip() for match in re.finditer(_stretch(size), text) if match[0].strip()]


def _stretch(size: int) -> str:
    least = size // 2
    return rf"(?s).{{1,{size}}}\Z|.{{{least},{size}}}(?:\n|[.;] )|.{{{least},{size}}}\s|.{{1,{size}}}"


def scorer(things: Sought, rarity: Callable[[Words], float]) -> Callable[[str], float]:
    """How much of what is sought a passage holds."""
    needles = [
        ([f" {' '.join(spelling)} " for spelling in spellings], weight * min(map(rarity, spellings)))
        for spellings, weight in things
    ]

    def score(passage: str) -> float:
        said = f" {' '.join(words(passage))} "
        return sum(weight for spellings, weight in needles if any(spelling in said for spelling in spellings))

    return score
