"""From a question to an answer in which every sentence has passed the gate."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import cache

from assay.evidence.sentences import Gate
from assay.model.errors import AssayError
from assay.model.locator import Locator
from assay.model.questions import Answer, Excerpt, Query, Reply
from assay.model.sentences import Statement
from assay.research.ask import (
    catalysts,
    deals,
    exposure,
    figures,
    findings,
    graph,
    owners,
    passages,
    results,
    screening,
    trials,
)
from assay.research.ask.phrases import SUPERSEDED, Final, Partial, listed
from assay.research.ask.question import Question, read
from assay.search.searcher import Searcher
from assay.store.snapshot import Snapshot

LONGEST_QUESTION = 1000
_CONTEXT, _ADDED = 10, 2

# A route gives None if any word narrows the question beyond its table. The first with a sentence answers.
_ROUTES: tuple[Callable[[Snapshot, Question], Reply | None], ...] = (
    screening.reply,
    owners.reply,
    deals.reply,
    results.reply,
    results.compared,
    trials.record,
    trials.listing,
    exposure.reply,
    graph.reply,
    catalysts.reply,
    findings.going_concern,
    figures.reply,
    findings.reply,
)
_ADVICE = re.compile(
    r"(?i)\bshould (?:i|we|one|investors?|my \w+) (?:buy|sell|short|hold|own|invest)\b"
    r"|\bprice target|\bbuy or (?:a )?sell\b"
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

    @cache
    def from_pages() -> Reply:
        return passages.reply(snapshot, Searcher(snapshot), text, lexical=lexical)

    is_understood = False
    for route in _ROUTES:
        if not (reply := route(snapshot, asked := question.fresh())):
            continue
        is_understood = True
        if reply.sentences and asked.passed_over:
            unread = f"the tables answered without reading {listed(f'“{word}”' for word in asked.passed_over)}"
            reply = Partial(reply.sentences, queries=reply.queries, warnings=[*reply.warnings, unread])
        yield _completed(snapshot, reply, from_pages()) if isinstance(reply, Partial) and reply.sentences else reply
        if isinstance(reply, Final):
            return
    pages = from_pages()
    if not (is_understood or pages.sentences) and (found := findings.by_words(snapshot, question.fresh())):
        yield found
    yield passages.worded(snapshot, text, pages)


def _completed(snapshot: Snapshot, tables: Partial, pages: Reply) -> Reply:
    rows = snapshot.rows("SELECT doc_id FROM gold.documents WHERE page_count > 0 AND published_at > ?", [tables.since])
    later = {row["doc_id"] for row in rows}
    added = [each for each in pages.sentences if all(Locator.parse(s.locator).doc_id in later for s in each.sources)]
    told = {source.quote for each in tables.sentences for source in each.sources if source.quote}
    added = [each for each in added if not told & {source.quote for source in each.sources}]
    added = [each for each in added if re.search(tables.saying, each.text, re.I)]
    return Reply(
        sentences=tables.sentences + added[:_ADDED],
        queries=tables.queries + pages.queries,
        warnings=tables.warnings + (pages.warnings if added else []),
    )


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
