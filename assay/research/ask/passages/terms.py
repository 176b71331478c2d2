"""A question's words as terms, each with the ways in which a document may spell it."""

import re
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Literal

from assay.evidence import drugs
from assay.evidence.stems import TOKEN
from assay.model.months import MONTH
from assay.research.ask.passages.lexicon import lexicon
from assay.search import index
from assay.search.periods import periods_in
from assay.search.router import Route
from assay.search.searcher import Searcher
from assay.search.shelf import KINDS, pages_of
from assay.search.words import Words, longest_matches, words
from assay.store.snapshot import Snapshot

Role = Literal["company", "deal", "drug", "trial", "name", "topic"]
_DEALS = "SELECT target, list(doc_id) AS ids FROM gold.deals WHERE target NOT NULL GROUP BY 1 ORDER BY 1"
_FEW, _RARE, _SHORT_WORD, _HARDLY = 20, 0.02, 8, 2
_CODE = re.compile(r"\b(?i:phase) ?(?:[1-4]|I+)[ab]?\b|\b[A-Za-z]{1,12}-?\d+[A-Za-z\d]*\b|\b\d[A-Z][A-Za-z]{2,}\b")
_SUFFIXES = r"(?i)\b(?:inc|corp\w*|co|ltd|plc|pharma\w*|therapeutics|bio(?:sciences?|pharma)?|sciences|holdings)\b\.?"
_ALIKE, _SLIGHT, _UNKNOWN = 0.88, 0.2, 0.5


@dataclass(eq=False)
class Term:
    typed: str
    role: Role
    spellings: dict[Words, float]
    """Each with the credit that it earns."""
    weight: float = 0
    documents: frozenset[str] = frozenset()
    """The texts that are about it throughout, whether or not a page names it."""
    section: str | None = None
    opposites: frozenset[Words] = frozenset()
    follows: "Term | None" = None
    """The word just before it, with which it makes a compound such as "market share"."""
    is_slight: bool = False
    hosts: tuple[tuple[Words, int], ...] = ()
    """Other things whose names end with it, as "deferred revenue" does, each with its place there."""
    is_rare: bool = False
    """It names a particular thing, for which a page would have no other word."""
    is_verb: bool = False
    """It stands where a verb does. People and documents seldom choose the same one."""
    narrows: bool = False
    """It says which one is meant, as "for asthma" does, so a passage without it is about another."""
    is_foreign: bool = False
    """Other documents use it, and those of the question's subjects never do."""
    is_unknown: bool = False
    """Hardly any document uses it."""


def _starts(spellings: Iterable[Words], names: Iterable[str]) -> bool:
    """Sildenafil is on the label of sildenafil citrate, but oxycodone's is not that of a combination."""
    alone = [words(name) for name in names if not re.search(r"(?i),| and ", name)]
    return any(
        name[: len(spelling)] == spelling and not name[len(spelling) + 1 :] for name in alone for spelling in spellings
    )


