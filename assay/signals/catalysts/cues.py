"""Which event each date in a sentence belongs to, if any."""

import re
from collections.abc import Iterator
from datetime import date, timedelta
from typing import Literal, NamedTuple

from assay.model.catalysts import EventType
from assay.signals.catalysts.events import EVENTS, FDA, Event
from assay.signals.dates import Period, periods


class Told(NamedTuple):
    event: EventType
    says: Literal["expected", "moved", "over"]
    period: Period
    clause: tuple[int, int]
    """The stretch of the sentence that is about this date."""
    former: date | None = None
    is_forecast: bool = False


_BEFORE_CUE = re.compile(
    r"(?i),? (?:as (?:the|its|our) )?(?:new |revised |extended |FDA |target |\w+ Drugs? |Prescription Drug )*"
)
_OPENS = re.compile(r"\W*(?:On|In|By|During|Later) (?:the )?")
_ANOTHER = re.compile(r",? (?:for|in) [^;]{3,120}?,? and (?:of |on )?")
_CONVENES = re.compile(r"(?i)\bwill (?:\w+ ){0,2}?(?:meet|convene|hold|review|discuss)|\b(?:is|are) scheduled to")
_OF_THE_FDA = re.compile(
    rf"{FDA}|UFA\b|User Fee|\bs?(?:NDA|BLA)\b|Drugs? Advisory|Biologics License|New Drug App|ODAC|VRBPAC"
)
_CLINICAL = re.compile(
    r"(?i)top[- ]?line|read.{0,4}out|\b(?:trials?|stud(?:y|ies)|phase|cohorts?|clinical|pivotal|interim"
    r"|efficacy|patients"
    r"|proof.of.concept|(?:initial|additional|updated|preliminary) data)\b"
)
_PRECLINICAL = re.compile(r"(?i)\b(?:pre-?clinical|non-?clinical|toxicology|animal|primate|stability|IND-enabling)\b")
_FORECAST = re.compile(
    r"(?i)\b(?:expect|anticipat|plan(?:s|ned|ning)?\b|on track|will\b|intend|target(?:ed|ing)|project|estimate|upcoming"
    r"|look(?:ing)? forward|due\b|slated|scheduled|aim|to be (?:reported|announced|presented))"
    r"|^\W*(?:report|announce|present|disclose|share|release|provide|deliver|top[- ]?line)\b"
)
_ESTIMATE = re.compile(r"(?i)\b(?:expect|anticipat|estimat|project|likely)")
_SUPPOSED = re.compile(
    r"\b(?i:if|assuming|should|could|would|might|whether|unless|subject to|no assurance|cannot)\b|\bmay\b"
)
_SUPPOSED_DAY = re.compile(
    r"\b(?:could|would|might|may)\b(?! not (?:meet|be met))|\b(?i:if|assuming|subject to)\b.{0,80}\b(?:accept"
    r"|grant|extend)"
)
_HARMLESS = re.compile(r"(?i)\bif (?:approved|positive|successful),|\bwhich,? (?:if|could|may|would)[^,;]*")
_DENIED = re.compile(r"(?i)\b(?:not|no longer|never)\b(?! (?:only|meet))(?:(?! and | but )[^,;]){0,70}$")
_FORMERLY = re.compile(
    r"(?i)\b(?:from|(?:original|previous|initial|prior)(?:ly)?(?! (?:announced|disclosed|reported|treated|untreated))"
    r"(?: [\w()-]+){0,7}? (?:of|was|for|in|on|by)|had (?:been )?expected[^,;]{0,80}|instead of|rather than"
    r"|versus)(?: the)? $"
)
_MOVED = re.compile(
    r"(?i)\b(?:exten(?:ded|ds|sion)(?![- ](?:release|study|trial|period of))|postponed|rescheduled"
    r"|delayed(?!-)|pushed|moved"
    r"|now (?:expect|anticipat|plan|schedul)\w*|(?:new|revised|updated) (?:PDUFA|Prescription|target|goal|action))\b"
)
_INSTEAD = re.compile(
    r"[^;\d]{0,80}?\b(?:(?:extended|moved|postponed|rescheduled|delayed|pushed|by \w+ months)\b[^;]{0,40}? (?:to|until)"
    r"|now \w+ (?:in|by|for|on))(?: the)? "
)
_REPORTS = re.compile(
    r"(?i),? (?:we|[\w ]{3,30}) (?:\w+ ){1,4}(?:report|announc|shar|present|disclos)e? (?:[\w-]+ ){0,3}"
)
# "Based on the data, we will ..." dates something else.
_GROUNDS = re.compile(
    r"(?i)\b(?:based (?:up)?on|following|after|pending|supported by|upon|given|using|these|those|positive|encouraging"
    r"|announced|reported|presented|submit|include|review|discuss|analy[sz]e|collect)(?: (?!(?:we|and|to|with"
    r"|expects?)\b)[\w/-]+){0,4} $"
)
_AHEAD = re.compile(r"(?i)\b(?:ahead of|before|prior to|in advance of|earlier than) (?:\S+ ){0,8}$")
_RIVALS_TRIAL = re.compile(
    r"(?!.*\b(?:[Ww]e|[Oo]ur|Company)\b)(?:[A-Z][\w&.]+,? ){1,3}(?:is|are) (?:\w+ )?(?:conducting|developing|running)"
)
_NOT_YET = re.compile(r"(?i)\b(?:once|until|when|not|no)\b")
_REACH = 220
_HISTORY = timedelta(days=450)


