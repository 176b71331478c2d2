"""The two stages that need a model. Each adds to a page's score, so that neither can throw away a sure match."""

import heapq
import math
from collections.abc import Callable

from tantivy import Query

from assay.evidence.models import Models
from assay.search import index, models
from assay.search.index import Pages
from assay.search.lexical import Candidate, Fits
from assay.search.models import PASSAGE_CHARACTERS, Embeddings
from assay.search.passages import passages

# Against the best page's score for its words, which is 1.
_LIKENESS, _RELEVANCE = 2.0, 1.0
# Below this, a page that words did not find is about something else.
_LEAST_LIKENESS = 0.3
CANDIDATES, _RERANKED = 20, 15
# Two cores embed about four pages a second, so only a scope this small is embedded whole while someone waits.
_SMALL_SCOPE = 60
# The reranker's logits run from about -11 to 11.
_LOGIT_SCALE = 4


def blend(
    embeddings: Embeddings, pages: Pages, question: str, ranked: list[Candidate], fits: Fits, limits: list[Query]
) -> list[Candidate]:
    """Embed the pages that words have found, and compare the question with every page in scope that has vectors."""
    embeddings.add(candidate.page for candidate in ranked[:CANDIDATES])
    if len(scope := pages.best(index.within(Query.all_query(), limits), _SMALL_SCOPE + 1)) <= _SMALL_SCOPE:
        embeddings.add(pages.read(address) for _, address in scope)
    near = dict(embeddings.nearest(question, fits.documents))
    candidates = {candidate.page.key: candidate for candidate in ranked}
    alike = (key for key in near if key not in candidates and near[key].likeness >= _LEAST_LIKENESS)
    nearest = heapq.nlargest(CANDIDATES, alike, key=lambda key: near[key].likeness * fits(fits.documents[key.text_id]))
    # Words gave such a page less than any that they found.
    floor = 0.8 * min((c.score / c.fit for c in ranked), default=0) if len(ranked) >= CANDIDATES else 0
    for _, address in pages.best(index.within(index.among("page", list(map(str, nearest))), limits), CANDIDATES):
        page = pages.read(address)
        document = fits.documents[page.key.text_id]
        candidates[page.key] = Candidate(page, document, floor * fits(document), fits(document))
    for key, candidate in candidates.items():
        if key in near:
            candidate.score += _LIKENESS * candidate.fit * max(0, near[key].likeness)
            candidate.passage = near[key].passage
    return sorted(candidates.values(), key=lambda candidate: -candidate.score)


def rerank(roles: Models, question: str, ranked: list[Candidate], by_words: Callable[[str], float]) -> list[Candidate]:
    """The reranker reads the question beside two passages of each page: the nearest in words, and in meaning."""
    pairs = []
    for candidate in ranked[:_RERANKED]:
        pieces = passages(candidate.page.text, PASSAGE_CHARACTERS) or [""]
        chosen = dict.fromkeys([max(pieces, key=by_words), pieces[candidate.passage]])
        pairs += [(candidate, f"{candidate.document.row['title']}. {piece}") for piece in chosen]
    doc_ids = [candidate.document.row["doc_id"] for candidate, _ in pairs]
    logits = models.relevance(roles, question, [text for _, text in pairs], doc_ids)
    for candidate in ranked[:_RERANKED]:
        best = max(logit for (owner, _), logit in zip(pairs, logits, strict=True) if owner is candidate)
        candidate.score += _RELEVANCE * candidate.fit / (1 + math.exp(-best / _LOGIT_SCALE))
    return sorted(ranked, key=lambda candidate: -candidate.score)
