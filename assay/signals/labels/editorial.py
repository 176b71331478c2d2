"""Which edits to a clinical section say nothing about the drug. Any other edit is a clinical change."""

import re
from collections.abc import Iterator, Sequence

from rapidfuzz.distance import OSA

from assay.model import loinc
from assay.signals.labels.text import Part
from assay.signals.redline import Edit, Word, moved, run_together, sentences, words

_NUMBERS = r"\d{1,2}(?:\.\d{1,2})?(?:\s*(?:,|and)\s*\d{1,2}(?:\.\d{1,2})?)*"
# A firm's name or address: words with a capital or a digit, and the few that join them. A dose ends it.
_PROPER = (
    r"(?:[^\w\[]+(?:(?!\d[\d.]*\s*(?:mg|mcg|mL|g|%)\b|[A-Z][a-z]+ (?!(?:and|of|by|for|in|at)\b)[a-z]{2})[A-Z\d]\w*"
    r"|(?:and|of|by|for|in|a|an|de|the|div|division|subsidiary|company|under|license|from|plc)\b))"
)
_FORM = r"(?:for )?(?:tablets?|capsules?|injection|inhalation|infusion|solution|suspension|cream|gas)"
_APPARATUS = re.compile(
    "|".join(
        [
            # What the parser adds to the text.
            r"^\[(?:Highlights|End of highlights|Image: .*)\]$",
            # Cross-references and numbering.
            r"(?i:\[\s*see [^\]]{1,200}\]|\(\s*see [^()]{1,80}(?:\([^()]{1,30}\)[^()]{0,40})*\))",
            r"(?i:\b(?:tables?|figures?|sections?))\s+" + _NUMBERS,
            rf"(?:(?<=[a-z]{{3}})|(?<=[a-z.][.)]))\s?\(\s*{_NUMBERS}\s*\)(?=\s*(?:\.?$|\.? [A-Z•]))",
            r"(?:^|(?<=\. ))\d{1,2}\.\d{1,2}\.?(?= [A-Z][a-z]{2})|^\d{1,2}\.?(?= [A-Z]{3})",
            r"(?<=[.,])[⁰¹²³⁴-⁹][⁰¹²³⁴-⁹,⁻]*",
            # The company's imprint, which often closes a clinical section.
            rf"(?i:\b(?:manufactured|distributed|marketed|(?:re)?packaged|relabell?ed|licensed|mfd\.?|dist\.?)"
            rf"(?: and \w+)? (?:by|for)|\b(?:made|printed) in|\bproduct of)(?=\W+[A-Z\d]){_PROPER}{{1,40}}",
            rf"(?:©|(?i:copyright|u\.?s\.? (?:license|patent)(?: n\w*)?)){_PROPER}{{1,12}}",
            r"(?:\b[A-Z\d][\w.&-]*,?\s){1,12}(?!IU)[A-Z]{2},? \d{5}(?:-\d{4})?(?:,?\sU\.?S\.?A)?",
            rf"(?i:(?:\S+ ){{0,3}}(?:is|are) (?:a |the )?(?:registered )?trademarks? of){_PROPER}{{0,12}}",
            r"(?i:\b(?:revised|issued|rev\.?)\W+(?:[a-z]+\W+)?\d[\d/., -]*|all rights reserved)",
            rf"(?i:(?:contact|call)){_PROPER}{{1,8}}(?=\.? at\b)",
            r"(?:\b1[-. ])?\(?\b\d{3}\)?[-. ][\dA-Z]{3}[-.][\dA-Z]{4}\b|(?:https?://|www\.)\S+|\S+@\S+",
            r"\bNDC\W{0,3}[\d-]+|\b\d{4,5}-\d{3,4}-\d{1,2}\b|\b[A-Z]{2,}-\d{3,}-\d+\.\d+",
            r"(?i:\brx only|(?:caution\W+)?federal (?:\S+ )?law prohibits dispensing without (?:a )?prescription)",
            r"(?<=[\w ])(?:TM|™)\b",
            # Phrases that copy editors strike.
            r"\b(?:the treatment of|known to be|in order to)\b",
        ]
    ),
    re.M,
)
_PACK = re.compile(
    r"\bNDC\b|\b\d{4,5}-\d{3,4}-\d{1,2}\b|\d[ -]count\b"
    r"|\b(?:bottle|carton|box|blister|pack|package|case|tray|pouch|card)(?:e?s)? (?:of|containing) \d",
    re.I,
)
_HANDLING = re.compile(r"\b(?:store|protect|keep|discard|refrigerate|freeze|shake|latex|not)\b", re.I)
_STRENGTH = re.compile(r"\d[\d.,]*\s*(?:mg|mcg|g|ppm|units?|IU|mEq)\b|\d[\d.]*\s*%", re.I)
# A heading that is set as a paragraph: a few words in title case, with no figure and no full stop.
_BARE_HEADING = re.compile(r"^[A-Z][a-z]+(?: (?:[A-Z][a-z]+|and|of|in)){0,4}$", re.M)
_FILLER = frozenset(re.findall(r"\w+", "a an the is are was were be been will has have it of to in for that which"))
_NEGATIONS = frozenset({"no", "not", "non", "nor", "neither", "never", "without"})
_ENDINGS = ("s", "es", "d", "ed")
_SHORTEST_TYPO, _SHORTEST_STEM = 5, 10
_LONGEST_HEADING = 12
# These describe the drug and direct nothing, so a clause of plain words that is cut from them is a trim.
_DESCRIPTIVE = ("34089-3", "34090-1")
_LONGEST_TRIM = 12


