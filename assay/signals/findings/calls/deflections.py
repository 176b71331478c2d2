"""Whether an answer deflects: its wording, and how it measures up to each part of the question, added up."""

import re
from collections.abc import Iterator
from itertools import chain
from operator import itemgetter
from typing import NamedTuple

from assay.model.answers import Deflection
from assay.signals.findings.calls.questions import Part, part_of_each, parts, wanted
from assay.signals.findings.calls.speech import gist
from assay.signals.findings.calls.wordings import cues

# The signs on one part of a question deflect it once they add up to 1.
_OUTRIGHT = 1.0  # "We won't comment."
_HEDGE = 0.5  # "We'll have to see."
_WITHHELD = 0.5  # A number or a date is asked for, and nobody gives one.
_UNHEEDED = 0.5  # The replies take up few of the words that ask.
_IGNORED = 1.0  # They have no word of the part at all.

_FEW = 1 / 3
# In telling words. Less than this is a courtesy, or a handing over to a colleague.
_LEAST_ASKED, _LEAST_SAID = 4, 10
_FAREWELL = re.compile(
    r"\b(?:in closing|before we (?:close|end)|concludes? (?:\w+ ){0,4}call|closing (?:remarks|comments)"
    r"|thanks? (?:\w+,? ){0,4}for (?:joining|listening|your (?:time|attention|interest) today))",
    re.IGNORECASE,
)


class Dodge(NamedTuple):
    kind: Deflection
    sentence: int
    question: str
    """The words of the question that were deflected."""


class _Sign(NamedTuple):
    weight: float
    kind: Deflection
    sentence: int
    ask: str | None = None


def dodges(asked: list[str], replies: list[list[str]]) -> list[Dodge | None]:
    """For each reply to a question, the part that it deflects most plainly, if any."""
    if not asked:
        return [None] * len(replies)
    question = parts(asked)
    replies = [_before_farewell(reply) for reply in replies]
    about = [part_of_each(reply, question) for reply in replies]
    worded = [list(cues(reply)) for reply in replies]
    heard = gist(" ".join(chain.from_iterable(replies)))
    found: list[list[tuple[float, Dodge]]] = [[] for _ in replies]
    for p, part in enumerate(question):
        said = [
            {at: reply[at] for at, on in enumerate(own) if on == p} for reply, own in zip(replies, about, strict=True)
        ]
        # What nobody gave is charged to whoever said most on that part.
        lengths = [len(gist(" ".join(own.values()))) for own in said]
        for n, own in enumerate(said):
            signs = [
                _Sign(_OUTRIGHT if c.outright else _HEDGE, c.kind, c.sentence) for c in worded[n] if c.sentence in own
            ]
            if lengths[n] >= _LEAST_SAID and n == lengths.index(max(lengths)):
                signs += _shortfalls(part, own, " ".join(s for other in said for s in other.values()), heard)
            if sum(sign.weight for sign in signs) >= 1:
                found[n].append((signs[0].weight, _dodge(part, own, signs)))
    return [max(own, key=itemgetter(0))[1] if own else None for own in found]


def _before_farewell(reply: list[str]) -> list[str]:
    """The last answer of a call runs on into closing remarks, which answer nobody."""
    return reply[: next((at for at, sentence in enumerate(reply) if _FAREWELL.search(sentence)), None)]


def _shortfalls(part: Part, said: dict[int, str], given: str, heard: set[str]) -> Iterator[_Sign]:
    """How the replies fall short of a part. No sentence says so, and the first of substance is cited."""
    opening = next((at for at in said if len(gist(said[at])) >= _LEAST_ASKED), min(said))
    if withheld := [ask for ask in part.asks if not all(form.search(given) for form in wanted(ask))]:
        yield _Sign(_WITHHELD, "off topic", opening, withheld[0])
    telling = {ask: words for ask in part.asks if len(words := gist(ask)) >= _LEAST_ASKED}
    if unheeded := [ask for ask, words in telling.items() if len(words & heard) <= _FEW * len(words)]:
        ignored = heard.isdisjoint(gist(" ".join(part.sentences)))
        yield _Sign(_IGNORED if ignored else _UNHEEDED, "off topic", opening, unheeded[0])


def _dodge(part: Part, said: dict[int, str], signs: list[_Sign]) -> Dodge:
    """The plainest sign, and the sentence of the question that is nearest to it or went unanswered."""
    _, kind, at, _ = signs[0]
    near, unanswered = gist(said[at]), [sign.ask for sign in signs]
    ask = max(part.asks or part.sentences, key=lambda ask: len(gist(ask) & near) + 1.5 * unanswered.count(ask))
    return Dodge(kind, at, part.quote(ask))
