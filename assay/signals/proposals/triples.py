"""From a proposed triple to an edge. One sentence must name both ends, and word the relation between them."""

import re
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from assay.evidence import indications
from assay.evidence.drugs import is_code, is_generic, spelling
from assay.model.extraction import SaidTriple
from assay.model.graph import Edge, Node
from assay.model.identifiers import surrogate
from assay.signals.graph import nodes as graph
from assay.signals.graph.validation import fault
from assay.signals.programs import mechanisms, vocabulary
from assay.signals.programs.statements import OWN_FORMS
from assay.signals.proposals.source import DENIAL, Excerpt, Reading, Refused, Source, spans
from assay.signals.results.profiles import Naming


class Relation(NamedTuple):
    subject: str
    object: str
    cue: str


_AGAINST = r"versus|vs\b|compar\w+ (?:\w+ ){0,4}?(?:with|to)|against|comparator|controlled"
_ACTS = r"target|inhibit|agonis|block|\bbind|anti-|antibod|degrad|activat|modulat|directed|silenc|engag"
RELATIONS = {
    "develops": Relation("company", "drug", r"develop|advanc|candidate|pipeline|investigational|evaluating|studying"),
    "sponsors": Relation("company", "trial", r"sponsor|conduct|initiat|running|launch|complet|enroll|\bour\b|[’']s\b"),
    "collaborates_on": Relation("company", "trial", r"collaborat|partner|jointly|co-?(?:fund|sponsor)|supply"),
    "tests": Relation("trial", "drug", r"evaluat|assess|investigat|test|(?:trial|study)\b.{0,40}\b(?:of|for)\b|receiv"),
    "has_comparator": Relation("trial", "drug", _AGAINST),
    "studies": Relation("trial", "indication", r"\b(?:in|with|for)\b"),
    "has_mechanism": Relation("drug", "mechanism", rf"{_ACTS}|bispecific|CAR|ADC|conjugate|RNA|analog|radioligand"),
    "acts_on": Relation("drug", "target", _ACTS),
}
_FILER = re.compile(r"(?i)we|our|us|the company")
_UNSURE = re.compile(r"\b(?:[Ii]f|[Ww]hether|may|might|could|would|formerly|previously(?![- ](?:un)?treated))\b")
_ENDED = re.compile(r"(?i)\b(?:discontinu|terminat|abandon|ceas)\w+")
_OTHERS = re.compile(r"(?i)\bcompet\w+|\baware of\b|\bother compan|\bthird.part")
_VERB = r"(?:is|are|was|were|has|have|had|will|develops?)\b"
_CONTRAST = re.compile(r";|\b(?:while|whilst|whereas|but)\b")
_ANOTHER_SUBJECT = re.compile(rf"\band (?=(?:we |(?:[A-Z][\w&.-]* ){{1,4}}){_VERB})")
# Which of several names goes with which is more than words can tell.
_PAIRED = re.compile(r"\brespective")
_LEFT_OUT = re.compile(
    r"(?i)\b(?:spar(?:es?|ing)|exclud\w+|except|over|without|(?:instead|independent) of|than)\b[^,]{0,30}$"
)
_NO_DEVELOPER = re.compile(r"(?i)\b(?:from|than|unlike) $")
_HANDED_ON = re.compile(r"(?i)(?<!in-)\b(?:licensed|sold|returned|transferred|divested)\b.*\bto (?-i:[A-Z])")
_FARTHEST, _BESIDE = 250, 40


