"""The pieces that may answer a question, best first."""

import math
import re
import tomllib
from collections import defaultdict
from datetime import date
from functools import cache
from importlib.resources import files

from rapidfuzz.fuzz import token_set_ratio

from assay.evidence.models import Models
from assay.research.ask.passages import quoting
from assay.research.ask.passages.gathering import gather
from assay.research.ask.passages.question import Question
from assay.research.ask.passages.support import Judge, Support
from assay.search.models import relevance
from assay.search.searcher import Searcher
from assay.store.snapshot import Row

_KEPT, _SAME_WORDS = 24, 88


@cache
def _weights() -> dict[str, dict[str, float]]:
    return tomllib.loads(files(__package__).joinpath("weights.toml").read_text("utf-8"))


def is_enough(support: Support) -> bool:
    """Whether it answers at all, where its score only says whether it does so better than another."""
    return _weigh(support, "enough_with_reranker" if "reranker" in support.signs else "enough") > 0


def _weigh(support: Support, table: str) -> float:
    signs = support.signs | {"base": 1}
    return sum(weight * signs[sign] for sign, weight in _weights()[table].items())


def by_words(searcher: Searcher, question: Question, hits: list[Row]) -> list[Support]:
    """Those that something rules out come last."""
    judge = Judge(question)
    supports = list(map(judge, judge.likeliest(gather(searcher, question, hits))))
    dated = (s.piece.document.published for s in supports if not s.lack and not s.piece.document.drugs)
    newest = max(filter(None, dated), default=date.min)
    places = {hit["locator"]: place for place, hit in enumerate(hits)}
    for support in supports:
        piece, document = support.piece, support.piece.document
        ages = document.published and not document.drugs and not question.route.periods
        years = max(0, (newest - document.published).days / 365) if ages and document.published else 0
        support.signs |= {
            "overtaken": document.superseded or piece.locator in searcher.clinical.marks,
            "age": min(years, 9) ** 0.4 * (2 if question.route.latest else 1),
            "agreement": 0,
            "search": 1 / (1 + places[piece.locator] / 3) if piece.locator in places else 0,
        }
        support.score = _weigh(support, "words")
    _agree([support for support in supports if not support.lack])
    return _distinct(sorted(supports, key=lambda support: (bool(support.lack), -support.score)))


def _agree(supports: list[Support]) -> None:
    """A figure or a name that other good pieces give too is likelier the one that is asked for."""
    best, votes = max((support.score for support in supports), default=0), defaultdict[str, float](float)
    shares = [math.exp(support.score - best) / len(support.answers or "1") ** 0.5 for support in supports]
    for support, share in zip(supports, shares, strict=True):
        for answer in support.answers:
            votes[answer] += share
    for support, share in zip(supports, shares, strict=True):
        support.signs["agreement"] = math.log1p(max((votes[answer] - share for answer in support.answers), default=0))
        support.score = _weigh(support, "words")


def by_meaning(models: Models, question: Question, supports: list[Support]) -> list[Support]:
    """The reranker reads each beside the question."""
    texts = [quoting.in_place(support.piece) for support in supports]
    logits = relevance(models, question.text, texts, [support.piece.document.row["doc_id"] for support in supports])
    for support, logit in zip(supports, logits, strict=True):
        support.signs |= {"words": support.score, "reranker": logit}
        support.score = _weigh(support, "meaning")
    return sorted(supports, key=lambda support: -support.score)


def _distinct(supports: list[Support]) -> list[Support]:
    """Reports repeat themselves, and one call has several transcripts."""
    kept: list[Support] = []
    for support in supports:
        if len(kept) < _KEPT and not any(_repeats(support.piece.text, other.piece.text) for other in kept):
            kept.append(support)
    return kept


def _repeats(text: str, other: str) -> bool:
    """The same words with another number, or with many more beside them, are another claim."""
    own, others = (set(re.findall(r"\d+", each)) for each in (text, other))
    return own <= others and len(text) < 1.5 * len(other) and token_set_ratio(text, other) >= _SAME_WORDS
