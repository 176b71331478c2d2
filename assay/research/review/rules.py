"""The three veto rules. Each measures a finding whose names are masked, and holds that to a threshold."""

import math
import re
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import NamedTuple

from assay.model.sentences import Quantity, Sentence, Source
from assay.research.review.shapes import Outcome, Rule, Trial
from assay.research.review.sizes import Size, dollars_in
from assay.research.review.texts import Headline, Wording, words_of
from assay.signals.prose import Prose

NAMES: dict[Rule, str] = {
    "too_small": "too small against the company's size",
    "boilerplate": "boilerplate that peers share",
    "headline": "already in the company's own headlines",
}


def _threshold(name: str, value: float, unit: str) -> Quantity:
    return Quantity.assumed(name, value, unit, "a rule of thumb of Assay's review", threshold=True)


OF_A_YEAR = _threshold("least share of a year's revenue or burn", 0.02, "%")
OF_ITS_WORTH = _threshold("least share of market cap or liquidity", 0.005, "%")
PEER_WORDS = _threshold("share of words that makes a peer's sentence the same", 0.6, "%")
HEADLINE_WORDS = _threshold("share of words that makes a headline the same", 0.7, "%")
HEADLINE_SUM = _threshold("gap within which a headline's sum is the same", 0.02, "%")

# A finding of this materiality changes a thesis, whatever sum stands beside it and however standard its words.
_GRAVE = 0.85
_FEWEST_WORDS, _WORDS_BESIDE_A_SUM = 5, 2
_STOCK_WORDING = ("added", "removed", "policy_mention", "policy_statement")
_UNSAID = ("deflection", "dropped_topic", "removed")
_COMPUTED = ("danger_zone_entry", "danger_zone_exit", "tier_change")
_GENRES = {"a release": "releases", "prepared remarks": "prepared remarks", "the top of MD&A": "tops of MD&A"}
_ANNOUNCED = re.compile(r"(?i)(?:\bwe|\bthe company|\[COMPANY-\w+\]) (?:\w+ )?announced\b")


class Case(NamedTuple):
    """All that a rule learns of a finding."""

    kind: str
    materiality: float
    summary: str
    quote: str
    """Empty for a finding that rests on figures."""
    sums: tuple[float, ...]
    """The dollars by which a headline might tell it."""
    stake: Quantity | None


def too_small(case: Case, size: Size | None) -> Trial:
    if not case.stake:
        return _noted("too_small", "not_applicable", "the finding puts no sum of dollars at stake")
    if case.quote and case.materiality >= _GRAVE:
        return _noted("too_small", "not_applicable", "a finding this grave does not turn on its sum")
    if not size:
        return _noted("too_small", "not_covered", "the store knows no revenue, burn, market cap or liquidity")
    share = Quantity.computed("share", "%", "abs(stake) / size", stake=case.stake, size=size.amount)
    least = OF_A_YEAR if size.is_yearly else OF_ITS_WORTH
    shown = str(share) if share.value >= 0.001 else f"{share.value:.3%}"
    text = f"{case.stake.name.capitalize()}: {case.stake}, or {shown} of {size.amount.name}"
    text += f" ({size.amount}{f', to {size.day}' if size.day else ''}). Assumed threshold: {least}."
    sentence = Sentence(text=text, quantities=(share, least), dates=(size.day,) if size.day else ())
    return Trial(rule="too_small", outcome="veto" if share.value < least.value else "pass", sentence=sentence)


def boilerplate(case: Case, peers: Callable[[], Mapping[str, Wording]]) -> Trial:
    """An alias counts as a word that no peer shares, so a sentence about named things is seldom boilerplate."""
    words = words_of(case.quote)
    if case.kind not in _STOCK_WORDING or case.stake or len(words) < _FEWEST_WORDS:
        return _noted("boilerplate", "not_applicable", "the finding is the company's own figure, event or answer")
    if case.materiality >= _GRAVE:
        return _noted("boilerplate", "not_applicable", "standard words do not make so grave a fact common")
    held = {key: wording for key, wording in peers().items() if wording}
    if not held:
        return _noted("boilerplate", "not_covered", "no other company's risk factors or MD&A are held")
    nearest = [max(wording, key=lambda each: len(words & each[0])) for wording in held.values()]
    nearest.sort(key=lambda each: -len(words & each[0]))
    alike = [_place(sentence) for said, sentence in nearest if len(words & said) >= PEER_WORDS.value * len(words)]
    sharing = Quantity.counted("peers that share it", (source.locator for source in alike))
    compared = Quantity.counted("peers compared", held)
    share, threshold = _shared(words, nearest[0][0]), f"Assumed threshold: {PEER_WORDS}"
    if not alike:
        measured = f"the nearest sentence of any peer ({compared} read) has {share} of its words"
        return _noted("boilerplate", "pass", f"{measured}. {threshold}")
    text = (
        f"Peers that share it: {sharing} of {compared}. One has {share} of its words: “{alike[0].quote}” {threshold}."
    )
    sentence = Sentence(text=text, sources=tuple(alike), quantities=(sharing, compared, share, PEER_WORDS))
    return Trial(rule="boilerplate", outcome="veto", sentence=sentence)


