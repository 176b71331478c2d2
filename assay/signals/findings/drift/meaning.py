"""What a change means, and so how it ranks. Each rule gives a reading, and the weightiest stands."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from assay.evidence.amounts import Amount, on_page
from assay.model.drift import Kind, Reason
from assay.signals import redline
from assay.signals.findings.drift import dates, figures, topics
from assay.signals.findings.drift.alignment import Change
from assay.signals.findings.drift.reading import Sentence, read
from assay.signals.findings.drift.reports import RISKS, Comparison
from assay.signals.findings.drift.words import telling

_RESULT = re.compile(r"(?i)\b(?:(?:in|de)creased?|compared (?:to|with)|versus|offset|months ended|years? ended)\b")
_MODAL = re.compile(r"\b(?:may|could|might|[Ii]f|can|would)\b")
_ADMITS = re.compile(
    r"(?i)\b(?:(?:has|have),? (?:\w+ly |also |at times |from time to time,? )?"
    r"(?:in the past|been|had|seen|led|made|become|\w{3,}ed)|(?:is|are) (?:currently|now|experiencing)|did (?!not))\b"
)
_ADMITTING = frozenset({"has", "is", "did", "been", "past", "currently", "now"})
_NOT_ADMITTED = re.compile(r"(?i)\b(?:if|whether|may|could|would|to|not|who)\b[^,]{0,30}$")
_OURSELVES = re.compile(r"(?i)\b(?:we|us|our|company)\b")
_ASSURES = re.compile(
    r"(?i)\b(?:do(?:es)? not (?:\w+ )?(?:anticipate|expect|believe)"
    r"|(?:has|have|are|is) not (?:\w+ )?(?:experienced|aware|had|a party))\b"
)
_NAME = re.compile(r"(?<=[a-z,] )[A-Z][\w-]{2,}")
# "May not meet" and "may fail to meet" deny the same.
_DENIALS = topics.NEGATIONS | {"fail", "unable", "without"}
_AUXILIARIES = frozenset(
    ["do", "does", "did", "has", "have", "is", "are", "a", "an", "any", "yet", "currently", "longer"]
)
_OF_THE_INDUSTRY = ("tariffs", "agency cuts", "drug pricing")
_EXPIRY = re.compile(r"(?i)\b(?:patents?|exclusivity)\b.*\bexpir")
_RENAMED = 3
_GRAVE = 0.8


class Reading(NamedTuple):
    materiality: float
    reason: Reason
    label: str
    """What the summary says before it quotes."""
    topic: str | None = None
    at: int = 0
    """Where in the sentence the news stands."""
    amounts: tuple[Amount, Amount] | None = None


class Reader:
    def __init__(self, pair: Comparison, changes: Sequence[Change]) -> None:
        self.pair, self.is_risk = pair, pair.section == RISKS
        earlier = [sentence for report in pair.earlier for sentence in read(report)]
        self.known = set().union(*(sentence.words for sentence in earlier))
        self.told = topics.Index([sentence.text for sentence in earlier])
        self.warned = topics.Index([sentence.text for sentence in earlier if sentence.section == RISKS])
        self.tells = topics.Index([sentence.text for sentence in read(pair.new)])
        self.swaps = Counter((change.lost, change.gained) for change in changes)
        self.kinds = {change.sentence: change.kind for change in changes}
        self.under = Counter((change.sentence.heading, change.kind) for change in changes)
        self.sizes = Counter(sentence.heading for report in (pair.old, pair.new) for sentence in read(report))

    def read(self, change: Change) -> Reading:
        old, new = change.old, change.new
        readings = [Reading(0.05, "wording", change.kind.capitalize())]
        if old and new:
            readings += [*self._dates(old, new), *self._amounts(old, new), *self._turns(change, old, new)]
        readings += [*self._topics(change, new), *self._words(change, new)] if new else self._removed(change.sentence)
        best = max(readings, key=lambda reading: reading.materiality)
        return best._replace(materiality=round(min(best.materiality, 0.98), 3))

    def is_whole_risk(self, sentence: Sentence, kind: Kind) -> bool:
        """Whether the heading over a sentence came or went, and most of what stands under it too."""
        heading = sentence.heading
        if not (self.is_risk and heading and self.kinds.get(heading) == kind != "reworded"):
            return False
        return self.under[heading, kind] >= max(2, 0.6 * self.sizes[heading])

    def _topics(self, change: Change, new: Sentence) -> Iterator[Reading]:
        if not topics.mentions(new.text):
            return
        had = {mention.topic: mention for mention in topics.mentions(change.old.text)} if change.old else {}
        only_redated = not (change.lost or change.gained)
        # Of a paragraph's sentences, the one that says what happened and when should lead.
        plain = 0.02 * (not _MODAL.search(new.text)) + 0.02 * bool(re.search(r"\b20\d\d\b|recently", new.text))
        plain -= 0.15 * ("offset by" in new.text)
        for topic, at, is_fact, is_over in topics.mentions(new.text):
            was = had.get(topic)
            if is_fact and only_redated and change.old and topics.happened_again(change.old.text, new.text):
                yield Reading(topic.weight - 0.1, "event", f"New date on {topic.name}", topic.name, at)
            elif is_fact and not (was and was.is_fact and was.is_over == is_over):
                # It is less of an event where the like has been told of, and none where this one has.
                told = [text for text, mention in self.told.of(topic) if mention.is_fact and mention.is_over == is_over]
                repeated = any(_overlap(new.words, telling(text)) >= 0.5 for text in told)
                weight = min(topic.weight, 0.7 if is_over else 1) * (0.45 if repeated else 0.9 if told else 1)
                # Every company reports the same change in the law.
                weight -= 0.12 * (topic.name in _OF_THE_INDUSTRY and not _OURSELVES.search(new.text))
                yield Reading(weight + plain, "event", f"New on {topic.name}", topic.name, at)
            elif (
                not was
                and self.is_risk
                and self.pair.has_base
                and topic.is_feared
                and not topics.is_denied(new.text, at)
            ):
                weight = min(topic.weight, 0.7) - (0.3 if self.warned.of(topic) else 0.1) + self._novelty(change)
                yield Reading(weight, "topic", f"New warning on {topic.name}", topic.name, at)

    def _words(self, change: Change, new: Sentence) -> Iterator[Reading]:
        novelty, stated = self._novelty(change), 0.08 * (not change.old and topics.is_fact(new.text))
        if new.is_heading and self.is_whole_risk(new, "added"):
            label = "New risk factor" if self.pair.has_base else "Risk factor added or updated"
            yield Reading(0.62 + novelty, "new risk", label)
        if change.old and self.swaps[change.lost, change.gained] >= _RENAMED:
            return
        if self.is_risk and self.pair.has_base and not self.known.issuperset(change.gained):
            names = [name for name in _NAME.finditer(new.text) if not self.known.issuperset(telling(name[0]))]
            if names:
                weight = 0.32 + stated + novelty + 0.02 * min(len(names), 3)
                yield Reading(weight, "new risk", "Named for the first time (risk factors)", at=names[0].start())
        if change.old:
            size = sum(word.isalpha() for word in (*change.lost, *change.gained))
            at = next((at for word in change.gained if (at := new.text.lower().find(word)) >= 0), 0)
            yield Reading((0.16 if self.is_risk else 0.1) + 0.015 * min(size, 10), "wording", "Reworded", at=at)
        elif self.is_risk or not _RESULT.search(new.text):
            yield Reading((0.3 if self.is_risk else 0.2) + stated + novelty, "wording", "Added")

    def _removed(self, old: Sentence) -> Iterator[Reading]:
        assures = _ASSURES.search(old.text)
        mentions = topics.mentions(old.text, 0 if assures or old.is_heading else _GRAVE)
        if old.is_heading and self.is_whole_risk(old, "removed"):
            yield Reading(0.5 + 0.08 * bool(mentions), "dropped risk", "Risk factor dropped")
        for topic, at, is_fact, _ in mentions:
            if assures and topic.is_feared:
                yield Reading(min(topic.weight, 0.7), "negation", f"Assurance on {topic.name} dropped", topic.name, at)
            elif is_fact and topic.weight >= _GRAVE and not any(mention.is_fact for _, mention in self.tells.of(topic)):
                yield Reading(topic.weight - 0.35, "topic", f"No longer tells of {topic.name}", topic.name, at)
        if assures:
            yield Reading(0.42, "negation", "Assurance dropped")
        yield Reading(0.25 if self.is_risk else 0.12, "wording", "Removed")

    def _turns(self, change: Change, old: Sentence, new: Sentence) -> Iterator[Reading]:
        """A few words that turn a sentence around."""
        admits = (
            self.is_risk
            and not _ADMITTING.isdisjoint(change.gained)
            and _MODAL.search(old.text)
            and _count(_ADMITS, new) > _count(_ADMITS, old)
        )
        denials = sum(word in _DENIALS for word in new.words) - sum(word in _DENIALS for word in old.words)
        if not (admits or denials) or _overlap(old.words, new.words) < 0.6:
            return
        size = sum(word.isalpha() for word in (*change.lost, *change.gained))
        mention = next((each for each in topics.mentions(new.text) if each.topic.is_feared), None)
        topic, gravity = (mention.topic.name, mention.topic.weight / 8) if mention else (None, 0)
        for edit in redline.edits(old.text, new.text):
            for match in _ADMITS.finditer(new.text, edit.new_place.start) if admits else ():
                if (at := match.start()) < edit.new_place.stop and not _NOT_ADMITTED.search(new.text, 0, at):
                    is_own = bool(_OURSELVES.search(new.text, max(0, at - 40), match.end() + 40))
                    weight = 0.48 + 0.1 * is_own + gravity - 0.008 * max(0, size - 8)
                    yield Reading(weight, "became fact", "Was hypothetical, now fact", topic, at)
            keys = {word.key for word in (*edit.old, *edit.new)}
            is_flip = topics.NEGATIONS & keys and keys <= topics.NEGATIONS | _AUXILIARIES
            if denials and is_flip and size <= 8 and not _MODAL.search(new.text, 0, edit.new_place.start):
                label = "Now denied" if denials > 0 else "No longer denied"
                yield Reading(0.55 + 2 * gravity, "negation", label, topic, edit.new_place.start)

    def _dates(self, old: Sentence, new: Sentence) -> Iterator[Reading]:
        move = dates.moved(old.text, self.pair.old.written_on, new.text, self.pair.new.written_on)
        was = figures.horizon(old.text)
        now = was and figures.horizon(new.text)
        if figures.falls_short(new.text) and not figures.falls_short(old.text):
            yield Reading(0.9, "negation", "Cash is no longer said to suffice", "runway")
        elif was and now and was != now and (move or not (dates.dates(was) and dates.dates(now))):
            weight = 0.8 if move and move.new[:2] < move.old[:2] else 0.68
            yield Reading(weight, "date", f"Cash runway was “{was}”, now “{now}”", "runway", new.text.find(now))
        elif move:
            # With one name for another, it is the same form of words about another drug.
            unrelated = _has_own_name(old, new) and _has_own_name(new, old)
            # A date that went with its clause was that of another event.
            unrelated |= not dates.replaces(move, old.text, new.text)
            is_news = move.promised and not unrelated and _overlap(old.words, new.words) >= 0.75
            weight = (0.62 if move.new[:2] > move.old[:2] else 0.4) if is_news else 0.2
            if is_news and _EXPIRY.search(new.text):
                weight = 0.72 if move.new[:2] < move.old[:2] else 0.55
            label = f"Date moved from {move.old.printed} to {move.new.printed}" if not unrelated else "Reworded"
            yield Reading(weight, "date" if not unrelated else "wording", label, at=move.new.start)

    def _amounts(self, old: Sentence, new: Sentence) -> Iterator[Reading]:
        if moved := figures.amount(old.text, new.text):
            name, weight, before, after = moved
            weight *= min(1, 0.6 + float(max(before.value, after.value)) / self._size)
            label = f"{name} went from {before.printed} to {after.printed}"
            yield Reading(weight, "amount", label, None, after.position, (before, after))
        elif (bound := figures.bound(old.text, new.text)) and _overlap(old.words, new.words) >= 0.8:
            yield Reading(0.48, "amount", f"Was “{bound[0]}”, now “{bound[1][0]}”", at=bound[1].start())

    def _novelty(self, change: Change) -> float:
        return 0.012 * min(5, len({word for word in change.gained if word not in self.known and word.isalpha()}))

    @cached_property
    def _size(self) -> float:
        """The company's scale: a large amount among those that its report's sentences give."""
        priced = (sentence.text for sentence in read(self.pair.new) if sentence.section and "$" in sentence.text)
        values = sorted(float(amount.value) for text in priced for amount in on_page(text, {}) if amount.currency)
        return max(1, values[len(values) * 9 // 10]) if values else 1


def _count(pattern: re.Pattern[str], sentence: Sentence) -> int:
    return len(pattern.findall(sentence.text))


def _has_own_name(sentence: Sentence, other: Sentence) -> bool:
    return any(name not in other.text for name in _NAME.findall(dates.blanked(sentence.text)))


def _overlap(one: Sequence[str], other: Sequence[str]) -> float:
    """The share of the shorter sentence's words that the longer has."""
    return len(set(one) & set(other)) / max(1, min(len(set(one)), len(set(other))))
