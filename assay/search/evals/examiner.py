"""Puts a golden set's questions to one snapshot, and finds where their pages rank."""

from collections import defaultdict
from dataclasses import dataclass

from assay.model.errors import AssayError
from assay.search.evals.golden import GoldPage, Question
from assay.search.evals.staleness import Staleness
from assay.search.searcher import Searcher, Stage
from assay.search.shelf import Shelved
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
        self._called: defaultdict[str, list[Shelved]] = defaultdict(list)
        for document in self._searcher.shelf.documents.values():
            doc_id = document.row["doc_id"]
            self._called[doc_id].append(document)
            # A filing's exhibits share its file, whose name stands for the first document alone.
            if "-" not in doc_id:
                self._called[document.row["name"]].append(document)

    def lacking(self, question: Question) -> list[GoldPage]:
        """The pages of each part that this snapshot has no way to answer."""
        return [page for part in question.parts if not self._locators(part) for page in part]

    def ask(self, name: str, question: Question, stage: Stage) -> Answer:
        found = self._searcher.search(question.text, limit=DEPTH, stage=stage)
        if found.stage != stage:
            raise NotRun("; ".join(found.notes))
        if not found.hits:
            return Answer(name, question, None)
        unmet, rank = list(map(self._locators, question.parts)), None
        for place, hit in enumerate(found.hits, 1):
            if not (unmet := [part for part in unmet if hit["locator"] not in part]):
                rank = place
                break
        first = found.hits[0]
        stale = self._staleness.reason(self._called[first["doc_id"]][0], question.text)
        return Answer(name, question, rank, first["locator"], first["citation"], stale)

    def _locators(self, part: tuple[GoldPage, ...]) -> set[str]:
        return {
            f"{document.row['doc_id']}#p{page.page_no}"
            for page in part
            for document in self._called[page.document]
            if page.page_no <= document.row["page_count"]
        }
