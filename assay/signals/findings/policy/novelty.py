"""Whether a company had said it before."""

import re
from collections.abc import Sequence
from typing import Any

import pandas as pd
from rapidfuzz import fuzz, process
from rapidfuzz.utils import default_process

from assay.model.policy import PolicyPassage
from assay.signals.findings import as_frame
from assay.signals.timelines import rows_of

# The earlier documents that would have said it, had it been so. Silence in a 10-Q or an 8-K shows nothing.
_WOULD_HAVE = {
    "annual": {"annual"},
    "quarterly": {"annual"},
    "call": {"call"},
    "release": {"release", "annual"},
    "other": {"annual"},
}
_RECENT = pd.Timedelta(days=450)
_SAME_WORDS, _LIKE_WORDS = 80, 60


def policy_passages(sentences: pd.DataFrame, documents: pd.DataFrame) -> pd.DataFrame:
    found = []
    for company, said in sentences.sort_values(["valid_from", "doc_id", "sentence_no"]).groupby("company_key"):
        held = {document.doc_id: document for document in rows_of(documents[documents.company_key == company])}
        earlier: list[Any] = []
        for doc_id, of_document in said.groupby("doc_id", sort=False):
            rows, comparable = rows_of(of_document), _is_comparable(held[doc_id], list(held.values()))
            for row in rows:
                novelty, before = _novelty(row, [each for each in earlier if each.topic == row.topic], comparable)
                cited = {"before_locator": before and before.locator, "before_quote": before and before.quote}
                found.append(PolicyPassage(**row._asdict(), novelty=novelty, **cited))
            earlier += rows
    return as_frame(PolicyPassage, found)


def _is_comparable(document: Any, held: Sequence[Any]) -> bool:
    since, genres = document.valid_from - _RECENT, _WOULD_HAVE[document.genre]
    return any(other.genre in genres and since <= other.valid_from < document.valid_from for other in held)


def _novelty(row: Any, earlier: Sequence[Any], comparable: bool) -> tuple[Any, Any]:
    if first := next((each for each in earlier if _same_fact(row, each)), None):
        return "repeated", first
    before = None
    if row.nature == "quantified":
        amounts = [each for each in earlier if each.unit == row.unit and row.valid_from - each.valid_from < _RECENT]
        before = _nearest(row, amounts[::-1], _LIKE_WORDS)
    elif row.nature == "boilerplate" and (first := _nearest(row, earlier, _SAME_WORDS)):
        return "repeated", first
    return "unknown" if not comparable else "new" if earlier else "new topic", before


def _same_fact(row: Any, earlier: Any) -> bool:
    """A fact is old news in any words: the same amount, products already named, a lawsuit already brought."""
    if row.nature == "boilerplate" or row.statement != earlier.statement:
        return False
    is_recent = row.valid_from - earlier.valid_from < _RECENT
    if row.nature == "quantified":
        return bool(is_recent and (row.value, row.unit) == (earlier.value, earlier.unit))
    if row.statement in ("agreement", "lawsuit"):
        return True
    return _names(row) <= _names(earlier) and bool(is_recent or row.statement == "selected")


def _names(row: Any) -> set[str]:
    return set(re.findall(r"\w+", (row.names or "").lower()))


def _nearest(row: Any, earlier: Sequence[Any], cutoff: int) -> Any:
    quotes = [each.quote for each in earlier]
    best = process.extractOne(row.quote, quotes, scorer=fuzz.ratio, processor=default_process, score_cutoff=cutoff)
    return best and earlier[best[2]]
