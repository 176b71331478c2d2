"""A question as things that an answer must be about, and things that it should say."""

import re
from dataclasses import dataclass, field, replace

from assay.model.identifiers import name_alias
from assay.model.months import MONTHS
from assay.research.ask.passages.terms import Role, Term, TermReader
from assay.research.ask.passages.wants import Want, wanted_by
from assay.search import index
from assay.search.filters import Filters
from assay.search.router import Route
from assay.search.searcher import Searcher
from assay.search.shelf import Period
from assay.store.snapshot import Snapshot

_ASIDE_WEIGHT, _VERB_WEIGHT, _FOCUS = 0.6, 0.65, 1.3
_AUXILIARY = "did|does|do|will|would|could|can|should|must|has|have|had|is|was"
QUARTERS = ("first", "second", "third", "fourth")
_QUARTER = re.compile(rf"(?i)\b(?:(?P<ordinal>{'|'.join(QUARTERS)})[ -]quarter|Q(?P<number>[1-4]))\b")
_MONTH_QUARTER = re.compile(r"\b(March|June|September|December)( \d{4})? quarter\b")
_LAST_MONTHS = dict(zip(MONTHS[2::3], QUARTERS, strict=True))
_ASIDE = re.compile(
    r"(?i)(?<=\w),? (?:after|following|now that|given|since|once|because|when|despite|amid|so that)\b.*"
)
_NARROWS = r"(?i)\b(?:for|in|with|against|about|on|during|its|their|\w+'s) (?:(?:an?|the|its) )?(?:[\w-]+ )?"
_MEASURES = r"(?i)\bhow {0}\b|\bwhat {0} of\b"
_CALL = re.compile(r"(?i)\b(?:the|its|their|\d+|latest|last|recent|quarter) (calls?)\b")
_BESIDE = r"(?:['’]s)?(?: [\w-]+){0,3}?(?:,| and| or| vs\.?| versus)(?: \w+){0,2} "
_COMPARES = re.compile(r"(?i)\b(?:compare|each|both|respectively|differ\w*)\b")
_FORWARD = re.compile(
    r"(?i)\b(?:will(?! \w+(?: \w+)? (?:pay|receive|get))|expect\w*|"
    r"guid\w+|outlook|forecast\w*|plan(?:s|ned|ning)?|anticipat\w+|project(?:s|ed|ions?)?"
    r"|target\w*|on track|intend\w*|estimat\w+|goal|aim\w*|going to|should)\b"
)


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
    def is_second_hand(self) -> bool:
        """Whether no document here is about its subjects throughout."""
        return not any(term.documents for term in self.subjects) and not self.of("drug", "trial")

    @property
    def looks_ahead(self) -> bool:
        return looks_ahead(self.text)

    def shares(self) -> list[tuple[Term, "Question"]]:
        """The same question of each company, deal, trial or drug, where it lists several side by side."""
        for role in ("deal", "company", "trial", "drug", "name"):
            listed = self.of(role)
            names = "|".join(re.escape(term.typed) for term in listed)
            if listed[1:] and (
                _COMPARES.search(self.text) or re.search(f"(?i)(?:{names}){_BESIDE}(?:{names})", self.text)
            ):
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
    text = re.sub(r"(?i)\b(should|would|could|must|do|does|did|is|are|was|were|has|have|had)n't\b", r"\1 not", text)
    text = _MONTH_QUARTER.sub(lambda found: f"{_LAST_MONTHS[found[1]]} quarter{found[2] or ''}", text)
    route = searcher.scoper.route(text, Filters())
    if _CALL.search(text) and "call" not in route.kinds:
        route.kinds.append("call")
    reader = TermReader(snapshot, searcher, _with_quarter(text, route, searcher), route)
    terms = [*reader.deals(), *reader.companies(), *reader.codes(), *reader.rest()]
    terms = list({frozenset(term.spellings): term for term in terms}.values())
    want, topics = wanted_by(text), [term for term in terms if term.role == "topic"]
    counted = None
    if want == "count" and (after := re.search(r"(?i)(?:how many|number of) (.*)", text)):
        counted = next((term for term in topics if term.typed.lower() in " ".join(after[1].lower().split()[:3])), None)
    # What is asked for comes first, and a clause such as "after the ruling" only says where to look.
    aside = found[0] if (found := _ASIDE.search(text)) else ""
    for term in topics:
        term.weight *= _ASIDE_WEIGHT if term.typed in aside else 1
    _mark_verbs(text, terms, want)
    _mark_foreign(searcher, terms)
    for term in topics:
        term.narrows = not term.is_verb and bool(re.search(rf"{_NARROWS}{re.escape(term.typed)}\b", text))
        # "How deep" and "what slice of" only say what kind of answer is wanted.
        if not term.section and re.search(_MEASURES.format(re.escape(term.typed)), text):
            term.is_slight, term.weight = True, min(term.weight, 1)
    if focus := next((term for term in topics if not (term.is_slight or term.is_verb or term.is_unknown)), None):
        focus.weight *= _FOCUS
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


def _mark_verbs(text: str, terms: list[Term], want: Want) -> None:
    """In "what did Acme fork out", the verb may be any. In "why did Acme recall it", it is what is asked about."""
    if want in ("cause", "date"):
        return
    subjects = [re.escape(term.typed) for term in terms if term.role != "topic"]
    actor = "|".join(["it", "they", "management", "the company", *subjects])
    before = rf"(?i)(?:\b(?:{_AUXILIARY}) (?:{actor})(?: \w+ly)?|\bto|^who|\bbe(?:en|ing)?) "
    for term in terms:
        if term.role == "topic" and not term.section:
            term.is_verb = term.typed.endswith("ed") or bool(re.search(before + re.escape(term.typed), text))
            term.weight *= _VERB_WEIGHT if term.is_verb and not term.is_slight else 1


def _mark_foreign(searcher: Searcher, terms: list[Term]) -> None:
    """Talc is a word of one company's reports, and of no other's."""
    companies = [term for term in terms if term.role == "company"]
    own = set[str]().union(*(term.documents for term in terms))
    scope = [index.among("text_id", own)]
    if not companies:
        scope += [index.phrase(spelling) for term in terms if term.role != "topic" for spelling in term.spellings]
    for term in terms:
        if term.role == "topic" and (own or scope[1:]) and not (term.is_slight or term.is_unknown or term.section):
            anywhere = index.any_of(map(index.phrase, term.spellings))
            term.is_foreign = not searcher.pages.best(index.within(anywhere, [index.any_of(scope)]), 1)


def _with_quarter(text: str, route: Route, searcher: Searcher) -> str:
    """Give the route a quarter that stands apart from its year, or has none, and return the other words."""
    if any(period.quarter for period in route.periods) or not (found := _QUARTER.search(text)):
        return text
    quarter = int(found["number"] or QUARTERS.index(found["ordinal"].lower()) + 1)
    held = (d.period for company in route.companies for d in searcher.shelf.of_company[company.key])
    periods = route.periods or [period for period in held if period and period.quarter == quarter]
    route.periods = [Period(max(period.year for period in periods), quarter)] if periods else []
    return text.replace(found[0], "|")
