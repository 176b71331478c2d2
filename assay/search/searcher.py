"""Route first, then rank by words, by meaning and by a reranker."""

import logging
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain, zip_longest
from operator import itemgetter
from typing import Literal, get_args

from tantivy import Query

from assay.evidence import gate
from assay.evidence.models import ModelFailed, Models
from assay.model.errors import AssayError
from assay.model.locator import Passage
from assay.model.progress import Reporter
from assay.search import index, lexical, meaning
from assay.search.clinical import Clinical, Mark
from assay.search.filters import Filters
from assay.search.index import Pages
from assay.search.lexical import Candidate, Fits
from assay.search.models import Embeddings, Unavailable
from assay.search.passages import passages, scorer
from assay.search.router import Route
from assay.search.scoping import Scoper
from assay.search.shelf import Shelf, pages_of
from assay.search.words import Sought, words
from assay.store.snapshot import Row, Snapshot

Stage = Literal["bm25", "routed", "lexical", "hybrid", "reranked"]
STAGES: tuple[Stage, ...] = get_args(Stage)

_LONGEST_QUERY = 10_000
_SNIPPET_CHARACTERS = 400
_UNNAMED = 0.1
_TOGETHER = 0.8


@dataclass
class Found:
    hits: list[Row]
    route: Row
    """What the router understood."""
    stage: Stage
    """The last stage that ran."""
    documents: list[Row]
    """Those that were searched."""
    notes: list[str] = field(default_factory=list)


class Searcher:
    """Searches the pages that one snapshot shows."""

    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot, self._models = snapshot, Models(snapshot)
        self.shelf, self.pages = Shelf(snapshot), Pages(snapshot.home)
        if not all(self.pages.frequency(text_id, "text_id") for text_id in self.shelf.documents):
            raise AssayError("the search index lacks some documents. `assay refresh` completes it")
        self.clinical = Clinical(snapshot, self.shelf)
        self.scoper = Scoper(snapshot, self.shelf, self.pages, self.clinical)

    @cached_property
    def turns(self) -> dict[str, Row]:
        """Who speaks on each page of a call, by locator."""
        rows = self._snapshot.rows("SELECT locator, speaker, role, affiliation, question_page_no FROM gold.call_turns")
        return {row["locator"]: row for row in rows}

    def search(
        self, question: str, filters: Filters | None = None, limit: int = 10, stage: Stage = "reranked"
    ) -> Found:
        """`stage` is the last to run. Each includes those before it."""
        if limit < 1:
            raise AssayError("the limit must be at least 1")
        question, filters = question[:_LONGEST_QUERY].encode(errors="replace").decode(), filters or Filters()
        plain = stage == "bm25"
        route = Route(runs=[(word,) for word in words(question)]) if plain else self.scoper.route(question, filters)
        found, rankings = Found([], route.shown(), stage, [], self.scoper.uncovered(route)), []
        things = lexical.sought(route, synonyms=stage not in ("bm25", "routed"))
        for scope in self.scoper.scopes(route, filters):
            found.documents += [document.row for document in scope.documents]
            found.notes += scope.notes
            fits = Fits(scope.route, scope.documents)
            by_words = scorer(things + lexical.subjects(scope.route), self.pages.rarity)
            modelled = bool(things and scope.documents) and found.stage in ("hybrid", "reranked")
            count = max(limit, meaning.CANDIDATES * modelled)
            ranked = self._by_words(scope.route, things, fits, scope.limits, count)
            if any(candidate.locator in self.clinical.marks for candidate in ranked):
                # What supersedes a page may lie just beyond the limit.
                ranked = self._by_words(scope.route, things, fits, scope.limits, count + meaning.CANDIDATES)
            ranked = _by_passage(ranked, by_words, not plain)
            if modelled:
                ranked = self._by_meaning(question, ranked, fits, scope.limits, by_words, found)
            rankings.append([(candidate, by_words) for candidate in self.clinical.demoted(ranked)])
        # Each company's, or drug's, best page comes before any one's second.
        merged = {hit[0].page.key: hit for hit in chain(*zip_longest(*rankings)) if hit}
        marks = self.clinical.marks
        found.hits = [_hit(hit, score, marks.get(hit.locator)) for hit, score in list(merged.values())[:limit]]
        found.notes = list(dict.fromkeys(found.notes))
        return found

    def embed(self, companies: Sequence[str], reporter: Reporter) -> int:
        """Embed every page of some companies or of all, newest first. Returns how many pages there are."""
        embeddings = Embeddings(self._snapshot.home, self._models, self.shelf)
        filters = Filters(companies)
        documents = [
            d for scope in self.scoper.scopes(self.scoper.route("", filters), filters) for d in scope.documents
        ]
        if barred := self._models.barred("embed", (document.row["doc_id"] for document in documents)):
            documents = [document for document in documents if document.row["doc_id"] not in barred]
            logging.getLogger("assay").warning(
                "confidential, so not embedded by a hosted model: %s", ", ".join(sorted(barred))
            )
        documents.sort(key=lambda document: document.row["published_at"], reverse=True)
        total = sum(document.row["page_count"] for document in documents)
        embeddings.add(reporter.track("Embedding", (p for d in documents for p in self.pages.of(d.text_id)), total))
        return int(total)

    def _by_words(self, route: Route, things: Sought, fits: Fits, limits: list[Query], count: int) -> list[Candidate]:
        favoured, bonus = fits.favoured(), lexical.statements(route) if route.companies else {}
        passes = [limits]
        if len(favoured) < len(fits.documents):
            passes.append([*limits, pages_of(favoured)])
        if bonus:
            passes.append([*limits, pages_of(favoured), index.among("statement", bonus)])
        wanted, candidates = lexical.query(things), {}
        if route.drugs.keys() & route.concepts.keys():
            # A label's page is about its drug without naming it.
            labels = pages_of([label for label in self.shelf.labels if route.names_label(label)])
            wanted = index.any_of([wanted, Query.const_score_query(labels, _UNNAMED)])
        for score, address in chain(*(self.pages.best(index.within(wanted, each), count) for each in passes)):
            page = self.pages.read(address)
            document = fits.documents[page.key.text_id]
            candidates[page.key] = Candidate(page, document, score, fits(document))
        best = max((c.score * c.fit for c in candidates.values()), default=1) or 1
        for c in candidates.values():
            c.score = c.fit * (c.score / best + max((bonus.get(kind, 0) for kind in c.page.statements), default=0))
        return sorted(candidates.values(), key=lambda candidate: (-candidate.score, candidate.page.key))[:count]

    def _by_meaning(
        self,
        question: str,
        ranked: list[Candidate],
        fits: Fits,
        limits: list[Query],
        by_words: Callable[[str], float],
        found: Found,
    ) -> list[Candidate]:
        wanted, found.stage = found.stage, "lexical"
        try:
            embeddings = Embeddings(self._snapshot.home, self._models, self.shelf)
            ranked, found.stage = meaning.blend(embeddings, self.pages, question, ranked, fits, limits), "hybrid"
            if wanted == "reranked":
                ranked, found.stage = meaning.rerank(self._models, question, ranked, by_words), "reranked"
        except (Unavailable, ModelFailed) as reason:
            found.notes.append(f"this search is {'lexical' if found.stage == 'lexical' else 'not reranked'}: {reason}")
        return ranked


