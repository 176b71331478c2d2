"""People's names as transcripts print them, and when two of them are one person's."""

import re
import unicodedata
from collections.abc import Iterable

from rapidfuzz import fuzz

OPERATOR = re.compile(r"(?:(?:the|conference|call) )*(?:operator|moderator|coordinator|facilitator)", re.I)
UNNAMED = re.compile(
    r"(?:un(?:known|identified|verified|named)(?: \w+){0,3}|(?:company |corporate )?(?:speaker|representative)"
    r"|analyst|executive|audience(?: member)?|participant)(?: #?\d\d?)?",
    re.I,
)
BROKERS = (
    r"Goldman|Morgan Stanley|J\.? ?P\.? ?Morgan|Jefferies|Barclays|Citi(?:group)?|BofA|Bank of America|Merrill|UBS|RBC"
    r"|BMO|(?:TD )?Cowen|(?:SVB )?Leerink|Evercore|Guggenheim|Piper|Stifel|Cantor|Mizuho|Truist|Wolfe|Wells Fargo|HSBC"
    r"|Oppenheimer|(?:Sanford C\. )?Bernstein|(?:Robert W\. )?Baird|Wedbush|Needham|Canaccord|"
    r"(?:H\.? ?C\.? )?Wainwright"
    r"|Raymond James|William Blair|Deutsche|Cr[eé]dit Suisse|Berenberg|BTIG|JMP|Ladenburg|Chardan|Craig-Hallum|Exane"
    r"|BNP|KeyBanc|Scotiabank|Redburn|Nomura|Kepler|Stephens|B\. Riley|SunTrust|LifeSci"
)

_HONOURS = re.compile(
    r"^(?:Dr|Mrs?|Ms|Prof(?:essor)?|Sir)\.? |,? \b(?:[JS]r|II+|IV|M\.?D|Ph\.? ?D|Pharm\.?D|CFA|CPA|MBA|Esq)\b\.?(?=,|$)"
)
_PARTICLES = frozenset(
    {"de", "del", "della", "der", "den", "di", "da", "dos", "du", "la", "le", "van", "von", "ten", "al"}
)
_WORD = re.compile(r"\(?[^\W\d_]+(?:['’.-][^\W\d_]+)*\.?\)?")
# Capitalised like names, but they make a heading, a title or a firm.
_NO_NAME = frozenset(
    """the and of for to in on our we you i thank thanks good yes no okay next please call calls conference earnings
    results quarter financial financials summary overview update highlights outlook guidance remarks statement
    statements question questions answer answers session participants presentation slide page contents company
    corporate inc corp llc ltd plc group research division securities capital markets partners bank president officer
    chief director head executive vice senior investor investors relations media contact contacts source note notes
    date time subject business pharmaceuticals therapeutics sciences medicine health transcript disclaimer duration
    information risk risks revenue sales net total phase study trial review performance key about safe operator analyst
    analysts ceo cfo chairman equity management global commercial clinical pipeline hi hello great sure right""".split()  # noqa: SIM905
)
# Those that do not start with the same letters.
_NICKNAMES = {"bob": "rob", "bill": "wil", "dick": "ric", "chuck": "cha", "tony": "ant", "ted": "edw", "liz": "eli"}
_NICKNAMES |= {"beth": "eli", "peggy": "mar", "jeff": "geo", "drew": "and", "jim": "jam", "jack": "joh", "tom": "tho"}
_NICKNAMES |= {"mike": "mic", "nick": "nic", "joe": "jos", "dave": "dav", "kate": "kat", "andy": "and"}


def plain(name: str) -> str:
    """Without "Dr." and degrees."""
    for _ in range(3):
        name = _HONOURS.sub("", name.strip())
    return name


def is_name(text: str) -> bool:
    words = text.split()
    if not 2 <= len(words) <= 5 or len(words[-1].strip(".")) < 2 or text.endswith("."):
        return False
    return all(_is_name_word(word) for word in words) and not any(len(w) > 3 and w[-1] == "." != w[1] for w in words)


def _is_name_word(word: str) -> bool:
    is_capitalised = word.lstrip("(")[:1].isupper() or word in _PARTICLES or word[:2] in ("d'", "d’")
    return is_capitalised and bool(_WORD.fullmatch(word)) and word.lower() not in _NO_NAME


def is_speaker(text: str) -> bool:
    return is_name(text) or (text[:1].isupper() and bool(OPERATOR.fullmatch(text) or UNNAMED.fullmatch(text)))


def words_of(name: str) -> list[str]:
    unaccented = unicodedata.normalize("NFKD", name).encode("ascii", "ignore").decode()
    return re.sub(r"[^a-z ]", "", unaccented.lower().replace("-", " ")).split() or [name]


def among(name: str, known: Iterable[str]) -> str | None:
    """The one known name that is this person's: Dave Ricks is David A. Ricks, but Anne Ricks is not."""
    people = list(known)
    if name in people:
        return name
    matches = [other for other in people if _same(words_of(name), words_of(other))]
    return matches[0] if len(matches) == 1 else None


def _same(one: list[str], other: list[str]) -> bool:
    if len(one) == 1:
        return one[0] in (other[0], other[-1])
    if fuzz.ratio(one[-1], other[-1]) < 80:
        return False
    stems = [{_NICKNAMES.get(word, word[:3]) for word in name[:-1] if len(word) > 1} for name in (one, other)]
    is_initial = min(len(one[0]), len(other[0])) == 1 and one[0][0] == other[0][0]
    return is_initial or bool(stems[0] & stems[1]) or fuzz.ratio(one[0], other[0]) >= 75
