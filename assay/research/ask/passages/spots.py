"""Where a question's terms stand in a text."""

from collections import defaultdict

from assay.research.ask.passages.question import Question
from assay.research.ask.passages.terms import Term
from assay.search.words import Words, words

# The credit for a phrase whose words stand within so many of one another, and for the end of another thing's name.
_SCATTERED, _SCATTER, _HOSTED = 0.85, 7, 0.5
_SHORTEST_ROOT = 6

Spots = dict[Term, dict[int, float]]
"""Where each term stands in a text, in words, with the credit for its spelling there."""


class Finder:
    def __init__(self, question: Question) -> None:
        self._by_start: defaultdict[str, list[tuple[Term, Words, float]]] = defaultdict(list)
        for term in question.terms:
            for spelling, credit in term.spellings.items():
                self._by_start[spelling[0]].append((term, spelling, credit))
        self._roots = [(term, term.typed.lower()) for term in question.of("topic") if len(term.typed) >= _SHORTEST_ROOT]

    def __call__(self, text: str) -> Spots:
        said = words(text)
        spots: Spots = defaultdict(dict)
        for at, word in enumerate(said):
            for term, spelling, credit in self._by_start.get(word, ()):
                if said[at : at + len(spelling)] != spelling:
                    around = said[max(0, at - _SCATTER) : at + _SCATTER + 1]
                    if (
                        term.role != "topic"
                        or spelling[2:]
                        or min(map(len, spelling)) < 3
                        or not set(spelling) <= set(around)
                    ):
                        continue
                    credit *= _SCATTERED
                elif term.role == "topic" and any(said[max(0, at - n) : at - n + len(w)] == w for w, n in term.hosts):
                    credit *= _HOSTED
                spots[term][at] = max(credit, spots[term].get(at, 0))
            for term, root in self._roots if len(word) > _SHORTEST_ROOT else ():
                if word.startswith(root):
                    spots[term].setdefault(at, _SCATTERED)
        return dict(spots)
