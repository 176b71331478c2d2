"""Answers from pages."""

from assay.model.questions import Excerpt, Query, Reply
from assay.model.sentences import Sentence
from assay.search.searcher import Searcher
from assay.store.snapshot import Snapshot


def reply(snapshot: Snapshot, searcher: Searcher, question: str, *, lexical: bool) -> Reply:
    hits = searcher.search(question, limit=5, stage="lexical" if lexical else "reranked").hits
    return Reply(
        [Sentence.quoting(hit["locator"], hit["snippet"], f"{hit['citation']}:") for hit in hits[:1]],
        [Excerpt(route="search", locator=hit["locator"], citation=hit["citation"], text=hit["snippet"]) for hit in hits],
        [Query(route="search", query=question, status="found" if hits else "not_found", rows=len(hits))],
    )


def worded(snapshot: Snapshot, question: str, reply: Reply) -> Reply:
    return reply
