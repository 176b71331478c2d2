"""How safely each transcript can be quoted, on each day on which another source of its call was published."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

import pandas as pd

from assay.model.calls import CallSource, Grade
from assay.signals.calls.agreement import compare, repeats, words_of
from assay.signals.timelines import rows_of

AGREEMENT, COVERAGE = 0.90, 0.80
# No two listeners agree this well.
_VERBATIM = 0.995
# These often print another's transcript, and Seeking Alpha licenses S&P's.
_REPRINTERS = {None, "Insider Monkey", "Investing.com"}
_SYNDICATED = {"Seeking Alpha", "S&P Capital IQ"}
_OFFICIAL = {"filed": "it was filed with the SEC", "company": "the company published it"}


@dataclass(frozen=True)
class _Source:
    row: Any
    """Its row of `stg_transcripts`."""
    remarks: list[str]
    questions: list[str]

    @property
    def words(self) -> list[str]:
        return self.remarks + self.questions

    @property
    def rank(self) -> tuple[Any, ...]:
        """The earliest comes first, so that no later source changes what was found in a call."""
        row = self.row
        return (
            row.valid_from,
            bool(row.flaw),
            not row.official,
            row.publisher != "Bloomberg",
            -len(self.words),
            row.doc_id,
        )


class _Comparison(NamedTuple):
    confirms: bool
    independent: bool
    agreement: float
    coverage: float
    doc_id: str
    publisher: str


def graded(transcripts: pd.DataFrame, speeches: pd.DataFrame) -> pd.DataFrame:
    said = speeches.sort_values("page_no").groupby(["doc_id", "part"]).text.agg(" ".join).to_dict()
    calls: dict[str, list[_Source]] = {}
    for row in rows_of(transcripts):
        remarks, questions = (words_of(said.get((row.doc_id, part), "")) for part in ("remarks", "questions"))
        calls.setdefault(row.call_id, []).append(_Source(row, remarks, questions))
    rows = [row for sources in calls.values() for row in _timelines(sorted(sources, key=lambda source: source.rank))]
    return pd.DataFrame(rows, columns=list(CallSource.model_fields))


def _timelines(sources: list[_Source]) -> Iterator[dict[str, Any]]:
    for index, source in enumerate(sources):
        earlier = [word for other in sources[:index] for word in other.words]
        constant = {
            name: getattr(source.row, name) for name in ("doc_id", "call_id", "company_key", "fiscal_period", "held_on")
        }
        constant |= {f"{part}_repeat": repeats(getattr(source, part), earlier) for part in ("remarks", "questions")}
        steps: list[tuple[Any, dict[str, Any]]] = []
        for day in sorted({other.row.valid_from for other in sources[index:]}):
            verdict = _verdict(source, [other for other in sources if other.row.valid_from <= day])
            if not steps or verdict != steps[-1][1]:
                steps.append((day, verdict))
        for (day, verdict), end in zip(steps, [*(day for day, _ in steps[1:]), None], strict=True):
            yield constant | verdict | {"valid_from": day, "valid_to": end}


def _verdict(source: _Source, sources: list[_Source]) -> dict[str, Any]:
    whole = _whole(source, sources)
    others = [other for other in sources if other not in whole and other.words and source.words]
    best = max((_compared(whole, _whole(other, others), source, other) for other in others), default=None)
    grade, reason = _grade(source.row, best)
    return {
        "grade": grade,
        "reason": reason,
        "compared_with": best and best.doc_id,
        "agreement": best and best.agreement,
        "coverage": best and best.coverage,
    }


def _whole(source: _Source, sources: list[_Source]) -> list[_Source]:
    """A transcript with its publisher's other parts of the call, in the order in which they were spoken."""
    parts = [source]
    for other in sources:
        is_apart = all(not repeats(other.words, p.words) and not repeats(p.words, other.words) for p in parts)
        if other is not source and other.row.publisher == source.row.publisher and is_apart:
            parts.append(other)
    return sorted(parts, key=lambda part: (not part.remarks, bool(part.questions)))


def _compared(ours: list[_Source], theirs: list[_Source], source: _Source, other: _Source) -> _Comparison:
    agreement, coverage = compare(*([word for part in parts for word in part.words] for parts in (ours, theirs)))
    publishers = {source.row.publisher, other.row.publisher}
    is_reprint = agreement >= _VERBATIM and bool(publishers & _REPRINTERS or publishers == _SYNDICATED)
    independent = len(publishers) > 1 and not is_reprint
    confirms = independent and agreement >= AGREEMENT and coverage >= COVERAGE
    return _Comparison(
        confirms, independent, agreement, coverage, other.row.doc_id, other.row.publisher or "another source"
    )


def _grade(transcript: Any, best: _Comparison | None) -> tuple[Grade, str]:
    if transcript.flaw:
        return "D", transcript.flaw
    if transcript.official:
        return "A", _OFFICIAL[transcript.official]
    if transcript.publisher == "Bloomberg":
        return "A", "it is Bloomberg's"
    alone = f"it is one third party's ({transcript.publisher or 'not named'})"
    if not best:
        return "C", alone
    if not best.independent:
        return "C", f"{alone}, and the other copy is not independent of it"
    figures = f"{best.publisher} agrees at {best.agreement:.3f}, with coverage of {best.coverage:.3f}"
    return ("B", figures) if best.confirms else ("C", f"{alone}, and {figures}, which is too little")
