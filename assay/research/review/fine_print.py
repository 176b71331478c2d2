"""The limits in the labels of a company's products, each beside what the rivals' labels say in the same place."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from assay.evidence.sentences import Gate
from assay.model import loinc
from assay.model.briefs import Section
from assay.model.sentences import Sentence
from assay.research.labels import read_label
from assay.research.review.rivals import INDICATIONS, Market, Rival
from assay.signals.labels.rivals import side_by_side
from assay.signals.labels.text import Label, Part
from assay.signals.redline import sentences
from assay.store.snapshot import Row, Snapshot

MOST_PRODUCTS, MOST_RIVALS = 3, 2
_LONGEST_QUOTE = 320
_DOSAGE, _WARNINGS = "34068-7", ("43685-7", "34071-1")


class Limit(NamedTuple):
    name: str
    sections: tuple[str, ...]
    cues: tuple[str, ...] = ()
    """Patterns for the statement to quote, the most telling first. With none, the whole section is the limit."""
    most: int = 1


_OFTEN = r"(?:once|twice|\w+ times)[ -](?:a |per )?(?:da(?:y|ily)|week(?:ly)?|month(?:ly)?|year(?:ly)?)"
_OFTEN += r"|every (?:other |[\w-]+ (?:to \w+ )?)?(?:hour|day|week|month)s?|single dose"
LIMITS = (
    Limit("Boxed warning", (loinc.BOXED_WARNING,), most=2),
    Limit("Contraindications", ("34070-3", "50570-1"), most=2),
    Limit(
        "Limitations of use",
        (INDICATIONS,),
        (r"\bnot (?:indicated|recommended|for use|been (?:studied|established|evaluated))|should (?:only|not) be",),
        most=2,
    ),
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
        (r"\d+ (?:years?|months?) (?:of age|old|and older)|\bage[ds] \d+", r"\b(?:adults?|pediatric|neonates)\b"),
    ),
    Limit("REMS", (loinc.BOXED_WARNING, *_WARNINGS), (r"\b(?-i:REMS)\b|restricted (?:distribution )?program",)),
    Limit(
        "Dosing burden",
        (_DOSAGE,),
        (rf"(?:recommended|usual|initial).*(?:{_OFTEN})", _OFTEN, r"\b(?:infusion|injection|inhalation|daily)\b"),
    ),
)
_LIMITATIONS = re.compile(r"(?i)^\W*(?:[\d.]+ )?(?:important )?limitations? of use\W*$")


class _Said(NamedTuple):
    locator: str
    quote: str


def fine_print(snapshot: Snapshot, gate: Gate, companies: Mapping[str, str]) -> Iterator[Section]:
    market, unlabelled = Market(snapshot), []
    for key, company in companies.items():
        products = market.products(key)
        unlabelled += [company] * (not products)
        for n, product in enumerate(products[:MOST_PRODUCTS], 1):
            left = [_name(other) for other in products[MOST_PRODUCTS:] if n == MOST_PRODUCTS]
            more = [f"Not set out: {', '.join(left)}. `assay labels compare` shows any two"] if left else []
            yield _product(snapshot, gate, company, product, market.rivals(product, products)[:MOST_RIVALS], more)
    if unlabelled:
        missing = f"No label of a product of {', '.join(unlabelled)} is held as of {snapshot.as_of}"
        yield Section(heading="Fine print", notes=(f"{missing}. `assay add --drug NAME --rival NAME` fetches labels",))


def _product(
    snapshot: Snapshot, gate: Gate, company: str, product: Row, rivals: Sequence[Rival], more: Sequence[str]
) -> Section:
    versions = [product, *(rival.label for rival in rivals)]
    labels = [read_label(snapshot, version) for version in versions]
    quoted: list[Sentence] = []
    looked: list[str] = []
    for n, (version, label) in enumerate(zip(versions, labels, strict=True)):
        lacks = [limit for limit in LIMITS if not _statements(label, limit, [])]
        no_section = [limit.name.lower() for limit in lacks if not limit.cues]
        no_words = [limit.name if limit.name.isupper() else limit.name.lower() for limit in lacks if limit.cues]
        account = f"Read {_name(version)} label v{version['version']} of {version['published_at']}"
        account += f", as a rival: {rivals[n - 1].basis}" if n else ""
        account += f". It has no section for: {', '.join(no_section)}" if no_section else ""
        looked.append(account + (f". No wording was matched for: {', '.join(no_words)}" if no_words else ""))
    for limit in LIMITS:
        for n, (version, label) in enumerate(zip(versions, labels, strict=True)):
            for said in _statements(label, limit, labels[:1] if n else labels[1:]):
                about = f"{limit.name}, {'rival ' * bool(n)}{_name(version)}"
                quoted.append(Sentence.quoting(said.locator, said.quote, label=about))
    alone = [] if rivals else ["No rival's label is held: none on the watchlist, of its mechanism or for its indication"]
    heading = f"Fine print: {_name(product)} ({company})"
    return gate.section(heading, quoted, layout="table", notes=(*looked, *alone, *more))


def _statements(label: Label, limit: Limit, others: Sequence[Label]) -> list[_Said]:
    """Those that the other side does not also make come first."""
    part = _part(label, limit)
    places = [place for place in sentences(part.text) if _is_statement(part, place, limit)]
    if limit.cues:
        matching = ([place for place in places if re.search(cue, part.text[place], re.I)] for cue in limit.cues)
        listed = _under_heading(part, places) if limit.name == "Limitations of use" else []
        places = listed or next(filter(None, matching), [])
    # The highlights only repeat the body.
    places = [place for place in places if not part.in_highlights(place.start)] or places
    if limit.name == "Contraindications":
        runs = (run for other in others for run, _ in side_by_side(part, _part(other, limit)))
        shared = {statement.text for run in runs for statement in run if statement.match != "only"}
        places.sort(key=lambda place: part.text[place] in shared)
    found = ((part.locator(place.start), _cut(part.text, place, limit)) for place in places[: limit.most])
    return [_Said(locator, quote) for locator, quote in found if locator]


def _part(label: Label, limit: Limit) -> Part:
    return label.part(lambda section: section.loinc in limit.sections)


def _is_statement(part: Part, place: slice, limit: Limit) -> bool:
    """A boxed warning's heading says what it warns of. Other headings say nothing."""
    text = part.text[place]
    is_heading = any(text == section.heading for _, section in part.outline())
    if is_heading and limit.sections == (loinc.BOXED_WARNING,):
        return ":" in text
    return not (is_heading or text.startswith((*loinc.HIGHLIGHTS, "[Image: ", "See full")) or _LIMITATIONS.match(text))


def _under_heading(part: Part, places: Sequence[slice]) -> list[slice]:
    """The statement after each line that reads "Limitations of Use"."""
    ends = [place.stop for place in sentences(part.text) if _LIMITATIONS.match(part.text[place])]
    return [after[0] for end in ends if (after := [place for place in places if place.start >= end])]


def _cut(text: str, place: slice, limit: Limit) -> str:
    """A statement that ends in a colon takes its list along. Otherwise it stops short of a cross-reference."""
    words = text[place]
    if words.endswith(":"):
        listed = re.match(r"(?:\n\s*[•·*-].*)+|\n.*", text[place.stop :])
        words += listed[0] if listed else ""
    words = re.sub(r"(?i)\s*[\[(]see [^\[\]]*[\])]\W*$", "", words).lstrip("•·* ")
    cue = next(filter(None, (re.search(cue, words, re.I) for cue in limit.cues)), None)
    longest = max(_LONGEST_QUOTE, cue.end() + _LONGEST_QUOTE // 4 if cue else 0)
    return words if len(words) <= longest else words[:longest].rsplit(maxsplit=1)[0]


def _name(label: Row) -> str:
    return str(label["brand"] or label["generic"] or label["set_id"])
