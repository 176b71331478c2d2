"""What a question is about, read by rules: companies, drugs, trials, periods and kinds of document."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any

from assay.evidence.stems import TOKEN
from assay.model.identifiers import name_alias
from assay.search.periods import periods_in
from assay.search.shelf import KINDS, Company, Period, Shelf, Shelved
from assay.search.vocabulary import Concept, Vocabulary
from assay.search.words import Words, longest_matches, words

# An NCT number, or a name such as KEYNOTE-189 or CheckMate 9LA.
_TRIAL = re.compile(
    r"\b(?:(?i:NCT ?\d{8}|(?:keynote|checkmate|impower)[ -]?[a-z]?\d\w*)|[A-Z]{5,}(?:-[A-Z]+)?-[A-Z]?\d\w*)\b"
)
_NAME_WORD = re.compile(r"\$?\w+(?:[&.-]\w+)*|&")
_LONGEST_NAME = 6
_SHORTEST_NAME = 3


@dataclass
class Route:
    companies: list[Company] = field(default_factory=list)
    typed: dict[Company, str] = field(default_factory=dict)
    """What the question called each company."""
    drugs: dict[Concept, str] = field(default_factory=dict)
    """Each by the name that was typed."""
    trials: list[str] = field(default_factory=list)
    periods: list[Period] = field(default_factory=list)
    kinds: list[str] = field(default_factory=list)
    latest: bool = False
    phrases: list[str] = field(default_factory=list)
    """What stood in double quotes, which every hit must have."""
    concepts: dict[Concept, Words] = field(default_factory=dict)
    """The vocabulary's terms in the question, each as it was spelled there."""
    runs: list[Words] = field(default_factory=list)
    """The telling words that are left, in unbroken runs."""

    names: list[str] = field(default_factory=list)
    """Words with capitals that nothing explains."""

    def names_label(self, label: Shelved) -> bool:
        """Whether a drug was asked for by a name on this label, and not by another brand of its ingredient."""
        return any(words(name) in map(words, label.drugs) for name in self.drugs.values())

    def shown(self) -> dict[str, Any]:
        understood = {
            name: list(map(str, getattr(self, name))) for name in ("companies", "trials", "periods", "kinds", "phrases")
        }
        spellings = {concept.name: list(concept.spellings.values())[1:] for concept in self.concepts}
        return understood | {
            "drugs": [drug.name for drug in self.drugs],
            "synonyms": {name: others for name, others in spellings.items() if others},
        }


