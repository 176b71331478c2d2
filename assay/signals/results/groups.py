"""Whose result it is. Two results compete only if their arms and cohorts are the same, so each gets one spelling."""

import re
from typing import NamedTuple

from assay.evidence import indications
from assay.signals.results import populations
from assay.signals.results.profiles import Profile

_LABEL = re.compile(
    r"\b(?i:(cohort|part|arm|group|substudy|dose level|stratum)) ([A-Z]\d?|\d{1,2}[A-Za-z]?|I{2,3})\b(?![.,]\d|%)"
)
_DOSE = re.compile(r"(?i)(?<![\w.])(\d+(?:\.\d+)?)[- ]?(mg/kg|mg|[µμ]g|mcg)\b")
_PEOPLE = r"(?:patients|pts|participants|subjects|those|women|men|adults|adolescents|children|responders)"
_END = r"(?=[,;:()]|\.(?: |$)|$| (?:was|were|had|the|achiev\w+|show\w+|demonstrat\w+|result\w+|median)\b)"
_WHO = re.compile(
    rf"(?i)\b(?:in|among|for|of|at) ((?:(?!\b(?:in|among|for|of)\b)[^,;:()]){{0,70}}?"
    rf"\b(?:{_PEOPLE}|(?:sub)?group|arm|cohort|(?:sub)?population|subset|dose|RP2D|tumou?rs|disease)\b"
    rf"(?:(?<=who) had|(?<=who) were|[^,;:()]){{0,120}}?)(?<! who){_END}"
)
_TRAILING = re.compile(r"(?i)(?:^|, )\s*(?:with|for|on|in|among) ([^,;:()]{2,80})")
_OPENING = re.compile(r"\W*(?:In|For|Among) ([^,;:()]{2,60}?)(?:,| the )")
_NO_GROUP = re.compile(
    r"(?i)\b(?:trial|study|analys[ie]s|data|results?|update|addition|summary|particular|contrast|conclusion|example"
    r"|presentation|poster|abstract|20\d\d)\b|(?-i:[A-Z]{4})"
)
_HISTORY = re.compile(
    r"(?i)\b(?:prior|previous\w*|after|progress(?:ed|ing)|na[iï]ve|refractory|resistant|pretreated)\b"
)
_CONTROL = re.compile(
    r"(?i)\b(?:placebo(?![- ](?:adjusted|corrected|controlled))|control|comparator|standard[- ]of[- ]care|SOC"
    r"|(?<!combination )chemo(?:therapy)?|choice|vehicle|sham)\b"
)
_REGIMEN = re.compile(r"(?i)\b(?:monotherapy|combination)\b")
_ASIDE = re.compile(r"(?i)\b(?:as )?(?:assessed|determined|measured|per|according to|by|as of|data cut)\b.*")
_EVERYONE = re.compile(
    r"(?i)\b(?:overall (?:study |trial )?population|all (?:\w+ ){0,2}patients|ITT|intent\w*.to.treat)|^Overall,"
)
_SUBGROUP = re.compile(r"(?i)\b(?:sub-?group|subset|sub-?analysis|subpopulation|post[- ]hoc|cohort|extension)")
_NOISE = """
    chemotherapy version recist
    a an the this that these of in on at to for with who whom had have has were was and or than plus as from all both
    patients pts participants subjects those adults adult group groups arm cohort subgroup subset population set total
    overall entire whole full analysis analyses study trial phase evaluable efficacy response enrolled treated
    treatment therapy received receiving taking receive given assigned randomized randomised randomly dosed dose doses
    daily once twice weekly oral alone itt intention intent treat advanced metastatic locally unresectable disease
    tumor tumors tumour tumours cancer first n qd bid across higher lower longer shorter significantly respectively
    experimental investigator investigators s physician median confirmed rate primary final interim updated iii ii
"""


class Group(NamedTuple):
    arm: str | None
    cohort: str | None


def labels(text: str) -> set[str]:
    return {f"{kind} {name}".lower() for kind, name in _LABEL.findall(text)}


def of_title(title: str, trial: Profile) -> set[str]:
    """What narrows every result under a title, such as "results from cohort B" or "a subgroup analysis"."""
    found = labels(title) | _diseases(title, trial)
    if _SUBGROUP.search(title) and not found:
        return _words(" ".join(_WHO.findall(title)), trial) or {"subgroup"}
    return found if len(labels(title)) < 2 and len(_diseases(title, trial)) < 2 else set()