class TermReader:
    """Each step takes its words out of the question, and leaves the rest to the next."""

    def __init__(self, snapshot: Snapshot, searcher: Searcher, text: str, route: Route) -> None:
        self._snapshot, self._searcher, self._route, self._left = snapshot, searcher, route, text
        self._vocabulary = searcher.scoper.vocabulary
        self._text_ids = {d.row["doc_id"]: d.text_id for d in searcher.shelf.documents.values()}
        # In a headline or in capitals, a capital marks no name.
        self._has_case = bool(re.search(r"\b[a-z]{4}", text)) or len(text.split()) < 5
        for match, _ in sorted(periods_in(text), key=lambda found: -len(found[0][0])):
            self._take(re.escape(match[0]))
        for kind in route.kinds:
            self._take(rf"(?:form )?(?:{KINDS[kind][1]}{'|calls?' * (kind == 'call')})")

    def _take(self, pattern: str) -> str | None:
        pattern = rf"(?i)(?<!\w)(?:{pattern})(?!\w)"
        found = re.search(pattern, self._left)
        self._left = re.sub(pattern, "|", self._left)
        return found[0] if found else None

    def deals(self) -> Iterator[Term]:
        """An agreement calls its target "the Company", and is filed under nobody."""
        for row in self._snapshot.rows(_DEALS):
            name = re.findall(r"\w+", re.sub(_SUFFIXES, "", row["target"]))
            if not name or words(name[0]) in self._vocabulary.concepts:
                continue
            spelled = [r"[ -]?".join(name[:end]) for end in range(len(name), 0, -1) if len("".join(name[:end])) > 4]
            if spelled and (typed := self._take("|".join(spelled))):
                documents = frozenset(self._text_ids[i] for i in row["ids"] if i in self._text_ids)
                yield Term(typed, "deal", {words(typed): 1}, documents=documents)

    def companies(self) -> Iterator[Term]:
        for company in self._route.companies:
            if typed := self._take(re.escape(re.sub(r" (?:and|&)$", "", self._route.typed[company]))):
                own = frozenset(document.text_id for document in self._searcher.shelf.of_company[company.key])
                names = (words(typed), words(re.sub(_SUFFIXES, "", str(company))))
                yield Term(typed, "company", dict.fromkeys(filter(None, names), 1), documents=own)
        self._left = re.sub(rf"\|,?(?: (?:& )?{_SUFFIXES[4:]})+", "|", self._left, flags=re.I)

    def codes(self) -> Iterator[Term]:
        for name in self._route.trials:
            self._take(re.escape(name))
            yield Term(name, "trial", {words(name): 1}, documents=self._records(name))
        for code in _CODE.findall(self._left):
            spelling = words(code)
            if spelling not in self._vocabulary.concepts and not re.fullmatch(r"(?i)q[1-4]|covid-?19", code):
                self._take(re.escape(code))
                yield self._drug(code, spelling) or Term(code, "name", {spelling: 1})

    def _records(self, name: str) -> frozenset[str]:
        """The registry's records that go by this name. Others may mention it."""
        pages, shelved = self._searcher.pages, self._searcher.shelf.documents.values()
        records = pages_of([document for document in shelved if document.kind == "trial record"])
        spelled = "[ -]?".join(re.findall(TOKEN, name))
        named = re.compile(rf"(?im)^(?:.* number|Acronym): {spelled}$|^.*title: .*[(/]{spelled}[)/]")
        found = (
            pages.read(address) for _, address in pages.best(index.within(index.phrase(words(name)), [records]), _FEW)
        )
        return frozenset(page.key.text_id for page in found if named.search(page.text))

    def rest(self) -> Iterator[Term]:
        typed = re.findall(rf"{TOKEN}|[|;:?(),]", re.sub(r"\bUS\b", "U.S.", self._left))
        stems = [next(iter(words(token)), "") for token in typed]
        listed = lexicon()
        # A phrase with no other spelling, such as "largest customer", is better sought word by word.
        concepts = (said for said, own in self._vocabulary.concepts.items() if own.is_drug or len(own.spellings) > 1)
        known = {*concepts, *listed.alike, *listed.sections, *listed.framing}
        phrases = {span.start: span for span, _ in longest_matches(stems, dict.fromkeys(known))}
        start, before = 0, None
        while start < len(typed):
            stop = phrases[start].stop if start in phrases else start + 1
            term = self._term(" ".join(typed[start:stop]), tuple(stems[start:stop]), opens=not start)
            if term and before and term.role == before.role == "name":
                self._join(before, term)
                term = before
            elif term:
                term.follows = before
                yield term
            start, before = stop, term

    def _join(self, name: Term, more: Term) -> None:
        """Novo Nordisk is one name, for which a rare part may stand."""
        name.typed += f" {more.typed}"
        whole = words(name.typed)
        name.spellings = {(word,): _ALIKE for word in whole if self._is_rare([(word,)])} | {whole: 1}

    def _drug(self, said: str, spelling: Words) -> Term | None:
        """With its other names, and its labels: those under the name that was typed, if there are any."""
        concept = self._vocabulary.concepts.get(spelling)
        if concept and not concept.is_drug:
            return None
        # A registry's "drug" can be Water, and an unapproved product can be called Pain Relief.
        if not concept and not self._is_rare([spelling]) and not drugs.is_generic(said.lower()):
            return None
        others = self._searcher.clinical.other_names(said)
        spellings = dict.fromkeys(self._vocabulary.drug(said, others).spellings, 1.0)
        labels = [label for label in self._searcher.shelf.labels if _starts(spellings, label.drugs)]
        is_approved = any(re.match("A?NDA|BLA", label.row["application"] or "") for label in labels)
        is_named = others and (len(said) > _SHORT_WORD or not said.islower())
        if not (concept or drugs.is_generic(said.lower()) or is_named or is_approved):
            return None
        named = [label for label in labels if spelling in map(words, label.drugs)]
        return Term(said, "drug", spellings, documents=frozenset(label.text_id for label in named or labels))

    def _term(self, said: str, spelling: Words, *, opens: bool) -> Term | None:
        listed, concept = lexicon(), self._vocabulary.concepts.get(spelling)
        if not all(spelling) or said.lower() in self._vocabulary.ignored - {"address", "response", "based"}:
            return None
        spellings = dict.fromkeys(concept.spellings if concept else [spelling], 1.0)
        is_listed = any(spelling in known for known in (listed.alike, listed.sections, listed.framing, listed.slight))
        if not is_listed and (drug := self._drug(said, spelling)):
            return drug
        is_capital = self._has_case and said != said.lower() and not (opens and said.istitle())
        if not concept and spelling in listed.framing:
            return None
        if said.isupper() and (records := self._records(said)) and not concept:
            return Term(said, "trial", spellings, documents=records)
        is_plain = concept or spelling in listed.alike or spelling in listed.sections or re.fullmatch(MONTH, said)
        if is_capital and not is_plain and len(said) > 1 and said not in self._vocabulary.abbreviations:
            return Term(said, "name", spellings)
        alike = {other for own in spellings for other in listed.alike.get(own, ())}
        is_aside = re.fullmatch(rf"{MONTH}|\d|\w+ly", said) and not alike and not concept
        is_slight = spelling in listed.slight or bool(is_aside)
        rarity = min(map(self._searcher.pages.rarity, spellings))
        # A common word, such as "price", is as often what is asked as a rare one.
        weight = (2 + min(rarity, 6) / 2) * (_SLIGHT if is_slight else 1)
        spellings = dict.fromkeys(alike, _ALIKE) | spellings
        if alike and said.lower() in self._vocabulary.ignored and is_slight:
            # Every page says "based on".
            del spellings[spelling]
        opposites = frozenset(listed.opposites.get(spelling, set()) - spellings.keys())
        section = listed.sections.get(spelling)
        if section:
            spellings = {cue: _ALIKE for cue, own in listed.sections.items() if own == section} | spellings
        elif alike:
            # A starting dose is in the section on doses.
            section = listed.sections.get(spelling[-1:])
        is_rare = self._is_rare(spellings) and not (is_slight or section or re.search(r"(?:ed|ing)$", said))
        term = Term(said, "topic", spellings, weight, section=section, opposites=opposites)
        term.is_unknown = all(min(map(self._searcher.pages.frequency, each)) <= _HARDLY for each in spellings)
        term.weight *= _UNKNOWN if term.is_unknown else 1
        return replace(term, is_slight=is_slight, is_rare=is_rare, hosts=self._hosts(spellings) if concept else ())

    def _hosts(self, spellings: Collection[Words]) -> tuple[tuple[Words, int], ...]:
        others = (other for other in self._vocabulary.concepts if other not in spellings)
        return tuple((other, at) for other in others for at in range(1, len(other)) if other[at:] in spellings)

    def _is_rare(self, spellings: Iterable[Words]) -> bool:
        pages = self._searcher.pages
        return all(min(map(pages.frequency, each)) <= max(_FEW, len(pages) * _RARE) for each in spellings)