def _by_passage(ranked: list[Candidate], by_words: Callable[[str], float], counts: bool) -> list[Candidate]:
    """Give each page its snippet. Words that stand together there count for more than the same words far apart."""
    for candidate in ranked:
        together, candidate.snippet = _snippet(candidate, by_words)
        candidate.score += counts * _TOGETHER * candidate.fit * together
    return sorted(ranked, key=lambda candidate: -candidate.score)


def _snippet(candidate: Candidate, by_words: Callable[[str], float]) -> tuple[float, str]:
    page, drugs = candidate.page, candidate.document.drugs
    # All of a label's page is about its drug and its section, whether or not it names them.
    about = " ".join([*drugs, page.printed_page or ""]) if drugs else ""
    scored = ((by_words(f"{about} {piece}"), piece) for piece in passages(page.text, _SNIPPET_CHARACTERS))
    return max(scored, key=itemgetter(0), default=(0, ""))


def _hit(candidate: Candidate, score: Callable[[str], float], mark: Mark | None) -> Row:
    page, document = candidate.page, candidate.document.row
    return {
        "doc_id": document["doc_id"],
        "page_no": page.key.page_no,
        "printed_page": page.printed_page,
        "locator": candidate.locator,
        "citation": gate.citation(document, Passage(f"p{page.key.page_no}", page.printed_page, page.text)),
        "url": document["source_url"],
        **{name: document[name] for name in ("ticker", "company", "form", "period_end", "published_at", "synthetic")},
        "score": round(candidate.score, 4),
        "snippet": candidate.snippet or _snippet(candidate, score)[1],
        "superseded": bool(mark),
        "superseded_note": mark and f"{mark.status}: {mark.note}",
    }
