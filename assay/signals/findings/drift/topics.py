"""What investors in drug makers fear, and whether a sentence says that it may happen or that it has."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from functools import cached_property, lru_cache
from itertools import accumulate
from typing import NamedTuple

from assay.signals.findings.drift.dates import dates

NEGATIONS = frozenset({"no", "not", "never", "neither"})


class Topic(NamedTuple):
    name: str
    weight: float
    """The materiality of its having happened."""
    pattern: str
    """Matched in lower case, from the start of a word."""
    is_feared: bool = True
    """False for what is news only once it has happened."""


TOPICS = [
    Topic("going concern", 0.95, r"substantial doubt|going concern"),
    Topic("clinical hold", 0.9, r"clinical holds?"),
    Topic("complete response letter", 0.9, r"complete response letter|crls?\b|refus(?:e|al)[ -]to[ -]file"),
    Topic("material weakness", 0.86, r"material weakness"),
    Topic("restatement", 0.85, r"restate(?:ment of|d)? (?:our|its|the|certain) (?:\w+ ){0,3}financial statements"),
    Topic("default", 0.85, r"notice of default|in default\b|forbearance|(?:breach|violation) of (?:\w+ ){0,3}covenant"),
    Topic("delisting", 0.8, r"delist|minimum bid price|deficiency (?:letter|notice)"),
    Topic("strategic alternatives", 0.8, r"strategic alternatives"),
    Topic(
        "failed trial", 0.8, r"(?:did not|failed to) (?:meet|achieve) (?:\w+ ){0,3}(?:endpoint|statistical)|futility"
    ),
    Topic("subpoena", 0.78, r"subpoena|civil investigative demand|wells notice|qui tam|grand jury"),
    Topic("warning letter", 0.75, r"warning letter|form (?:fda )?483|import alert|consent decree|untitled letter"),
    Topic(
        "safety",
        0.72,
        r"boxed warning|black box|patient deaths?|(?:patients?|participants?|subjects?) died"
        r"|safety signal|serious adverse (?:event|reaction)",
    ),
    Topic("recall", 0.7, r"recall(?:s|ed)?\b|market withdrawal|withdr[ae]wn? (?:\w+ ){0,4}from the market"),
    Topic("patent challenge", 0.72, r"paragraph iv|andas?\b|inter partes review|notice letter"),
    Topic(
        "biosimilar or generic entry",
        0.7,
        r"(?:biosimilar|generic) (?:competit|entr|version|erosion|launch)|(?:from|by) biosimilars"
        r"|loss of (?:\w+ ){0,2}exclusivity",
    ),
    Topic(
        "discontinued program",
        0.68,
        r"(?:discontinu|terminat|deprioritiz|paus|halt|stop|suspend)\w* (?:of )?(?:[\w-]+ ){0,4}?"
        r"(?:development|programs?|trials?|stud(?:y|ies)|dosing|enrollment)\b",
    ),
    Topic("lost partner", 0.68, r"notice of termination|terminat\w+ (?:of )?(?:\w+ ){0,3}(?:collaboration|license)"),
    Topic(
        "job cuts", 0.66, r"reductions?[ -]in[ -](?:work)?force|workforce reduction|reduc\w+ (?:\w+ )?workforce", False
    ),
    Topic("tariffs", 0.66, r"tariff"),
    Topic("bankruptcy", 0.62, r"chapter 11|bankruptcy"),
    Topic("drug pricing", 0.62, r"most[ -]favou?red[ -]nation|maximum fair price|price negotiation|part d\b|340b"),
    Topic("acquisition", 0.6, r"merger agreement|(?:agreement|agreed) to (?:acquire|be acquired)|tender offer"),
    Topic("cash breakeven", 0.66, r"break-?even"),
    Topic("lawsuit", 0.58, r"class action|lawsuits?|complaint (?:against|in|alleg)|verdict|settlements?\b(?! of)"),
    Topic("China", 0.56, r"biosecure|wuxi"),
    Topic("supply", 0.56, r"shortages?|supply (?:disruption|constraint|interruption)|stock-?outs?"),
    Topic(
        "cyberattack", 0.56, r"cyber-? ?attack|ransomware|(?:security|data) (?:breach|incident)|attacks and breaches"
    ),
    Topic("impairment", 0.55, r"impairment (?:charge|of|loss)|write-?(?:down|off)"),
    Topic(
        "agency cuts", 0.6, r"government shut ?down|agency (?:budget|staff|personnel)|fda.s (?:budget|staff|workforce)"
    ),
    Topic("vaccine policy", 0.5, r"acip\b|vaccine (?:hesit|skeptic)|anti-vaccin"),
    Topic(
        "market share",
        0.64,
        r"share loss|(?:los[st]|declines?|difficult\w+) (?:[\w-]+ ){0,4}market share|market share (?:\w+ )?declin"
        r"|share of (?:[\w-]+ ){1,4}market (?:\w+ )?(?:declin|decreas|fell)",
        False,
    ),
    Topic(
        "shortfall",
        0.64,
        r"(?:smaller|lower|slower|weaker)[ -]than[ -](?:we )?(?:had )?(?:anticipated|expected)",
        False,
    ),
    Topic("reversed reserve", 0.76, r"revers(?:al|ed) [^$;]{0,40}\$[^;]{0,80}\b(?:reserve|accrual)", False),
    Topic("FDA decision date", 0.52, r"pdufa|target action date", False),
    Topic("trial result", 0.5, r"met (?:its|the|all) (?:\w+ )?primary (?:\w+ )?endpoint", False),
]
# With a leading \b, a search could not skip to the pattern's first letters.
_PATTERNS = {topic: re.compile(topic.pattern) for topic in TOPICS}

_SUPPOSED = re.compile(
    r"\b(?:may(?! \d)|might|could|would|should|can(?:not)?|if|whether|unless|any|risks?|potential(?:ly)?|possib\w+"
    r"|such as|in the event|from time to time|no assurance|failure to|requires?|allows?|periodically)\b"
)
# "We may never be profitable, which raises substantial doubt" supposes one thing and states the other.
_STATED = re.compile(r"\b(?:which|that|conditions|factors) raises? $")
_DENIED = re.compile(r"\b(?:no|not|never|without|neither|nor)\b(?: [\w-]+){0,10} $")
_HAPPENED = re.compile(
    r"\b(?:(?:has|have|had) (?:\w+ly |also |since |in the past )?(?:been|had|seen|led|begun|\w+ed)|was|were|recently"
    r"|currently|received|announced|identified|concluded|issued|placed|filed|initiated|entered|decided|determined"
    r"|recorded|recognized"
    r"|launched|began|notified|informed|told|died|did not|failed|raises?|there is|exists?|remains? on"
    r"|is on|(?:we|company) \w+ed|[io]n [a-z]+ (?:\d+, |and [a-z]+ )?20\d\d, [a-z]+ \w+ed"
    r"|driven by|declined|assigned|met|includes? (?:a new|the reversal)|resulted)\b"
)
_OVER = re.compile(r"\b(?:lifted|remediated|alleviated|regained|resolved|dismissed|removed the|no longer)\b")
# "Our competitor Acme received" a letter that we did not.
_OF_A_RIVAL = re.compile(
    r"\b(?:competitors?|rivals?|peers?|(?:another|other) (?:\w+ )?compan(?:y|ies))\b(?:(?!\b(?:we|us|our)\b).)*$"
)
_BY_RIVALS = ("patent challenge",)
_EVENT_DATE = re.compile(r"(?:\b[Ii]n|\b[Oo]n) $")
_GRAVE = 0.7
# In characters. A verb further back governs a list, of which the topic is one example.
_REACH = 150


class Mention(NamedTuple):
    topic: Topic
    start: int
    is_fact: bool
    """Stated as having happened, and neither supposed nor denied."""
    is_over: bool


@lru_cache(maxsize=4096)
def mentions(text: str, least: float = 0) -> list[Mention]:
    """Of topics with at least that weight. Facts come first, and then the gravest."""
    lower = text.lower()
    found = filter(None, (_mention(topic, lower) for topic in TOPICS if topic.weight >= least))
    return sorted(found, key=lambda mention: (not mention.is_fact, -mention.topic.weight))


class Index:
    """Which of a report's sentences mention a topic."""

    def __init__(self, sentences: Sequence[str]) -> None:
        self._sentences = sentences
        self._found: dict[Topic, list[tuple[str, Mention]]] = {}

    def of(self, topic: Topic) -> list[tuple[str, Mention]]:
        if topic not in self._found:
            text, ends = self._joined
            own = dict.fromkeys(self._sentences[bisect_right(ends, at)] for at in _starts(topic, text))
            self._found[topic] = [
                (sentence, mention) for sentence in own if (mention := _mention(topic, sentence.lower()))
            ]
        return self._found[topic]

    @cached_property
    def _joined(self) -> tuple[str, list[int]]:
        lines = [f"{sentence.lower()}\n" for sentence in self._sentences]
        return "".join(lines), list(accumulate(map(len, lines)))


