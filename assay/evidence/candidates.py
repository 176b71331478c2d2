"""Drugs as trials and filings name them, and which of their codes and brands are one drug.

An intervention's "other names" also hold its partners and its class, so a link is believed only if nothing
speaks against it.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import combinations
from typing import Any, NamedTuple

from assay.evidence import wording
from assay.evidence.drugs import listed, spelling
from assay.evidence.formulary import Formulary, Mention

_DRUG_TYPES = ("DRUG", "BIOLOGICAL", "GENETIC", "COMBINATION_PRODUCT", "")
# A radioligand is often registered as radiation. Under these types only a name that is already known counts.
_MIXED_TYPES = ("RADIATION", "OTHER")
_LONGEST_OWN_NAME = 3


class Given(NamedTuple):
    """An intervention."""

    name: str
    other_names: tuple[str, ...] = ()
    type: str = "DRUG"
    arms: frozenset[str] = frozenset()
    """The arms that receive it, each with its study."""

    @property
    def may_be_drug(self) -> bool:
        return self.type in _DRUG_TYPES + _MIXED_TYPES


class Candidates:
    def __init__(self, formulary: Formulary, copied: Iterable[str] = ()) -> None:
        """`copied` are the drugs that have generics or biosimilars."""
        self._formulary = formulary
        self._copied = set(copied)
        self._loose: dict[str, Mention] = {}
        self._links: defaultdict[str, set[str]] = defaultdict(set)
        self._anchors: defaultdict[str, set[frozenset[str]]] = defaultdict(set)
        self._apart: set[frozenset[str]] = set()

    def parts(self, name: str) -> list[list[Mention]]:
        """The names of each drug in an intervention's name. Those in brackets belong to the name before them."""
        found = []
        for part in wording.given(name):
            for piece in re.split(r"[/,](?![^()]*\))", part):
                mentions = self._formulary.mentions(piece)
                outside = self._formulary.mentions(re.sub(r"\([^()]*\)?", " ", piece))
                with_its_code = [mention.kind for mention in self._formulary.scan(piece)] == ["generic", "code"]
                if (outside[1:] and not with_its_code) or len(self._formulary.drugs_of(mentions)) > 1:
                    found += [[mention] for mention in mentions]
                elif mentions:
                    found.append(mentions)
        return found or self._own_name(name)

    def _own_name(self, name: str) -> list[list[Mention]]:
        """A candidate can have a name that is neither a code nor a generic."""
        parts = wording.given(re.sub(r"\([^()]*\)", " ", name))
        if len(parts) != 1 or "/" in parts[0] or wording.names_no_drug(name):
            return []
        said = [mention.name for mention in self._formulary.scan(parts[0].split(",")[0].split(":")[-1])]
        own = " ".join(said)
        return [[Mention(own, "other")]] if len(said) <= _LONGEST_OWN_NAME and len(spelling(own)) > 3 else []

    def hear(self, interventions: Iterable[Given], aliases: Iterable[tuple[str, str]]) -> None:
        drugs = [each for each in interventions if each.type in _DRUG_TYPES]
        aliases = list(aliases)
        for name in sorted({name for each in drugs for name in self._generics(each)}):
            self._formulary.learn(name, [name], "generic", "a generic name's stem")
        in_arm: dict[str, list[Any]] = defaultdict(list)
        for each in drugs:
            parts = self.parts(each.name)
            self._keep_apart(parts)
            for arm in each.arms:
                in_arm[arm] += parts
            for first, *others in parts:
                self._note(first)
                for other in others:
                    self._link(first, other)
            self._hear_other_names(parts, each.other_names)
        for parts in in_arm.values():
            self._keep_apart(parts)
        self._hear_aliases(aliases)
        self._settle()

    def _generics(self, given: Given) -> list[str]:
        """Beside a generic, what looks like another may be a brand, such as Oncotaxel."""
        own, others = (
            [
                mention.name
                for text in texts
                for part in self.parts(text)
                for mention in part
                if mention.kind == "generic"
            ]
            for texts in ([given.name], given.other_names)
        )
        return own or others

    def _hear_other_names(self, parts: list[list[Mention]], other_names: Iterable[str]) -> None:
        others = [mention for name in other_names for mention in self._synonyms(name)]
        own = self._formulary.drugs_of(mention for part in parts for mention in part)
        named = self._formulary.drugs_of(others)
        strangers = [other for other in others if other.kind == "generic" and not self._formulary.get(other.name)]
        if len(parts) != 1 or strangers or len(own | named) > max(len(own), 1):
            return
        first = parts[0][0]
        if not own and any(self._is_partner(drug, first) for drug in named):
            return
        for other in others:
            self._link(first, other)

    def _synonyms(self, text: str) -> Iterator[Mention]:
        if len(wording.given(text)) != 1 or "/" in wording.plain(text):
            return
        for piece in wording.given(text)[0].split(","):
            said = list(self._formulary.scan(piece))
            mentions = self._formulary.mentions(piece)
            if not wording.names_no_drug(piece) or "biosimilar" in piece.lower():
                lone_word = len(said) == 1 and re.fullmatch(r"[A-Z][A-Za-z]{4,14}", said[0].name)
                yield from mentions or ([Mention(said[0].name, "brand")] if lone_word else [])

    def _is_partner(self, drug: str, new: Mention) -> bool:
        """A new code beside a drug that is long established is more often its partner, or its rival."""
        prefixes = {name[:2].upper() for name in listed().get(drug, ()) if wording.is_code(name)}
        return new.name[:2].upper() not in prefixes and (bool(prefixes) or drug in self._copied)

    def _hear_aliases(self, aliases: list[tuple[str, str]]) -> None:
        generics = {name for pair in aliases for name in pair if wording.has_stem(name)}
        # Prose is read a word at a time, so it gives enfortumab for enfortumab vedotin.
        halves = self._formulary.halves()
        whole = {name: halves.get(name.lower(), name.lower()) for name in generics}
        for name in sorted(set(whole.values())):
            self._formulary.learn(name, [name], "generic", "stated in a document")
        for pair in aliases:
            self._link(*(Mention(whole.get(n, n), "code" if wording.is_code(n) else "brand") for n in pair))

    def _ids(self, part: list[Mention]) -> set[str]:
        return {spelling(mention.name) for mention in part[:1]} | set(map(spelling, self._formulary.drugs_of(part[:1])))

    def _keep_apart(self, parts: list[list[Mention]]) -> None:
        """What is given together is not one drug."""
        for first, second in combinations(map(self._ids, parts), 2):
            self._apart |= {frozenset([one, other]) for one in first for other in second if one != other}

    def _note(self, mention: Mention) -> None:
        if not self._formulary.get(mention.name):
            key = spelling(mention.name)
            self._loose[key] = min(mention, self._loose.get(key, mention), key=_preference)

    def _link(self, *pair: Mention) -> None:
        for mention, other in (pair, pair[::-1]):
            self._note(mention)
            if known := self._formulary.get(other.name):
                self._anchors[spelling(mention.name)].add(known.drugs)
            # A brand or a nickname that two codes share may be a class, so only codes lead on to further names.
            elif mention.kind == "code" or other.kind == "code":
                self._links[spelling(mention.name)].add(spelling(other.name))

    def _settle(self) -> None:
        settled: dict[str, frozenset[str]] = {}
        codes = sorted(key for key, mention in self._loose.items() if mention.kind == "code")
        for code in codes:
            if code not in settled:
                settled |= self._settle_family(self._family(code))
        for key, mention in self._loose.items():
            if key not in settled:
                said = self._drugs_of(key) | {settled[code] for code in self._links[key] if code in settled}
                lone = frozenset([mention.name] if mention.kind == "other" and not said else [])
                settled[key] = said.pop() if len(said) == 1 else lone
        for key, drugs in settled.items():
            own = key in map(spelling, drugs)
            self._formulary.learn(key, drugs, self._loose[key].kind, "its own name" if own else "given as another name")

    def _drugs_of(self, key: str) -> set[frozenset[str]]:
        return {
            drugs
            for drugs in self._anchors[key]
            if not any(frozenset([key, spelling(drug)]) in self._apart for drug in drugs)
        }

    def _family(self, code: str) -> list[str]:
        """The codes that are linked to it, however indirectly."""
        family = [code]
        for member in family:
            family += sorted(key for key in self._links[member] - set(family) if self._loose[key].kind == "code")
        return sorted(family)

    def _settle_family(self, family: list[str]) -> dict[str, frozenset[str]]:
        said = set().union(*map(self._drugs_of, family))
        ids = family + [spelling(drug) for drugs in said if len(drugs) == 1 for drug in drugs]
        if len(said) < 2 and not any(frozenset(pair) in self._apart for pair in combinations(ids, 2)):
            return dict.fromkeys(family, said.pop() if said else frozenset([self._loose[family[0]].name]))
        own = {code: self._drugs_of(code) for code in family}
        return {code: s.pop() if len(s) == 1 else frozenset([self._loose[code].name]) for code, s in own.items()}


def _preference(mention: Mention) -> tuple[bool, bool, str]:
    """Of two spellings, the one to show."""
    return mention.kind == "brand", "-" not in mention.name, mention.name
