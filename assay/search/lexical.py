"""BM25 over a route's words and their synonyms, weighed by how well each document fits the route."""

from dataclasses import dataclass
from itertools import pairwise

from tantivy import Query

from assay.search import index, periods
from assay.search.index import Page
from assay.search.router import Route
from assay.search.shelf import Shelved
from assay.search.vocabulary import Concept
from assay.search.words import Sought, Words, words

# Against a word of the question.
_PAIR, _TERM, _EVIDENCE, _YEAR = 0.4, 0.8, 0.5, 0.3
# Every page in scope names the drug already, and its rarest name must not outweigh the question.
_DRUG = 0.4
# Against the best page, for a statement that the question names, and for one that has a line that it needs.
_NAMED_STATEMENT, _NEEDED_STATEMENT = 1.0, 0.6
_OTHER_KIND, _SUPERSEDED, _OLDER = 0.5, 0.6, 0.9
_MOST_WORDS = 60
# Such a question is answered by the discussion of the statements, and not by them.
_ASKS_WHY = frozenset(words("drove driver drive driven cause reason factors risk"))


@dataclass
class Candidate:
    page: Page
    document: Shelved
    score: float
    fit: float
    snippet: str = ""
    passage: int = 0
    """The place on the page of the passage that is nearest in meaning."""

    @property
    def locator(self) -> str:
        return f"{self.document.row['doc_id']}#p{self.page.key.page_no}"


def sought(route: Route, *, synonyms: bool) -> Sought:
    singles = list(dict.fromkeys(word for run in route.runs for word in run))[:_MOST_WORDS]
    pairs = list(dict.fromkeys(pair for run in route.runs for pair in pairwise(run)))[:_MOST_WORDS]
    things: dict[Words | Concept, tuple[list[Words], float]] = {}
    things |= {(str(period.year),): ([(str(period.year),)], _YEAR) for period in route.periods}
    things |= {pair: ([pair], _PAIR) for pair in pairs}
    things |= {(word,): ([(word,)], 1) for word in singles}
    if synonyms:
        for concept in route.concepts:
            things |= {needed: (list(needed.spellings), _EVIDENCE) for needed in concept.evidence}
        for concept, typed in route.concepts.items():
            # A phrase scores for each of its words, and so would outweigh a question's single words.
            things[concept] = list(concept.spellings), _DRUG if concept.is_drug else _TERM if len(typed) > 1 else 1
            things.pop(typed, None)
    return list(things.values())


def subjects(route: Route) -> Sought:
    """A page may cover many drugs and trials. The passage that answers is about these, and no near relative."""
    named = [list(drug.spellings) for drug in route.drugs] + [[words(trial)] for trial in route.trials if words(trial)]
    unlike = [other for concept in route.concepts for other in concept.unlike if other not in route.concepts]
    return [(spellings, 1.0) for spellings in named] + [(list(other.spellings), -1.0) for other in unlike]


def query(things: Sought) -> Query:
    def one(spellings: list[Words]) -> Query:
        each = [Query.boost_query(index.phrase(spelling), len(spelling) ** -0.5) for spelling in spellings]
        return Query.disjunction_max_query(each, 0.1) if len(each) > 1 else each[0]

    return index.any_of(Query.boost_query(one(spellings), weight) for spellings, weight in things)


class Fits:
    """How well each document in scope fits a route, from 0 to 1."""

    def __init__(self, route: Route, documents: list[Shelved]) -> None:
        self._route = route
        self.documents = {document.text_id: document for document in documents}
        # Without a company, the newest document may be anyone's.
        self._newest = max((d.published for d in documents if d.published), default=None) if route.companies else None

    def __call__(self, document: Shelved) -> float:
        kinds = self._route.kinds
        sibling = document.drugs and self._route.drugs and not self._route.names_label(document)
        return (
            self._in_time(document)
            * (_SUPERSEDED if sibling else 1)
            * (_OTHER_KIND if kinds and document.kind not in kinds else 1)
        )

    def _in_time(self, document: Shelved) -> float:
        if self._route.periods:
            return periods.fit(document, self._route.periods)
        if document.superseded:
            return _SUPERSEDED
        if document.drugs or not (self._newest and document.published):
            return 1
        years = (self._newest - document.published).days / 365
        return max(_SUPERSEDED - years / 100, 1 - years) if self._route.latest else _OLDER if years > 1 else 1

    def favoured(self) -> list[Shelved]:
        """Those that fit best. They are searched apart too, or a page repeated in many others would crowd them out."""
        if not (self._route.periods or self._route.kinds or self._route.companies or self._route.drugs):
            return list(self.documents.values())
        fits = [(self(document), document) for document in self.documents.values()]
        best = max((fit for fit, _ in fits), default=0)
        return [document for fit, document in fits if fit == best]


def statements(route: Route) -> dict[str, float]:
    """The financial statements that would answer, each with its weight."""
    named = {c.name: _NAMED_STATEMENT for c in route.concepts if c.statement == c.name}
    if named or any(word in _ASKS_WHY for run in route.runs for word in run) or route.drugs:
        return named
    lines = (line for concept in route.concepts for line in (concept, *concept.evidence))
    return {line.statement: _NEEDED_STATEMENT for line in lines if line.statement}