def headline(case: Case, held: Sequence[Headline], hide: Callable[[str], str], own: Source | None) -> Trial:
    if case.kind in _UNSAID:
        return _noted("headline", "not_applicable", "the finding is what the company did not say")
    if case.kind in _COMPUTED:
        return _noted("headline", "not_applicable", "the finding is Assay's own arithmetic")
    if case.kind == "reworded":
        # A headline that has the new date does not say that the date has moved.
        case = case._replace(quote="")
    if not case.quote and not case.sums:
        return _noted("headline", "not_applicable", "the finding is a comparison, with no sum to look for")
    if told := [*_echoes(case, held, hide)]:
        return Trial(rule="headline", outcome="veto", sentence=max(told, key=lambda echo: echo[0])[1])
    if own and case.kind == "subsequent_event" and _ANNOUNCED.search(case.quote):
        said = Sentence.quoting(own.locator, own.quote or "", "The note itself says that the company announced it:")
        return Trial(rule="headline", outcome="veto", sentence=said)
    if not held:
        return _noted("headline", "not_covered", "no release, prepared remarks or MD&A of that time is held")
    sought = [f"{HEADLINE_WORDS} of its words"] * bool(case.quote) + [f"its sum within {HEADLINE_SUM}"] * bool(
        case.sums
    )
    read = Counter(each.genre for each in held)
    note = f"no sentence has {' or '.join(sought)} (assumed). Read: "
    note += ", ".join(f"{plural} ({read[genre]})" for genre, plural in _GENRES.items() if read[genre])
    unheld = " or ".join(plural for genre, plural in _GENRES.items() if not read[genre])
    return _noted("headline", "pass", note + f". No {unheld} of that time are held" * bool(unheld))


def _echoes(case: Case, held: Sequence[Headline], hide: Callable[[str], str]) -> Iterator[tuple[float, Sentence]]:
    words, topic = words_of(case.quote), {word for word in words_of(case.summary) if not word[0].isdigit()}
    for each in held:
        for sentence in each.sentences:
            said, lead = words_of(hide(sentence.text)), f"{each.genre[0].upper()}{each.genre[1:]}"
            if len(words) >= _FEWEST_WORDS and len(words & said) >= HEADLINE_WORDS.value * len(words):
                share, source = _shared(words, said), _place(sentence)
                text = f"{lead}, with {share} of its words: “{source.quote}” Assumed threshold: {HEADLINE_WORDS}."
                yield share.value, Sentence(text=text, sources=(source,), quantities=(share, HEADLINE_WORDS))
            elif len(topic & said) >= _WORDS_BESIDE_A_SUM and _states(sentence.text, case.sums):
                source = _place(sentence)
                text = f"{lead}, with the same sum: “{source.quote}” Assumed threshold: within {HEADLINE_SUM}."
                yield len(topic & said) / len(topic), Sentence(text=text, sources=(source,), quantities=(HEADLINE_SUM,))


def _shared(words: frozenset[str], said: frozenset[str]) -> Quantity:
    found, total = (Quantity.counted("words", sorted(some)) for some in (words & said, words))
    return Quantity.computed("share of its words", "%", "found / total", found=found, total=total)


def _states(text: str, sums: Sequence[float]) -> bool:
    return any(math.isclose(a, b, rel_tol=HEADLINE_SUM.value) for a in sums for b in dollars_in(text))


def _place(sentence: Prose) -> Source:
    return Source(**sentence.place()._asdict())


def _noted(rule: Rule, outcome: Outcome, note: str) -> Trial:
    return Trial(rule=rule, outcome=outcome, note=note)
