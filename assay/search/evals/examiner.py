"""Puts a golden set's questions to one snapshot, and finds where their pages rank."""

from dataclasses import dataclass

from assay.model.errors import AssayError
from assay.search.evals.golden import Library, Question
from assay.search.evals.staleness import Staleness
from assay.search.searcher import Searcher, Stage
from assay.store.snapshot import Snapshot

DEPTH = 10


class NotRun(AssayError):
    """Search fell back to an earlier stage, whose figures must not pass for this one's."""


@dataclass(frozen=True)
class Answer:
    name: str
    question: Question
    rank: int | None
    """How many hits must be read to have a gold page for every part. None if `DEPTH` are too few."""
    locator: str | None = None
    citation: str | None = None
    stale: str | None = None
    """Like the two above, this is of the first hit, on which an answer would rest."""


class Examiner:
    def __init__(self, snapshot: Snapshot) -> None:
        self._searcher = Searcher(snapshot)
        self._staleness = Staleness(snapshot, self._searcher.shelf)
        self._documents = {document.row["doc_id"]: document for document in self._searcher.shelf.documents.values()}
        self.library = Library(document.row for document in self._documents.values())

    def ask(self, name: str, question: Question, stage: Stage) -> Answer:
        found = self._searcher.search(question.text, limit=DEPTH, stage=stage)
        if found.stage != stage:
            raise NotRun("; ".join(found.notes))
        if not found.hits:
            return Answer(name, question, None)
        unmet, rank = list(map(self.library.locators, question.parts)), None
        for place, hit in enumerate(found.hits, 1):
            if not (unmet := [part for part in unmet if hit["locator"] not in part]):
                rank = place
                break
        first = found.hits[0]
        stale = self._staleness.reason(self._documents[first["doc_id"]], question.text)
        return Answer(name, question, rank, first["locator"], first["citation"], stale)
