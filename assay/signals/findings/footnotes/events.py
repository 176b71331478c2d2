"""What happened between the balance sheet's date and the report."""

import math
import re
from collections.abc import Iterator, Sequence
from datetime import date, timedelta
from typing import Any

import pandas as pd

from assay.evidence import amounts
from assay.evidence.amounts import Amount
from assay.model.footnotes import SubsequentEvent
from assay.model.numbers import dollars
from assay.model.sentences import Source
from assay.signals.dates import DATE, days_of
from assay.signals.findings import as_frame
from assay.signals.findings.footnotes.notes import Notes, name_of
from assay.signals.findings.footnotes.stated import is_money, place_of
from assay.signals.prose import Place, Prose, with_pages
from assay.signals.timelines import rows_by

# The first that fits is taken. Each has the materiality of an event that is large for the company.
_KINDS = {
    "distress": (
        0.9,
        r"filed (?:for|(?:a )?(?:voluntary )?petitions?) .{,60}(?:chapter (?:7|11)|bankruptcy)|notice of default"
        r"|forbearance|plan of (?:dissol|liquid)",
    ),
    "routine": (0.25, r"dividend|(?:granted|awarded) .{,60}(?:options|units|RSUs)|\b(?:sub)?lease\b|repurchase"),
    "setback": (
        0.8,
        r"clinical hold|complete response letter|\bdiscontinu(?:e|ed) (?!oper)|terminat\w+ .{,60}(?:collab|licens)",
    ),
    "restructuring": (0.75, r"workforce|reduction in force|restructuring plan"),
    "acquisition": (
        0.85,
        r"\bmerger\b|\bto acquire\b|\bacquired\b(?! in-process| IPR)|(?:completed|closed|announced) .{,30}acquisition",
    ),
    "litigation": (0.8, r"\bjury\b|verdict|judgment|\bsettle|lawsuit|complaint|class action|subpoena"),
    "financing": (
        0.72,
        r"offering|private placement|underwrit|\bATM\b|at.the.market"
        r"|\b(?:issued|sold|issuance|sale of)\b.{,80}(?:shares|notes|stock)"
        r"|\b(?:loan|credit (?:agreement|facility)|borrowed|drew|repa(?:y|id)|redeemed)\b",
    ),
    "deal": (0.75, r"licens|collaborat|purchase agreement|divest|\bsold\b|\bsale of|\bto sell|milestone|\bawarded\b"),
    "other": (0.45, r""),
}
_PATTERNS = {kind: re.compile(pattern, re.IGNORECASE) for kind, (_, pattern) in _KINDS.items()}
_GRAVE = ("distress", "setback", "restructuring", "acquisition")
_RECITAL = re.compile(
    r"(?i)\b(?:evaluat|consider|review|assess)\w+ .{,60}(?:events|transactions)|events .{,60}(?:evaluated|reviewed)"
    r"|\bno (?:\w+ ){0,4}(?:events?|transactions|items)|not (?:identif|aware|have any)|^(?:see|refer to) |\bAS[CU] \d"
)
_DONE = re.compile(r"\b(?:[a-z]+ed|sold|paid|drew|repaid|made|became|began|won|lost|gave|took)\b")
_AFTER_THE_PERIOD = re.compile(
    r"(?i)(?:subsequent to|after|following) (?:the )?(?:(?:end|close) of (?:the )?)?(?:fiscal )?(?:\w+ )?"
    r"(?:(?:year|quarter|period)[ -]end|balance sheet date|(?<=of the )(?:year|quarter)|quarter,)"
)
_OPENING = re.compile(
    r"(?:\w+, )?(?:Subsequent to|After|Since|On|In|Effective|During|From|Between) (?:early |late )?", re.IGNORECASE
)
_FIRST_QUARTER = re.compile(r"(?:In|During) the (?:fiscal )?first (?:fiscal )?quarter of (20\d\d)")
_ITS_SALES = re.compile(r"\b(?:annual|net) (?:sales|revenues?) of(?: \w+)?$")
_ASIDE = re.compile(r" ?\([^()]*\)")
_LEAST_AMOUNT = 100_000
_MOST_SENTENCES = 6
_WORDS_BEFORE = 9
_LONGEST_SUMMARY = 230
_MOST_FOR_A_REPORT = 3


def subsequent_events(
    texts: pd.DataFrame, pages: pd.DataFrame, spans: pd.DataFrame, figures: pd.DataFrame
) -> pd.DataFrame:
    """The events after the balance sheet's date that each report's notes give, in a note of their own or not."""
    found, in_dollars = [], rows_by(figures[figures.unit == "USD"].sort_values("figure_id"), "doc_id")
    for text, own in with_pages(texts, pages):
        shared = {n: getattr(text, n) for n in ("doc_id", "report_id", "company_key", "valid_from", "claim_class")}
        tagged = in_dollars[text.doc_id]
        events = _events(Notes(text.doc_id, own, spans), tagged, text.period_end.date(), text.valid_from.date())
        found += [SubsequentEvent(event_no=event_no, **shared, **event) for event_no, event in enumerate(events, 1)]
    return as_frame(SubsequentEvent, found)


