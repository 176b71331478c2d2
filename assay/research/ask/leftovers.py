"""Whether the words that a route has not taken narrow a question, or only carry it."""

import re

from assay.evidence import indications
from assay.research.ask.passages.lexicon import lexicon
from assay.research.ask.question import FILLER, TOKEN, Question
from assay.search.words import words

_SMALL = """
    ahead already also altogether among anybody anyone anything around aware away being case done down each else entire
    even eventually ever far given got he her here him his including indeed into itself maybe might must my off once
    one only onto ought out over own overall per plus shall she should so some something soon still such than them then
    these those through too under up upon very whether will within would yet
"""
# Each asks for something else than the record's plain fact, however common it is.
_NARROWS = re.compile(
    r"(?i)not|no|never|without|except|exclud\w+|other|before|after|until|since|why|whom?|whose|where|when|if|unless"
    r"|revers\w+|original\w*|initial\w*|prior|previous\w*|earlier|former|average|%|[€£¥]|outside|abroad|overseas"
    r"|global\w*|worldwide|international\w*|eu|uk|europe\w*|china|japan|canada|germany"
)
_BEFORE_A_NOUN = re.compile(
    r"(?i)(?:\b(?:an?|the|its|their|any|each|of|for|in|on|at|by|with|from|about|over|against|among|than|and|or|per"
    r"|what|which|many|much)|'s?) $"
)
_VERB = re.compile(
    r"(?:\b(?:did|does|has) ¦+ (?![a-z]+s\b)|\b(?:was|is) ¦+ (?=[a-z]+ing\b))(?P<verb>[a-z]+)"
    r"(?: (?:in|into|up|out)\b)?(?= (?:in|into|on|from|for|during|at|of|with|to)\b| ¦|\W*$)"
)
_OF_FINANCE = re.compile(
    r"rais|defer|writ|wrot|expect|guid|forecast|project|estimat|anticipat|plan|target|budget|promis|commit|need|aim|hop"
    r"|sav|ow[ei]|borrow|lend|repa|reserv|impair|los|forg|restrict|pledg|return|distribut|revers|capitali|reclass|accru"
    r"|exclud|attribut|allocat|charg|cost|pric|sa[iy]|us[ei]|add|acquir|buy|set|miss|beat|shift|shar|split|licens|fund"
    r"|donat|giv|gav|hedg|adjust|reimburs|refund|divest|transfer|offset|cut|invest|reduc|ship|treat|receiv|expens|tak"
)
_MOST_PASSED_OVER = 2
_PLAIN = FILLER | frozenset(_SMALL.split())


def telling(question: Question, known: str = "") -> list[re.Match[str]]:
    """The words left that are neither everyday ones nor stand in `known`, such as the title of a study."""
    explained, everyday = set(words(known)), lexicon().framing | lexicon().slight
    return [
        word
        for word in re.finditer(rf"{TOKEN.pattern}|[%€£¥]", question.rest)
        if not (word[0].lower() in FILLER and word[0] != "US")
        and (
            _NARROWS.fullmatch(word[0])
            or not (
                set(words(word[0])) <= explained
                or (not _is_name(question, word) and (word[0].lower() in _PLAIN or words(word[0]) in everyday))
            )
        )
    ]


def is_clear(question: Question, known: str = "", *, verbs: bool = False) -> bool:
    """Whether nothing that is left narrows the question.

    Where its form fixes the kind of answer, as "when" does, pass `verbs`: an unknown verb cannot then change that.
    """
    left = telling(question, known)
    if left and not (verbs and not left[_MOST_PASSED_OVER:] and not any(_narrows(question, word) for word in left)):
        return False
    question.passed_over = tuple(word[0] for word in left)
    return True


def pass_over_verb(question: Question) -> None:
    """Take the unknown verb of "did Acme rake in". One that a filing would use too may change which figure is meant."""
    verb = _VERB.search(question.rest)
    if verb and verb["verb"] not in _PLAIN and not _OF_FINANCE.match(verb["verb"]):
        question.spend([(verb.start("verb"), verb.end())])
        question.passed_over += (verb["verb"],)


def _is_name(question: Question, word: re.Match[str]) -> bool:
    opens = re.search(r"(?:^|[.?!:;] )\W*$", question.text[: word.start()]) and word[0].istitle()
    return not (word[0].islower() or opens) or bool(re.search(r"\d", word[0]))


def _narrows(question: Question, word: re.Match[str]) -> bool:
    """A name or a noun does, and so does a word that qualifies what is asked: "reverse" before "termination fee"."""
    return bool(
        _NARROWS.fullmatch(word[0])
        or not word[0].isalpha()
        or not word[0].islower()
        or indications.split(word[0])[0]
        or _BEFORE_A_NOUN.search(question.text[: word.start()])
        or any(start == word.end() + 1 or end == word.start() - 1 for start, end in question.cues)
    )
