"""Which pages are worth a model's time."""

import re
from collections.abc import Callable, Collection, Iterator
from typing import NamedTuple

from assay.evidence import endpoints
from assay.evidence.drugs import is_code, is_generic
from assay.model.extraction import Kind
from assay.signals.proposals.source import Source
from assay.signals.proposals.terms import AMOUNTS, CLAUSES
from assay.signals.results import wording

# About 2,500 tokens, which a small local model can hold beside its task and its reply.
_STRETCH = 10_000
_RELATED = re.compile(r"(?i)develop|candidate|inhibitor|agonist|antibod|targeting|\b(?:trial|study)\b")
_DEAL = re.compile(r"(?i)\b(?:acquir|merger|tender offer|licen[cs]e agreement|exclusive licen)")
_CHART = re.compile(r"(?i)\bfig(?:ure|\.) ?\d|kaplan|waterfall|swimmer|spider plot|forest plot|at risk")
_FEW_WORDS = 150


class Stretch(NamedTuple):
    """A page, or a part of a long one."""

    kind: Kind
    source: Source
    page_no: int
    text: str
    promise: float

    @property
    def locator(self) -> str:
        return f"{self.source.document.doc_id}#p{self.page_no}"


def stretches(kind: Kind, source: Source, page_nos: Collection[int] = ()) -> Iterator[Stretch]:
    """Those with any promise, or else all of the pages that a person named."""
    for page_no, page in source.pages.items():
        if page_no in (page_nos or [page_no]):
            for text in [page.text[:_STRETCH]] if kind == "figures" else _cut(page.text):
                if (promise := _PROMISE[kind](text, source)) or page_nos:
                    yield Stretch(kind, source, page_no, text, promise)


def _cut(text: str) -> Iterator[str]:
    while text.strip():
        ends = (text.rfind(end, _STRETCH // 2, _STRETCH) + 1 for end in ("\n", ". ", " "))
        stop = next(filter(None, ends), _STRETCH) if len(text) > _STRETCH else len(text)
        yield text[:stop]
        text = text[stop:]


def _of_triples(text: str, source: Source) -> float:
    """The drugs that it names beside words of a relation."""
    related = (sentence for sentence in re.split(r"\.\s", text) if _RELATED.search(sentence))
    words = {word for sentence in related for word in re.findall(r"[A-Za-z][\w-]{3,}", sentence)}
    return len({word.lower() for word in words if is_code(word) or is_generic(word)})


def _of_deals(text: str, source: Source) -> float:
    """The terms that it words, and that the rules left unstated. Of a deal that they missed, its parties come first."""
    cues = CLAUSES | (AMOUNTS if re.search(r"[$€£]", text) else {})
    worded = sum(bool(re.search(cue, text, re.I)) for term, cue in cues.items() if term not in source.stated_terms)
    return worded + 0.5 * bool(source.stated_terms and worded) if source.stated_terms or _DEAL.search(text) else 0


def _of_results(text: str, source: Source) -> float:
    measures = sum(bool(value["unit"]) for value in wording.VALUE.finditer(text))
    return measures and min(measures, 3 * len(endpoints.mentions(text)))


def _of_figures(text: str, source: Source) -> float:
    """A chart's own words are few, and a picture has none."""
    words, named = len(text.split()), min(3, len(endpoints.mentions(text)))
    return named * (len(_CHART.findall(text)) + (words < _FEW_WORDS)) or 0.5 * (not words)


_PROMISE: dict[Kind, Callable[[str, Source], float]] = {
    "triples": _of_triples,
    "deals": _of_deals,
    "results": _of_results,
    "figures": _of_figures,
}
