"""From a question to an answer in which every sentence has passed the gate."""

from assay.evidence.sentences import Gate
from assay.model.questions import Answer
from assay.research.ask import passages
from assay.search.searcher import Searcher
from assay.store.snapshot import Snapshot


def ask(snapshot: Snapshot, question: str, *, lexical: bool = False) -> Answer:
    reply = passages.reply(snapshot, Searcher(snapshot), question, lexical=lexical)
    gate = Gate(snapshot, "ask")
    sentences = gate.admit(passages.worded(snapshot, question, reply).sentences)
    return Answer(
        question=question,
        as_of=snapshot.as_of,
        known_at=snapshot.known_at,
        answered=bool(sentences),
        sentences=sentences,
        context=tuple(reply.context),
        queries=tuple(reply.queries),
        warnings=tuple(reply.warnings),
        withheld=len(gate.withheld),
    )
