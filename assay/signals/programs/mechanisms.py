"""What a sentence says of how a drug works. The words must be attached to that drug, and not just near it."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from assay.signals.programs.lexicon import Token, tokens
from assay.signals.programs.vocabulary import Mechanism, Target, mechanism_of

CUE = re.compile(
    r"nhibitor\b|gonist\b|nti-(?!trust|kick|corrup|brib|take|dilu)|ntibody|[Bb]ispecific|locker|egrader|odulator|ctivator"
    r"|timulator|tabili[sz]er|nalog(?:ue)?\b|ngager|adioligand|siRNA|RNAi|ntisense|ADC|CAR|TKI|mAb|utologous"
)

# The letters are those of lexicon.py. Every repeat is bounded.
_TARGET = r"(?:a?[TU]f{0,3}(?:\([TU]f?\))?|\([TU]\))f{0,4}"
_TARGETS = rf"{_TARGET}(?:(?:,?[&/]|,)?{_TARGET}){{0,3}}+"
_HEAD = r"H[Hf]{0,4}+(?:\(H\)[Hf]{0,3}+)?+"
_BEFORE_HEAD = rf"(?P<targets>{_TARGETS})o?f{{0,3}}{_HEAD}"
_AFTER_HEAD = rf"{_HEAD}t{{0,3}}od?f{{0,3}}(?P<objects>{_TARGETS})"
# The phrase must not go on to a further target, or turn out to be about something else.
_ENDS = r"(?![m/TUaH]|,?&d?[wf]{0,2}[aTU])"
_ADJECTIVES = r"(?:[wfH,&]{0,12}?[wfH,])??"
_PHRASE = rf"(?P<phrase>{_ADJECTIVES}(?:{_BEFORE_HEAD}|{_AFTER_HEAD}(?!&?w\(|&w)|(?P<bare>a{_TARGETS})(?=\)|$))){_ENDS}"
_NAMED = r"(?P<name>[NwU])g{0,2}(?:\((?P<alias>[NwU])g{0,2}\)g{0,2})?"
_FORMS = {
    "is": re.compile(rf"(?<![&/]){_NAMED}(?:,t)?i[dp]{_PHRASE}"),
    # "lenalidomide, a proteasome inhibitor, and an antibody" is a list.
    "comma": re.compile(rf"{_NAMED},[dp]{_PHRASE}(?!,?&d|,d)"),
    "brackets": re.compile(rf"{_NAMED}\(d?{_PHRASE}(?=[),])"),
    "beside": re.compile(rf"(?P<name>N)(?P<phrase>{_BEFORE_HEAD}){_ENDS}(?!N)"),
    "before": re.compile(
        rf"(?<![N/TUamfH(])(?<!H&)(?<![TU][&,])(?P<phrase>[fH]{{0,4}}{_BEFORE_HEAD})g?"
        r"(?:(?P<name>N)(?![/m])|\((?P<alias>N)\))"
    ),
    "ours": re.compile(rf"p{_PHRASE}w{{0,2}},(?P<name>N)(?![/&m])"),
}
_DESCRIPTION = re.compile(rf"d?{_PHRASE}")
# After these, commas part the drugs that patients have had.
_LISTING = re.compile(r"\b(?:prior|previous\w*|receiv\w+|refractory to|includ\w+|such as|treated with|fail\w+)\b", re.I)
_ALTERNATIVE = re.compile(r",? (?:or|and/or)\b")


class Described(NamedTuple):
    name: str
    mechanism: Mechanism
    start: int
    stop: int


def described(sentence: str) -> Iterator[Described]:
    """Each name with the mechanism that is said of it. A name may be any word, so only a known drug's counts."""
    words = tokens(sentence)
    letters = "".join(word.letter for word in words)
    for form, pattern in _FORMS.items():
        for match in pattern.finditer(letters):
            start, stop = words[match.start()].start, words[match.end() - 1].stop
            in_list = form == "comma" and (_LISTING.search(sentence, 0, start) or _ALTERNATIVE.match(sentence, stop))
            mechanism = _mechanism(words, match)
            # In "A and B (PD-1 and CTLA-4 antibody)" each has one of the targets.
            is_shared = re.search(r"(?:[&/+]|\b(?:and|plus)) ?$", sentence[max(0, start - 6) : start])
            if not mechanism or in_list or (is_shared and form != "ours" and " x " in mechanism.target):
                continue
            names = [words[match.start(group)] for group in ("name", "alias") if match.groupdict().get(group)]
            for name in names:
                is_whole = sentence[name.start - 1 : name.start] != "-"
                if is_whole and (name.letter == "N" or name.stop - name.start > 4):
                    yield Described(sentence[name.start : name.stop], mechanism, start, stop)


def description(text: str) -> Mechanism | None:
    """The mechanism with which a text opens, as a registry's description of one drug does."""
    words = tokens(text)
    match = _DESCRIPTION.match("".join(word.letter for word in words))
    # "Anti-PD-1 antibody pembrolizumab" names its own subject.
    return _mechanism(words, match) if match and not match.string.startswith("N", match.end()) else None


def _mechanism(words: list[Token], match: re.Match[str]) -> Mechanism | None:
    phrase = words[slice(*match.span("phrase"))]
    letters = match["phrase"]
    # An unlisted symbol beside another, with nothing to join them, may be a mutation, a platform or a disease.
    if re.search(r"Uf*a?[TU]|Tf*U|U,|,U", letters) or re.search(r"w&a?[TU]", letters):
        return None
    # A symbol in brackets after a target only abbreviates it.
    targets = [
        word.meaning
        for n, word in enumerate(phrase)
        if isinstance(word.meaning, Target) and not re.search(r"Tf*\($", letters[:n])
    ]
    return mechanism_of(targets, {word.meaning for word in phrase if isinstance(word.meaning, str)})
