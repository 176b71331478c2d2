"""The kinds of limit that a label sets, and the statements in which it sets them."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from assay.model import loinc
from assay.research.review.rivals import INDICATIONS
from assay.signals.labels.rivals import side_by_side
from assay.signals.labels.text import Label, Part
from assay.signals.redline import sentences

_DOSAGE, _WARNINGS = "34068-7", ("43685-7", "34071-1")
_LONGEST_QUOTE, _FEWEST_WORDS = 320, 3


class Limit(NamedTuple):
    name: str
    sections: tuple[str, ...]
    cues: tuple[str, ...] = ()
    """Patterns for the statement to quote, the most telling first. With none, the whole section is the limit."""
    most: int = 1


_OFTEN = r"(?:once|twice|\w+ times)[ -](?:a |per )?(?:da(?:y|ily)|week(?:ly)?|month(?:ly)?|year(?:ly)?)"
_OFTEN += r"|every (?:other |[\w-]+ (?:to \w+ )?)?(?:hour|day|week|month)s?|single dose"
BOXED_WARNING = Limit("Boxed warning", (loinc.BOXED_WARNING,), most=2)
CONTRAINDICATIONS = Limit("Contraindications", ("34070-3", "50570-1"), most=3)
_NOT_FOR = r"\bnot (?:indicated|recommended|for |been (?:studied|established|evaluated))|should (?:only|not) be"
LIMITATIONS = Limit("Limitations of use", (INDICATIONS,), (_NOT_FOR,), most=2)
LIMITS = (
    BOXED_WARNING,
    CONTRAINDICATIONS,
    LIMITATIONS,
    Limit(
        "Narrower indication",
        (INDICATIONS,),
        (
            r"accelerated approval|inadequate(?:ly)? (?:respon|control)|intoleran|\bprior (?:lines?|therap|treatment)"
            r"|previously treated|relapsed|refractory|who have (?:failed|received|progressed)|FDA-approved test"
            r"|genetic testing|requiring hospitali[sz]ation",
        ),
    ),
    Limit(
        "Age",
        (INDICATIONS,),
        (
            r"\d+ (?:years?|months?) (?:of age|old|and older)|\bage[ds] \d+",
            r"\bindicated\b.*\b(?:adults?|pediatric|neonates)\b",
        ),
    ),
    Limit("REMS", (loinc.BOXED_WARNING, *_WARNINGS), (r"\b(?-i:REMS)\b|restricted (?:distribution )?program",)),
    Limit(
        "Dosing burden",
        (_DOSAGE,),
        (
            rf"(?:recommended|usual|initial|starting) (?:\w+ ){{0,3}}dos.*(?:{_OFTEN})",
            _OFTEN,
            r"\b(?:infusion|injection|inhalation|daily)\b",
        ),
    ),
)
_LIMITATIONS = re.compile(r"(?i)\W*(?:[\d.]+ )?(?:important )?limitations? of use\W*")
# openFDA runs a section's heading into its first sentence.
_RUN_IN = re.compile(
    r"^[•·*\s]*(?:(?:\d+ )?(?i:contraindications|indications (?:and|&) usage|dosage (?:and|&) administration)"
    r" (?=[A-Z•]))?•?"
)
_REFERENCE = re.compile(r"(?i)\s*(?:[\[(]see .*|\([\d., ]+\)\W*)$", re.S)


class Said(NamedTuple):
    locator: str
    quote: str
    is_cut: bool


def part_for(label: Label, limit: Limit) -> Part:
    """An older label has its boxed warning inside its warnings. A leaflet that reuses a code sets no limit."""
    return label.part(lambda each: each.loinc in limit.sections and each.top_loinc in (*limit.sections, *_WARNINGS))


def statements(label: Label, limit: Limit, others: Sequence[Label] = ()) -> list[Said]:
    part = part_for(label, limit)
    headings = {section.heading for _, section in part.outline()}
    places = [place for place in sentences(part.text) if _is_statement(part.text[place], headings, limit)]
    highlights = [place for place in places if part.in_highlights(place.start)]
    body = [place for place in places if place not in highlights]
    if limit is CONTRAINDICATIONS:
        # The highlights list them, where the body argues each.
        items = [place for place in highlights if part.text[place.start] in "•·*"]
        places = items or highlights or _unlike_first(part, body, others)
    elif limit.cues:
        matching = (
            [place for place in some if re.search(cue, part.text[place], re.I)]
            for cue in limit.cues
            for some in (body, highlights)
        )
        headed = _under_heading(part, body) if limit is LIMITATIONS else []
        places = headed or next(filter(None, matching), [])
    else:
        places = body or highlights
    found = ((part.locator(place.start), *_quoted(part.text, place, limit)) for place in places)
    said = [Said(locator, quote, is_cut) for locator, quote, is_cut in found if locator and quote]
    # A statement that leads into a list has taken its items along.
    return [each for n, each in enumerate(said) if not any(each.quote in s.quote for s in said[:n])][: limit.most]


def _is_statement(text: str, headings: set[str | None], limit: Limit) -> bool:
    """A boxed warning's heading says what it warns of. Other headings say nothing."""
    if text in headings or text.isupper():
        return limit is BOXED_WARNING and ":" in text
    if text.startswith((*loinc.HIGHLIGHTS, "[Image: ", "See full", "|")) or _LIMITATIONS.fullmatch(text):
        return False
    return len(text.split()) >= _FEWEST_WORDS or (limit is CONTRAINDICATIONS and any(map(str.isalpha, text)))


def _unlike_first(part: Part, places: Sequence[slice], others: Sequence[Label]) -> list[slice]:
    runs = (run for other in others for run, _ in side_by_side(part, part_for(other, CONTRAINDICATIONS)))
    shared = {statement.text for run in runs for statement in run if statement.match != "only"}
    return sorted(places, key=lambda place: part.text[place] in shared)


def _under_heading(part: Part, places: Sequence[slice]) -> list[slice]:
    """The statement after each line that reads "Limitations of Use"."""
    ends = [place.stop for place in sentences(part.text) if _LIMITATIONS.fullmatch(part.text[place])]
    return [place for end in ends for place in places if 0 <= place.start - end <= len("\n\n")]


def _quoted(text: str, place: slice, limit: Limit) -> tuple[str, bool]:
    """Without a heading before it or a cross-reference after it, and whether it had to be cut short."""
    words = text[place]
    if words.endswith(":") and (listed := re.match(r"(?:\n\s*[•·*-].*)+|\n.*", text[place.stop :])):
        words += listed[0]
    words = _RUN_IN.sub("", words)
    cue = next(filter(None, (re.search(cue, words, re.I) for cue in limit.cues)), None)
    reference = _REFERENCE.search(words, cue.end() if cue else 0)
    is_last = reference and not re.search(r"[\])].*[a-z]{3}", re.sub(r"\([\d., ]+\)", "", reference[0]), re.S)
    words = words[: reference.start()] if reference and is_last else words
    longest = max(_LONGEST_QUOTE, cue.end() + _LONGEST_QUOTE // 4 if cue else 0)
    return (words, False) if len(words) <= longest else (words[:longest].rsplit(maxsplit=1)[0], True)
