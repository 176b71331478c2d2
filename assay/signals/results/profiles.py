"""What a text must say to be about one trial, and which trial each of its sentences is about."""

import json
import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from assay.evidence import drugs, endpoints, indications
from assay.model.identifiers import short_name

CONTROL_ARMS = ("ACTIVE_COMPARATOR", "PLACEBO_COMPARATOR", "SHAM_COMPARATOR", "NO_INTERVENTION")

_NCT = re.compile(r"\bNCT\d{8}\b")
_NAME = (
    r"[A-Z][A-Za-z]{0,12}[A-Z][A-Za-z\d]{0,12}(?:[-‐‑][A-Za-z]{0,12}\d{0,4}[A-Za-z]?\b){0,2}(?: \d{1,3}\b(?![.,]\d|%))?"
)
_PHASE = r"[Pp]hase [1-4I]{1,3}[ab]?(?:/[1-4I]{1,3}[ab]?)?"
_CALLED = re.compile(
    rf"(?<![\w-])(?P<before>{_NAME})[®™]? (?:{_PHASE} )?(?:clinical |pivotal )?(?:[Tt]rial|[Ss]tudy)\b"
    rf"|\b(?:[Tt]rial|[Ss]tudy),? \(?(?P<after>{_NAME})(?=[,);])"
    rf"|(?<![\w-])(?P<numbered>[A-Z][A-Za-z]{{3,12}}[A-Z]-[A-Za-z]{{0,12}}\d{{1,3}})\b"
)
_NO_NAME = re.compile(
    r"I{1,3}[ab]?|IV|US|EU|UK|FDA|PK|MAD|SAD|OLE|FIH|IND|RCT|POC|NCT\d+|COVID.*|RECIST.*|(?i:phase).*"
)
_IN_TITLE = re.compile(r"(?:^|[(/] ?)([A-Z][A-Za-z]{4,}[- ]?[A-Za-z]{0,12}\d{1,3})(?=[:)/])")
_BEFORE_NUMBER = re.compile(
    rf"(?<![\w-])({_NAME})(?: (?:clinical )?(?:trial|study))?[ ,;(]{{1,3}}(?:ClinicalTrials\.gov[\w ]{{0,12}}[,:]? )?$"
)
_WORD = re.compile(r"[A-Za-z][\w-]*\w(?: \d{3,}\b(?! ?[mµμ]?g))?")
_SHORTEST_MEASURE = 12


@dataclass
class Profile:
    nct_id: str
    names: list[str] = field(default_factory=list)
    sponsor: str | None = None
    title: str = ""
    diseases: list[str] = field(default_factory=list)
    own_endpoints: list[str] = field(default_factory=list)
    spellings: dict[str, str] = field(default_factory=dict)
    """Each of its drugs, by each spelling."""
    lead: set[str] = field(default_factory=set)
    """The drugs that tell its experimental regimen, if it has only one."""
    controls: int = 0
    is_registered: bool = False

    @property
    def is_basket(self) -> bool:
        return len(self.diseases) > 1 or self.diseases == [indications.SOLID_TUMOURS]

    def drugs_in(self, text: str) -> dict[str, str]:
        """The drug that each word names, be it one of the trial's or only spelt like a drug."""
        found = {}
        for match in _WORD.findall(text):
            for word in dict.fromkeys([match, *re.split(r"-(?=[A-Za-z])", match.split()[0])]):
                if drug := self.spellings.get(drugs.spelling(word)):
                    found[word] = drug.lower()
                elif drugs.is_generic(word) or (drugs.is_code(word) and not endpoints.mentions(word)):
                    found[word] = word.lower()
        return found


def profile(row: Any) -> Profile:
    """From a row of `stg_trial_profiles`."""
    conditions, measures, arms, spellings = (
        json.loads(listed or "null") or [] for listed in (row.conditions, row.measures, row.arms, row.spellings)
    )
    tested: defaultdict[str, set[str]] = defaultdict(set)
    controls: defaultdict[str, set[str]] = defaultdict(set)
    for arm_no, arm_type, drug in arms:
        (controls if arm_type in CONTROL_ARMS else tested)[arm_no].update([drug.lower()] if drug else [])
    regimens = {frozenset(given) for given in tested.values() if given}
    own = (name for name, scale in map(endpoints.registered, measures) if scale == "own")
    return Profile(
        row.nct_id,
        names=list(dict.fromkeys(filter(None, [row.acronym, *_IN_TITLE.findall(row.title)]))),
        sponsor=row.sponsor,
        title=row.title,
        diseases=indications.of_trial(conditions, row.title),
        own_endpoints=[name for name in own if len(name) >= _SHORTEST_MEASURE],
        spellings=dict(spellings),
        lead=set(*regimens).difference(*controls.values()) if len(regimens) == 1 else set(),
        controls=len(controls),
        is_registered=True,
    )


class Naming:
    """The trials that one document names."""

    def __init__(self, text: str, profiles: Iterable[Profile]) -> None:
        squeezed, numbered = drugs.spelling(text), set(_NCT.findall(text))
        meant: defaultdict[str, set[str]] = defaultdict(set)
        for trial in profiles:
            for name in (name for name in trial.names if drugs.spelling(name) in squeezed):
                # Many trials share an acronym, so the document must bear it out.
                marks = [*trial.spellings, drugs.spelling(short_name(trial.sponsor or "").partition(" ")[0])]
                if trial.nct_id in numbered or any(mark in squeezed for mark in marks if len(mark) > 3):
                    meant[name].add(trial.nct_id)
        for number in _NCT.finditer(text):
            if (before := _BEFORE_NUMBER.search(text, max(0, number.start() - 90), number.start())) and _is_name(
                before[1]
            ):
                meant[before[1]] = {number[0]}
        self._known = [(_pattern(name), min(trials)) for name, trials in meant.items() if len(trials) == 1]

    def trials(self, sentence: str) -> set[str]:
        """NCT numbers, and the names of any trials whose numbers are not known."""
        found = set(_NCT.findall(sentence))
        for pattern, nct_id in self._known:
            sentence, count = pattern.subn("this", sentence)
            found.update([nct_id] if count else [])
        called = (match[match.lastgroup or 0] for match in _CALLED.finditer(sentence))
        return found | {drugs.spelling(name) for name in called if _is_name(name)}


def _is_name(name: str) -> bool:
    return not (_NO_NAME.fullmatch(name) or drugs.is_code(name) or indications.split(name)[0])


def _pattern(name: str) -> re.Pattern[str]:
    """ALPHA is not ALPHA-2. One that could be an ordinary word counts only in capitals, or before `trial`."""
    spelt = "[-‐‑– ]?".join(map(re.escape, re.findall(r"[^\W\d_]+|\d+", name)))
    end = r"(?![\w]|[-‐‑–]\w| (?:\d{1,3}|I{1,3})\b(?![.,]\d|%))"
    if re.search(r"\d", name):
        return re.compile(rf"(?i)(?<![\w-]){spelt}(?!\w|[-‐‑–]\w)")
    capitals = rf"|{spelt.upper()}" if len(name) > 3 else ""
    return re.compile(rf"(?<![\w-])(?:{spelt}(?= (?:[Tt]rial|[Ss]tudy)){capitals}){end}")
