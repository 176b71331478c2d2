"""What executives have begun to say, and have stopped saying, against their own earlier calls."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import Any, Literal

import pandas as pd
from rapidfuzz import fuzz, process

from assay.evidence.drugs import Drugs, is_code, is_generic
from assay.model.answers import CallPhrase, Category
from assay.signals.findings import as_frame
from assay.signals.findings.calls.mentions import TERMS, Call, Mention
from assay.signals.findings.calls.speech import quoted, stem, words
from assay.signals.timelines import rows_of

_QUARTERS_COMPARED, _FEWEST_CALLS = 4, 2
# Mentions that make a topic new, and the mean for each earlier call that makes its absence telling.
_NEW: dict[Category, int] = {"warning": 2, "metric": 3, "drug": 3, "name": 4, "phrase": 5}
_USUAL: dict[Category, float] = {"metric": 2, "drug": 2.5, "warning": 3, "name": 3.5, "phrase": 5}
# Two calls are a small sample of how a company talks, so they need this much more.
_THIN_HISTORY = 1.4
# Likeness from which one name is taken for a mishearing of another.
_MISHEARD = 80
_LAUNCHED = re.compile(r"\b(?:approv|launch|brand name)")


def call_phrases(speech: pd.DataFrame, aliases: pd.DataFrame) -> pd.DataFrame:
    """Each call's topics, with their counts, and whether they are new or dropped."""
    return as_frame(CallPhrase, _phrases(speech, rows_of(aliases)))


def _phrases(speech: pd.DataFrame, aliases: list[Any]) -> Iterator[CallPhrase]:
    for company_key, turns in speech.groupby("company_key"):
        calls = [Call(rows_of(own)) for _, own in turns.groupby("call_id")]
        calls.sort(key=lambda call: (call.first.held_on, call.first.call_id))
        names = [(row.valid_from, row.name, row.other) for row in aliases if row.company_key == company_key]
        for at, call in enumerate(calls):
            earlier = [before for before in calls[:at] if before.valid_from <= call.valid_from]
            drugs = Drugs((name, other) for since, name, other in names if since <= call.valid_from)
            comparison = Comparison(call, earlier, drugs)
            for code, brand in list(comparison.renamings()):
                drugs.join(code, brand)
                names.append((call.valid_from, code, brand))
            yield from {phrase.phrase: phrase for phrase in comparison.phrases()}.values()