def substantive(changes: Sequence[Edit], old: Part, new: Part) -> list[Edit]:
    """The edits that are left, each with only its telling words."""
    if not changes:
        return []
    gone, come = moved([w for edit in changes for w in edit.old], [w for edit in changes for w in edit.new])
    old_mute, new_mute = _mute(old, new), _mute(new, old)
    left = []
    for edit in changes:
        before = [w for w in edit.old if w not in gone and w.start not in old_mute and w.key not in _FILLER]
        after = [w for w in edit.new if w not in come and w.start not in new_mute and w.key not in _FILLER]
        trim = old.within(*_DESCRIPTIVE) and not edit.new and _is_trim(edit.old, old.text)
        flattened = old.label.read_from != new.label.read_from and _flat(before) == _flat(after)
        if not (trim or flattened or _respelt(before, after)):
            left.append(edit._replace(old=before, new=after))
    return left


def _mute(part: Part, other: Part) -> set[int]:
    """The positions in a text at which a change is editorial."""
    return {position for start, end in _mute_spans(part, other) for position in range(start, end)}


def _mute_spans(part: Part, other: Part) -> Iterator[tuple[int, int]]:
    patterns = [_APPARATUS]
    if names := "|".join(map(re.escape, sorted(part.label.names, key=len, reverse=True))):
        patterns.append(re.compile(rf"\b(?:{names})\b(?:\W*\((?:{names})\) {_FORM}\b)?", re.I))
    if part.within(*_DESCRIPTIVE):
        patterns.append(_BARE_HEADING)
    if part.within(loinc.HOW_SUPPLIED):
        yield from _packs(part.text, other.text)
    # openFDA runs a picture's description into the prose, where only the SPL's copy can tell it.
    if part.label.read_from != other.label.read_from:
        patterns += (re.compile(re.escape(alt)) for alt in re.findall(r"^\[Image: (.*)\]$", other.text, re.M))
    yield from (match.span() for pattern in patterns for match in pattern.finditer(part.text))
    for start, section in part.outline():
        title = section.heading or ""
        # In the gravest sections a subheading can be the statement itself.
        grave = loinc.kind_of(section.top_loinc).weight >= (loinc.HIGH if section.depth else loinc.BOXED)
        if not section.clinical:
            yield start, start + len(section.text)
        elif title != section.text and len(words(title)) <= _LONGEST_HEADING and not (grave or _STRENGTH.search(title)):
            yield start, start + len(title)


def _packs(text: str, other: str) -> Iterator[tuple[int, int]]:
    """The sentences that only list packs, of strengths that the other version has too."""

    def strengths(some: str) -> set[str]:
        return {run_together(words(strength)) for strength in _STRENGTH.findall(some)}

    known = strengths(other)
    for place in sentences(text):
        if _PACK.search(text[place]) and not _HANDLING.search(text[place]) and strengths(text[place]) <= known:
            yield place.start, place.stop


def _is_trim(cut: Sequence[Word], text: str) -> bool:
    plain = all(text[w.start + 1 : w.end].islower() or w.key == "a" for w in cut)
    return plain and len(cut) <= _LONGEST_TRIM and not any(word.key in _NEGATIONS for word in cut)


def _flat(some: Sequence[Word]) -> str:
    """As openFDA may print them, with exponents and table cells run into what comes before."""
    return "".join(word.key.lstrip("-") for word in some)


def _respelt(before: Sequence[Word], after: Sequence[Word]) -> bool:
    return run_together(before) == run_together(after) or (
        len(before) == len(after) and all(_same_word(a.key, b.key) for a, b in zip(before, after, strict=True))
    )


def _same_word(one: str, other: str) -> bool:
    """A slip of one letter, or another ending. A letter put in front can negate: symptomatic, asymptomatic."""
    short, long = sorted((one, other), key=len)
    if short == long or not (short + long).isalpha():
        return short == long
    if long.startswith(short):
        return len(short) >= _SHORTEST_STEM or (len(short) > 2 and long.removeprefix(short) in _ENDINGS)
    return len(short) >= _SHORTEST_TYPO and OSA.distance(short, long) == 1 and not long.endswith(short)
