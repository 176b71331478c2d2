"""A question as a route reads it: it takes the words that it understands, and may answer only if none is left."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import NamedTuple, Self, TypeVar

from assay.evidence.drugs import spelling
from assay.research.ask.passages.lexicon import lexicon
from assay.search.router import Router
from assay.search.shelf import Company, Shelf
from assay.search.vocabulary import Vocabulary
from assay.search.words import words
from assay.store.snapshot import Snapshot

Span = tuple[int, int]
T = TypeVar("T")

# Far fewer than search ignores: "why", "not", "will", "before", "other" and "said" all change what is asked.
_FILLER = """
    a about according across all amount an and any approximately are as at based be been both by can company
    company's corp corporation could currently did do does dollar dollars during exactly figure figures find for from
    get give had has have how i in inc is it its know level list ltd many me much now number of on our please
    present report reported reports right roughly s show shown tell that the their there they this to today us usd
    value want was we were what whats which with you
    actually again anyway ballpark basically curious d hey just kindly ll m need okay precisely quick re really remind
    thanks ve wondering
"""
FILLER = frozenset(_FILLER.split())
TOKEN = re.compile(r"[^\W_]+(?:[-.&/][^\W_]+)*")
_TAKEN = "¦"
_LONGEST_DRUG, _SHORTEST_DRUG = 4, 4
_JOINS = r"(?:'s?)?\s*(?:,|,? ?\band\b|\bor\b|\bvs\b\.?|\bversus\b|\bthan\b|\bwith\b)\s*"
_PROPER = r"[A-Z][\w&-]+(?: [A-Z][\w&-]+){0,2}"


class Drug(NamedTuple):
    name: str
    """As it was typed."""
    keys: frozenset[str]


@dataclass
class Question:
    text: str
    rest: str
    """The text, with a mark in place of every letter that has been taken."""
    named: dict[Span, Company]
    cues: tuple[Span, ...] = ()
    """Where it names what it asks for."""
    passed_over: tuple[str, ...] = ()
    """The unknown words in spite of which a route answered."""

    def fresh(self) -> Self:
        return replace(self)

    def take(self, pattern: str) -> re.Match[str] | None:
        """Take these words wherever they stand, and give the first place."""
        return next(iter(self.take_all(pattern)), None)

    def take_all(self, pattern: str) -> list[re.Match[str]]:
        found = list(re.finditer(rf"(?<![\w&])(?:{pattern})(?![\w&])", self.rest, re.I))
        self.spend(match.span() for match in found)
        return found

    def asks(self, topics: Mapping[str, T]) -> list[T]:
        """Take each pattern as naming what is asked for, and give what those that stand there mean."""
        wanted = []
        for pattern, meaning in topics.items():
            if found := self.take_all(pattern):
                self.cues += tuple(match.span() for match in found)
                wanted.append(meaning)
        return wanted

    def says(self, pattern: str) -> bool:
        return bool(re.search(rf"\b(?:{pattern})\b", self.text, re.I))

    def spend(self, spans: Iterable[Span]) -> None:
        for start, end in spans:
            self.rest = self.rest[:start] + _TAKEN * (end - start) + self.rest[end:]

    def companies(self) -> list[Company]:
        """Take those whose names are still there."""
        found = {span: company for span, company in self.named.items() if _TAKEN not in self.rest[slice(*span)]}
        self.spend(found)
        if found:
            self.take(r"pharmaceuticals?(?= *'s)|therapeutics|biosciences|& co|plc")
        return list(dict.fromkeys(found.values()))

    def strangers(self) -> list[str]:
        """Take the names that are listed beside a company's, and that the store has nothing of."""
        spans = []
        for start, end in self.named:
            if after := re.compile(rf"{_JOINS}({_PROPER})").match(self.rest, end):
                spans.append(after.span(1))
            if before := re.search(rf"({_PROPER}){_JOINS}$", self.rest[:start]):
                spans.append(before.span(1))
        spans = [span for span in spans if self.rest[slice(*span)].lower() not in FILLER]
        self.spend(spans)
        return list(dict.fromkeys(self.text[slice(*span)] for span in spans))

    def drugs(self, snapshot: Snapshot) -> list[Drug]:
        """Take every brand, generic and code name, the longest first."""
        tokens = list(re.finditer(r"[^\W_]+", self.rest))
        spans = [
            (first.start(), last.end())
            for n, first in enumerate(tokens)
            for last in tokens[n : n + _LONGEST_DRUG]
            if not {first[0].lower(), last[0].lower()} & FILLER
        ]
        spelled = {span: spelling(self.rest[slice(*span)]) for span in spans}
        rows = snapshot.rows(
            """SELECT spelling, list(DISTINCT drug_key) AS keys FROM gold.drug_names
               WHERE spelling IN (SELECT unnest(?::VARCHAR[])) AND length(spelling) >= ? GROUP BY 1""",
            [list(spelled.values()), _SHORTEST_DRUG],
        )
        known = {row["spelling"]: frozenset(row["keys"]) for row in rows}
        found: dict[frozenset[str], Drug] = {}
        for span in sorted(spans, key=lambda span: (span[0], -span[1])):
            if spelled[span] in known and _TAKEN not in self.rest[slice(*span)]:
                found.setdefault(known[spelled[span]], Drug(self.text[slice(*span)], known[spelled[span]]))
                self.spend([span])
        return list(found.values())

    @property
    def left(self) -> list[str]:
        """The telling words that nothing has taken. "US" is one, though "us" is not."""
        said = (*TOKEN.findall(self.rest), *re.findall("[%€£¥]", self.rest))
        return [word for word in said if word.lower() not in FILLER or word == "US"]


