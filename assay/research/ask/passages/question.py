"""A question as things that an answer must be about, and things that it should say."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Literal

from assay.evidence import drugs
from assay.model.identifiers import name_alias
from assay.research.ask.passages.lexicon import lexicon
from assay.research.ask.passages.wants import Want, wanted_by
from assay.search.filters import Filters
from assay.search.periods import periods_in
from assay.search.router import Route
from assay.search.searcher import Searcher
from assay.search.shelf import KINDS
from assay.search.words import TOKEN, Words, longest_matches, words
from assay.signals.dates import MONTH
from assay.store.snapshot import Snapshot

Role = Literal["company", "deal", "drug", "trial", "name", "topic"]

_ALIKE, _SLIGHT, _FOCUS = 0.9, 0.25, 1.4
_CALL = re.compile(r"(?i)\b(?:the|its|their|\d+|latest|last|recent|quarter) (calls?)\b")
_CODE = re.compile(r"\b(?i:phase) ?(?:[1-4]|I+)[ab]?\b|\b[A-Za-z]{1,12}-?\d+[A-Za-z\d]*\b")
_SUFFIXES = r"(?i)\b(?:inc|corp\w*|co|ltd|plc|pharma\w*|therapeutics|bio(?:sciences?|pharma)?|sciences|holdings)\b\.?"
_BESIDE = r"(?:['’]s)?(?: [\w-]+){0,3}?(?:,| and| or| vs\.?| versus)(?: \w+){0,2} "
_COMPARES = re.compile(r"(?i)\b(?:compare|each|both|respectively|differ\w*)\b")
_FORWARD = re.compile(
    r"(?i)\b(?:will|expect\w*|guid\w+|outlook|forecast\w*|plan(?:s|ned|ning)?|anticipat\w+|project(?:s|ed|ions?)?"
    r"|target\w*|on track|intend\w*|estimat\w+|goal|aim\w*|going to|should)\b"
)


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


@dataclass(frozen=True)
class Question:
    text: str
    route: Route
    want: Want
    terms: tuple[Term, ...]
    counted: Term | None = None
    """What "how many" counts."""
    strangers: tuple[Term, ...] = field(default=())
    """Companies that it asks about, and that have no documents of their own here."""

    def of(self, *roles: Role) -> list[Term]:
        return [term for term in self.terms if term.role in roles]

    @property
    def subjects(self) -> list[Term]:
        return [term for term in self.terms if term.role != "topic"]

    @property
    def looks_ahead(self) -> bool:
        return looks_ahead(self.text)

    def shares(self) -> list[tuple[Term, "Question"]]:
        """The same question of each company, deal, trial or drug, where it lists several side by side."""
        for role in ("deal", "company", "trial", "drug"):
            listed = self.of(role)
            names = "|".join(re.escape(term.typed) for term in listed)
            if listed[1:] and (_COMPARES.search(self.text) or re.search(f"(?i)(?:{names}){_BESIDE}(?:{names})", self.text)):
                return [(term, self._of_one(term, listed)) for term in listed]
        return []

    def _of_one(self, own: Term, listed: list[Term]) -> "Question":
        def at(term: Term) -> int:
            return self.text.lower().find(term.typed.lower())

        # "What Acme paid for Alpha and what Bolt paid for Beta" gives each its own target.
        others = [term for term in self.subjects if term not in listed]
        paired = zip(sorted(listed, key=at), sorted(others, key=at), strict=False) if len(others) == len(listed) else ()
        dropped = {*listed, *(other for term, other in paired if term is not own)} - {own}
        return replace(self, terms=tuple(term for term in self.terms if term not in dropped))


def looks_ahead(text: str) -> bool:
    return bool(_FORWARD.search(text))


def read(snapshot: Snapshot, searcher: Searcher, text: str) -> Question:
    text = " ".join(text.replace("’", "'").split())
    route = searcher.scoper.route(text, Filters())
    if _CALL.search(text) and "call" not in route.kinds:
        route.kinds.append("call")
    reader = _Reader(searcher, text, route)
    terms = [*reader.deals(snapshot), *reader.companies(), *reader.codes(), *reader.rest()]
    terms = list({frozenset(term.spellings): term for term in terms}.values())
    want, topics = wanted_by(text), [term for term in terms if term.role == "topic"]
    counted = None
    if want == "count" and (after := re.search(r"(?i)(?:how many|number of) (.*)", text)):
        counted = next((term for term in topics if term.typed.lower() in after[1].lower()[:40]), None)
    # What is asked for comes first, and the rest says where to look.
    for term in topics:
        if not term.is_slight:
            term.weight *= _FOCUS
            break
    unshelved = searcher.shelf.unshelved
    strangers = tuple(
        term
        for term in terms
        if term.role == "name"
        and (
            re.search(rf"{re.escape(term.typed)}'|\b(?:does|did|has|will) {re.escape(term.typed)}", text)
            or {name_alias(term.typed), f"ticker:{term.typed}"} & unshelved.keys()
        )
    )
    return Question(text, route, want, tuple(terms), counted, strangers)


class _Reader:
    """Each step takes its words out of the question, and leaves the rest to the next."""

    def __init__(self, searcher: Searcher, text: str, route: Route) -> None:
        self._searcher, self._route, self._left = searcher, route, text
        self._vocabulary = searcher.scoper.vocabulary
        self._text_ids = {d.row["doc_id"]: d.text_id for d in searcher.shelf.documents.values()}
        # In a headline or in capitals, a capital marks no name.
        self._has_case = bool(re.search(r"\b[a-z]{4}", text)) or len(text.split()) < 5
        for match, _ in periods_in(text):
            self._take(re.escape(match[0]))
        for kind in route.kinds:
            self._take(rf"(?:form )?(?:{KINDS[kind][1]}{'|calls?' * (kind == 'call')})")

    def _take(self, pattern: str) -> str | None:
        pattern = rf"(?i)(?<!\w)(?:{pattern})(?!\w)"
        found = re.search(pattern, self._left)
        self._left = re.sub(pattern, "|", self._left)
        return found[0] if found else None

    def deals(self, snapshot: Snapshot) -> Iterator[Term]:
        """An agreement calls its target "the Company", and is filed under nobody."""
        for row in snapshot.rows("SELECT target, list(doc_id) AS ids FROM gold.deals WHERE target NOT NULL GROUP BY 1"):
            name = re.findall(r"\w+", re.sub(_SUFFIXES, "", row["target"]))
            if not name or words(name[0]) in self._vocabulary.concepts:
                continue
            spelled = [r"[ -]?".join(name[:end]) for end in range(len(name), 0, -1) if len("".join(name[:end])) > 4]
            if spelled and (typed := self._take("|".join(spelled))):
                documents = frozenset(self._text_ids[i] for i in row["ids"] if i in self._text_ids)
                yield Term(typed, "deal", {words(typed): 1}, documents=documents)

    def companies(self) -> Iterator[Term]:
        for company in self._route.companies:
            if typed := self._take(re.escape(self._route.typed[company])):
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
                yield Term(code, "name", {spelling: 1})

    def _records(self, name: str) -> frozenset[str]:
        titled = re.compile(rf"(?i)(?:^|\(){re.escape(name.replace(' ', ''))}[ ,)]")
        shelved = self._searcher.shelf.documents.values()
        return frozenset(d.text_id for d in shelved if d.kind == "trial record" and titled.search(d.row["title"]))

    def rest(self) -> Iterator[Term]:
        typed = re.findall(rf"{TOKEN}|[|;:?(),]", re.sub(r"\bUS\b", "U.S.", self._left))
        stems = [next(iter(words(token)), "") for token in typed]
        listed = lexicon()
        known = {*self._vocabulary.concepts, *listed.alike, *listed.sections, *listed.framing}
        phrases = {span.start: span for span, _ in longest_matches(stems, dict.fromkeys(known))}
        start, before = 0, None
        while start < len(typed):
            stop = phrases[start].stop if start in phrases else start + 1
            term = self._term(" ".join(typed[start:stop]), tuple(stems[start:stop]), opens=not start)
            if term:
                term.follows = before
                yield term
            start, before = stop, term

    def _term(self, said: str, spelling: Words, *, opens: bool) -> Term | None:
        listed, concept = lexicon(), self._vocabulary.concepts.get(spelling)
        if not all(spelling) or said.lower() in self._vocabulary.ignored - {"address", "response"}:
            return None
        spellings = dict.fromkeys(concept.spellings if concept else [spelling], 1.0)
        if concept and concept.is_drug or drugs.is_generic(said.lower()):
            labels = [d for d in self._searcher.shelf.labels if spellings.keys() & set(map(words, d.drugs))]
            named = [label for label in labels if spelling in map(words, label.drugs)]
            return Term(said, "drug", spellings, documents=frozenset(label.text_id for label in named or labels))
        is_capital = self._has_case and said != said.lower() and not (opens and said.istitle())
        if not concept and spelling in listed.framing:
            return None
        if said.isupper() and (records := self._records(said)) and not concept:
            return Term(said, "trial", spellings, documents=records)
        is_plain = concept or spelling in listed.alike or spelling in listed.sections or re.fullmatch(MONTH, said)
        if is_capital and not is_plain and len(said) > 1:
            labels = [d for d in self._searcher.shelf.labels if any(spelling[0] in words(n) for n in d.drugs)]
            own = frozenset(label.text_id for label in labels if any(words(n)[:1] == spelling for n in label.drugs))
            return Term(said, "drug" if own else "name", spellings, documents=own)
        alike = {other for own in spellings for other in listed.alike.get(own, ())}
        is_slight = spelling in listed.slight or (said.endswith("ly") and not alike)
        rarity = min(map(self._searcher.pages.rarity, spellings))
        # A common word, such as "price", is as often what is asked as a rare one.
        weight = (2 + min(rarity, 6) / 2) * (_SLIGHT if is_slight else 1)
        spellings = dict.fromkeys(alike, _ALIKE) | spellings
        opposites = frozenset(listed.opposites.get(spelling, set()) - spellings.keys())
        section = listed.sections.get(spelling)
        if section:
            spellings = {cue: _ALIKE for cue, own in listed.sections.items() if own == section} | spellings
        return Term(said, "topic", spellings, weight, section=section, opposites=opposites, is_slight=is_slight)