def _events(notes: Notes, tagged: Sequence[Any], period_end: date, published: date) -> Iterator[dict[str, Any]]:
    opened: set[int] = set()
    for paragraph, span in notes.paragraphs():
        own_note = span.topic == "subsequent_events"
        told = [s for s in paragraph.sentences() if s.text.endswith((".", "”")) and not _RECITAL.search(s.text)]
        starts = [n for n, s in enumerate(told) if _is_later(s.text, period_end, published)]
        # Later paragraphs that only name a date go on with the event before them.
        if own_note and not starts and span.note_no not in opened:
            starts = [n for n, s in enumerate(told) if _is_later(s.text, period_end, published, anywhere=True)][:1]
        if own_note and starts:
            opened.add(span.note_no)
            # An offering is agreed, upsized and closed on three days, and is one event.
            first = _kind(told[starts[0]].text)
            starts[1:] = [n for n in starts[1:] if _kind(told[n].text) not in (first, "other")]
        for start, stop in zip(starts, [*starts[1:], len(told)], strict=False):
            event = _event(told[start:stop][:_MOST_SENTENCES], own_note, tagged)
            if own_note or event["event"] in _GRAVE or (event["value"] and event["event"] not in ("other", "routine")):
                yield event | {"note": name_of(span)}


def _is_later(sentence: str, period_end: date, published: date, anywhere: bool = False) -> bool:
    """Elsewhere than in their own note, events must open with their date: any sentence may name a later day."""
    if not _DONE.search(sentence):
        return False
    if (_AFTER_THE_PERIOD.search if anywhere else _AFTER_THE_PERIOD.match)(sentence):
        return True
    if quarter := _FIRST_QUARTER.match(sentence):
        return (period_end - timedelta(days=7)).month == 12 and int(quarter[1]) == (
            period_end + timedelta(days=30)
        ).year
    opening = _OPENING.match(sentence)
    dated = DATE.search(sentence) if anywhere else opening and DATE.match(sentence, opening.end())
    if not dated:
        return False
    first, _ = days_of(dated)
    if re.search(r"(?i)(?:subsequent to|after|since) $", sentence[: dated.start()]):
        return first == period_end
    return period_end < first <= published


def _kind(text: str) -> str:
    return next(kind for kind, pattern in _PATTERNS.items() if pattern.search(text))


def _event(sentences: Sequence[Prose], own_note: bool, tagged: Sequence[Any]) -> dict[str, Any]:
    lead = sentences[0]
    summary = _ASIDE.sub("", _ASIDE.sub("", lead.text)).rstrip(".")
    kind = _kind(summary)
    if len(summary) > _LONGEST_SUMMARY:
        summary = summary[:_LONGEST_SUMMARY].rpartition(" ")[0].rstrip(",;") + "…"
    # In a history of a lawsuit, the next sentence may be about another case.
    for sentence in sentences if own_note or kind in ("acquisition", "deal") else [lead]:
        for amount in amounts.on_page(sentence.text, {}):
            lead_in = _ASIDE.sub("", sentence.text[: amount.position]).rstrip("US$( ")
            place = place_of(sentence, amount) if amount.currency == "$" and not _ITS_SALES.search(lead_in) else None
            if place and (stated := _stated(amount, place, tagged))["value"] >= _LEAST_AMOUNT:
                shown = amount.printed if stated["value"] == amount.value else dollars(stated["value"])
                summary = summary.replace(amount.printed, shown) if stated["terms"] else summary
                if shown not in summary:
                    words = lead_in.rpartition(", ")[2].split()[-_WORDS_BEFORE:]
                    summary = " ".join([summary.rstrip("…"), "…", *words, shown])
                return {"event": kind, "summary": summary, **stated, **place._asdict()}
    return {"event": kind, "summary": summary, "value": None, "terms": None, **lead.place()._asdict()}


def _stated(amount: Amount, place: Place, tagged: Sequence[Any]) -> dict[str, Any]:
    """Only its tag can scale a bare amount, such as $150,000 in notes that are in thousands. Zero if nothing does."""
    if is_money(amount):
        return {"value": float(amount.value), "terms": None}
    own = [f for f in tagged if f.locator == place.locator and f"${f.printed}" == amount.printed]
    if len({figure.value for figure in own}) != 1:
        return {"value": 0, "terms": None}
    return {"value": own[0].value, "terms": f"+{own[0].figure_id}"}


def event_findings(events: Sequence[Any], assets: float | None) -> Iterator[dict[str, Any]]:
    """The few of a report's events that matter most. Notes tell the same event more than once."""
    kept: list[Any] = []
    for event in sorted(events, key=lambda event: (-_materiality(event, assets), event.doc_id, event.event_no)):
        if not any(event.value == o.value if event.value else event.event == o.event for o in kept):
            kept.append(event)
    for event in kept[:_MOST_FOR_A_REPORT]:
        if (materiality := _materiality(event, assets)) >= _KINDS["other"][0] - 0.1:
            yield {
                "about": (event.doc_id, "event", event.event_no),
                "kind": "subsequent_event",
                "summary": f"After the period: {event.summary} ({event.note}).",
                # Its first sentence may come before the one with the amount.
                "workings": [Source(locator=event.locator)],
                "materiality": materiality,
                **{n: getattr(event, n) for n in ("company_key", "doc_id", "valid_from", "claim_class")},
                **{n: getattr(event, n) for n in ("value", "terms", "locator", "quote")},
            }


def _materiality(event: Any, assets: float | None) -> float:
    weight = _KINDS[event.event][0]
    if event.event in _GRAVE[:-1]:
        return weight if "subsequent" in event.note.lower() or event.event == "restructuring" else weight - 0.3
    if not event.value or not assets:
        return weight - (0.2 if event.value else 0.3 if "subsequent" in event.note.lower() else 0.4)
    # Each power of ten below a quarter of the assets costs the same.
    return weight - 0.2 * max(0, math.log10(0.25 * assets / event.value))
