"""The changes between reports, as cited rows."""

import re
from collections.abc import Iterator
from typing import Any

import pandas as pd

from assay.evidence.amounts import Amount, on_page
from assay.model.drift import Drift
from assay.signals.findings import as_frame
from assay.signals.findings.drift.alignment import Change, changes
from assay.signals.findings.drift.meaning import Reader, Reading
from assay.signals.findings.drift.reading import Sentence, read
from assay.signals.findings.drift.reports import Comparison, comparisons

_LEANS = re.compile(r"^(?:This|These|It|Such)\b|\b[Tt]he (?:trial|study|transaction|program)\b(?! of)|\bboth \w+s\.$")
_EXCERPT, _CONTEXT = 230, 100
_LONGEST_QUOTE = 1500


def drift(members: pd.DataFrame, pages: pd.DataFrame) -> pd.DataFrame:
    pairs = (pair for pair in comparisons(members, pages) if pair.extent != "reference")
    frame = as_frame(Drift, (row for pair in pairs for row in _rows(pair)))
    read.cache_clear()
    return frame


def _rows(pair: Comparison) -> Iterator[Drift]:
    found = changes(pair)
    reader, columns = Reader(pair, found), pair.columns
    passages: dict[object, int] = {}
    for number, change in enumerate(found, 1):
        reading, sentence = reader.read(change), change.sentence
        before, after = reading.amounts or (None, None)
        old, new = _cited(change.old, before, reading.at * (not change.new)), _cited(change.new, after, reading.at)
        if old.get("value") is None or new.get("value") is None:
            old["value"] = new["value"] = None
        yield Drift(
            **columns,
            change_no=number,
            passage_no=passages.setdefault(_passage(change, reader), number),
            kind=change.kind,
            heading=sentence.heading.text if sentence.heading else None,
            old_text=change.old.text if change.old else None,
            new_text=change.new.text if change.new else None,
            reason=reading.reason,
            topic=reading.topic,
            summary=_summary(reading, pair.section, sentence, read(pair.new if change.new else pair.old)),
            materiality=reading.materiality,
            **{f"before_{name}": value for name, value in old.items()},
            **new,
        )


def _passage(change: Change, reader: Reader) -> object:
    if change.kind == "reworded":
        return change.old, change.new
    whole = reader.is_whole_risk(change.sentence, change.kind)
    return change.sentence.heading if whole else (change.kind, change.sentence.paragraph)


def _cited(sentence: Sentence | None, amount: Amount | None, at: int) -> dict[str, Any]:
    if not sentence:
        return dict.fromkeys(("locator", "quote", "value"))
    # Of a sentence that runs over a page, the part with the news, or else the larger part.
    start = amount.position if amount else at
    place = sentence.prose.place(start, start + 1 if start else None, _LONGEST_QUOTE)
    is_stated = amount and any(each.value == amount.value for each in on_page(place.quote, {}))
    return place._asdict() | {"value": float(amount.value) if amount and is_stated else None}


def _summary(reading: Reading, section: str, sentence: Sentence, report: list[Sentence]) -> str:
    """A sentence that leans on those before it ("The trial is on hold") comes after the start of its paragraph.

    A heading that is only a title comes before its first sentence.
    """
    text, first = _excerpt(sentence.text, reading.at, _EXCERPT), sentence
    if sentence.is_heading and len(text) < _CONTEXT / 2 and not text.endswith(".") and sentence is not report[-1]:
        text += f": {_excerpt(report[sentence.index + 1].text, 0, _EXCERPT)}"
    if _LEANS.search(sentence.text):
        first = next(each for each in report if each.paragraph == sentence.paragraph)
    context = "" if first is sentence else f"{_excerpt(first.text, 0, _CONTEXT).rstrip('….')}… "
    where = "" if reading.reason in ("new risk", "dropped risk") else f" ({section})"
    return f"{reading.label}{where}: “{context}{text.lstrip('…') if context else text}”"


def _excerpt(text: str, at: int, length: int) -> str:
    """Whole words around a place, and from the start of the sentence if that is near."""
    start, stop = 0, -1
    if len(text) > length * 1.25:
        start = 0 if at < length * 0.6 else text.rfind(" ", 0, min(at - length // 3, len(text) - length)) + 1
        stop = text.find(" ", start + length)
    words = text[start:] if stop < 0 else text[start:stop].rstrip(",;") + "…"
    return "…" * (start > 0) + words.lstrip("•●◦▪■· ")
