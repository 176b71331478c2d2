"""What a statement is about: which drug, in which study and for which disease."""

import re
from collections import defaultdict
from typing import NamedTuple

import pandas as pd

from assay.evidence import drugs, wording
from assay.signals.timelines import rows_of

_STUDY = re.compile(
    r"\b(NCT\d{8}|[A-Z][A-Za-z]*[A-Z][A-Za-z]*(?:-?\w{1,4})?)(?=(?: [Pp]hase \S+| clinical"
    r"| pivotal)* (?:[Tt]rial|[Ss]tudy))"
    r"|\b(NCT\d{8}|(?:KEYNOTE|CheckMate)[- ]+\w+)"
)
_PHASE = re.compile(r"(?i)\bphase (\d|I{1,3})[ab]?(?:/(\d|I{1,3}))?")
_PIECE = re.compile(r"\b(?i:part|stage|cohort) ([A-Z\d])\b")
_LOOK = re.compile(r"(?i)\b(interim|final)\b")
_DISEASE = re.compile(
    r"(?i)\b(?:(?:treatment|prevention) (?:of|for)|to (?:treat|prevent)|(?:associated|patients|adults|people"
    r"|children) with"
    r"|(in|for))(?= ((?:[\w’'/+-]+ ?){1,7}))"
)
_DISEASE_ENDS = re.compile(
    r"(?i)(?<![\w-])(?:in|for|with|and|or|who|that|which|is|are|was|by|based|on|at|from|as|has|have|will|of"
    r"|the|a|an|our|its|this"
    r"|expected|anticipated|to|using|after|following|early|late|mid\S*|[QH]\d|20\d\d|priority|review|filing|combination"
    r"|addition|january|february|march|april|may|june|july|august|september|october|november|december|phase)(?![\w-]).*"
)
# After a bare "in" or "for", only such a word shows that a disease follows.
_AILMENT = re.compile(
    r"(?:itis|[eo]mia|omas?|osis|asis|pathy|trophy|penia|plasia|phrenia|lepsy|syndromes?|diseases?|disorders?|cancers?"
    r"|tumou?rs?|deficiency|failure|obesity|pain|diabetes|asthma|depression|tension|migraine)\b"
    r"|^(?!FDA|EMA|USA?\b|EU|UK|BMI|s?NDA|s?BLA|IND|PK|PFS|OS\b|ORR)[a-z]{0,2}[A-Z]{2,6}(?: |$)"
)
# A name whose stem is not in the list is still known by its place, unless it ends as English words do.
_TESTED = re.compile(
    r"\b(?:evaluating|(?:trial|study) of|s?(?:NDA|BLA)\)? for) ([a-z]{6,24}(?:on|ant|an|in|ib|ex|ol|ide))\b"
)
_ENGLISH = re.compile(r"(?:ion|ison|[ct]ant|ician|tain|side|wide)$")
_SLICE = re.compile(r"(?i)\b(cohort|sub-?study|interim|pharmacokinetic|extension|follow-up|additional|updated)")
_ANY_DISEASE = frozenset(
    [
        "patients",
        "adults",
        "adult",
        "people",
        "children",
        "pediatric",
        "adolescents",
        "treatment",
        "prevention",
        "severe",
        "moderate",
        "moderate-to-severe",
        "chronic",
        "advanced",
        "metastatic",
        "relapsed",
        "refractory",
        "relapsed/refractory",
        "disease",
        "cancer",
        "syndrome",
        "disorder",
        "certain",
        "conditions",
        "use",
        "approval",
    ]
)


