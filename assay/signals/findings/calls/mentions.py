"""A call as an index: where each word and phrase was said, and by whom."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import Any, NamedTuple

from assay.model.answers import Category
from assay.signals.findings.calls.speech import VOCABULARY, is_telling, sentences, stem, words


class Term(NamedTuple):
    category: Category
    spellings: frozenset[str]


class Mention(NamedTuple):
    turn: Any
    sentence: str
    wording: str


def _terms(category: Category) -> dict[str, Term]:
    lines = ([words(wording) for wording in line.split(", ")] for line in VOCABULARY[category])
    topics = (frozenset("".join(map(stem, wording)) for wording in line) for line in lines)
    return {spelling: Term(category, topic) for topic in topics for spelling in topic}


TERMS = _terms("metric") | _terms("warning")
_LONGEST_TERM, _LONGEST_PHRASE = 5, 3
_PERSON = re.compile(
    r"(?:\b(?:Dr|Mr|Mrs|Ms)\.|[Tt]hanks?(?: you)?,?|\b(?:over|back) to|\bask|question,|[Ww]elcome) ([A-Z][a-z]+)"
    r"|\b([A-Z][a-z]+)(?:,| (?:has|just|already))? (?:said|mentioned|noted|described|alluded|do you|can you|you want)\b"
)


class Call:
    """Both halves of one call, from rows of `stg_speech`."""

    def __init__(self, turns: Iterable[Any]) -> None:
        self.turns = sorted(turns, key=lambda turn: (turn.part != "remarks", turn.doc_id, turn.page_no))
        self.first = self.turns[0]
        self.valid_from = max(turn.valid_from for turn in self.turns)
        self.said: defaultdict[str, list[Mention]] = defaultdict(list)
        """By the company. Its host counts, since at some companies the host presents the results."""
        self.asked: defaultdict[str, list[Mention]] = defaultdict(list)
        """By analysts."""
        self.heard: set[str] = set()
        """What the company said, with the parts of compounds such as "COVID-19"."""
        self.people = {stem(word) for turn in self.turns for word in words(turn.speaker or "")}
        self.lower_case: set[str] = set()
        self.length: Counter[str] = Counter()
        """Executives' words in each part."""
        for turn in self.turns:
            self.people.update(stem(first or second) for first, second in _PERSON.findall(turn.text))
            if turn.role == "operator":
                # The company itself, and the analysts' firms.
                self.people.update(stem(word) for word in words(turn.text) if word.istitle())
            for sentence in sentences(turn.text) if turn.role in ("executive", "host", "analyst") else ():
                self._add(turn, sentence)
        self.heard.update(self.said)

    @property
    def is_whole(self) -> bool:
        return bool(self.length["remarks"] and self.length["questions"])

    def mentions(self, spellings: Iterable[str], *, by_analysts: bool = False) -> list[Mention]:
        """In the order spoken. A sentence with "new patient starts" does not also count for "patient starts"."""
        index = self.asked if by_analysts else self.said
        found = [mention for spelling in sorted(spellings) for mention in index.get(spelling, ())]
        wordings = {(mention.sentence, mention.wording) for mention in found if " " in mention.wording}
        found = [m for m in found if not any(m.sentence == s and m.wording in w != m.wording for s, w in wordings)]
        return sorted(found, key=lambda mention: (mention.turn.part != "remarks", mention.turn.page_no))

    def _add(self, turn: Any, sentence: str) -> None:
        spoken = words(sentence)
        if spoken and spoken[0].istitle() and stem(spoken[0].lower()) in TERMS:
            spoken[0] = spoken[0].lower()
        stems, telling = [stem(word) for word in spoken], [is_telling(word) for word in spoken]
        self.lower_case.update(spelling for word, spelling in zip(spoken, stems, strict=True) if word.islower())
        index = self.asked if turn.role == "analyst" else self.said
        if index is self.said:
            self.length[turn.part] += len(spoken)
            self.heard.update(stem(part) for word in spoken if "-" in word for part in word.split("-"))
        for start in range(len(spoken)):
            spelling = ""
            for stop in range(start + 1, min(len(spoken), start + _LONGEST_TERM) + 1):
                if not stems[stop - 1]:
                    break
                spelling += stems[stop - 1]
                is_phrase = stop - start <= _LONGEST_PHRASE and all(telling[start:stop])
                # A drug's code is often cut to its number.
                if is_phrase or spelling in TERMS or (stop - start == 1 and spoken[start].isdigit()):
                    index[spelling].append(Mention(turn, sentence, " ".join(spoken[start:stop])))
