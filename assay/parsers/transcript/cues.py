"""The line that says who speaks next, in each publisher's layout."""

import re
from typing import Literal, NamedTuple

from assay.parsers.transcript import names

Side = Literal["company", "analysts"]

_LONGEST_CUE = 220
_SIDES: dict[str, Side] = {"Q": "analysts", "A": "company"}
# Bloomberg's link to a biography, StreetEvents' turn number, a time, and FactSet's Q or A in the margin.
_TAIL = re.compile(r" ?(?:\{BIO [^}]*\}|\[\d+\]|[\[(]?\d\d?:\d\d(?::\d\d)?[\])]?| (?P<side>[QA]))$")
_LEAD = re.compile(r"(?:[\[(]?\d\d?:\d\d(?::\d\d)?[\])]? )?(?:[•●*·] ?)?(?:<?(?P<side>[QA]) ?[-–—:] ?)?")
_INLINE = re.compile(r"(?P<who>[^:^]{1,200}?)>?(?::(?!\d\d)|\^) ?(?P<words>.*)")
_TIME = re.compile(r" ?[\[(]\d\d?:\d\d(?::\d\d)?[\])](?=:)")
_DEGREES = re.compile(r",? \b(?:[JS]r|II+|IV|M\.D|Ph\.? ?D|Pharm\.?D|CFA|CPA|MBA|Esq)\b\.?")
_SEPARATOR = re.compile(r" ?(?:--|[–—|]) ?| - ?|- |[,;] | \((?![A-Z][a-z]+\) [A-Z])")
_BROKER = re.compile(rf" (?=(?:{names.BROKERS})\b)")
_TITLE_OF_CALL = re.compile(
    r"\b20\d\d\b|\((?:NYSE|NASDAQ|Nasdaq|OTC)|\d%\)|^[^,]*,? (?:Inc|Corp|Ltd|plc)\.? \([A-Z]+\)"
)
_SMALL_WORDS = frozenset({"and", "of", "for", "the", "at", "in", "to", "de", "plc", "du", "on", "via"})


class Cue(NamedTuple):
    name: str
    title: str | None = None
    side: Side | None = None
    words: str = ""
    """The start of the speech, where that shares the line."""


def read_cue(line: str, company: str = "") -> Cue | None:
    """`company` is the first word of the company's name, which LSEG runs on from the speaker's."""
    lead = _LEAD.match(line)
    assert lead
    side, line = _SIDES.get(lead["side"]), _TIME.sub("", line[lead.end() :])
    if (inline := _INLINE.fullmatch(line)) and (cue := _person(inline["who"], company, alone=True)):
        return cue._replace(side=side, words=inline["words"])
    if len(line) > _LONGEST_CUE:
        return None
    if tail := _TAIL.search(line):
        side, line = side or _SIDES.get(tail["side"]), line[: tail.start()]
    cue = _person(line, company)
    return cue and cue._replace(side=side)


def _person(text: str, company: str, *, alone: bool = False) -> Cue | None:
    """With `alone`, a first name or a surname will do, for the caller to find among those it knows."""
    text = _DEGREES.sub("", text).strip()
    if _TITLE_OF_CALL.search(text):
        return None
    name = names.plain(_SEPARATOR.split(text, maxsplit=1)[0])
    if not name:
        return None
    rest = text.partition(name)[2]
    if rest or not names.is_speaker(name):
        name = _before_firm(name, company, titled=bool(rest))
    title = text.partition(name)[2].strip(" -–—,;|")
    title = title[1:-1] if title[:1] == "(" and title[-1] == ")" else title
    if not (names.is_speaker(name) or (alone and name.isalpha() and name[0].isupper())):
        return None
    if title and not is_title(title):
        return None
    name = "Operator" if names.OPERATOR.fullmatch(name) else name.title() if name.isupper() else name
    return Cue(name, title or None)


def _before_firm(name: str, company: str, *, titled: bool) -> str:
    cuts = [match.start() for match in _BROKER.finditer(name)]
    cuts += [name.lower().find(f" {company.lower()}")] if company else []
    if found := next((name[:cut] for cut in sorted(cuts) if cut > 0 and names.is_speaker(name[:cut])), None):
        return found
    shortest = re.match(r"(?:\w\. )?\S+ (?:\w\. )*\S+", name)
    is_too_long = not names.is_speaker(name) or len(re.findall(r"(?<!\S)[A-Z][^\s.]+", name)) > 3
    return shortest[0] if shortest and titled and is_too_long and not names.UNNAMED.fullmatch(name) else name


def is_title(line: str) -> bool:
    """A post or a firm, and not something said."""
    words = re.findall(r"[^\W\d_][\w'’]*", line)
    if (
        not words
        or len(line) > _LONGEST_CUE
        or re.search(r"[?!\[]|[a-z]{4}\. [A-Z]|^(?:Thank|Yes|Yeah|Okay|Hi\b|Hello|Sure|Good |Welcome)", line)
    ):
        return False
    if line.endswith(".") and not re.search(r"\b(?:Inc|Co|Corp|Ltd|LLC|plc|Cos|Pty|[A-Z])\.$", line):
        return False
    return len([word for word in words if word.islower() and word not in _SMALL_WORDS]) <= len(words) // 4
