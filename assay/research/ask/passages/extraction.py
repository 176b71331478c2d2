"""An answer in the documents' own words, or none."""

import re
from dataclasses import replace
from datetime import date

from rapidfuzz.fuzz import token_set_ratio

from assay.model.questions import Query, Reply
from assay.research.ask.passages import quoting
from assay.research.ask.passages.gathering import gather
from assay.research.ask.passages.pieces import Piece
from assay.research.ask.passages.question import Question, read
from assay.research.ask.passages.support import ENOUGH, Judge, Support
from assay.search.evals.staleness import Staleness
from assay.search.searcher import Searcher
from assay.store.snapshot import Row, Snapshot

_LONGEST_QUESTION = 1000
_HITS, _SENTENCES, _EXCERPTS = 10, 3, 6
_AS_GOOD, _OUTDATED, _YEAR_OLDER = 0.92, 0.7, 0.12
_SAME_WORDS = 88


def reply(snapshot: Snapshot, searcher: Searcher, question: str, *, lexical: bool) -> Reply:
    """With no sentences if no passage supports an answer. The context is then the passages that came nearest."""
    question = question[:_LONGEST_QUESTION].encode(errors="replace").decode()
    found = searcher.search(question, limit=_HITS, stage="lexical" if lexical else "reranked")
    asked = read(snapshot, searcher, question)
    extractor = _Extractor(snapshot, searcher, found.hits)
    shares = asked.shares()
    replies = [extractor.reply(share, 2 if len(shares) < 3 else 1) for _, share in shares]
    if shares and all(each.sentences for each in replies):
        made = _joined(replies)
    else:
        # "Acme and Bolt's alliance" is one subject after all. Half a comparison is no answer.
        made = extractor.reply(asked, _SENTENCES)
        if shares and not made.sentences:
            made = replace(_joined(replies), sentences=[])
    searched = Query(
        route="search", query=question, status="found" if found.hits else "not_found", rows=len(found.hits)
    )
    return replace(made, queries=[searched, *made.queries], warnings=list(dict.fromkeys(found.notes + made.warnings)))


def _joined(replies: list[Reply]) -> Reply:
    each = max(2, _EXCERPTS // len(replies))
    return Reply(
        [sentence for own in replies for sentence in own.sentences],
        [excerpt for own in replies for excerpt in own.context[:each]],
        [query for own in replies for query in own.queries],
        [warning for own in replies for warning in own.warnings],
    )


class _Extractor:
    def __init__(self, snapshot: Snapshot, searcher: Searcher, hits: list[Row]) -> None:
        self._snapshot, self._searcher, self._hits = snapshot, searcher, hits
        self._staleness = Staleness(snapshot, searcher.shelf)

    def reply(self, question: Question, most: int) -> Reply:
        ranked = self.ranked(question) if _is_answerable(question) else []
        answers = [support for support in ranked if not support.lack]
        chosen = _chosen(answers, most)
        shown = _distinct([*chosen, *answers, *(s for s in ranked if s.coverage > ENOUGH / 2)], _EXCERPTS)
        caveats = {support.piece: self._caveat(support.piece, question) for support in shown}
        made = Reply(context=[quoting.excerpt(support, caveats[support.piece]) for support in shown])
        said: set[Piece] = set()
        for support in chosen:
            if parts := [part for part in quoting.quoted(support) if part not in said]:
                made.sentences.append(quoting.sentence(parts))
                said.update(parts)
            if caveat := caveats.get(support.piece):
                made.warnings.append(f"{support.piece.document.row['title']} may be out of date: {caveat}")
        query = _described(question) + (f" (the nearest fails: {ranked[0].lack})" if ranked and not answers else "")
        status = "found" if answers else "not_found"
        made.queries.append(Query(route="passages", query=query, status=status, rows=len(answers)))
        return made

    def ranked(self, question: Question) -> list[Support]:
        judge, pieces = Judge(question), gather(self._searcher, question, self._hits)
        supports = list(map(judge, judge.likeliest(pieces)))
        rivals = [support for support in supports if not support.lack] or supports
        dated = [support.piece.document.published for support in rivals if not support.piece.document.drugs]
        newest = max(filter(None, dated), default=date.min)
        marks = self._searcher.clinical.marks
        for support in supports:
            document = support.piece.document
            if document.superseded or support.piece.locator in marks:
                support.score *= _OUTDATED
            if document.published and not document.drugs and not question.route.periods:
                years = max(0, (newest - document.published).days / 365)
                support.score *= 1 - _YEAR_OLDER * (2 if question.route.latest else 1) * min(years, 9) ** 0.4
        return sorted(supports, key=lambda support: -support.score)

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


def _chosen(answers: list[Support], most: int) -> list[Support]:
    """The best, and those nearly as good that no later document has overtaken."""
    if not answers:
        return []
    best = answers[0]
    since = best.piece.document.published or date.min
    peers = (
        s for s in answers if s.score >= _AS_GOOD * best.score and (s.piece.document.published or date.min) >= since
    )
    return _distinct(list(peers), most)


def _distinct(supports: list[Support], most: int) -> list[Support]:
    """Reports repeat themselves, and one call has several transcripts."""
    kept: list[Support] = []
    for support in supports:
        if not any(_repeats(support.piece.text, other.piece.text) for other in kept):
            kept.append(support)
        if len(kept) == most:
            break
    return kept


def _repeats(text: str, other: str) -> bool:
    """The same words with another number are another claim."""
    own, others = (set(re.findall(r"\d+", each)) for each in (text, other))
    return own <= others and token_set_ratio(text, other) >= _SAME_WORDS


def _described(question: Question) -> str:
    parts = {
        "about": [term.typed for term in question.subjects],
        "of": [*map(str, question.route.periods), *question.route.kinds],
        "with": [term.typed for term in question.of("topic")],
        "giving": [question.want] if question.want != "any" else [],
    }
    return " ".join(["a passage", *(f"{word} {', '.join(listed)}" for word, listed in parts.items() if listed)])
