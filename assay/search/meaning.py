"""The two stages that need a model. Each adds to a page's score, so that neither can throw away a sure match."""

import heapq
import math
from collections.abc import Callable

from tantivy import Query

from assay.model.settings import SearchSettings
from assay.search import index, models
from assay.search.index import Pages
from assay.search.lexical import Candidate, Fits
from assay.search.models import PASSAGE_CHARACTERS, Embeddings, Unavailable
from assay.search.passages import passages
from assay.store.home import Home

__all__ = ["Unavailable", "blend", "rerank"]

# Against the best page's score for its words, which is 1.
LIKENESS, RELEVANCE = 1.5, 0.5
_NEAREST = 20
_RERANKED = 15
# The reranker's logits run from about -11 to 11.
_LOGIT_SCALE = 4


def blend(
    home: Home,
    settings: SearchSettings,
    pages: Pages,
    question: str,
    ranked: list[Candidate],
    fits: Fits,
    limits: list[Query],
) -> list[Candidate]:
    """Embed the pages that words have found, and compare the question with every page in scope that has vectors."""
    embeddings = Embeddings(home, settings.embedding_model)
    embeddings.add(candidate.page for candidate in ranked[:_NEAREST])
    near = {
        (text_id, page_no): (likeness, passage)
        for likeness, text_id, page_no, passage in embeddings.nearest(question, fits.documents)
    }
    candidates = {(c.page.text_id, c.page.page_no): c for c in ranked}
    nearest = heapq.nlargest(_NEAREST, near, key=lambda key: near[key][0] * fits(fits.documents[key[0]]))
    unseen = index.among("page", [index.page_key(*key) for key in nearest if key not in candidates])
    # Words gave such a page less than any that they found.
    floor = min(c.score / c.fit for c in ranked) * 0.8
    for _, address in pages.best(index.within(unseen, limits), _NEAREST):
        page = pages.read(address)
        document = fits.documents[page.text_id]
        candidates[page.text_id, page.page_no] = Candidate(page, document, floor * fits(document), fits(document))
    for key, candidate in candidates.items():
        likeness, candidate.passage = near.get(key, (0, 0))
        candidate.score += LIKENESS * candidate.fit * likeness
    return sorted(candidates.values(), key=lambda candidate: -candidate.score)


def rerank(
    settings: SearchSettings, question: str, ranked: list[Candidate], by_words: Callable[[str], float]
) -> list[Candidate]:
    """The reranker reads the question beside two passages of each page: the nearest in words, and in meaning."""
    pairs = []
    for candidate in ranked[:_RERANKED]:
        pieces = passages(candidate.page.text, PASSAGE_CHARACTERS) or [""]
        pairs += [(candidate, piece) for piece in dict.fromkeys([max(pieces, key=by_words), pieces[candidate.passage]])]
    logits = models.relevance(
        settings.reranker, question, [f"{c.document.row['title']}. {piece}" for c, piece in pairs]
    )
    for candidate in ranked[:_RERANKED]:
        best = max(logit for (owner, _), logit in zip(pairs, logits, strict=True) if owner is candidate)
        candidate.score += RELEVANCE * candidate.fit / (1 + math.exp(-best / _LOGIT_SCALE))
    return sorted(ranked, key=lambda candidate: -candidate.score)
