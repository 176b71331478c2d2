"""The amounts that the notes state, tagged or not."""

import re
from collections.abc import Iterator
from datetime import timedelta
from typing import Any

import pandas as pd

from assay.evidence import amounts
from assay.evidence.amounts import Amount
from assay.model.footnotes import NoteAmount
from assay.model.locator import Locator, line_at, row_cells
from assay.model.months import MONTH
from assay.signals.dates import DATE, YEAR, days_of
from assay.signals.findings import as_frame
from assay.signals.findings.footnotes.measures import by_concept, by_wording
from assay.signals.findings.footnotes.notes import Notes, name_of
from assay.signals.prose import Place, Prose, with_pages
from assay.signals.timelines import rows_by

_UNLISTED = ("other", "going_concern", "subsequent_events")
_WORDS_AROUND = 10
_SHORT_SENTENCE = 190
# Beside a fair value, the amount itself is tagged as the carrying amount.
_CARRIED = re.compile(r"[^;]*=[^;]*CarryingReportedAmount[^;]*;?")
_VARYING = re.compile(rf"(?:{MONTH})|approximately|[\W\d]+|\b[mb]illion\b")
# What the sentence gives is a flow, a part or a limit, and not the balance itself.
_NO_BALANCE = re.compile(
    r"(?i)\b(?:increas|decreas|chang|reduc|releas|revers|recogni[sz]|paid|payments?\b|charge|expense|interest\b|penalt"
    r"|in assets|up to|more than|or more|exce(?:ed|ss)|greater|less than|would|could|if\b"
    r"|(?:months|quarter|period) ended|available)"
)


def note_amounts(texts: pd.DataFrame, pages: pd.DataFrame, spans: pd.DataFrame, figures: pd.DataFrame) -> pd.DataFrame:
    """The amounts in each report's notes on tax, litigation, contingencies, concentration and debt."""
    found, figures_of = [], rows_by(figures, "doc_id")
    for text, own in with_pages(texts, pages):
        notes = Notes(text.doc_id, own, spans)
        tagged = list(_tagged(notes, figures_of[text.doc_id]))
        taken = {(amount["locator"], abs(amount["value"])) for amount in tagged}
        untagged = [each for each in _untagged(notes, text) if (each["locator"], each["value"]) not in taken]
        shared = {name: getattr(text, name) for name in ("doc_id", "report_id", "company_key", "valid_from")}
        for amount_no, amount in enumerate(tagged + untagged, 1):
            found.append(NoteAmount(amount_no=amount_no, **shared, **{"claim_class": text.claim_class} | amount))
    return as_frame(NoteAmount, found)


def _tagged(notes: Notes, figures: list[Any]) -> Iterator[dict[str, Any]]:
    placed = ((Locator.parse(figure.locator), figure) for figure in figures)
    # A corrected figure cites its decision, and has no place on the page.
    on_pages = [(at.page_no, figure) for at, figure in placed if at.page_no and at.doc_id == notes.doc_id]
    for page_no, figure in sorted(on_pages, key=lambda pair: (pair[0], pair[1].position, pair[1].figure_id)):
        span, measure = notes.at(page_no, figure.position), by_concept(figure.concept)
        if not span or not re.fullmatch("[A-Z]{3}|pure", figure.unit) or (span.topic in _UNLISTED and not measure):
            continue
        start, line = line_at(notes.pages[page_no].text, figure.position)
        label, place = _printed(Prose(notes.doc_id, line, page_no, start), figure.position - start)
        yield {
            **{name: getattr(figure, name) for name in ("unit", "period_start", "period_end", "value", "claim_class")},
            **place._asdict(),
            "note": name_of(span),
            "topic": measure.topic if measure else span.topic,
            "measure": measure and measure.name,
            "label": label,
            "series": f"{figure.concept} {_CARRIED.sub('', figure.dimensions).strip(';')}".strip(),
            "terms": f"+{figure.figure_id}",
        }


def _printed(line: Prose, position: int) -> tuple[str, Place]:
    if cells := row_cells(line.text):
        label = next((cell for cell in cells if re.search(r"[^\W\d]", cell)), "")
        return re.sub(r"(?: ?\(\w\))+$", "", label).strip(": "), line.place(position, position + 1)
    start = 0
    for sentence in line.sentences():
        start = line.text.index(sentence.text, start)
        if position < start + len(sentence.text):
            break
    return _around(sentence.text, position - start), sentence.place(position - start, position - start + 1)


def _around(text: str, position: int) -> str:
    if len(text) <= _SHORT_SENTENCE:
        return text
    split = text.rfind(" ", 0, position) + 1
    before, after = text[:split].split(), text[split:].split()
    words = " ".join(before[-_WORDS_AROUND:] + after[: _WORDS_AROUND + 2])
    return f"{'…' * (len(before) > _WORDS_AROUND)}{words}{'…' * (len(after) > _WORDS_AROUND + 2)}"


def _untagged(notes: Notes, text: Any) -> Iterator[dict[str, Any]]:
    for paragraph, span in notes.paragraphs():
        for sentence in paragraph.sentences() if span.topic not in _UNLISTED else ():
            is_share = span.topic == "concentration"
            stated = [a for a in amounts.on_page(sentence.text, {}) if (a.is_percent if is_share else is_money(a))]
            for index, amount in enumerate(stated):
                if not (place := place_of(sentence, amount)):
                    continue
                label = _around(sentence.text, amount.position)
                is_current = index == 0 and _is_current(sentence.text, text.period_end.date(), is_share)
                measure = by_wording(sentence.text if is_share else label, span.topic) if is_current else None
                yield {
                    **place._asdict(),
                    "note": name_of(span),
                    "topic": measure.topic if measure else span.topic,
                    "measure": measure and measure.name,
                    "label": label,
                    "series": " ".join(_VARYING.sub(" ", sentence.text).lower().split()) if is_current else None,
                    "unit": "pure" if is_share else "USD",
                    "period_start": None,
                    "period_end": text.period_end if is_current else None,
                    "value": abs(float(amount.value)),
                    "terms": None,
                }


def is_money(amount: Amount) -> bool:
    """In dollars, and with its scale. Notes that are "in thousands" print $5,694 for millions, so that is left out."""
    return (
        amount.currency == "$" and (amount.scaled_by == "words" or abs(amount.value) >= 10**6) and not amount.is_percent
    )


def place_of(prose: Prose, amount: Amount) -> Place | None:
    """Where an amount stands, unless the end of a page parts it from its scale."""
    place = prose.place(amount.position, amount.position + 1)
    return place if any(abs(each.value) == abs(amount.value) for each in amounts.on_page(place.quote, {})) else None


def _is_current(sentence: str, period_end: Any, is_share: bool) -> bool:
    """Whether the sentence's first amount is a balance at the report's date, or a share of the report's year."""
    if _NO_BALANCE.search(re.sub(r"(?i),? (?:ex|in)cluding [\w ]+|unrecogni[sz]ed", "", sentence)):
        return False
    dated, year = DATE.search(sentence), YEAR.search(sentence)
    if dated and year and dated.end() == year.end():
        first, last = days_of(dated)
        return bool(first <= period_end <= last)
    # A year of 52 or 53 weeks can end in the first days of the next.
    is_own_year = year is not None and int(year[0]) == (period_end - timedelta(days=7)).year
    return bool(is_own_year and (is_share or "end of" in sentence))
