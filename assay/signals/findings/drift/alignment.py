"""Which sentences were added, removed or reworded, once whatever only moved, rolled or was split is set aside."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from rapidfuzz.distance import LCSseq
from rapidfuzz.process import cdist

from assay.model.drift import Kind
from assay.signals.findings.drift import dates, topics
from assay.signals.findings.drift.reading import Sentence, read
from assay.signals.findings.drift.reports import Comparison, only_points
from assay.signals.findings.drift.words import spelling

# Shares of words in common, in order: of two sentences that are one reworded, and of one that lies within another.
_ALIKE = 0.5
_WITHIN = 0.75
# Under one heading, fewer words in common are enough, and among equals the sentence there is the likelier.
_SAME_HEADING = 0.06
_FEWEST_SHARED = 3
# A run of this many words that stands within so many sentences of the counterpart has only been moved.
_RUN, _NEARBY = 3, 2


class Change(NamedTuple):
    old: Sentence | None
    new: Sentence | None
    lost: tuple[str, ...] = ()
    gained: tuple[str, ...] = ()
    """The telling words that came, as `lost` has those that went."""

    @property
    def kind(self) -> Kind:
        return "reworded" if self.old and self.new else "added" if self.new else "removed"

    @property
    def sentence(self) -> Sentence:
        return next(filter(None, (self.new, self.old)))


def changes(pair: Comparison) -> list[Change]:
    """Those of the newer report in its order, and then what it removed."""
    alignment = _Alignment(pair)
    found = alignment.arrivals()
    return found + (alignment.removals() if pair.shows_removals else [])


class _Alignment:
    def __init__(self, pair: Comparison) -> None:
        self.pair = pair
        self.new = read(pair.new)
        self.earlier = [sentence for report in pair.earlier for sentence in read(report)]
        self.reports = {s: own for own in map(read, (pair.new, *pair.earlier)) for s in own}
        old, new = ([s for s in report if s.section == pair.section] for report in (read(pair.old), self.new))
        known, spare = {s.text for s in self.earlier}, Counter(s.text for s in old) - Counter(s.text for s in new)
        self.gone = [s for s in old if s.text in spare and s.is_statement]
        self.come = [s for s in new if s.text not in known and s.is_statement]
        if pair.extent != "full":
            self.come = [sentence for sentence in self.come if not only_points(sentence.text)]
        self.succeeded: set[Sentence] = set()

    def arrivals(self) -> list[Change]:
        partners, gone, found = self._partners(self.come, self.gone), set(self.gone), []
        for sentence, hosts in zip(self.come, _hosts(self.come, self.earlier), strict=True):
            partner = partners.get(sentence)
            change = self._change(partner, sentence) if partner else Change(None, sentence, gained=sentence.words)
            # Moved here from another Item, or split off another sentence.
            others = (host for host in hosts if not (partner and host in gone))
            if change and any(self._restates(host, sentence, sentence) for host in others):
                continue
            if not partner and (partner := next((h for h in hosts if h in gone and _lies_within(sentence, h)), None)):
                change = self._change(partner, sentence)
            self.succeeded.update([partner] if partner else [])
            found += [change] if change else []
        return found

    def removals(self) -> list[Change]:
        """Of what `arrivals` found no successor to."""
        kept = {sentence.text for sentence in self.new}
        gone = [sentence for sentence in self.gone if sentence not in self.succeeded and sentence.text not in kept]
        return [
            Change(sentence, None, lost=sentence.words)
            for sentence, hosts in zip(gone, _hosts(gone, self.new), strict=True)
            if not any(self._restates(sentence, host, sentence) for host in hosts)
        ]

    def _partners(self, come: list[Sentence], gone: list[Sentence]) -> dict[Sentence, Sentence]:
        """The likest pairs first, and each sentence in one at most."""
        shared, own, other = _shared(come, gone)
        likeness = 2 * shared / (own + other)
        within = (shared >= _WITHIN * np.minimum(own, other)) & (shared >= 2 * _FEWEST_SHARED)
        ranked = []
        for row, column in np.argwhere(within | (likeness >= _ALIKE - _SAME_HEADING)).tolist():
            new, old = come[row], gone[column]
            together = bool(new.heading and old.heading and new.heading.words == old.heading.words)
            score = likeness[row, column] + _SAME_HEADING * together
            enough = shared[row, column] >= min(_FEWEST_SHARED, len(new.words), len(old.words))
            if enough and (score >= _ALIKE or within[row, column]):
                ranked.append((new.words != old.words, -score, row, column))
        partners: dict[Sentence, Sentence] = {}
        taken = set()
        for *_, row, column in sorted(ranked):
            if come[row] not in partners and column not in taken:
                partners[come[row]] = gone[column]
                taken.add(column)
        return partners

    def _change(self, old: Sentence, new: Sentence) -> Change | None:
        lost, gained = self._own_words(old, new), self._own_words(new, old)
        is_same = "".join(old.words) == "".join(new.words) or not (lost or gained or _figures_swapped(old, new))
        if is_same:
            return Change(old, new) if self._redated(old, new) else None
        return Change(old, new, lost, gained)

    def _restates(self, old: Sentence, new: Sentence, part: Sentence) -> bool:
        """Whether the other of the two says all that `part` does."""
        whole = old if part is new else new
        if "".join(old.words) != "".join(new.words) and not self._stands_in(part, whole):
            denies_less = not topics.NEGATIONS.isdisjoint(set(whole.words) - set(part.words))
            if denies_less or not _lies_within(part, whole) or self._own_words(part, whole):
                return False
        return not self._redated(old, new)

    def _redated(self, old: Sentence, new: Sentence) -> bool:
        moved = dates.moved(old.text, self.pair.old.written_on, new.text, self.pair.new.written_on)
        return bool(moved) or topics.happened_again(old.text, new.text)

    def _own_words(self, sentence: Sentence, other: Sentence) -> tuple[str, ...]:
        """Those that `other` lacks, unless they stand in a run that the sentences around it have."""
        spare = Counter(sentence.words) - Counter(other.words)
        if not spare:
            return ()
        covered = self._covered(sentence, other)
        return tuple((spare & Counter(word for at, word in enumerate(sentence.words) if at not in covered)).elements())

    def _stands_in(self, sentence: Sentence, other: Sentence) -> bool:
        return len(self._covered(sentence, other)) == len(sentence.words)

    def _covered(self, sentence: Sentence, other: Sentence) -> set[int]:
        nearby = self.reports[other][max(0, other.index - _NEARBY) : other.index + _NEARBY + 1]
        # A neighbour that stands unchanged in both reports gave up none of its words.
        beside = {
            s.text for s in self.reports[sentence][max(0, sentence.index - _NEARBY) : sentence.index + _NEARBY + 1]
        }
        runs = set(_runs([word for s in nearby if s.text not in beside for word in s.words]))
        return {at + n for at, run in enumerate(_runs(sentence.words)) if run in runs for n in range(_RUN)}


def _runs(words: Sequence[str]) -> Iterator[tuple[str, ...]]:
    return zip(*(words[n:] for n in range(_RUN)), strict=False)


def _hosts(sentences: list[Sentence], others: list[Sentence]) -> list[list[Sentence]]:
    """For each sentence, the one of `others` that is most like it, and the one that has most of its words."""
    if not others:
        return [[] for _ in sentences]
    shared, own, other = _shared(sentences, others)
    likeness = shared / (own + other)
    best = zip(likeness.argmax(axis=1).tolist(), (shared + likeness).argmax(axis=1).tolist(), strict=True)
    return [[others[column] for column in dict.fromkeys(columns)] for columns in best]


def _shared(rows: list[Sentence], columns: list[Sentence]) -> tuple[NDArray[np.float32], ...]:
    """How many words each pair has in common and in order, and how many each side has."""
    spelt = [[spelling(sentence.text) for sentence in side] for side in (rows, columns)]
    own, other = (np.array([max(1, len(each)) for each in side], np.float32) for side in spelt)
    return cdist(*spelt, scorer=LCSseq.similarity, dtype=np.float32), own[:, None], other[None, :]


def _lies_within(part: Sentence, whole: Sentence) -> bool:
    return LCSseq.similarity(part.words, whole.words) >= max(_FEWEST_SHARED, _WITHIN * len(part.words))


def _figures_swapped(old: Sentence, new: Sentence) -> bool:
    before, after = ([word for word in sentence.words if word[0].isdigit()] for sentence in (old, new))
    return before != after and sorted(before) == sorted(after) and _shape(old) == _shape(new)


def _shape(sentence: Sentence) -> list[str]:
    return [word for word in sentence.words if word.isalpha()]
