"""The results that one sentence states. A number counts only where the words tie it to one endpoint."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Any

from assay.evidence import endpoints
from assay.evidence.endpoints import Mention
from assay.signals.results import wording
from assay.signals.results.cuts import FOLLOW_UP

_LONGEST_SENTENCE, _LONGEST_GAP = 1200, 130

Measured = tuple[str, str | None, float, str | None]
"""A statistic, its timepoint, its estimate and its unit."""


@dataclass(frozen=True)
class Statement:
    endpoint: str
    statistic: str
    timepoint: str | None
    estimate: float
    unit: str | None
    start: int
    stop: int
    opening: str
    """The words before the sentence's first endpoint."""
    about: str
    """The words that say whose result this one is."""
    is_against: bool = False
    """Whether it follows a `versus`."""


def statements(sentence: str, own: Iterable[str] = (), *, loosely: bool = False) -> list[Statement]:
    """`loosely` adds the readings that the words allow but do not settle, among which a model may choose."""
    named = endpoints.mentions(sentence, own) if len(sentence) <= _LONGEST_SENTENCE else []
    if not named and "atio" not in sentence and "HR" not in sentence:
        return []
    reading = _Reading(sentence, named)
    found = list(reading.values())
    found += reading.hazards(found)
    if loosely:
        found += [each for each in reading.nearest() if all(each.start != other.start for other in found)]
    if elsewhere := wording.NOT_FOUND_HERE.search(sentence):
        # "ORR was 45%, against 20% historically" still reports the 45%.
        turn = max((m.start() for m in wording.NEXT.finditer(sentence, 0, elsewhere.start())), default=0)
        found = [each for each in found if each.stop <= turn and not each.is_against]
    return found


def measured(
    mention: Mention, number: str, unit: str | None, timepoint: str | None, near: str, about: str = ""
) -> Measured | None:
    """None if the endpoint is not measured in such numbers."""
    unit, estimate = wording.UNITS.get(unit or "", unit), as_number(number)
    is_share = unit == "percent" and 0 <= estimate <= 100
    match mention.scale:
        case "rate" if is_share:
            statistic = "rate"
        case "time" if is_share and timepoint and mention.name != "MACE":
            statistic = "rate"
        case "time" if unit in wording.SPANS and estimate > 0 and not re.search(r"(?i)\bmean\b", near):
            statistic, timepoint = "median", None
        case "change" if unit and (wording.FALL.search(near) or wording.MOVE.search(near)):
            statistic = "difference" if wording.ADJUSTED.search(f"{near} {about}") else "change"
            estimate = -abs(estimate) if wording.FALL.search(near) else estimate
        case "annual rate" if not unit:
            statistic = "annual rate"
        case "own" if unit:
            statistic = "rate" if is_share and not wording.MOVE.search(mention.name) else "value"
        case _:
            return None
    return statistic, timepoint, estimate, unit


def _blanked(text: str, spans: Iterable[tuple[int, int]]) -> str:
    for start, stop in spans:
        text = text[:start] + " " * (stop - start) + text[stop:]
    return text