class Triples:
    def __init__(self, source: Source, nodes: graph.Nodes, naming: Callable[[], Naming]) -> None:
        self._source, self._nodes, self._naming = source, nodes, naming

    def read(self, said: SaidTriple, excerpt: Excerpt) -> Reading:
        predicate = "_".join(said.predicate.lower().split())
        if not (relation := RELATIONS.get(predicate)):
            raise Refused("the graph has no such relation")
        sentences = [part.text for part in excerpt.parts]
        sentence = next((text for text in sentences if spans(said.subject, text) and spans(said.object, text)), None)
        if not sentence:
            raise Refused("no sentence of the quote has both names")
        subject, object_ = self._node(relation.subject, said.subject), self._node(relation.object, said.object)
        self._hold(predicate, sentence, said)
        day = self._source.document.valid_from.date()
        edge = Edge(subject, predicate, object_, excerpt.locator, excerpt.text, "background", day)
        if found := fault(edge, {excerpt.locator: self._source.pages[excerpt.page_no]}):
            raise Refused(f"the edge is {found.rule}")
        return Reading(
            surrogate("triple", subject.id, predicate, object_.id),
            f"{subject.name} {predicate.replace('_', ' ')} {object_.name}",
            {"subject": subject, "predicate": predicate, "object": object_},
        )

    def _hold(self, predicate: str, sentence: str, said: SaidTriple) -> None:
        pairs = ((one, other) for one in spans(said.subject, sentence) for other in spans(said.object, sentence))
        subject, object_ = min(pairs, key=lambda pair: abs(pair[0][0] - pair[1][0]))
        first, last = sorted([subject, object_])
        between, lead = sentence[first[1] : last[0]], sentence[: last[1]]
        # What a drug does to a target is said right beside the target.
        beside = sentence[max(0, object_[0] - _BESIDE) : object_[1] + _BESIDE]
        is_worded = re.search(RELATIONS[predicate].cue, beside if predicate == "acts_on" else sentence, re.I)
        if len(between) > _FARTHEST or not is_worded:
            raise Refused("the quote does not word that relation")
        if any(first[1] <= at < last[0] for at in _clause_ends(sentence)) or _PAIRED.search(sentence):
            raise Refused("the quote does not pair those two names")
        is_left_out = predicate in ("acts_on", "studies") and _LEFT_OUT.search(sentence[: object_[0]])
        if DENIAL.search(lead) or _UNSURE.search(lead) or _ENDED.search(sentence) or is_left_out:
            raise Refused("the quote denies it, supposes it or says that it has ended")
        if RELATIONS[predicate].object == "drug":
            is_against = bool(re.search(rf"(?i)(?:{_AGAINST})[\w ]{{0,25}}$", sentence[: object_[0]]))
            if is_against != (predicate == "has_comparator"):
                raise Refused("the quote has that drug on the other side of a comparison")
        if predicate == "develops" and _is_anothers(sentence, subject, object_):
            raise Refused("the quote speaks of another's drug")
        rivals = self._drugs_in(between.split() if RELATIONS[predicate].subject == "drug" else [])
        # "ZX-1 (zelvatinib) is" has two names for one drug.
        if rivals - {spelling(said.subject)} and not re.match(r"[®™ ]*\(", between):
            raise Refused("another drug stands between the two names")

    def _drugs_in(self, words: Iterable[str]) -> set[str]:
        names = (word.strip(",.()®™") for word in words)
        return {spelling(name) for name in names if self._drug(name)}

    def _node(self, kind: str, name: str) -> Node:
        readers = {
            "company": self._company,
            "drug": self._drug,
            "trial": self._trial,
            "indication": _indication,
            "mechanism": _mechanism,
            "target": _target,
        }
        if not (node := readers[kind](name)):
            raise Refused(f"one of its names is no {kind} that Assay can identify")
        return node

    def _company(self, name: str) -> Node | None:
        document = self._source.document
        if _FILER.fullmatch(name):
            # In a tender offer, a contract or a call, "we" may be another party.
            is_own = document.company_key and OWN_FORMS.match(document.form or "")
            return self._nodes.company(document.company_key) if is_own else None
        node = self._nodes.organisation(name)
        if not node.key.startswith("unresolved-"):
            return node
        filer = document.company_key and self._nodes.company(document.company_key)
        if filer and (at := spans(name, filer.name)) and at[0][0] == 0:
            return Node(*filer)
        is_name = name[:1].isupper() and name in self._source.text and name.lower() not in self._source.text.split()
        return node if is_name and not self._drug(name) and not self._trial(name) else None

    def _drug(self, name: str) -> Node | None:
        if known := self._nodes.spelled(name):
            return known[0] if len(known) == 1 else None
        if (is_code(name) or is_generic(name)) and not vocabulary.target_named(name):
            return Node("drug", surrogate("drug", spelling(name)), name.lower() if name.isalpha() else name)
        return None

    def _trial(self, name: str) -> Node | None:
        numbers = [each for each in self._naming().trials(f"{name} trial") if each.startswith("NCT")]
        return Node("trial", numbers[0], numbers[0]) if len(numbers) == 1 else None


def _clause_ends(sentence: str) -> Iterator[int]:
    """In "Acme and Harbor are developing it", the "and" follows no verb, and so ends no clause."""
    yield from (word.start() for word in _CONTRAST.finditer(sentence))
    for word in _ANOTHER_SUBJECT.finditer(sentence):
        if re.search(rf"\b{_VERB}", sentence[: word.start()]):
            yield word.start()


def _is_anothers(sentence: str, company: tuple[int, int], drug: tuple[int, int]) -> bool:
    name, lead = sentence[company[0] : company[1]], sentence[: drug[0]]
    owner = re.search(r"([A-Z]\w+)[’']s (?:\S+ ){0,2}\(?$", lead)
    return bool(
        re.search(r"(?i)(?:\bcombin\w+ with|\bplus|\+) (?:\S+ ){0,2}\(?$", lead)
        or (owner and not spans(owner[1], name) and owner[1] != "Company")
        or (_FILER.fullmatch(name) and _OTHERS.search(sentence))
        or _NO_DEVELOPER.search(sentence[: company[0]])
        or _HANDED_ON.search(sentence[company[1] :])
    )


def _indication(name: str) -> Node | None:
    diseases = graph.indications(name) if indications.split(name)[0] else []
    return diseases[0] if len(diseases) == 1 else None


def _mechanism(name: str) -> Node | None:
    mechanism = mechanisms.description(name)
    return Node("mechanism", surrogate("mechanism", str(mechanism)), str(mechanism)) if mechanism else None


def _target(name: str) -> Node | None:
    target = vocabulary.target_named(name)
    return graph.target(target.name) if target else None
