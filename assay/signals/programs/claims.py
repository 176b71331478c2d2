"""What a company says of its drugs: that one is its own, how far it has come, and what went wrong."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from assay.evidence.drugs import spelling
from assay.model.programs import PHASES, Topic
from assay.signals.programs.lexicon import names_in

CUE = re.compile(r"\b(?:[Oo]ur|[Ww]e are|[Cc]ompany|[Pp]hase|development of|primary|clinical hold)\b")

# A drug's name is replaced by @ before these are tried.
_OUR = r"(?:our|the company['’]s)"
_OTHERS = r"(?:partner|collaborat|competit|licens|rival|former|of|for|to|in|with|and|or|that|versus|plus|a|an|the|is)"
_ADJECTIVES = rf"(?:(?!{_OTHERS}(?:ors?|ers?|ees?|ion)?\b)[\w/.()-]+,? ){{0,9}}?"
_DRUG = (
    r"(?:candidate|product|drug|medicine|asset|compound|molecule|therapy|vaccine|program|inhibitor|(?:ant)?agonist"
    r"|antibody|degrader|modulator|conjugate|ADC)"
)
_ALIAS = r"[®™]?(?: \([^()]{1,60}\))?"
_PHASE = r"phase (?P<phase>[123]|I{1,3})[ab]?(?:/(?P<next>[23]|I{2,3})[ab]?)?\b"
_TRIAL = rf"(?:[\w-]+,? ){{0,3}}?{_PHASE} (?:[\w-]+ ){{0,3}}?(?:trials?|stud(?:y|ies)) (?:of|evaluating|for) @"
_CLAIMS: list[tuple[Topic, str]] = [
    ("own", rf"\b{_OUR} {_ADJECTIVES}{_DRUG}(?:,| is)? @(?!['’-])"),
    ("own", rf"@{_ALIAS}(?:,| is) {_OUR} {_ADJECTIVES}{_DRUG}\b(?!['’]s)"),
    ("own", r"\bwe are (?:currently |also )?(?:developing|advancing|commercializing) @(?!['’-])"),
    (
        "own",
        r"\bcompany (?:that is )?(?:focused on|developing) (?:the (?:[\w-]+ ){0,3}?development (?:and \w+ )?of )?@",
    ),
    ("own", rf"\b{_OUR} {_TRIAL}(?!.{{0,12}}?(?:in combin|plus|\+|and |with ))"),
    (
        "phase",
        rf"\b(?:{_OUR}|conducting an?|initiated an?|completed an?) {_TRIAL}",
    ),
    (
        "discontinued",
        r"\b(?:discontinued|terminated|ceased|(?:decided|decision) to (?:discontinue|terminate|cease)) "
        r"(?:all |the |our )?(?:further )?(?:clinical )?development of @(?![^.;]{0,60}?\b(?:in|for|as)\b)",
    ),
]
_CLAIM_PATTERNS = [(topic, re.compile(pattern, re.I)) for topic, pattern in _CLAIMS]
_LIFTED = r"(?<!not )(?<!yet )\b(?:lifted|removed|released|resolved)\b"
# These may stand anywhere in a sentence that names one drug. The first that fits counts.
_SETBACKS: dict[Topic, re.Pattern[str]] = {
    "hold_lifted": re.compile(rf"{_LIFTED}.{{0,40}}clinical hold|clinical hold.{{0,200}}{_LIFTED}"),
    "clinical_hold": re.compile(
        r"\b(?:placed|put|imposed|issued|remains?|is currently)\b.{0,120}?\b(?:on|a) (?:full |partial )?clinical hold"
    ),
    "missed_primary_endpoint": re.compile(
        r"\b(?:did not (?:meet|achieve|reach)|failed to (?:meet|achieve|reach)|missed) (?:[\w-]+ ){0,4}?"
        r"(?:co-)?primary (?:efficacy )?end ?points?"
    ),
}
_UNREAL = re.compile(
    r"\b(?:[Ii]f|may|might|could|would|should|unless|whether|plan\w*|expect\w*|intend\w*|anticipat\w+|propos\w+|will"
    r"|prepar\w+|potential|future|upcoming|never|competitors?|not been|until)\b"
)
_NUMERALS = {"I": "1", "II": "2", "III": "3"}


class Claim(NamedTuple):
    name: str
    topic: Topic
    phase: str
    start: int
    stop: int


def claims(sentence: str) -> Iterator[Claim]:
    names = list(names_in(sentence))
    is_real = not _UNREAL.search(sentence)
    for name in names:
        drug = sentence[name.start : name.stop]
        masked = f"{sentence[: name.start]}@{sentence[name.stop :]}"
        for topic, pattern in _CLAIM_PATTERNS:
            if (topic == "own" or is_real) and (match := pattern.search(masked)):
                phase = _phase(match[0]) if topic == "phase" else ""
                yield Claim(drug, topic, phase, match.start(), match.end() + len(drug) - 1)
    # A name in brackets is another name of the drug before it.
    drugs = {spelling(sentence[n.start : n.stop]) for n in names if sentence[n.start - 1 : n.start] != "("}
    if is_real and len(drugs) == 1:
        for topic, pattern in _SETBACKS.items():
            if match := pattern.search(sentence):
                name = next(n for n in names if spelling(sentence[n.start : n.stop]) in drugs)
                start, stop = min(name.start, match.start()), max(name.stop, match.end())
                yield Claim(sentence[name.start : name.stop], topic, _phase(sentence), start, stop)
                break


def _phase(text: str) -> str:
    """As the registry spells it. Empty unless the text names just one."""
    phases = {
        "/".join(f"PHASE{_NUMERALS.get(number.upper(), number)}" for number in numbers if number)
        for numbers in re.findall(_PHASE, text, re.I)
    }
    return phases.pop() if len(phases) == 1 and phases <= set(PHASES) else ""