def carried(sentence: str, trial: Profile, before: set[str]) -> set[str]:
    """The cohort that a sentence and the rest of its paragraph are about, once it has turned to it."""
    if _EVERYONE.search(sentence):
        return set()
    opening = re.match(r"(?:In|Among|For|At|Cohort|Part) [^,]*", sentence)
    named = labels(sentence)
    if len(named) > 1:
        return set()
    return (cohort(opening[0], trial) if opening else set()) or named or before


def cohort(text: str, trial: Profile, trailing: bool = False) -> set[str]:
    text = re.sub(r"(?i)\b(?:response evaluation )?criteria (?:in|for) solid tumou?rs\b", "", text)
    found = labels(text) | {f"{amount} {unit}".lower() for amount, unit in _DOSE.findall(text)} | _diseases(text, trial)
    text = _DOSE.sub(" ", _LABEL.sub("cohort", text))
    phrases = _WHO.findall(text) + (_TRAILING.findall(text) if trailing else [])
    if (opening := _OPENING.match(text)) and not phrases and not _NO_GROUP.search(opening[1]):
        phrases = [opening[1]]
    found |= {*populations.biomarkers(text)} - {*populations.biomarkers(trial.title)}
    return found.union(*(_words(phrase, trial) for phrase in phrases))


def group(opening: str, about: str, trial: Profile, context: set[str], is_against: bool) -> Group | None:
    """None if it is no group of this trial's."""
    # Of "A was superior to B", only A is the subject.
    opening = re.split(r"(?i)\b(?:vs|versus|compared|than|superior to|over)\b", opening)[0]
    own = cohort(about, trial, trailing=True)
    shared = cohort(opening, trial)
    if is_against:
        # A dose is the first arm's alone.
        shared = {word for word in shared if not _DOSE.fullmatch(word)}
    narrowed = own | shared
    arm = _arm(about, trial)
    if arm is None and not is_against:
        arm = _arm(opening, trial)
    if arm is None and is_against and not own:
        arm = "control" if trial.lead and trial.controls <= 1 else "?"
    if arm == "?" or (arm == "control" and trial.is_registered and not trial.controls):
        return None
    if not narrowed and not _EVERYONE.search(f"{opening} {about}"):
        narrowed = context
    return Group(arm or None, " ".join(sorted(narrowed, key=lambda word: (" " not in word, word))) or None)


def _arm(text: str, trial: Profile) -> str | None:
    """Empty for the experimental regimen, `?` for a drug that is not the trial's, and None if no arm is named."""
    text = " , ".join(part for part in text.split(",") if not _HISTORY.search(part))
    named = set(trial.drugs_in(text).values())
    controls, regimens = ({word.lower() for word in pattern.findall(text)} for pattern in (_CONTROL, _REGIMEN))
    if named & trial.lead and "placebo" not in controls:
        # Nothing says that a trial which the store lacks has only one regimen.
        others = set() if trial.is_registered else named - trial.lead | regimens - {"combination"}
        return " + ".join(sorted(named | others)) if others else ""
    if trial.spellings and named - {drug.lower() for drug in trial.spellings.values()} and not controls:
        return "?"
    if trial.lead and trial.controls <= 1 and (controls or (named and trial.is_registered)):
        return "control"
    if trial.lead and trial.is_registered and not named | controls:
        # With a control arm, "monotherapy" may be either.
        return " + ".join(sorted(regimens)) if regimens and trial.controls else None
    return " + ".join(sorted(named | controls | regimens)) or None


def _diseases(text: str, trial: Profile) -> set[str]:
    return set(indications.split(text)[0]) - {indications.SOLID_TUMOURS} if trial.is_basket else set()


def _words(phrase: str, trial: Profile) -> set[str]:
    """Those that set some participants apart from the rest. The trial's own description of them all does not."""
    phrase = populations.without_biomarkers(_ASIDE.sub("", phrase))
    if not _HISTORY.search(phrase):
        for word in trial.drugs_in(phrase):
            phrase = phrase.replace(word, " ")
        phrase = _REGIMEN.sub(" ", _CONTROL.sub(" ", phrase))
    bounds = {"".join(bound.split()) for bound in re.findall(r"[<>≤≥]=? ?\d+", phrase)}
    shared = set(indications.plain(" ".join([_NOISE, trial.title, *trial.names])).split())
    words = indications.split(re.sub(r"\bNCT\d+", "", phrase))[1].split()
    return bounds | {word for word in words if word not in shared and not word.isdigit()}