class Router:
    def __init__(self, shelf: Shelf, vocabulary: Vocabulary, belongs: Callable[[str, Company], bool]) -> None:
        """`belongs` says whether a word is used mostly in one company's documents."""
        self._shelf, self._vocabulary, self._belongs = shelf, vocabulary, belongs
        self._names = sorted(shelf.aliases)
        self._by_word: defaultdict[str, set[Company]] = defaultdict(set)
        self._by_initial: defaultdict[str, list[tuple[list[str], Company]]] = defaultdict(list)
        for company in shelf.companies.values():
            name = re.findall(r"\w+", (company.name or "").casefold().replace("&", " n ").removeprefix("the "))
            for end in range(1, len(name) + 1):
                self._by_word["".join(name[:end])].add(company)
            if len(name) == 2:
                self._by_word[name[1]].add(company)
            self._by_initial["".join(name)[:1]].append((name, company))

    def route(self, question: str) -> Route:
        route, spent = Route(), []
        route.latest = bool(re.search(r"(?i)\b(?:latest|most recent|newest|currently)\b", question))
        route.phrases = [said for said in re.findall(r'["“]([^"“”]+)["”]', question) if words(said)]
        for match, period in periods_in(question):
            route.periods.append(period)
            spent.append(match.span())
        for kind, (_, called) in KINDS.items():
            for match in re.finditer(rf"(?<![\w-])(?:form )?(?:{called})\b", question, re.I):
                route.kinds.append(kind)
                spent.append(match.span())
        route.trials = [match[0] for match in _TRIAL.finditer(question) if self._is_trial(match[0])]
        for span, company in self.companies_in(_without(question, spent)):
            route.companies.append(company)
            route.typed.setdefault(company, question[slice(*span)])
            spent.append(span)
        self._read_terms(_without(question, spent), route)
        for name in ("companies", "trials", "periods", "kinds"):
            setattr(route, name, list(dict.fromkeys(getattr(route, name))))
        return route

    def _is_trial(self, name: str) -> bool:
        return not name.startswith("COVID") and words(name) not in self._vocabulary.concepts

    def _read_terms(self, text: str, route: Route) -> None:
        typed = re.findall(rf"{TOKEN}|[|;:?()]", text)
        stems = [next(iter(words(token)), "") for token in typed]
        explained: set[int] = set()
        for span, concept in longest_matches(stems, self._vocabulary.concepts):
            said = " ".join(typed[span.start : span.stop])
            if said.lower() not in self._vocabulary.ignored:
                route.concepts.setdefault(concept, tuple(stems[span.start : span.stop]))
                explained.update(span)
                if concept.is_drug:
                    route.drugs.setdefault(concept, said)
        capitals = (word for n, word in enumerate(typed) if n not in explained and word[0].isupper())
        route.names = [word for word in capitals if len(word) >= _SHORTEST_NAME and not self._is_common(word)]
        run: list[str] = []
        for token, stem in zip([*typed, ""], [*stems, ""], strict=True):
            if stem and token.lower() not in self._vocabulary.ignored:
                run.append(stem)
            elif run:
                route.runs.append(tuple(run))
                run = []

    def companies_in(self, question: str) -> Iterator[tuple[tuple[int, int], Company]]:
        tokens, start = list(_NAME_WORD.finditer(question)), 0
        while start < len(tokens):
            longest = _LONGEST_NAME if self._opens_a_name(tokens[start][0]) else 1
            for end in range(min(len(tokens), start + longest), start, -1):
                span = tokens[start].start(), tokens[end - 1].end()
                if company := self._named(
                    question[slice(*span)], opens=not start, owns=question[span[1] :][:1] in ("'", "’")
                ):
                    yield span, company
                    start = end - 1
                    break
            start += 1

    def _opens_a_name(self, word: str) -> bool:
        alias = name_alias(word)
        place = bisect_left(self._names, alias)
        return place < len(self._names) and self._names[place].startswith(alias)

    def company(self, said: str) -> Company | None:
        """The company with pages that has this ticker, name, part of a name or initials."""
        alias, aliases = name_alias(said), self._shelf.aliases
        ticker = aliases.get(f"ticker:{said.removeprefix('$').upper().replace('.', '-')}")
        named = aliases.get(alias) or _only(self._by_word.get(alias.removeprefix("name:"), set()))
        return (ticker if said.isupper() else None) or named or ticker or self._abbreviated(said)

    def _named(self, said: str, *, opens: bool, owns: bool) -> Company | None:
        """The company that some words of a question stand for, unless they more likely mean something else."""
        if not (company := self.company(said)) or said.startswith("$"):
            return company
        # ORR, PFS and CR are tickers too. MRNA is one, and mRNA is not.
        concept = self._vocabulary.concepts.get(words(said))
        if self._is_common(said) or (concept and (said != company.ticker or said in concept.spellings.values())):
            return None
        # Block, Rhythm and Vertex are words too.
        is_whole = name_alias(said) in self._shelf.aliases or said.upper() == company.ticker
        has_capital = said[1:] != said[1:].lower() or (said[0].isupper() and len(said) > 1 and (is_whole or not opens))
        if has_capital or owns or " " in said:
            return company
        return company if (is_whole or opens) and self._belongs(said, company) else None

    def _is_common(self, word: str) -> bool:
        return word.upper() in self._vocabulary.abbreviations or word.lower() in self._vocabulary.ignored

    def _abbreviated(self, said: str) -> Company | None:
        """JPM, BMS, AmEx and J&J are the starts of a name's words."""
        if len(said) < _SHORTEST_NAME or sum(map(str.isupper, said)) < 2 or not said.replace("&", "").isalpha():
            return None
        short = said.casefold().replace("&", "n")
        return _only({company for name, company in self._by_initial.get(short[0], ()) if _abbreviates(short, name)})


def _abbreviates(short: str, name: list[str]) -> bool:
    if not name or not short:
        return not short and name in ([], ["n", "co"])
    ends = range(1, len(short) + 1)
    return any(name[0].startswith(short[:end]) and _abbreviates(short[end:], name[1:]) for end in ends)


def _only(companies: set[Company]) -> Company | None:
    return next(iter(companies)) if len(companies) == 1 else None


def _without(text: str, spans: list[tuple[int, int]]) -> str:
    """The same places, with a break in place of what has been understood."""
    letters = list(text)
    for start, end in spans:
        letters[start:end] = "|" * (end - start)
    return "".join(letters)