class _Reading:
    def __init__(self, sentence: str, named: list[Mention]) -> None:
        self._named = named
        text = _blanked(sentence, (m.span() for p in (FOLLOW_UP, wording.ASIDES) for m in p.finditer(sentence)))
        self._times = endpoints.timepoints(text)
        self._hazards = list(wording.HAZARD.finditer(text))
        text = _blanked(text, [m.span() for _, m in self._times] + [m.span() for m in self._hazards])
        for _ in range(2):
            text = _blanked(text, (m.span() for m in re.finditer(r"[(\[][ ,;:]*[)\]]", text)))
        self._text = text
        self._values = [
            value
            for value in wording.VALUE.finditer(_blanked(text, ((m.start, m.stop) for m in named)))
            if self._is_point(value)
        ]
        starts = [m.start for m in named] + [m.start() for m in (*self._values, *self._hazards)]
        whom = re.match(r"(?:In|Among|For) [^,]*\b(?:who|with)\b[^,]*,", text)
        self._opening = text[
            : max(min(starts, default=0), whom.end() if whom and whom.end() < max(starts, default=0) else 0)
        ]

    def _is_point(self, value: re.Match[str]) -> bool:
        text, number = self._text, value["number"] or ""
        if wording.THRESHOLD.search(text, max(0, value.start() - 14), value.start()) or wording.NO_POINT.match(
            text, value.end()
        ):
            return False
        if re.match(r" ?[mµμ]c?g\b", text[value.end() :]) or re.search(
            r"(?i)(?:RECIST|version|v) $", text[: value.start()]
        ):
            return False
        return bool(value["unit"] or not number.isdigit() or wording.VERSUS.match(text[value.end() :].lstrip()))

    def values(self) -> Iterator[Statement]:
        if "respectively" in self._text:
            yield from self._in_turn()
            return
        taken = 0
        last: list[Any] = []
        for mention, following in zip(self._named, [*self._named[1:], None], strict=False):
            before = [v for v in self._values if taken <= v.start() < mention.start]
            lead = self._text[taken : mention.start] if taken else ""
            tie = before and wording.ACHIEVED.fullmatch(self._text, before[-1].end(), mention.start)
            if tie and len(before) == 1 and (mention.scale == "rate" or not tie["who"]) and mention.scale != "change":
                about = f"{self._text[taken : before[0].start()] if taken else ''} in {tie['who'] or ''}, "
                yield from self._stated(mention, before[0], before[0]["unit"], about + self._clause(mention.stop), "")
                taken = mention.stop
                continue
            stop = following.start if following else len(self._text)
            after = [v for v in self._values if mention.stop <= v.start() < stop]
            if following and after and re.fullmatch(r" *(?:confirmed |median )?", self._text[after[-1].end() : stop]):
                after.pop()
            lead = re.split(r"[;,] | and ", lead, maxsplit=1)[-1]
            found = list(self._chain(mention, after, lead))
            if re.match(r"(?i)\s*(?:and |while |whereas )?(?:in|among|for) ", lead):
                found = [replace(statement, opening="") for statement in found]
            elif len(last) == len(found) == 1 and not re.search(r"\b(?:in|with|for|among) (?!an? )", found[0].about):
                # "ORR was 30% in cohort B, with a median PFS of 5 months."
                found = [replace(found[0], opening=last[0].opening, about=f"{last[0].about}, {found[0].about}")]
            yield from found
            taken, last = max([mention.stop, *(statement.stop for statement in found)]), found

    def _chain(self, mention: Mention, values: list[re.Match[str]], lead: str) -> Iterator[Statement]:
        """As in "was 45% with A, 30% with B and 10% with placebo", or "with A than with B (9.1 vs 4.2 months)"."""
        if not values:
            return
        gap = " ".join(self._text[mention.stop : values[0].start()].split())
        near = f"{self._text[max(0, mention.start - 45) : mention.start]} {gap}"
        is_listed = any(
            re.fullmatch(r",? (?:and|or) (?:median )?", self._text[m.stop : mention.start]) for m in self._named
        )
        moved = mention.scale == "change" and re.search(r"(?i)\bby$", gap)
        is_gain = wording.A_GAIN.search(gap) or re.search(
            rf"{wording.A_GAIN.pattern} in (?:median )? {re.escape(gap)}$", near
        )
        if (
            len(gap) > _LONGEST_GAP
            or wording.ANOTHER_THING.search(gap)
            or not (moved or wording.LINK.search(gap))
            or is_listed
        ):
            return
        if mention.scale == "change" and re.search(r"\d ?%", gap):
            return
        if is_gain and mention.scale != "change" and not gap.endswith("("):
            return
        sides = wording.VERSUS.split(gap, maxsplit=1)
        heads, is_against = f"{lead} {sides[0]}", False
        for value, following in zip(values, [*values[1:], None], strict=True):
            between = self._text[value.end() : following.start()] if following else ""
            joints = list(wording.NEXT.finditer(between))
            joint = next((j for j in joints if wording.VERSUS.fullmatch(j[0])), joints[-1] if joints else None)
            is_joined = (
                joint
                and len(between.split()) < 16
                and " from " not in between
                and not wording.ANOTHER_THING.search(between)
            )
            tail = wording.VERSUS.split(self._clause(value.end()))[0]
            unit = value["unit"] or (following["unit"] if following and is_joined else None)
            if value is not values[0] and not is_against and not re.match(r"\s*(?:with|in|for|among|at|on) ", tail):
                return
            for statement in self._stated(mention, value, unit, f"{heads}, {tail}", near):
                yield replace(statement, is_against=is_against)
            if not (joint and is_joined):
                return
            is_against = bool(wording.VERSUS.fullmatch(joint[0]))
            # Whom the sentence is about holds for both arms, but the first arm's name does not.
            shared = re.search(r"(?i)\b(?:in|among) .*", f"{lead} {sides[0]}") if not sides[1:] else None
            shared_words = shared[0] if shared and not re.search(r"\b(?:group|arm)\b", shared[0]) else ""
            heads = f"{shared_words}, {''.join(sides[1:])}, {between[joint.end() :]}"

    def _in_turn(self) -> Iterator[Statement]:
        """As in "ORR and DCR were 45% and 80%, respectively", or "45% and 20% with A and B, respectively"."""
        end = self._text.index("respectively")
        named, values = [m for m in self._named if m.start < end], [v for v in self._values if v.start() < end]
        if not (named and values[1:] and named[-1].stop < values[0].start()):
            return
        gap, tail = self._text[named[-1].stop : values[0].start()], self._text[values[-1].end() : end]
        if len(named) == len(values):
            sides = [f"{gap}, {tail}"] * len(values)
        elif not named[1:] and (listed := wording.LISTED.search(tail) or wording.LISTED.search(gap)):
            sides = [f"with {side}" for side in re.split(r",? (?:and|versus|vs\.?) |, ", listed[1])]
            named *= len(values)
        else:
            return
        if (
            len(sides) == len(values)
            and wording.LINK.search(gap.strip())
            and not wording.ANOTHER_THING.search(gap.replace("and the", ""))
        ):
            for mention, value, about in zip(named, values, sides, strict=True):
                near = self._text[: values[0].start()]
                yield from self._stated(mention, value, value["unit"] or values[-1]["unit"], about, near)

    def _clause(self, start: int) -> str:
        stop = next((mention.start for mention in self._named if mention.start > start), None)
        rest = " " + self._text[start:stop].lstrip(" )]")
        return wording.CLAUSE_END.split(rest, maxsplit=1)[0]

    def _stated(
        self, mention: Mention, value: re.Match[str], unit: str | None, about: str, near: str
    ) -> Iterator[Statement]:
        if value["unreached"]:
            return
        if not (read := measured(mention, value["number"], unit, self._timepoint(mention, value), near, about)):
            return
        statistic, timepoint, *_ = read
        if len({name for name, _ in self._times}) < 2 or timepoint or statistic == "median":
            yield Statement(mention.name, *read, *value.span(), self._opening, about)

    def nearest(self) -> Iterator[Statement]:
        """Each value as that of the endpoint nearest to it, whatever the words between. It takes a second opinion."""
        if "respectively" in self._text:
            return
        for previous, value, following in zip(
            [None, *self._values], self._values, [*self._values[1:], None], strict=False
        ):
            since, until = previous.end() if previous else 0, following.start() if following else len(self._text)
            behind = next((m for m in reversed(self._named) if m.stop <= value.start()), None)
            ahead = next((m for m in self._named if value.end() <= m.start < until), None)
            is_taken = behind and behind.stop < since
            if ahead and (not behind or (is_taken and not wording.NEXT.search(self._text, value.end(), ahead.start))):
                mention, gap, tail = ahead, self._text[value.end() : ahead.start], self._clause(ahead.stop)
                lead, is_against = f"{self._text[since : value.start()] if since else ''}, {gap}", False
            elif behind:
                mention, gap, tail = behind, self._text[behind.stop : value.start()], self._clause(value.end())
                sides = wording.VERSUS.split(self._text[max(since, behind.stop) : value.start()])
                is_against = bool(is_taken and sides[1:])
                lead = wording.NEXT.split(sides[-1])[-1] if is_taken else sides[0]
                if is_taken and not is_against and not re.match(r"\s*(?:with|in|for|among|at|on) ", tail):
                    continue
            else:
                continue
            if len(gap) <= 2 * _LONGEST_GAP and not wording.ANOTHER_MEASURE.search(gap):
                about = f"{lead}, {wording.VERSUS.split(tail)[0]}"
                unit = value["unit"] or (following["unit"] if following else None)
                near = self._text[: max(value.start(), mention.stop)]
                if mention.scale == "change" or not wording.A_GAIN.search(f"{gap} {tail[:20]}"):
                    yield from (
                        replace(s, is_against=is_against) for s in self._stated(mention, value, unit, about, near)
                    )

    def _timepoint(self, mention: Mention, value: re.Match[str]) -> str | None:
        """The sentence's only one, or else that which follows the value or stands by the endpoint."""
        if len({name for name, _ in self._times}) == 1:
            is_anothers = any(0 <= m.start - self._times[0][1].end() <= 1 for m in self._named if m != mention)
            return None if is_anothers and mention.scale != "time" else self._times[0][0]
        after = [
            n for n, m in self._times if m.start() >= value.end() and not self._text[value.end() : m.start()].strip()
        ]
        beside = [n for n, m in self._times if mention.start - 2 <= m.end() <= value.start()]
        return next(iter(after), beside[0] if len(beside) == 1 else None)

    def hazards(self, values: list[Statement]) -> list[Statement]:
        found = []
        for hazard in self._hazards if "respectively" not in self._text else ():
            earlier = [m for m in self._named if m.start < (hazard.end() if hazard["event"] else hazard.start())]
            risk = re.findall(
                r"(?i)\brisk of ([a-z ]{5,40}?)(?= by | ?\(| with | versus | compared )", self._text[: hazard.start()]
            )
            event = hazard["event"] or (risk[-1] if risk else "")
            name = next(
                (name for name, pattern in wording.EVENTS.items() if re.fullmatch(pattern, event.strip())), None
            )
            if not name and earlier and earlier[-1].scale == "time":
                is_listed = earlier[1:] and re.fullmatch(
                    r",? (?:and|or) ", self._text[earlier[-2].stop : earlier[-1].start]
                )
                is_named = not hazard["event"] or earlier[-1].start > hazard.start()
                name = earlier[-1].name if is_named and not is_listed else None
            if name:
                since = earlier[-1].stop if earlier else 0
                whose = [v.about for v in values if v.endpoint == name and not v.is_against and v.stop < hazard.start()]
                about = whose[0] if whose else wording.VERSUS.split(self._text[since : hazard.start()])[0]
                about += f", {self._clause(hazard.end())}"
                estimate, span = as_number(hazard["number"]), hazard.span("number")
                found.append(Statement(name, "hazard ratio", None, estimate, None, *span, self._opening, about))
        return found


def as_number(printed: str) -> float:
    return float(re.sub("[−–]", "-", printed).replace("·", "."))
