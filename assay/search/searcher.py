"""Route first, then rank by words, by meaning and by a reranker."""

import heapq
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from itertools import chain, zip_longest
from typing import Literal, get_args

from tantivy import Query

from assay.evidence import gate
from assay.evidence.lookup import find_company
from assay.model.errors import AssayError
from assay.model.locator import Passage
from assay.model.settings import Settings
from assay.search import index, lexical, meaning
from assay.search.filters import Filters
from assay.search.index import Pages
from assay.search.lexical import Candidate
from assay.search.passages import passages, scorer
from assay.search.router import Route, Router
from assay.search.shelf import Company, Shelf, Shelved
from assay.search.vocabulary import Concept, Vocabulary
from assay.search.words import Sought, words
from assay.store.snapshot import Row, Snapshot

Stage = Literal["bm25", "routed", "lexical", "hybrid", "reranked"]
STAGES: tuple[Stage, ...] = get_args(Stage)

_LONGEST_QUERY = 10_000
_CANDIDATES = 20
_SNIPPET_CHARACTERS = 400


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
        self._snapshot, self._settings = snapshot, Settings.read(snapshot.home.settings).search
        self.shelf, self.pages = Shelf(snapshot), Pages(snapshot.home)
        if not all(self.pages.frequency(text_id, "text_id") for text_id in self.shelf.documents):
            raise AssayError("the search index lacks some documents. `assay refresh` completes it")
        labelled = {(label.drugs[0], label.drugs[-1]) for label in self.shelf.labels}
        self._vocabulary = Vocabulary(snapshot.home.vocabulary, sorted(labelled))
        self.shelf.add_nicknames(self._vocabulary.nicknames)
        self._router = Router(self.shelf, self._vocabulary, self._belongs)
        self._everything = list(self.shelf.documents.values())

    def search(self, question: str, filters: Filters = Filters(), limit: int = 10, stage: Stage = "reranked") -> Found:  # noqa: B008
        question = question[:_LONGEST_QUERY].encode(errors="replace").decode()
        route = self._route(question, filters) if stage != "bm25" else Route(runs=[(w,) for w in words(question)])
        things = lexical.sought(route, synonyms=stage not in ("bm25", "routed"))
        found, rankings = Found([], route.shown(), stage, []), []
        for documents in self._scopes(route, filters):
            found.documents += [document.row for document in documents]
            limits = self._limits(route, filters, documents, found.notes)
            ranked = self._by_words(
                route, things, documents, limits, limit if stage == "lexical" else max(limit, _CANDIDATES)
            )
            if found.stage in ("hybrid", "reranked") and ranked:
                ranked = self._by_meaning(question, route, things, ranked, documents, limits, found)
            rankings.append(ranked)
        # Each company's best page comes before any company's second.
        merged = {(c.page.text_id, c.page.page_no): c for c in chain(*zip_longest(*rankings)) if c}
        found.hits = [_hit(candidate, scorer(things)) for candidate in list(merged.values())[:limit]]
        found.notes = list(dict.fromkeys(found.notes))
        return found

    def _route(self, question: str, filters: Filters) -> Route:
        route = self._router.route(question)
        if filters.companies:
            rows = [find_company(self._snapshot, company) for company in filters.companies]
            given = list(dict.fromkeys(Company(row["company_key"], row["ticker"], row["company"]) for row in rows))
            # Any other company in the question is then a word to look for.
            route.runs += [words(str(company))[:1] for company in route.companies if company not in given]
            route.companies = given
        if filters.drugs:
            route.drugs = [self._vocabulary.drug(name) for name in filters.drugs]
        route.trials = list(filters.trials) or route.trials
        # A question that is all names, or all small words, still asks for something.
        named = [*(words(trial) for trial in filters.trials), *(next(iter(drug.spellings)) for drug in route.drugs)]
        route.runs = route.runs or named or [(word,) for word in words(question)]
        return route

    def _scopes(self, route: Route, filters: Filters) -> Iterator[list[Shelved]]:
        """The documents of each company, with the labels of the drugs, which seldom name their company."""
        labels = [] if filters.companies else self._labels_of(route.drugs)
        for company in route.companies:
            own = self.shelf.of_company.get(company.key, [])
            yield filters.select(own + [label for label in labels if not label.company_key])
        if not route.companies:
            yield filters.select(self._everything)

    def _labels_of(self, drugs: list[Concept]) -> list[Shelved]:
        spellings = {spelling for drug in drugs for spelling in drug.spellings}
        return [label for label in self.shelf.labels if spellings and spellings & set(map(words, label.drugs))]

    def _limits(self, route: Route, filters: Filters, documents: list[Shelved], notes: list[str]) -> list[Query]:
        """What every hit must meet. A drug or trial that only the router read is dropped if no page has it."""
        whole = len(documents) == len(self._everything) and self.shelf.pages == len(self.pages)
        limits = [] if whole else [_of(documents)]
        limits += [index.phrase(words(said)) for said in route.phrases]
        if filters.sections:
            limits.append(index.any_of(filters.in_sections(self._snapshot, documents)))
        drugs = [index.phrase(spelling) for drug in route.drugs for spelling in drug.spellings]
        mentions = {
            "trial": ([index.phrase(words(trial)) for trial in route.trials if words(trial)], filters.trials),
            "drug": (drugs and [*drugs, _of(self._labels_of(route.drugs))], filters.drugs),
        }
        for what, (any_one, insisted) in sorted(mentions.items(), key=lambda each: not each[1][1]):
            if insisted or (any_one and self.pages.best(index.within(index.any_of(any_one), limits), 1)):
                limits.append(index.any_of(any_one))
            elif any_one:
                notes.append(f"no page that was searched names the {what}, so these hits are not about it")
        return limits

    def _by_words(
        self, route: Route, things: Sought, documents: list[Shelved], limits: list[Query], count: int
    ) -> list[Candidate]:
        wanted, fits = lexical.query(things), lexical.Fits(route, documents)
        hits = self.pages.best(index.within(wanted, limits), count)
        favoured = fits.favoured()
        if len(favoured) < len(documents):
            hits += self.pages.best(index.within(wanted, [*limits, _of(favoured)]), count)
        bonus = lexical.statements(route) if route.companies and things else {}
        if bonus:
            hits += self.pages.best(
                index.within(wanted, [*limits, _of(favoured), index.among("statement", bonus)]), count
            )
        candidates = {}
        for score, address in hits:
            page = self.pages.read(address)
            document = self.shelf.documents[page.text_id]
            candidates[page.text_id, page.page_no] = Candidate(page, document, score, fits(document))
        best = max((c.score * c.fit for c in candidates.values()), default=1) or 1
        for c in candidates.values():
            c.score = c.fit * (c.score / best + max((bonus.get(kind, 0) for kind in c.page.statements), default=0))
        return heapq.nlargest(count, candidates.values(), key=lambda c: (c.score, c.page.text_id, -c.page.page_no))

    def _by_meaning(
        self,
        question: str,
        route: Route,
        things: Sought,
        ranked: list[Candidate],
        documents: list[Shelved],
        limits: list[Query],
        found: Found,
    ) -> list[Candidate]:
        wanted, found.stage = found.stage, "lexical"
        try:
            fits = lexical.Fits(route, documents)
            ranked = meaning.blend(self._snapshot.home, self._settings, self.pages, question, ranked, fits, limits)
            found.stage = "hybrid"
            if wanted == "reranked":
                ranked = meaning.rerank(self._settings, question, ranked, scorer(things))
                found.stage = "reranked"
        except meaning.Unavailable as reason:
            found.notes.append(f"this search is {'lexical' if found.stage == 'lexical' else 'not reranked'}: {reason}")
        return ranked

    def _belongs(self, word: str, company: Company) -> bool:
        if not (said := words(word)):
            return False
        own = self.pages.count(index.within(index.phrase(said), [_of(self.shelf.of_company[company.key])]))
        return 2 * own >= self.pages.count(index.within(index.phrase(said), [_of(self._everything)]))


def _of(documents: list[Shelved]) -> Query:
    return index.among("text_id", [document.text_id for document in documents])


def _hit(candidate: Candidate, score: Callable[[str], float]) -> Row:
    page, document = candidate.page, candidate.document.row
    return {
        "doc_id": document["doc_id"],
        "page_no": page.page_no,
        "printed_page": page.printed_page,
        "locator": f"{document['doc_id']}#p{page.page_no}",
        "citation": gate.citation(document, Passage(f"p{page.page_no}", page.printed_page, page.text)),
        "url": document["source_url"],
        **{name: document[name] for name in ("ticker", "company", "form", "period_end", "published_at", "synthetic")},
        "score": round(candidate.score, 4),
        "snippet": max(passages(page.text, _SNIPPET_CHARACTERS), key=score, default=""),
    }
