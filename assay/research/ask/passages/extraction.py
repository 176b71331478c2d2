"""An answer in the documents' own words, or none."""

import re
from dataclasses import replace
from datetime import date

from rapidfuzz.fuzz import token_set_ratio

from assay.evidence.models import ModelFailed, Models
from assay.model.questions import Query, Reply
from assay.research.ask.passages import quoting, weighing
from assay.research.ask.passages.pieces import Piece
from assay.research.ask.passages.question import Question, read
from assay.research.ask.passages.support import Support
from assay.search.evals.staleness import Staleness
from assay.search.models import Unavailable
from assay.search.searcher import Searcher
from assay.store.snapshot import Row, Snapshot

_LONGEST_QUESTION = 1000
_HITS, _SENTENCES, _EXCERPTS, _WORDS = 10, 3, 6, 190
# A score is the logarithm of a likelihood, so a rival this far behind is a seventh as likely.
_BEHIND = 2.0
_SAME_WORDS, _NEAR, _LATER = 85, 0.4, 0.5


def reply(snapshot: Snapshot, searcher: Searcher, question: str, *, lexical: bool) -> Reply:
    """With no sentences if no passage supports an answer. The context is then the passages that came nearest."""
    question = question[:_LONGEST_QUESTION].encode(errors="replace").decode()
    # The reranker's time is better spent on sentences than on pages.
    found = searcher.search(question, limit=_HITS, stage="lexical")
    asked = read(snapshot, searcher, question)
    extractor = _Extractor(snapshot, searcher, found.hits, None if lexical else Models(snapshot))
    shares = asked.shares()
    replies = [extractor.reply(share, 2 if len(shares) < 3 else 1, _WORDS // len(shares)) for _, share in shares]
    if shares and all(each.sentences for each in replies):
        made = _joined(replies)
    else:
        # "Acme and Bolt's alliance" is one subject after all. Half a comparison is no answer.
        made = extractor.reply(asked, _SENTENCES, _WORDS)
        if shares and not made.sentences:
            made = replace(_joined(replies), sentences=[])
    searched = Query(
        route="search", query=question, status="found" if found.hits else "not_found", rows=len(found.hits)
    )
    warnings = list(dict.fromkeys(found.notes + extractor.notes + made.warnings))
    return replace(made, queries=[searched, *made.queries], warnings=warnings)


def _joined(replies: list[Reply]) -> Reply:
    each = max(2, _EXCERPTS // len(replies))
    return Reply(
        [sentence for own in replies for sentence in own.sentences],
        [excerpt for own in replies for excerpt in own.context[:each]],
        [query for own in replies for query in own.queries],
        [warning for own in replies for warning in own.warnings],
    )


class _Extractor:
    def __init__(self, snapshot: Snapshot, searcher: Searcher, hits: list[Row], models: Models | None) -> None:
        self._searcher, self._hits, self._models = searcher, hits, models
        self._staleness = Staleness(snapshot, searcher.shelf)
        self.notes: list[str] = []

    def reply(self, question: Question, most: int, words: int) -> Reply:
        ranked = self._ranked(question) if _is_answerable(question) else []
        eligible = [support for support in ranked if not support.lack]
        chosen = _chosen(eligible, most, words)
        near = (s for s in ranked if s not in chosen and s.signs["topic"] > _NEAR)
        shown = [*chosen, *near][:_EXCERPTS]
        caveats = {support.piece: self._caveat(support.piece, question) for support in shown}
        made = Reply(context=[quoting.excerpt(support, caveats[support.piece]) for support in shown])
        said: set[Piece] = set()
        for support in chosen:
            # Each row needs its header, even one that was quoted before.
            parts = [part for part in quoting.quoted(support) if part not in said or part in support.piece.frame]
            made.sentences.append(quoting.sentence(parts))
            said.update(parts)
            if caveat := caveats[support.piece]:
                made.warnings.append(f"{support.piece.document.row['title']} may be out of date: {caveat}")
        if chosen and (unsaid := [word for word in chosen[0].unsaid if all(word in s.unsaid for s in chosen)]):
            made.warnings.append(f"no quote has the question's {', '.join(f'“{word}”' for word in unsaid)}")
        query = _described(question) + (f" (the nearest fails: {_failing(ranked[0])})" if ranked and not chosen else "")
        status = "found" if chosen else "not_found"
        made.queries.append(Query(route="passages", query=query, status=status, rows=len(chosen)))
        return made

    def _ranked(self, question: Question) -> list[Support]:
        ranked = weighing.by_words(self._searcher, question, self._hits)
        if self._models and (eligible := [support for support in ranked if not support.lack]):
            try:
                ranked[: len(eligible)] = weighing.by_meaning(self._models, question, eligible)
            except (Unavailable, ModelFailed) as reason:
                self._models = None
                self.notes.append(f"these passages were chosen by their words alone: {reason}")
        return ranked

    def _caveat(self, piece: Piece, question: Question) -> str | None:
        if mark := self._searcher.clinical.marks.get(piece.locator):
            return f"{mark.status}: {mark.note}"
        # A later report does not overtake what was asked of an earlier period.
        if question.route.periods and not piece.document.superseded and not question.looks_ahead:
            return None
        return self._staleness.reason(piece.document, question.text)


def _is_answerable(question: Question) -> bool:
    """With no subject, a few common words would match something in any store."""
    return bool(question.subjects) or sum(len(term.typed.split()) for term in question.terms if not term.is_slight) > 2


def _chosen(eligible: list[Support], most: int, words: int) -> list[Support]:
    """The best, any later word on the matter, and as many close rivals as say something else and fit."""
    close = [support for support in eligible if support.score >= eligible[0].score - _BEHIND]
    if not (best := next(filter(weighing.is_enough, close[:_SENTENCES]), None)):
        return []
    chosen: list[Support] = []
    later = [s for s in eligible if s.signs["age"] < best.signs["age"] - _LATER and weighing.is_enough(s)]
    for support in (best, *later[:1], *close):
        length = len(quoting.sentence(quoting.quoted(support)).text.split())
        if not chosen or (length <= words and not any(_displaces(other, support) for other in chosen)):
            chosen.append(support)
            words -= length
    return chosen[:most]


def _displaces(chosen: Support, rival: Support) -> bool:
    """It has the rival in it, or is the same statement in a later document, or stands where the rival is overtaken."""
    if rival.piece in quoting.quoted(chosen) or rival.signs["overtaken"] > chosen.signs["overtaken"]:
        return True
    own, other = chosen.piece, rival.piece
    is_later = (own.document.published or date.min) > (other.document.published or date.min)
    return is_later and token_set_ratio(*(re.sub(r"\d", "", each.text) for each in (own, other))) >= _SAME_WORDS


def _failing(support: Support) -> str:
    return support.lack or f"it does not speak of {', '.join(support.unsaid) or 'all that is asked'}"


def _described(question: Question) -> str:
    parts: dict[str, list[str]] = {
        "about": [term.typed for term in question.subjects],
        "of": [*map(str, question.route.periods), *question.route.kinds],
        "with": [term.typed for term in question.of("topic")],
        "giving": [question.want] if question.want != "any" else [],
    }
    return " ".join(["a passage", *(f"{word} {', '.join(listed)}" for word, listed in parts.items() if listed)])
