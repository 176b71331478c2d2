"""From a question to an answer in which every sentence has passed the gate."""

import re
from collections.abc import Callable, Iterator, Sequence

from assay.evidence.sentences import Gate
from assay.model.errors import AssayError
from assay.model.questions import Answer, Excerpt, Query, Reply
from assay.model.sentences import Statement
from assay.research.ask import deals, drugs, events, figures, passages, screening, trials
from assay.research.ask.phrases import SUPERSEDED
from assay.research.ask.question import Question, read
from assay.search.searcher import Searcher
from assay.store.snapshot import Snapshot

LONGEST_QUESTION = 1000
_CONTEXT = 10

# A route gives None unless it understands the whole question. The first with a sentence answers.
_ROUTES: tuple[Callable[[Snapshot, Question], Reply | None], ...] = (
    screening.reply,
    screening.owners,
    deals.reply,
    trials.record,
    trials.results,
    trials.compared,
    drugs.exposure,
    drugs.graph,
    events.ahead,
    events.changed,
    figures.reply,
)
_ADVICE = re.compile(
    r"(?i)\bshould (?:i|we|one|investors?|my \w+) (?:buy|sell|short|hold|own|invest)\b|\bprice target|\bbuy or (?:a )?sell\b"
    r"|\bis\b.{1,60}\ban? (?:good |strong |bad )?(?:buy|sell|short|investment)\s*(?:\?|$|now|today|right|at|here)"
    r"|\bworth buying\b|\bstocks? to (?:buy|sell|short)\b|\bwill\b.{1,60}\b(?:stock|share price) (?:go|rise|fall|be)\b"
)
_NO_ADVICE = "Assay gives evidence, and never says whether to buy or sell. Ask about runway, catalysts or red flags"


def ask(snapshot: Snapshot, question: str, *, lexical: bool = False) -> Answer:
    """`lexical` searches pages by their words alone, which saves loading the search models."""
    question = " ".join(question.encode(errors="replace").decode().split())
    if not any(map(str.isalnum, question)):
        raise AssayError("the question is empty")
    if len(question) > LONGEST_QUESTION:
        raise AssayError(f"the question has {len(question):,} characters, and the limit is {LONGEST_QUESTION:,}")
    gate, queries, lacking = Gate(snapshot, "ask"), list[Query](), list[str]()
    for reply in _replies(snapshot, question, lexical):
        queries += reply.queries
        if sentences := gate.admit(reply.sentences):
            lacking = []
            break
        lacking += reply.warnings
    return Answer(
        question=question,
        as_of=snapshot.as_of,
        known_at=snapshot.known_at,
        answered=bool(sentences),
        sentences=sentences,
        context=tuple(reply.context or _cited(sentences, reply)),
        queries=tuple(queries),
        warnings=tuple(dict.fromkeys([*lacking, *reply.warnings])),
        withheld=len(gate.withheld),
    )


def _replies(snapshot: Snapshot, text: str, lexical: bool) -> Iterator[Reply]:
    if _ADVICE.search(text):
        yield Reply(warnings=[_NO_ADVICE])
        return
    question = read(snapshot, text)
    yield from filter(None, (route(snapshot, question.fresh()) for route in _ROUTES))
    yield passages.worded(snapshot, text, passages.reply(snapshot, Searcher(snapshot), text, lexical=lexical))


def _cited(sentences: Sequence[Statement], reply: Reply) -> list[Excerpt]:
    """A table's context is the lines that its sentences rest on, in their order."""
    excerpts: dict[tuple[str, str | None], Excerpt] = {}
    for sentence in sentences:
        for cited in sentence.citations:
            excerpt = Excerpt(
                route=reply.queries[0].route,
                locator=cited.locator,
                citation=cited.citation,
                text=cited.quote or sentence.text,
                caveat="later evidence supersedes it" if sentence.label == SUPERSEDED else None,
            )
            excerpts.setdefault((cited.locator, cited.quote), excerpt)
    return list(excerpts.values())[:_CONTEXT]
