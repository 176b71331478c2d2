"""Route first, then rank by words, by meaning and by a reranker."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain, zip_longest
from operator import itemgetter
from typing import Literal, get_args

from tantivy import Query

from assay.evidence import gate
from assay.evidence.lookup import find_company
from assay.model.errors import AssayError
from assay.model.locator import Passage
from assay.model.progress import Reporter
from assay.model.settings import Settings
from assay.search import index, lexical, meaning
from assay.search.filters import Filters
from assay.search.index import Pages
from assay.search.lexical import Candidate, Fits
from assay.search.models import Embeddings, Unavailable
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
        self._snapshot, self._settings = snapshot, Settings.read(snapshot.home.settings).search
        self.shelf, self.pages = Shelf(snapshot), Pages(snapshot.home)
        if not all(self.pages.frequency(text_id, "text_id") for text_id in self.shelf.documents):
            raise AssayError("the search index lacks some documents. `assay refresh` completes it")
        labelled = {(label.drugs[0], label.drugs[-1]) for label in self.shelf.labels}
        self._vocabulary = Vocabulary(snapshot.home.vocabulary, sorted(labelled))
        self.shelf.add_nicknames(self._vocabulary.nicknames)
        self._router = Router(self.shelf, self._vocabulary, self._belongs)
        self._everything = list(self.shelf.documents.values())

    def search(
        self, question: str, filters: Filters | None = None, limit: int = 10, stage: Stage = "reranked"
    ) -> Found:
        """`stage` is the last to run. Each includes those before it."""
        if limit < 1:
            raise AssayError("the limit must be at least 1")
        question, filters = question[:_LONGEST_QUERY].encode(errors="replace").decode(), filters or Filters()
        route = self._route(question, filters) if stage != "bm25" else Route(runs=[(w,) for w in words(question)])
        things = lexical.sought(route, synonyms=stage not in ("bm25", "routed"))
        found, rankings, by_words = (
            Found([], route.shown(), stage, []),
            [],
            scorer(things + lexical.subjects(route), self.pages.rarity),
        )
        for documents in self._scopes(route, filters):
            found.documents += [document.row for document in documents]
            fits, limits = Fits(route, documents), self._limits(route, filters, documents, found.notes)
            modelled = bool(things and documents) and found.stage in ("hybrid", "reranked")
            ranked = self._by_words(route, things, fits, limits, max(limit, _CANDIDATES * modelled))
            ranked = _by_passage(ranked, by_words, stage != "bm25")
            rankings.append(self._by_meaning(question, ranked, fits, limits, by_words, found) if modelled else ranked)
        # Each company's best page comes before any company's second.
        merged = {candidate.page.key: candidate for candidate in chain(*zip_longest(*rankings)) if candidate}
        found.hits = [_hit(candidate, by_words) for candidate in list(merged.values())[:limit]]
        found.notes = list(dict.fromkeys(found.notes))
        return found

    def embed(self, companies: Sequence[str], reporter: Reporter) -> int:
        """Embed every page of some companies or of all, newest first. Returns how many pages there are."""
        embeddings = Embeddings(self._snapshot.home, self._settings.embedding_model)
        filters = Filters(companies)
        documents = list(chain(*self._scopes(self._route("", filters), filters)))
        documents.sort(key=lambda document: document.row["published_at"], reverse=True)
        total = sum(document.row["page_count"] for document in documents)
        embeddings.add(reporter.track("Embedding", (p for d in documents for p in self.pages.of(d.text_id)), total))
        return int(total)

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

    def _by_words(self, route: Route, things: Sought, fits: Fits, limits: list[Query], count: int) -> list[Candidate]:
        favoured, bonus = fits.favoured(), lexical.statements(route) if route.companies else {}
        passes = [limits]
        if len(favoured) < len(fits.documents):
            passes.append([*limits, _of(favoured)])
        if bonus:
            passes.append([*limits, _of(favoured), index.among("statement", bonus)])
        wanted, candidates = lexical.query(things), {}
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
            embeddings = Embeddings(self._snapshot.home, self._settings.embedding_model)
            ranked, found.stage = meaning.blend(embeddings, self.pages, question, ranked, fits, limits), "hybrid"
            if wanted == "reranked":
                ranked, found.stage = meaning.rerank(self._settings.reranker, question, ranked, by_words), "reranked"
        except Unavailable as reason:
            found.notes.append(f"this search is {'lexical' if found.stage == 'lexical' else 'not reranked'}: {reason}")
        return ranked

    def _belongs(self, word: str, company: Company) -> bool:
        if not (said := words(word)):
            return False
        own = self.pages.count(index.within(index.phrase(said), [_of(self.shelf.of_company[company.key])]))
        return 2 * own >= self.pages.count(index.within(index.phrase(said), [_of(self._everything)]))


def _by_passage(ranked: list[Candidate], by_words: Callable[[str], float], counts: bool) -> list[Candidate]:
    """Give each page its snippet. Words that stand together there count for more than the same words far apart."""
    for candidate in ranked:
        together, candidate.snippet = _snippet(candidate.page.text, by_words)
        candidate.score += counts * _TOGETHER * candidate.fit * together
    return sorted(ranked, key=lambda candidate: -candidate.score)


def _snippet(text: str, by_words: Callable[[str], float]) -> tuple[float, str]:
    return max(
        ((by_words(piece), piece) for piece in passages(text, _SNIPPET_CHARACTERS)), key=itemgetter(0), default=(0, "")
    )


def _of(documents: list[Shelved]) -> Query:
    return index.among("text_id", [document.text_id for document in documents])


def _hit(candidate: Candidate, score: Callable[[str], float]) -> Row:
    page, document = candidate.page, candidate.document.row
    return {
        "doc_id": document["doc_id"],
        "page_no": page.key.page_no,
        "printed_page": page.printed_page,
        "locator": f"{document['doc_id']}#p{page.key.page_no}",
        "citation": gate.citation(document, Passage(f"p{page.key.page_no}", page.printed_page, page.text)),
        "url": document["source_url"],
        **{name: document[name] for name in ("ticker", "company", "form", "period_end", "published_at", "synthetic")},
        "score": round(candidate.score, 4),
        "snippet": candidate.snippet or _snippet(page.text, score)[1],
    }
