"""The registry's drugs: which active ingredients each brand, generic and code name stands for.

Sources are heard in order of trust, and a later one never changes what an earlier one said of a name. Two generic
names are never made one drug. Nothing depends on the order of rows.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import takewhile
from typing import Literal, NamedTuple

from assay.evidence import wording
from assay.evidence.drugs import listed, regimens, spelling, synonyms

Kind = Literal["generic", "brand", "code", "other"]
_LONGEST_NAME = 5
_LISTING = re.compile(r",|/| and ", re.I)
_QUALIFIER = re.compile(r"\w+(?:ed|ent|basic|cal|ous|ine?ant)|live|equine|ovine|porcine|bovine|ethyl|micro\w+")


class Meaning(NamedTuple):
    drugs: frozenset[str]
    """Each by the name to show."""
    kind: Kind
    method: str


class Mention(NamedTuple):
    name: str
    kind: Kind
    """What it looks like, if the formulary does not know it."""


class Formulary:
    def __init__(self) -> None:
        self._meanings: dict[str, Meaning] = {}
        self._overridden: set[str] = set()
        for name, generic in synonyms().items():
            self.learn(name, [generic], "generic", "Assay's list")
        for name, generics in regimens().items():
            self.learn(name, generics, "other", "regimen")
        for generic in [*listed(), *synonyms().values(), *(drug for drugs in regimens().values() for drug in drugs)]:
            self.learn(generic, [generic], "generic", "Assay's list")

    def get(self, name: str) -> Meaning | None:
        return self._meanings.get(spelling(name))

    def learn(self, name: str, drugs: Iterable[str], kind: Kind, method: str) -> None:
        if (key := spelling(name)) and (found := frozenset(drugs)):
            self._meanings.setdefault(key, Meaning(found, kind, method))

    def override(self, name: str, target: str | None) -> None:
        """A person's word. If the name was a drug's own, that drug's other names follow it."""
        drugs = frozenset(drug for part in (target or "").split("+") for drug in self._named(part.strip()))
        key = spelling(name)
        for other, known in self._meanings.items():
            if drugs and (gone := {drug for drug in known.drugs if spelling(drug) == key}):
                self._meanings[other] = Meaning(known.drugs - gone | drugs, known.kind, "override")
        kind = held.kind if (held := self._meanings.get(key)) else "code" if wording.is_code(name) else "other"
        self._meanings[key] = Meaning(drugs, kind, "override")
        self._overridden.add(key)

    def _named(self, name: str) -> frozenset[str]:
        if not spelling(name):
            return frozenset()
        own = name if wording.is_code(name) else wording.moiety(name) or name
        return known.drugs if (known := self.read(name)) else frozenset([own])

    def is_overridden(self, name: str) -> bool:
        return spelling(name) in self._overridden

    def learn_brands(self, products: set[tuple[str, frozenset[str]]], method: str) -> None:
        """As they stand, and then as people say them: NURTEC ODT is Nurtec. A generic's "brand" is its ingredients."""
        self._learn_agreed(products, method)
        short = [
            (
                " ".join(
                    takewhile(lambda word: not wording.is_filler(word), wording.plain(each).split("(")[0].split())
                ),
                drugs,
            )
            for brand, drugs in products
            for each in brand.split(",")
        ]
        self._learn_agreed(
            [(name, drugs) for name, drugs in short if name.isalpha() and not wording.names_no_drug(name)], method
        )

    def _learn_agreed(self, said: Iterable[tuple[str, frozenset[str]]], method: str) -> None:
        """A name that is given to several products stands for what they share."""
        sets = defaultdict(list)
        for name, drugs in said:
            sets[spelling(name)].append(drugs)
            if any(spelling(drug) in spelling(name) for drug in drugs) and self.ingredients(name) == drugs:
                self.learn(name, drugs, "other", method)
        for name, each in sets.items():
            self.learn(name, frozenset.intersection(*each), "brand", method)

    def learn_listed(self) -> None:
        """After the FDA's books, which know every ingredient of a brand where the list knows one."""
        for generic, others in listed().items():
            brands = [known.drugs for name in others if (known := self.get(name)) and generic in known.drugs]
            for name in others:
                if wording.is_code(name):
                    self.learn(name, [generic], "code", "Assay's list")
                else:
                    drugs = frozenset.intersection(*brands) if brands else [generic]
                    self.learn(name, drugs, "brand", "Assay's list")

    def learn_ingredients(self, fields: Iterable[str], method: str) -> dict[str, frozenset[str]]:
        """Lone ingredients first, as they show where a list of several divides."""
        found = {}
        for field in sorted(set(fields), key=lambda field: (bool(_LISTING.search(field)), field.lower(), field)):
            found[field] = self.ingredients(field)
            for drug in found[field]:
                self.learn(drug, [drug], "generic", method)
        return found

    def ingredients(self, field: str) -> frozenset[str]:
        """The drugs in a field that holds nothing but ingredients."""
        found: list[str] = []
        for part in re.split("[;:]", wording.unbracketed(field)):
            whole = wording.moiety(part)
            pieces = map(wording.moiety, _LISTING.split(part))
            several = [piece for piece in pieces if piece and not wording.is_filler(piece)]
            found += several if several and all(map(self._is_ingredient, several)) else [whole]
        return frozenset(drug for name in found if spelling(name) for drug in self._generic(name) or [name])

    def _generic(self, name: str) -> frozenset[str]:
        known = self.get(name)
        return known.drugs if known and known.kind == "generic" else frozenset()

    def _is_ingredient(self, name: str) -> bool:
        if self._generic(name) or wording.has_stem(name.split()[0]):
            return True
        return name.isalpha() and len(name) > 5 and not _QUALIFIER.fullmatch(name)

    def mentions(self, text: str) -> list[Mention]:
        return [mention for mention in self.scan(text) if mention.kind != "other" or self.get(mention.name)]

    def scan(self, text: str) -> Iterator[Mention]:
        """The names in free text, longest first, and every other word that is no filler, as `other`."""
        said, at = self._words(text), 0
        while at < len(said):
            length, mention = self._name_at(said[at : at + _LONGEST_NAME], alone=len(said) == 1)
            # "Anti-X" and "X-resistant" were left whole, and so name nothing.
            if mention and spelling(mention.name) not in wording.CARRIERS:
                yield mention
            at += length

    def _words(self, text: str) -> list[str]:
        """A hyphen also joins two drugs, or a drug and its isotope, its carrier or its maker's four letters."""
        said = []
        for word in wording.tokens(text):
            pieces = word.split("-")
            named = [piece for piece in pieces if wording.has_stem(piece) or self._generic(piece)]
            whole = (
                self.get(word)
                or not named
                or re.search(r"^anti-|-(?:free|like|naive|resistant|refractory)$", word, re.I)
            )
            said += (
                [word]
                if whole
                else [piece for piece in pieces if piece in named or wording.SECOND_WORD.fullmatch(piece)]
            )
        return said

    def _name_at(self, said: list[str], alone: bool) -> tuple[int, Mention | None]:
        first, paired = said[0], bool(said[1:]) and self._is_pair(*said[:2])
        for length in range(len(said), int(paired), -1):
            name = " ".join(said[:length])
            known = self.get(name)
            # Old brands include MUSE and BAL.
            if known and (known.kind != "brand" or alone or (len(name) > 4 and not wording.is_filler(name))):
                return length, Mention(name, known.kind)
        if paired:
            return 2, Mention(" ".join(said[:2]).lower(), "generic")
        if wording.has_stem(first):
            return 1, Mention(first.lower(), "generic")
        if wording.is_code(first):
            return 1, Mention(first, "code")
        return 1, None if wording.is_filler(first) else Mention(first, "other")

    def _is_pair(self, first: str, second: str) -> bool:
        """Trastuzumab deruxtecan is not trastuzumab, but cetuximab irinotecan is two drugs."""
        if first.lower() == "insulin":
            return second.isalpha() and not (wording.is_filler(second) or wording.names_no_drug(second))
        named = wording.has_stem(first) or self._generic(first)
        return bool(named and wording.SECOND_WORD.fullmatch(second.lower()) and not self.get(second))

    def drugs_of(self, mentions: Iterable[Mention]) -> frozenset[str]:
        return frozenset(drug for mention in mentions if (known := self.get(mention.name)) for drug in known.drugs)

    def read(self, text: str) -> Meaning | None:
        """The drugs that a text names, if it names nothing else."""
        if known := self.get(text) or self.get(wording.plain(text)):
            return known
        found = [mention for part in wording.given(text) for mention in self.scan(part)]
        whole = found and all(self.get(mention.name) for mention in found)
        return Meaning(self.drugs_of(found), "other", "the names in it") if whole else None

    def halves(self) -> dict[str, str]:
        """Each word that is no name itself, and the only generic name of two words that has it."""
        names = defaultdict(set)
        for drug in {drug for known in self._meanings.values() for drug in known.drugs if drug.count(" ") == 1}:
            for word in drug.split():
                names[word].add(drug)
        return {word: drugs.pop() for word, drugs in names.items() if len(drugs) == 1 and not self.get(word)}