class Subject(NamedTuple):
    names: tuple[str, ...]
    """Its drugs, as the statement spells them."""
    drugs: tuple[str, ...]
    """Their keys or, for a drug that the store does not know, its spelling."""
    studies: frozenset[str]
    marks: tuple[frozenset[str], ...]
    """Its phases, its parts, and whether it is an interim or a final look."""
    disease: frozenset[str]
    slices: frozenset[str]
    """Words by which it is of less than a study's main results, such as a cohort's."""

    def shares_drug(self, other: "Subject") -> bool:
        return bool(set(self.drugs) & set(other.drugs) or self.studies & other.studies)

    def other_drug(self, other: "Subject") -> bool:
        return bool(self.drugs and other.drugs) and not self.shares_drug(other)

    def other_use(self, other: "Subject") -> bool:
        """Whether the two say anything that tells them apart. What only one of them says does not."""
        if any(own and its and not own & its for own, its in zip(self.marks, other.marks, strict=True)):
            return True
        if self.studies and other.studies:
            return not self.studies & other.studies
        return bool(self.disease and other.disease) and not self.disease & other.disease

    def shares_use(self, other: "Subject") -> bool:
        return bool(self.studies & other.studies or self.disease & other.disease)

    def over(self, other: "Subject") -> "Subject":
        """This, with what the other adds."""
        named = self if self.drugs else other
        marks = tuple(own or its for own, its in zip(self.marks, other.marks, strict=True))
        return Subject(
            named.names, named.drugs, self.studies or other.studies, marks, self.disease | other.disease, self.slices
        )


class Subjects:
    def __init__(self, drug_names: pd.DataFrame) -> None:
        self._keys: defaultdict[str, set[str]] = defaultdict(set)
        self._brands = set(drug_names.spelling[drug_names.kind == "brand"])
        for name in rows_of(drug_names[drug_names.kind != "other"]):
            self._keys[name.spelling].add(name.drug_key)
        self.known = set(drug_names.drug_key)

    def of(self, context: str) -> Subject:
        """The nearest stretch that names a drug decides. Nothing beyond it is about that drug."""
        stretches = context.split("\n")
        reach = next((n for n, stretch in enumerate(stretches) if self._names(stretch)), 0)
        names, near = self._names(stretches[reach]), stretches[: reach + 1]
        keys = (key for name in map(drugs.spelling, names) for key in sorted(self._keys.get(name) or [name]))

        def nearest(found: list[frozenset[str]]) -> frozenset[str]:
            return next(filter(None, found), frozenset())

        studies = nearest([_marks(_STUDY, text) for text in near]) - set(map(drugs.spelling, names))
        marks = tuple(nearest([_marks(pattern, text) for text in near]) for pattern in (_PHASE, _PIECE, _LOOK))
        disease = nearest([_disease(text, names) for text in near])
        return Subject(tuple(names), tuple(dict.fromkeys(keys)), studies, marks, disease, _marks(_SLICE, stretches[0]))

    def _names(self, text: str) -> list[str]:
        studies = _marks(_STUDY, text)
        marked = re.findall(r"\b([A-Z][A-Za-z]{3,})(?= ?[®™])", text)
        marked += [word for word in _TESTED.findall(text) if not _ENGLISH.search(word)]
        words = [word for word in wording.tokens(text) if word in marked or self._is_drug(word, studies)]
        return list(dict.fromkeys(words))

    def _is_drug(self, word: str, studies: frozenset[str]) -> bool:
        spelled = drugs.spelling(word)
        if spelled in self._keys:
            # Some products are named with common words.
            return len(spelled) > 3 and (spelled not in self._brands or not word.islower())
        is_code = drugs.is_code(word) and spelled not in studies and not re.search(r" 20\d\d$", word)
        return is_code or wording.has_stem(word)


def _marks(pattern: re.Pattern[str], text: str) -> frozenset[str]:
    found = (drugs.spelling(group) for match in pattern.finditer(text) for group in match.groups() if group)
    return frozenset(str(len(mark)) if set(mark) == {"i"} else mark for mark in found)


def _disease(text: str, names: list[str]) -> frozenset[str]:
    """Its words, and their initials, as a later report may give only those."""
    found: set[str] = set()
    for is_bare, following in _DISEASE.findall(text):
        phrase = " ".join(word for word in _DISEASE_ENDS.sub("", following).split() if word not in names)
        words = re.findall(r"\w[\w/-]*", phrase.lower()) if not is_bare or _AILMENT.search(phrase) else []
        found |= {*words, *("".join(word[0] for word in words[n:]) for n in range(len(words) - 1))}
    return frozenset(found - _ANY_DISEASE)