def is_denied(text: str, at: int) -> bool:
    lower = text.lower()
    return bool(_DENIED.search(lower, max(0, at - 80), at) and not _SUPPOSED.search(lower, 0, at))


def is_fact(text: str) -> bool:
    lower = text.lower()
    return bool((happened := _HAPPENED.search(lower)) and not _SUPPOSED.search(lower, 0, happened.start()))


def happened_again(old: str, new: str) -> bool:
    """The same grave words with another date, as of a second warning letter, are a second event."""
    before, after = (
        {when[:2] for when in dates(text) if not when.printed.isdigit() and _EVENT_DATE.search(text, 0, when.start)}
        for text in (old, new)
    )
    return bool(before and after - before) and any(
        each.is_fact and each.topic.weight >= _GRAVE for each in mentions(new)
    )


def _mention(topic: Topic, lower: str) -> Mention | None:
    starts = _starts(topic, lower) if _PATTERNS[topic].search(lower) else None
    if not starts or (
        topic.weight > _GRAVE and _OF_A_RIVAL.search(lower, 0, starts[0]) and topic.name not in _BY_RIVALS
    ):
        return None
    return Mention(topic, starts[0], _is_fact(lower, starts[0]), bool(_OVER.search(lower)))


def _starts(topic: Topic, lower: str) -> list[int]:
    starts = (match.start() for match in _PATTERNS[topic].finditer(lower))
    return [at for at in starts if not lower[at - 1 : at].isalpha()]


def _is_fact(lower: str, at: int) -> bool:
    if _STATED.search(lower, 0, at) and not re.search(r"\b(?:if|whether|no|not identif\w+)\b", lower[:at]):
        return True
    if _SUPPOSED.search(lower, 0, at) or _DENIED.search(lower, max(0, at - 80), at):
        return False
    supposed = _SUPPOSED.search(lower, at)
    return bool(_HAPPENED.search(lower, max(0, at - _REACH), supposed.start() if supposed else len(lower)))
