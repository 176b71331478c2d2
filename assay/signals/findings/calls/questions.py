"""The parts of an analyst's question, what each asks for, and which of them a sentence of the answer is about."""

import re
from collections import Counter
from itertools import pairwise
from typing import NamedTuple

from assay.signals.findings.calls.speech import gist, quoted

_ASKS = re.compile(
    r"\?|\b(?:wonder\w*|curious|(?:could|can|would) you|you (?:could|can)|help us|love to|hoping|interested (?:in|to)"
    r"|(?:be|is) (?:\w+ )?(?:helpful|welcome)|(?:want|wanted|trying|like) to (?:ask|understand|get|know)|remind us"
    r"|any (?:color|thoughts|updates?|sense|comments?))\b",
    re.IGNORECASE,
)
_NEXT_PART = re.compile(
    r"^(?:\S+ ){0,5}?(?:second(?:ly)?(?![- ](?:line|half|quarter))|third(?:ly)?(?![- ](?:line|part|quarter))|separately"
    r"|lastly|finally|(?:last|other|another|next|related) (?:one|question)|follow-up|switching)\b|^(?:and )?then\b"
    r"|^and (?:just |also |maybe )?(?:on|for)\b",
    re.IGNORECASE,
)
_TURNS_TO = re.compile(
    r"^(?:\S+ ){0,3}?(?:on|regarding|as (?:for|to|regards|it relates)|in terms of|with (?:respect"
    r"|regards?) to|turning to"
    r"|when it comes to)\b|\b(?:your|the) (?:\S+ ){0,2}?question",
    re.IGNORECASE,
)
# What it costs to change parts within an answer, in shared words.
_CHANGE, _ANNOUNCED_CHANGE = 3, 1
# A drug, a trial or a code, rather than the capital that opens a sentence.
_NAME = re.compile(r"(?<=[a-z,] )[A-Z][\w-]+|\b[a-z]{3,}(?:mab|nib|cel|tide|vir|stat)\b|\b\d{3}\b")
# In telling words. "Could you size that?" has fewer, and needs the sentence before it.
_SELF_CONTAINED = 4


class Particular(NamedTuple):
    asked: re.Pattern[str]
    given: re.Pattern[str]


_PARTICULARS = {
    name: Particular(re.compile(rf"\b(?:{asked})\b", re.IGNORECASE), re.compile(given, re.IGNORECASE))
    for name, (asked, given) in {
        "number": (
            r"how (?:much|many|big|large)|quantif\w+|magnitude|what (?:percent\w*|proportion|portion|share|level|range)"
            r"|(?:split|break ?down|break ?out|sizes?) (?:of|by|between)|break (?:\w+ )?(?:out|down)|ballpark"
            r"|quantitative|the (?:\w+ )?bar|threshold|peak sales",
            r"[$€£] ?\d|\d ?(?:%|x\b|percent|[mb]illion|basis|patients)|\d,\d{3}|\b(?:single|double)[- ]digit|\bteens\b"
            r"|(?<!first )(?<!second )(?<!back )\b(?:half|thirds?) of\b",
        ),
        "date": (
            r"when (?:\w+ )?(?:can|could|will|would|should|might|do|does|is|are)|when (?:we|you) (?:might|could|expect)"
            r"|how (?:soon|long|quickly)|timing (?:of|on|for)|time ?(?:lines?|frame) (?:of|on|for|to)",
            r"\b(?:20\d\d|Q[1-4]|[1-4]Q|(?:this|next|the) (?:year|month|spring|summer|fall)|(?:first|second|third"
            r"|fourth"
            r"|next|back) (?:half|quarter)|\d+ (?:weeks|months|years)|January|February|March|April|June|July|August"
            r"|September|October|November|December)\b|['‘’]\d\d\b",
        ),
    }.items()
}


class Part(NamedTuple):
    """One of the things that an analyst asks at once, with its background."""

    sentences: list[str]
    own: frozenset[str]
    """The telling words that no other part has."""

    @property
    def names(self) -> frozenset[str]:
        """Those of them that count double."""
        return self.own & gist(" ".join(_NAME.findall(" ".join(self.sentences))))

    @property
    def asks(self) -> list[str]:
        return [sentence for sentence in self.sentences if _ASKS.search(sentence)]

    def quote(self, ask: str) -> str:
        at = self.sentences.index(ask)
        return quoted(self.sentences[at - (at > 0 and len(gist(ask)) < _SELF_CONTAINED) : at + 1])


def parts(asked: list[str]) -> list[Part]:
    """A part ends where the analyst, having asked something, turns to the next thing."""
    starts = [0]
    for at, sentence in enumerate(asked):
        if _NEXT_PART.search(sentence) and any(map(_ASKS.search, asked[starts[-1] : at])):
            starts.append(at)
    spans = [asked[start:stop] for start, stop in pairwise([*starts, len(asked)])]
    gists = [gist(" ".join(span)) for span in spans]
    spread = Counter(word for words in gists for word in words)
    return [Part(span, frozenset(w for w in words if spread[w] == 1)) for span, words in zip(spans, gists, strict=True)]


def part_of_each(answer: list[str], asked: list[Part]) -> list[int]:
    """The part that each sentence is about: the reading that meets most of their words, less a cost for each change."""
    readings: list[tuple[float, list[int]]] = [(0.0, []) for _ in asked]
    for sentence in answer:
        words, turning = gist(sentence), bool(_TURNS_TO.search(sentence))
        best, leader = max(readings, key=lambda reading: reading[0])
        changed = best - (_ANNOUNCED_CHANGE if turning else _CHANGE)
        # On a tie the change comes late: speakers name a subject as they turn to it.
        kept = [own if own[0] > changed else (changed, leader) for own in readings]
        readings = [
            (score + (1 + turning) * (len(words & part.own) + len(words & part.names)), [*so_far, n])
            for n, (part, (score, so_far)) in enumerate(zip(asked, kept, strict=True))
        ]
    return max(readings, key=lambda reading: reading[0])[1]


def wanted(ask: str) -> list[re.Pattern[str]]:
    """What the number or the date that is asked for would look like."""
    return [particular.given for particular in _PARTICULARS.values() if particular.asked.search(ask)]