class Comparison:
    """A call beside those that were public before it."""

    def __init__(self, call: Call, earlier: list[Call], drugs: Drugs) -> None:
        self.call, self.earlier, self.drugs = call, earlier, drugs
        quarter = call.first.quarter_no
        # A conference, half a call or a call of years ago shows that a thing was said, but not what is usual.
        whole = [each for each in earlier if quarter and each.first.quarter_no and each.is_whole]
        self.usual = [each for each in whole if 0 < quarter - each.first.quarter_no <= _QUARTERS_COMPARED]
        self._people = call.people.union(*(each.people for each in earlier))
        self._lower_case = call.lower_case.union(*(each.lower_case for each in earlier))
        self._said_before = set[str]().union(*(each.heard for each in earlier))

    def renamings(self) -> Iterator[tuple[str, str]]:
        """A code or generic name that gives way to a brand at its launch, though nobody says that they are one.

        They are taken for one drug if a phrase, such as its indication, is seldom said without one or the other.
        """
        if not self.usual:
            return
        gone = [
            spelling
            for spelling, said in self.usual[-1].said.items()
            if (is_code(said[0].wording) or is_generic(said[0].wording)) and self._is_absent(self.drugs.names(spelling))
        ]
        for brand, said in sorted(self.call.said.items(), key=lambda entry: -len(entry[1])):
            fresh = re.fullmatch("[A-Z][A-Za-z]{4,}", said[0].wording) and self._is_unheard(self.drugs.names(brand))
            if not (fresh and brand not in self._lower_case and any(_LAUNCHED.search(m.sentence) for m in said)):
                continue
            now = _companions(brand, [self.call])
            if len(alike := [code for code in gone if now & _companions(code, self.usual)]) == 1:
                gone.remove(alike[0])
                yield alike[0], brand

    def phrases(self) -> Iterator[CallPhrase]:
        done: set[str] = set()
        for call in (self.call, *self.usual[-1:]):
            for spelling, said in sorted(call.said.items()):
                if spelling not in done and (category := self._category(spelling, said)):
                    spellings = TERMS[spelling].spellings if spelling in TERMS else self.drugs.names(spelling)
                    done |= spellings
                    if phrase := self._phrase(spellings, category):
                        yield phrase

    def _category(self, spelling: str, said: list[Mention]) -> Category | None:
        """None for what is no topic: a number, a person, or a word said in passing."""
        wording = said[0].wording
        if spelling in TERMS:
            return TERMS[spelling].category
        if spelling in self.drugs or is_code(wording) or is_generic(wording):
            return "drug"
        if len(said) < 2 or spelling.isdigit() or self._people.intersection(map(stem, words(wording))):
            return None
        if " " not in wording and spelling not in self._lower_case:
            opens = all(mention.sentence.startswith(mention.wording) for mention in said)
            return "name" if len(spelling) > 2 and not opens else None
        return "phrase" if len(said) > 2 and " " in wording else None

    def _phrase(self, spellings: frozenset[str], category: Category) -> CallPhrase | None:
        said, asked = self.call.mentions(spellings), self.call.mentions(spellings, by_analysts=True)
        before = [call.mentions(spellings) for call in self.usual]
        trend = self._trend(spellings, category, said, before)
        if not (said or trend):
            return None
        own = said or before[-1]
        wording = Counter(re.sub("['’]s$", "", mention.wording) for mention in own).most_common(1)[0][0]
        # The finding quotes this wording, so the cited sentence must have it.
        example = _fullest([mention for mention in own if re.sub("['’]s$", "", mention.wording) == wording])
        shown, earlier = (_fullest(asked), example) if asked and not said else (example, None)
        return CallPhrase(
            company_key=self.call.first.company_key,
            call_id=self.call.first.call_id,
            doc_id=self.call.first.doc_id,
            fiscal_period=self.call.first.fiscal_period,
            phrase=wording,
            category=category,
            mentions=len(said),
            in_remarks=_prepared(said),
            by_analysts=len(asked),
            earlier_calls=len(before),
            earlier_mentions=sum(map(len, before)),
            earlier_in_remarks=sum(map(_prepared, before)),
            trend=trend,
            locator=_locator(shown),
            quote=quoted([shown.sentence]) if trend else None,
            before_locator=_locator(earlier) if earlier else None,
            before_quote=quoted([earlier.sentence]) if earlier else None,
            claim_class=self.call.first.claim_class,
            valid_from=self.call.valid_from,
        )

    def _trend(
        self, spellings: frozenset[str], category: Category, said: list[Mention], before: list[list[Mention]]
    ) -> Literal["new", "dropped"] | None:
        if len(before) < _FEWEST_CALLS:
            return None
        named = category in ("drug", "name")
        doubt = _THIN_HISTORY if len(before) == _FEWEST_CALLS and category not in ("drug", "warning") else 1
        if said:
            # One speaker's run on a phrase is a figure of speech.
            spread = category != "phrase" or len({mention.turn.speaker for mention in said}) > 1
            if len(said) < doubt * _NEW[category] or not spread or not self._is_unheard(spellings):
                return None
            return (
                None
                if named and _sounds_like(spellings, self._said_before - self._lower_case - self.call.heard)
                else "new"
            )
        # A short call has less room for everything.
        room = min(1, self.call.length.total() * len(before) / sum(call.length.total() for call in self.usual))
        regular = all(before[-3:]) and room * sum(map(len, before)) / len(before) >= doubt * _USUAL[category]
        # What only analysts ever brought up was not the company's to drop.
        if not (regular and self.call.is_whole and any(map(_prepared, before)) and self._is_absent(spellings)):
            return None
        return (
            None
            if named and _sounds_like(spellings, self.call.heard - self._lower_case - self._said_before)
            else "dropped"
        )

    def _is_unheard(self, spellings: frozenset[str]) -> bool:
        return self._said_before.isdisjoint(_with_numbers(spellings))

    def _is_absent(self, spellings: frozenset[str]) -> bool:
        return self.call.heard.isdisjoint(_with_numbers(spellings))


def _with_numbers(spellings: frozenset[str]) -> set[str]:
    return {*spellings, *(code[1] for each in spellings if (code := re.fullmatch(r"[a-z]{1,5}(\d{3,})", each)))}


def _sounds_like(spellings: frozenset[str], others: set[str]) -> bool:
    """Codes and acronyms that differ in one place are different things."""
    return any(
        process.extractOne(spelling, others, scorer=fuzz.ratio, score_cutoff=_MISHEARD)
        for spelling in spellings
        if spelling.isalpha() and len(spelling) > 5
    )


def _companions(name: str, calls: list[Call]) -> set[str]:
    """The acronyms, and phrases with one, that are said beside a name at least one time in four."""
    beside = {mention.sentence for call in calls for mention in call.said.get(name, ())}
    near, total = Counter[str](), Counter[str]()
    for call in calls:
        for spelling, said in call.said.items():
            if any(word.isupper() for word in said[0].wording.split()):
                total[spelling] += len(said)
                near[spelling] += sum(mention.sentence in beside for mention in said)
    return {spelling for spelling, times in near.items() if 4 * times >= total[spelling]}


def _prepared(mentions: list[Mention]) -> int:
    return sum(mention.turn.part == "remarks" for mention in mentions)


def _fullest(mentions: list[Mention]) -> Mention:
    """The first that says something of it: a list of names does not."""
    return min(mentions, key=lambda mention: mention.sentence.count(",") > 3 or len(mention.sentence) < 60)


def _locator(mention: Mention) -> str:
    return f"{mention.turn.doc_id}#p{mention.turn.page_no}"