def told_in(text: str, lead: str, said_on: date, *, is_news: bool) -> Iterator[Told]:
    """`lead` is what precedes the sentence. Only news can report an event without giving its date."""
    events = [event for event in EVENTS if event.name != "readout" or _CLINICAL.search(text)]
    cues = sorted(((cue, event) for event in events for cue in event.cue.finditer(text)), key=lambda c: c[0].start())
    ended = [event for event in events if event.over.search(text)]
    found = periods(text, said_on) if cues or ended else []
    last = None
    for period in found:
        if period.latest < said_on or _is_replaced(text, period, found):
            continue
        owner = _owner(text, cues, period, last)
        if not owner or (owner[1] in ended and _is_over(text, *owner)):
            continue
        told = _told(text, *owner, period, last.clause[1] if last else 0, found)
        if told and _is_own(told.event, text, lead, is_news):
            yield (last := told)
    for event in ended:
        yield from _over(text, event, found, said_on, is_news)


def _is_replaced(text: str, period: Period, others: list[Period]) -> bool:
    """As is June 1 in "from June 1", and in "the goal date of June 1 was extended to September 1"."""
    return bool(_FORMERLY.search(text, max(0, period.start - 120), period.start)) or any(
        other.latest > period.latest and _INSTEAD.fullmatch(text, period.end, other.start) for other in others
    )


def _owner(
    text: str, cues: list[tuple[re.Match[str], Event]], period: Period, last: Told | None
) -> tuple[re.Match[str], Event] | None:
    for cue, event in cues:
        gap = text[period.end : cue.start()] if cue.start() > period.end else None
        if gap and event.name != "readout" and gap != ", " and _BEFORE_CUE.fullmatch(gap):
            return cue, event
        is_told = (
            _REPORTS.fullmatch(gap or "")
            if event.name == "readout"
            else event.name == "adcom" and _CONVENES.search(text)
        )
        if gap and is_told and _OPENS.fullmatch(text, 0, period.start):
            return cue, event
    before = [(cue, event) for cue, event in cues if cue.end() <= period.start]
    if not before:
        return None
    cue, event = before[-1]
    gap = text[cue.end() : period.start]
    if last and last.period.end > cue.end():
        # A second date needs a cue of its own, unless it is the next in a list or replaces the first.
        since = text[last.period.end : period.start]
        return (cue, event) if period.precision == "day" and _ANOTHER.fullmatch(since) else None
    return (cue, event) if len(gap) < _REACH and event.link.search(gap) and not event.breaks.search(gap) else None


def _is_over(text: str, cue: re.Match[str], event: Event) -> bool:
    """An approval can come with the date of the next application. One that came early has spent its own."""
    is_spent = _AHEAD.search(text, 0, cue.start()) or re.search("will not|unable to", text)
    return event.name == "adcom" or (event.name == "pdufa" and bool(is_spent))


def _is_own(event: EventType, text: str, lead: str, is_news: bool) -> bool:
    """Other agencies have dates too, and an annual report surveys its rivals' trials."""
    return bool(
        is_news or not _RIVALS_TRIAL.match(text) if event == "readout" else _OF_THE_FDA.search(f"{lead} {text}")
    )


def _told(text: str, cue: re.Match[str], event: Event, period: Period, start: int, others: list[Period]) -> Told | None:
    start = max(start, text.rfind(";", 0, min(cue.start(), period.start)) + 1)
    said = _HARMLESS.sub("", text[start : max(cue.end(), period.start)])
    is_set = event.name != "readout" and period.precision == "day"
    if event.never.search(text) or (_SUPPOSED_DAY if is_set else _SUPPOSED).search(said):
        return None
    if _DENIED.search(text, start, max(start, cue.start())):
        return None
    if event.name == "readout":
        is_ahead = _FORECAST.search(text[: max(cue.start(), period.end + 15)]) and not _GROUNDS.search(
            text, 0, cue.start()
        )
        if not is_ahead or _PRECLINICAL.search(said):
            return None
    is_moved = bool(_MOVED.search(said))
    earlier = [other for other in others if other.latest < period.latest and other.start >= min(start, cue.start())]
    former = next(
        (o.latest for o in reversed(earlier) if o.precision == period.precision and o.start > cue.start()), None
    )
    # What follows a date is about it, unless another date follows.
    stop = min((other.start for other in others if other.start > period.end), default=None)
    rest = re.split(
        r";|, and |\band (?:we|plans?|expects?)\b" if stop is None else r";|\band\b|, (?!for )", text[period.end : stop]
    )[0]
    return Told(
        event.name,
        "moved" if is_moved else "expected",
        period,
        (start, period.end + len(rest)),
        former if is_moved else None,
        event.name == "readout" or (not is_set and bool(_ESTIMATE.search(text, start, period.end))),
    )


def _over(text: str, event: Event, found: list[Period], said_on: date, is_news: bool) -> Iterator[Told]:
    """Reports tell a drug's whole history, so what ends an event must say when it happened."""
    match = event.over.search(text)
    if not match or _SUPPOSED.search(text, 0, match.end()) or _NOT_YET.search(text, 0, match.start()):
        return
    past = [period for period in found if period.earliest <= said_on and not period.is_relative]
    if past and past[0].precision in ("day", "month") and said_on - past[0].latest < _HISTORY:
        yield Told(event.name, "over", past[0], (0, len(text)))
    elif is_news and not past and re.search(r"(?i)\btoday\b", text):
        yield Told(event.name, "over", Period(said_on, said_on, "day", *match.span(), True), (0, len(text)))
