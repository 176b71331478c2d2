"""Which names are one drug's: those in Assay's list, and those that a document joins."""

import re
import tomllib
from collections.abc import Iterable, Iterator
from functools import cache, lru_cache
from importlib.resources import files
from typing import Any, NamedTuple

# The endings of nonproprietary names, as WHO and USAN assign them, but for those that English words share.
_STEMS = (
    "mab|nib|ciclib|parib|lisib|rasib|degib|zomib|denib|coxib|tide|cept|leucel|temcel|-cel|vec|siran|rsen|meran|caftor"
    "|gliflozin|gliptin|glipron|xaban|xian|gepant|sartan|sentan|stat|statin|vir|lutamide|domide|clax|imod|kinra|limus"
    "|mycin|cillin|oxacin|azole|platin|taxel|tecan|dotin|tansine|citidine|tabine|estrant|prazole|azine|pine|done|lone"
    "|camten|ciguat|milast|copan|trapib|xetine|orexant|bart|tug|dase|alfa"
)
_ENGLISH = (
    r"(?:inter|con|pre)cept|(?:inter|yule)tide|thermostat|magazine|(?:over|under|out|con)done|standalone"
    r"|[a-z]*(?:peptide|nucleotide)"
)
_GENERIC = rf"(?!(?:{_ENGLISH})\b)[a-z]{{3,24}}(?:{_STEMS})"
_CODE = (
    r"(?!(?:COVID|FY|CY|ASC|ASU|NCT|ISO|SFAS|IRC)[- ]?\d)(?:[A-Z]{1,5}(?:-[A-Z][a-z][A-Z])?"
    r"|mRNA|bb)[- ]?\d{3,8}[A-Za-z]?"
)
# Contracts, firms and trials also stand before a drug's name in brackets.
_BRAND = r"(?!(?i:\w*(?:ment|tion|pharma|bio|ics|itor|license|study|trial|program|tablet)s?)\b)[A-Z][A-Za-z]{3,14}"
# A biologic's name can have two words, and ends in four letters that mean nothing. A salt is the same drug.
_TAIL = rf"(?: {_GENERIC})?(?:-[a-z]{{4}})?(?: (?:[a-z]+(?:ate|ide)|sodium|potassium|calcium|HCl))?"
_NAME = rf"(?:{_CODE}|{_GENERIC}|{_BRAND})"
_MARK = r"(?: ?(?:[®™*]|\((?:R|TM)\)))?"
_RENAMED = (
    r"(?:(?:formerly|previously)(?: known as| called| named| referred to as)?|(?:now|also) (?:known as|called|named)"
    r"|(?:now )?(?:marketed|sold|branded) as|under the (?:brand|trade) ?name(?: of)?)"
)
# The link is sought first, since it is rare, and then the name before it.
_LINK = re.compile(
    rf"(?:\((?={_NAME}{_TAIL}{_MARK}\))|(?:\(|, |(?<= ))(?:which (?:is|was) )?{_RENAMED} )[“\"]?"
    rf"(?P<name>{_NAME})(?![\w/]|-\d|'s|’s| [A-Z][a-z]| and | plus | in combination)"
)
_BEFORE = re.compile(rf"(?<![\w/+-])(?P<name>{_NAME}){_TAIL}{_MARK} ?$")
_COMBINED = re.compile(r"(?:\+|\bplus|combination with|combined with) $")


class Alias(NamedTuple):
    name: str
    other: str
    start: int
    stop: int


@cache
def _lists() -> dict[str, Any]:
    return tomllib.loads((files(__package__) / "drugs.toml").read_text("utf-8"))


def listed() -> dict[str, list[str]]:
    """Each active ingredient in Assay's list, with its brands and code names."""
    drugs: dict[str, list[str]] = _lists()["drugs"]
    return drugs


def synonyms() -> dict[str, str]:
    return dict(_lists()["synonyms"])


def regimens() -> dict[str, list[str]]:
    return dict(_lists()["regimens"])


@lru_cache(50_000)
def spelling(name: str) -> str:
    """The same for MK-3475, MK 3475 and mk3475."""
    return re.sub(r"[\W_]", "", name.lower())


def is_code(word: str) -> bool:
    return bool(re.fullmatch(_CODE, word))


def is_generic(word: str) -> bool:
    return bool(re.fullmatch(_GENERIC, word.lower()))


def stated_aliases(text: str) -> Iterator[Alias]:
    """Such as "Brand (generic)" and "X, formerly Y", in text with single spaces."""
    for link in _LINK.finditer(text):
        before = _BEFORE.search(text, max(0, link.start() - 80), link.start())
        if not before or _COMBINED.search(text, max(0, before.start() - 20), before.start()):
            continue
        names = before["name"], link["name"]
        brands = [name for name in names if not is_code(name) and not is_generic(name)]
        if link[0] == f"({names[1]}":
            # Bare brackets also hold a drug's maker, its trial or its partner in a regimen.
            if sum(map(is_generic, names)) != 1 or (names[1] in brands and text[link.end()] == ")"):
                continue
        elif len(brands) == 2:
            continue
        # A heading capitalises words such as Inhibitor and Injection.
        if spelling(names[0]) != spelling(names[1]) and not any(f" {brand.lower()}" in text for brand in brands):
            yield Alias(*names, before.start(), link.end())


class Drugs:
    """Names by drug."""

    def __init__(self, stated: Iterable[tuple[str, str]] = ()) -> None:
        self._names: dict[str, frozenset[str]] = {}
        self._generics: set[str] = set()
        for generic, others in listed().items():
            names = frozenset(map(spelling, [generic, *others]))
            self._names |= dict.fromkeys(names, names)
            self._generics.add(spelling(generic))
        for name, other in sorted(stated):
            self.join(name, other)

    def __contains__(self, name: str) -> bool:
        return spelling(name) in self._names

    def names(self, name: str) -> frozenset[str]:
        """The spelling of each name that the drug has."""
        return self._names.get(spelling(name)) or frozenset([spelling(name)])

    def join(self, name: str, other: str) -> None:
        """Two ingredients stay apart, even if a combination's brand or code is given to both."""
        self._generics.update(spelling(each) for each in (name, other) if is_generic(each) and each not in self)
        first, second = self.names(name), self.names(other)
        if not (first & self._generics and second & self._generics):
            self._names |= dict.fromkeys(first | second, first | second)
