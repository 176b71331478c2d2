"""The same section of two labels, statement against statement."""

from collections.abc import Iterator
from difflib import SequenceMatcher
from typing import Literal, NamedTuple

from rapidfuzz import fuzz, process

from assay.model.loinc import HIGHLIGHTS
from assay.signals.labels.text import Part
from assay.signals.redline import sentences, words

# From this likeness on, out of 100, a statement is taken for a rewording of another.
_ALIKE = 75


class Statement(NamedTuple):
    text: str
    match: Literal["same", "similar", "only"]
    """What the other label has of it, anywhere in that section."""


def side_by_side(a: Part, b: Part) -> Iterator[tuple[list[Statement], list[Statement]]]:
    """Runs of statements that stand opposite each other."""
    a_all, b_all = _sentences(a), _sentences(b)
    a_keys, b_keys = ([sentence.key for sentence in some] for some in (a_all, b_all))
    # The highlights only repeat the body, so they are searched but not shown.
    left, right = ([sentence for sentence in some if not sentence.highlight] for some in (a_all, b_all))
    matcher = SequenceMatcher(None, [s.key for s in left], [s.key for s in right], autojunk=False)
    for _, i, j, k, m in matcher.get_opcodes():
        yield (
            [Statement(sentence.text, _match(sentence.key, b_keys)) for sentence in left[i:j]],
            [Statement(sentence.text, _match(sentence.key, a_keys)) for sentence in right[k:m]],
        )


class _Sentence(NamedTuple):
    text: str
    key: str
    """Its words, without the drug's own names."""
    highlight: bool


def _sentences(part: Part) -> list[_Sentence]:
    own = {word.key for name in part.label.names for word in words(name)}
    return [
        _Sentence(text, " ".join(w.key for w in words(text) if w.key not in own), part.in_highlights(place.start))
        for place in sentences(part.text)
        if words(text := part.text[place]) and not text.startswith((*HIGHLIGHTS, "[Image: "))
    ]


def _match(key: str, others: list[str]) -> Literal["same", "similar", "only"]:
    # openFDA runs headings and list items into the next sentence.
    if key in others or (key.count(" ") > 3 and any(f" {key} " in f" {other} " for other in others)):
        return "same"
    return "similar" if process.extractOne(key, others, scorer=fuzz.ratio, score_cutoff=_ALIKE) else "only"