def read(snapshot: Snapshot, text: str) -> Question:
    text = " ".join(text.translate(str.maketrans("’‘‑–—¦", "''--- ")).split())
    shelf, vocabulary = _everyone(snapshot), Vocabulary(snapshot.home.vocabulary)
    shelf.add_nicknames(vocabulary.nicknames)
    router = Router(shelf, vocabulary, lambda word, company: False)

    def is_its_name(said: str, company: Company) -> bool:
        # "Medicine" and "Oncology" end companies' names, and segments' too.
        ends = (company.name or "").lower().endswith(f" {said.lower()}")
        return said.lower() not in FILLER and said != "CVR" and (not ends or bool(shelf.of_company[company.key]))

    named: dict[Span, Company] = {}
    for (start, end), company in router.companies_in(text):
        # The "and" of "Pfizer and Roche" would pass for the start of "and Company".
        said = text[start:end].removesuffix(" and")
        # BMS-986340 is a drug.
        if is_its_name(said, company) and not re.match(r"-\d{3}", text[end:]):
            named[start, start + len(said)] = company
    for word in TOKEN.finditer(text):
        # A word without a capital is a name only where no surer one is, or in a list of them.
        is_free = not any(start <= word.start() < end for start, end in named)
        listed = any(re.fullmatch(_JOINS, text[end : word.start()] or text[word.end() : start]) for start, end in named)
        is_plain = word[0].islower() or (not word.start() and word[0].istitle())
        # "Drug" and "cure" are tickers too.
        is_plain &= words(word[0]) not in lexicon().slight | lexicon().framing
        may_be = is_free and is_plain and word[0][2:] and (listed or not named or text.islower())
        if may_be and (found := router.company(word[0].upper() if "&" in word[0] else word[0])):
            named |= {word.span(): found} if is_its_name(word[0], found) else {}
    return Question(text, text, dict(sorted(named.items())))


def _everyone(snapshot: Snapshot) -> Shelf:
    """Search knows the companies that have pages. Many more have figures."""
    shelf = Shelf(snapshot)
    for row in snapshot.rows(
        """SELECT alias, company_key, ticker, company FROM gold.aliases JOIN gold.companies USING (company_key)
           WHERE alias SIMILAR TO '(name|ticker):.*' AND company_key IN (
               SELECT company_key FROM gold.semper_maior_metrics UNION SELECT company_key FROM gold.facts
               UNION SELECT company_key FROM gold.dim_trial)
           ORDER BY secondary, company_key"""
    ):
        company = Company(row["company_key"], row["ticker"], row["company"])
        shelf.aliases.setdefault(row["alias"], shelf.companies.setdefault(company.key, company))
    return shelf
