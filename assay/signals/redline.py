"""A word-level redline of two texts, as spans. It knows nothing of how they are shown, or of what the texts are."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from itertools import takewhile
from typing import Literal, NamedTuple

_WORD = re.compile(
    r"""
    (?:(?<![^\s(\[=])[-−–](?=\.?\d))? (?:(?<![\w.)\]])\.)? \d+(?:[.,]\d+)*  # a number keeps its minus and its point
    | ⁻?[⁰¹²³⁴-⁹]+                                                          # an exponent
    | [^\W\d_⁰¹²³⁴-⁹]+
    | [<>≤≥±%+⁺]                                                            # signs that change what a number means
    """,
    re.X,
)
_THOUSANDS = re.compile(r"(?<=\d),(?=\d{3}\b)")
_SENTENCE = re.compile(r"\S.*?(?:(?<!\be\.g)(?<!\bi\.e)(?<!\bvs)(?<!\b[A-Z])[.!?](?= +[A-Z•\[])|$)", re.M)
# Above this many words, common ones start no match. That keeps the comparison from taking quadratic time.
_LONG_TEXT = 2000
# A shorter match between two changes is chance, and reads better as part of them.
_SHORTEST_MATCH = 3
_SHORTEST_MOVE = 6


class Word(NamedTuple):
    key: str
    """Its spelling, without case or typography."""
    start: int
    end: int


class Edit(NamedTuple):
    """Words that gave way to others, and where they stand in each text. Either side may be empty."""

    old: Sequence[Word]
    new: Sequence[Word]
    old_place: slice
    new_place: slice


class Span(NamedTuple):
    kind: Literal["same", "removed", "added", "skipped"]
    text: str


def words(text: str) -> list[Word]:
    return [Word(_key(match[0]), *match.span()) for match in _WORD.finditer(text)]


def sentences(text: str) -> list[slice]:
    """Where each sentence stands. None runs over the end of a line."""
    return [slice(*match.span()) for match in _SENTENCE.finditer(text)]


def edits(old_text: str, new_text: str) -> list[Edit]:
    """Every difference in words. Case, spacing and punctuation make none."""
    if old_text == new_text:
        return []
    old, new = words(old_text), words(new_text)
    found, floor = [], 0
    for i, j, k, m in _differences(old, new):
        if i == j or k == m:
            back = _slack(old_text, old, i, j, i - floor) if k == m else _slack(new_text, new, k, m, i - floor)
            i, j, k, m = i - back, j - back, k - back, m - back
        if run_together(old[i:j]) != run_together(new[k:m]):
            found.append(_placed(old_text, old, i, j, new_text, new, k, m))
        floor = j + 1
    return found


def run_together(some: Sequence[Word]) -> str:
    """So that "post-marketing" is "postmarketing". Numbers stay apart: 1-2 is not 12."""
    return "".join(word.key if word.key.isalpha() else f" {word.key} " for word in some)


def moved(old: Sequence[Word], new: Sequence[Word]) -> tuple[set[Word], set[Word]]:
    """The words of each side that lie in a run which the other side has too, in whatever order."""
    gone: set[Word] = set()
    come: set[Word] = set()
    while runs := [run for run in _matcher(old, new).get_matching_blocks() if run.size >= _SHORTEST_MOVE]:
        for i, k, size in runs:
            gone.update(old[i : i + size])
            come.update(new[k : k + size])
        old, new = [word for word in old if word not in gone], [word for word in new if word not in come]
    return gone, come


def redline(old: str, new: str) -> list[Span]:
    """The new text, with what was removed put back in its place."""
    spans, done = [], 0
    for edit in joined(edits(old, new), new):
        spans.append(Span("same", new[done : edit.new_place.start]))
        spans += [Span("removed", old[edit.old_place]), Span("added", new[edit.new_place])]
        done = edit.new_place.stop
    return [span for span in [*spans, Span("same", new[done:])] if span.text]


def joined(changes: Sequence[Edit], new: str) -> list[Edit]:
    """The edits, with those that only a word or two keep apart made into one. Its words are the changed ones."""
    result = list(changes[:1])
    for edit in changes[1:]:
        last = result[-1]
        between = new[last.new_place.stop : edit.new_place.start]
        smaller = min(max(len(last.old), len(last.new)), max(len(edit.old), len(edit.new)))
        if len(between.split()) < min(_SHORTEST_MATCH, smaller):
            places = slice(last.old_place.start, edit.old_place.stop), slice(last.new_place.start, edit.new_place.stop)
            result[-1] = Edit([*last.old, *edit.old], [*last.new, *edit.new], *places)
        else:
            result.append(edit)
    return result


def trimmed(spans: Sequence[Span], context: int) -> list[Span]:
    """With only that many unchanged words on either side of a change. A `skipped` span holds the rest."""
    result = []
    for n, span in enumerate(spans):
        pieces = re.findall(r"\s*\S+\s*", span.text)
        head, tail = context * (n > 0), len(pieces) - context * (n < len(spans) - 1)
        if span.kind == "same" and tail - head > _SHORTEST_MATCH:
            before, middle, after = map("".join, (pieces[:head], pieces[head:tail], pieces[tail:]))
            result += [Span("same", before), Span("skipped", middle), Span("same", after)]
        else:
            result.append(span)
    return [span for span in result if span.text]


def _key(word: str) -> str:
    return _THOUSANDS.sub("", unicodedata.normalize("NFKC", word).casefold()).replace("−", "-").replace("–", "-")


def _matcher(old: Sequence[Word], new: Sequence[Word]) -> SequenceMatcher[str]:
    return SequenceMatcher(None, [w.key for w in old], [w.key for w in new], autojunk=len(new) > _LONG_TEXT)


def _differences(old: Sequence[Word], new: Sequence[Word]) -> Iterator[tuple[int, int, int, int]]:
    for tag, i, j, k, m in _matcher(old, new).get_opcodes():
        if tag == "replace" and m - k <= _LONG_TEXT < len(new):
            yield from ((i + a, i + b, k + c, k + d) for a, b, c, d in _differences(old[i:j], new[k:m]))
        elif tag != "equal":
            yield i, j, k, m


def _slack(text: str, some: Sequence[Word], first: int, stop: int, room: int) -> int:
    """How far back a run must slide to start a sentence, where it ends in the words that come before it."""
    for back in range(room + 1):
        if back and some[first - back].key != some[stop - back].key:
            break
        if first == back or re.search(r"\n|\.\s", text[some[first - back - 1].end : some[first - back].start]):
            return back
    return 0


def _placed(old_text: str, old: list[Word], i: int, j: int, new_text: str, new: list[Word], k: int, m: int) -> Edit:
    """An edit reaches from the word before it to the word after, less the punctuation that both texts have there."""
    old_start, old_stop = old[i - 1].end if i else 0, old[j].start if j < len(old) else len(old_text)
    new_start, new_stop = new[k - 1].end if k else 0, new[m].start if m < len(new) else len(new_text)

    def shared(one: str, other: str) -> int:
        pairs = zip(one, other, strict=False)
        return len(list(takewhile(lambda pair: pair[0].strip() == pair[1].strip() and not _WORD.match(pair[0]), pairs)))

    lead = shared(old_text[old_start:old_stop], new_text[new_start:new_stop])
    old_start, new_start = old_start + lead, new_start + lead
    trail = shared(old_text[old_start:old_stop][::-1], new_text[new_start:new_stop][::-1])
    return Edit(old[i:j], new[k:m], slice(old_start, old_stop - trail), slice(new_start, new_stop - trail))
