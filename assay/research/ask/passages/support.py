"""What rules a piece out as an answer, and the signs for and against one that is left."""

import math
import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from itertools import pairwise, product

from assay.model.locator import row_cells
from assay.research.ask.passages import timing
from assay.research.ask.passages.lexicon import lexicon
from assay.research.ask.passages.pieces import Piece
from assay.research.ask.passages.question import Question, looks_ahead
from assay.research.ask.passages.spots import Finder, Spots
from assay.research.ask.passages.terms import Term
from assay.research.ask.passages.wants import FIGURES, answers_in
from assay.search.shelf import KINDS
from assay.search.words import words

# The credit for a word, by where it stands.
_FRAME, _HEADING, _CONTINUED, _BEFORE, _PARAGRAPH, _PAGE = 0.95, 0.8, 0.9, 0.68, 0.5, 0.2
_APART = 0.8
# Added to the weight of a topic, so that one of only slight words is never far from met.
_BENEFIT = 1
_JUDGED, _SUBJECT, _ANSWER = 160, 5, 4
# In words.
_REACH, _COMPOUND, _SCATTER, _PAIR = 28, 4, 7, 70

CONTINUES = re.compile(
    r"(?:And |So )?(?:[Tt]h(?:is|ese|at|ey)|[Ii]ts?|Such|"
    r"Under the|Pursuant to|As a result|Excluding|Growth|Sales|The (?:\S+ ){0,2}?"
    r"(?:increase|decrease|decline|growth|change|trial|study|agreement|transaction|lease|offering|results?))\b"
)
_SINGLE = ("trial record", "release", "current report", "tender offer")
_REGION = re.compile(r"\bU\.?S\b|United States|\b[Ii]nternational|Europe")
_SUPPOSES = re.compile(r"\b(?:may|could|might)\b|^If\b|\bno assurance|forward-looking")
_ASKS_RISK = re.compile(r"(?i)\b(?:risks?|could|may|if)\b")
_ASKS_EVENT = re.compile(r"(?i)(?:why|when|where|who) (?:did|was|were|has|have)\b")
_CHANGE = re.compile(r"\b(?:in|de)creased(?: by)? \$?\d(?!.{0,30} to \$)|^Excluding\b")
_ASKS_CHANGE = re.compile(r"(?i)\b(?:gr[oe]w|[id][ne]creas|declin|ris|rose|f[ae]ll|drop|chang|cut|up|down|percent)")
_SUBGROUP = re.compile(
    r"(?i)\b(?:(?:renal|hepatic) impairment|geriatric|elderly|(?:patients|subjects) (?:ages|taking|treated with))"
)
_ASKS_SUBGROUP = re.compile(
    r"(?i)\b(?:renal|kidney|hepatic|liver|geriatric|elder|old|age|adult|pediatric|child|kid|with)"
)
_ASKS_PAST = re.compile(r"(?i)\b(?:did|was|were)\b(?!.*\b(?:say|tell|promise|agree)\b)")
_EXPECTS = re.compile(r"\b(?:expect|anticipate|plan|intend)s? to\b")
_POINTS_AWAY = re.compile(r"(?i)^(?:see|refer to|for (?:more|additional|further))\b|following table|table below|\?$")


@dataclass(eq=False)
class Support:
    piece: Piece
    signs: dict[str, float]
    """`weights.toml` says what each is."""
    lack: str | None
    """Why it is no answer, whatever its signs."""
    unsaid: list[str]
    """The question's telling words that are not in or beside it."""
    leans_back: bool
    """Whether the sentence before it must be quoted too."""
    leans_on: bool
    """The same of the sentence after it."""
    answers: frozenset[str]
    """The figures, dates or names in it that are of the kind that is wanted."""
    score: float = 0


def _gap(some: Iterable[int], others: Iterable[int]) -> int:
    return min(abs(one - other) for one, other in product(some, others))


def _supposes(piece: Piece) -> bool:
    """A label's "may cause" is a finding, and a risk factor's is not."""
    return not piece.document.drugs and any(_SUPPOSES.search(part.text) for part in (*piece.frame, piece))


class Judge:
    def __init__(self, question: Question) -> None:
        self._question, self._topics = question, question.of("topic")
        self._spots = cache(Finder(question))
        self._pairs = set(pairwise(words(question.text)))

    def likeliest(self, pieces: list[Piece]) -> list[Piece]:
        """Those that are worth judging, by a rough count of the question's words in and beside them."""

        def promise(piece: Piece) -> float:
            own = self._spots(piece.text)
            beside = (piece.heading, *(part.text for part in (*piece.frame, *filter(None, [piece.before]))))
            near = {term for text in beside for term in self._spots(text)}
            has_answer = self._question.want != "any" and bool(answers_in(piece.text, self._question.want))
            return _ANSWER * has_answer + sum(
                (term.weight or _SUBJECT)
                * (1 if term in own or self._by_place(piece, term) else _BEFORE * (term in near))
                for term in self._question.terms
            )

        return sorted(pieces, key=promise, reverse=True)[:_JUDGED]

    def _by_place(self, piece: Piece, term: Term) -> bool:
        return piece.document.text_id in term.documents or self._in_section(piece, term)

    def __call__(self, piece: Piece) -> Support:
        question, own = self._question, self._spots(piece.text)
        around, answers = self._around(piece), self._answers(piece)
        credits = self._credits(piece, own, around, answers)
        in_time = timing.fit(piece, question)
        signs = self._wording(piece, credits) | self._manner(piece, own, answers) | {"period": in_time}
        lack = self._lack(piece, own, credits, answers) or (None if in_time else "it is of another period")
        earlier = self._spots(piece.before.text) if piece.before else {}
        leans_back = any(
            term not in own and not term.is_slight and piece.document.text_id not in term.documents for term in earlier
        )
        unsaid = [term.typed for term in self._topics if credits[term] < _BEFORE and not term.is_slight]
        given = frozenset(word for at in answers for word in words(piece.text)[at : at + 1])
        leans_on = bool(piece.after and self._goes_on(piece, piece.after, answers))
        return Support(piece, signs, lack, unsaid, leans_back, leans_on, given)

    def _goes_on(self, piece: Piece, after: Piece, answers: list[int]) -> bool:
        """A short statement is often only the topic, and the next sentence has the news."""
        if answers or len(words(f"{piece.text} {after.text}")) > _PAIR:
            return False
        want = self._question.want
        return bool(CONTINUES.match(after.text) if want == "any" else answers_in(after.text, want))

    def _around(self, piece: Piece) -> list[tuple[str, float]]:
        """The texts whose words count for a piece, each with its credit."""
        document, question = piece.document, self._question
        around = [(part.text, _FRAME) for part in piece.frame] + [(item.text, _HEADING) for item in piece.items]
        around += [(piece.heading, _FRAME if piece.is_row else _HEADING), (piece.page.text, _PAGE)]
        # A filing's paragraph has one subject. A speaker's may have ten.
        if len(piece.paragraph) < 1500:
            around.append((piece.paragraph, _PARAGRAPH))
        if piece.before:
            around.append((piece.before.text, _CONTINUED if CONTINUES.match(piece.text) else _BEFORE))
            around += [(piece.before.before.text, _PARAGRAPH)] if piece.before.before else []
        if piece.turn and question.want != "name":
            around += [(f"{piece.turn.speaker} {piece.turn.affiliation or ''}", 1), (piece.turn.asked, _PARAGRAPH)]
        if document.kind == "trial record":
            about = " ".join(re.findall(r"(?im)^(?:.*title|phases?|conditions?): .*", piece.cover))
            around += [(f"trial patients {piece.page.printed_page}", _FRAME), (about, _HEADING)]
        if piece.is_row and any("change" in part.text.lower() for part in piece.frame):
            around.append(("increase decrease", _HEADING))
        if document.kind == "merger agreement":
            around.append(("merger agreement deal", _FRAME))
        if document.kind == "paper":
            around.append((document.row["title"], _FRAME))
        return around

    def _credits(
        self, piece: Piece, own: Spots, around: list[tuple[str, float]], answers: list[int]
    ) -> dict[Term, float]:
        def near(at: int) -> dict[Term, float]:
            """In a long sentence, words far from the answer may be about something else."""
            return {
                term: max(credit * (1 if abs(spot - at) <= _REACH else _BEFORE) for spot, credit in spots.items())
                for term, spots in own.items()
            }

        centres = answers or [spot for spots in own.values() for spot in spots]
        held = max(map(near, centres), key=lambda c: sum(t.weight * c[t] for t in c), default={})
        credits = {term: held.get(term, 0.0) for term in self._question.terms}
        for term in self._topics:
            first = term.follows
            if first and first.role == "topic" and term in own and first in own and not first.is_slight:
                credits[term] *= 1 if _gap(own[term], own[first]) <= _COMPOUND else _APART
        for text, worth in around:
            for term, spots in self._spots(text).items():
                credits[term] = max(credits[term], worth * max(spots.values()))
        document = piece.document
        is_named = any(document.text_id in term.documents for term in credits)
        # A deal's buyer, a release's news and a trial's drug and disease are named once, on the first page.
        is_single = document.kind in _SINGLE or (is_named and not document.company_key and not document.drugs)
        cover = self._spots(piece.cover) if is_single else {}
        for term in credits:
            if self._by_place(piece, term):
                credits[term] = 1
            elif term in cover or (term.role == "company" and is_named and not document.company_key):
                credits[term] = max(credits[term], _PARAGRAPH if term.role == "topic" else _HEADING)
        return credits

    def _in_section(self, piece: Piece, term: Term) -> bool:
        section = piece.page.printed_page or ""
        return bool(term.section and piece.document.drugs and re.search(term.section, section, re.I))

    def _answers(self, piece: Piece) -> list[int]:
        """Where it has an answer of the kind that is wanted, and that the question does not give itself."""
        question = self._question
        if question.want == "any":
            return []
        want = "amount" if piece.is_row and question.want in ("money", "percent", "count") else question.want
        if piece.is_row and want == "duration" and not answers_in(piece.text, want):
            want = "date"
        elif want != question.want != "count" and not re.search(
            "%|(?i:percent)" if question.want == "percent" else r"\$|(?i:in (?:thousands|millions))", piece.page.text
        ):
            return []
        text = " ".join([piece.text, *(item.text for item in piece.items)])
        found = [
            m
            for m in answers_in(text, want)
            if want == "cause" or not re.search(rf"\b{re.escape(m[0])}\b", question.text)
        ]
        if want == "name":
            # "The Agent" is a defined term, which the page also writes as a plain word.
            found = [match for match in found if not re.search(rf"\s{match[0].lower()}\b", piece.page.text)]
        # A match may start within its number.
        spots = [len(words(text[: match.start()].rstrip("0123456789.,"))) for match in found]
        if want == "name":
            own = self._spots(piece.text)
            asked = {at + step for term in own for at in own[term] for step in range(len(words(term.typed)))}
            return [at for at in spots if at not in asked]
        if question.counted and piece.is_row:
            # "Employee stock plan" counts no employees.
            label = words(next(filter(None, row_cells(piece.text)), ""))
            if question.counted in self._spots(f"{piece.heading} {' '.join(part.text for part in piece.frame)}"):
                return spots
            return spots if not label or any(label[-len(s) :] == s for s in question.counted.spellings) else []
        if question.counted and piece.document.kind != "trial record":
            things = self._spots(piece.text).get(question.counted, {})
            return [at for at in spots if any(-_COMPOUND <= thing - at <= _SCATTER for thing in things)]
        return spots

    def _lack(self, piece: Piece, own: Spots, credits: dict[Term, float], answers: list[int]) -> str | None:
        question = self._question
        for term in question.subjects:
            # A figure belongs to the nearest name, so one further off is not enough.
            least = _BEFORE if question.want in FIGURES and term.role != "trial" else _PARAGRAPH
            if term.role == "drug" and question.want not in FIGURES and question.of("company"):
                least = _PAGE
            if credits[term] < (_HEADING if _supposes(piece) else least):
                return f"it is not about {term.typed}"
        # A dose for one disease is a wrong answer for another. With no known subject, a rare word may be the subject.
        for term in self._topics:
            is_vital = term.narrows if question.want == "dose" else term.is_rare and question.is_second_hand
            is_vital |= question.want == "money" and not lexicon().regions.isdisjoint(term.spellings)
            if is_vital and not term.is_slight and credits[term] < _PARAGRAPH:
                return f"it is not about {term.typed}"
        if not self._is_of_kind(piece):
            return f"it is no {' or '.join(question.route.kinds)}"
        if question.is_second_hand and ((piece.is_row and question.strangers) or not self._is_plainly_about(own)):
            return "it is about somebody else"
        if question.want in (*FIGURES, "date") and not answers and not self._answers_by_section(piece):
            return f"it gives no {question.want}"
        if _supposes(piece) and not answers and _ASKS_EVENT.match(question.text):
            return "it says what may happen, not what did"
        said = set(words(piece.text))
        for term in self._topics:
            if term not in own and any(set(other) <= said for other in term.opposites):
                return f"it says the opposite of {term.typed}"
        if (piece.is_heading and not piece.items) or (
            len(said) < 4 and not (answers or piece.frame or ":" in piece.text)
        ):
            return "it is only a heading"
        if (
            piece.turn
            and piece.turn.role in ("analyst", "operator")
            and not re.search(r"(?i)\banalysts?\b|\bask", question.text)
        ):
            return "no executive said it"
        return None

    def _is_of_kind(self, piece: Piece) -> bool:
        kinds = self._question.route.kinds
        is_named = (re.search(KINDS[kind][1], piece.paragraph, re.I) for kind in kinds)
        return not kinds or piece.document.kind in kinds or any(is_named)

    def _answers_by_section(self, piece: Piece) -> bool:
        """To ask who must not take a drug is not to ask for a name."""
        return (
            self._question.want in ("name", "date", "place", "cause")
            and bool(piece.document.drugs)
            and (any(self._in_section(piece, term) for term in self._topics))
        )

    def _is_plainly_about(self, own: Spots) -> bool:
        """A company's filing that names another says little of the other's own affairs."""
        strangers = self._question.strangers
        topical = [spot for term in self._topics for spot in own.get(term, ())]
        return all(
            term in own and _gap(own[term], topical or own[term]) <= (_COMPOUND if term in strangers else 2 * _SCATTER)
            for term in self._question.of("name")
        )

    def _wording(self, piece: Piece, credits: dict[Term, float]) -> dict[str, float]:
        """How much of the question it has."""
        question, topics = self._question, self._topics
        whole = sum(term.weight for term in topics)

        def share(*texts: str) -> float:
            held = {term for text in texts for term in self._spots(text)}
            said = (term for term in topics if term in held or self._in_section(piece, term))
            return sum(term.weight for term in said) / whole if whole else 1

        framed = [piece.text, piece.heading * piece.is_row, *(part.text for part in piece.frame)]
        named = [credits[term] for term in question.subjects]
        nouns = [term for term in topics if not (term.is_slight or term.is_verb)]
        unsaid = [term for term in nouns if credits[term] < _PARAGRAPH]
        pairs = self._pairs.intersection(pairwise(words(" ".join([piece.heading, *framed]))))
        return {
            "topic": 1 - sum(term.weight * (1 - credits[term]) for term in topics) / (whole + _BENEFIT),
            "topic_in_quote": share(*framed),
            "topic_in_heading": share(piece.heading),
            "topic_on_page": share(piece.page.text, piece.page.printed_page or ""),
            "off_topic": not share(*framed),
            "rare_unsaid": any(term.is_rare and not term.is_unknown for term in unsaid),
            "narrower": any(term.narrows and (term.is_rare or term.is_foreign) for term in unsaid),
            "foreign": any(term.is_foreign for term in unsaid),
            "unsaid": sum(1 - credits[term] for term in nouns),
            "weakest": min((credits[term] for term in nouns), default=1),
            "second_hand": question.is_second_hand,
            "subjects": min(named, default=1),
            "phrasing": math.log1p(len(pairs)),
            "own_document": any(piece.document.text_id in t.documents for t in question.of("drug", "trial", "deal")),
        }

    def _manner(self, piece: Piece, own: Spots, answers: list[int]) -> dict[str, float]:
        """Among pieces that hold the same words, a plain statement with its answer beside them is best."""
        question, is_label, length = self._question, bool(piece.document.drugs), len(words(piece.text))
        telling = [spots for term, spots in own.items() if not term.is_slight and term.role != "company"]
        gaps = (sum(min(abs(at - spot) for spot in spots) for spots in telling) / len(telling) for at in answers)
        is_sectioned = any(self._in_section(piece, term) for term in self._topics)
        wants_figure = question.want in FIGURES
        # "Sales" is not "Sales of generics".
        name = re.split(r"[|\d]", piece.text.lstrip("| "))[0]
        unasked = len(set(words(name)) - {"total", "net"}) - sum(len(words(term.typed)) for term in self._spots(name))
        is_expected = any(_EXPECTS.search(part.text) for part in (*piece.frame, piece))
        is_forecast = looks_ahead(piece.heading if piece.is_row else f"{piece.heading} {piece.paragraph}")
        return {
            "other_kind": question.want != "any" and not answers and not self._answers_by_section(piece),
            "answer_beside": 1 - min(1, min(gaps) / _REACH) if answers and telling else 0,
            "long": min(1, max(0, length - 40) / 60),
            "short": length < 10 and not is_label and piece.document.kind != "trial record" and not piece.is_row,
            "number": question.want == "any" and not is_label and bool(answers_in(piece.text, "amount")),
            "section": is_sectioned,
            "opens_section": is_sectioned / (1 + piece.order / 3),
            "supposes": _supposes(piece) and not _ASKS_RISK.search(question.text),
            "no_forecast": wants_figure and question.looks_ahead and not is_label and not is_forecast,
            "region": bool(wants_figure and _REGION.search(piece.text) and not _REGION.search(question.text)),
            "subgroup": bool(_SUBGROUP.search(piece.text) and not _ASKS_SUBGROUP.search(question.text)),
            "only_expected": bool(_ASKS_PAST.search(question.text) and not question.looks_ahead and is_expected),
            "row": piece.is_row,
            "own_row": piece.is_row and wants_figure and unasked <= 0 and bool(self._spots(name)),
            "a_change": wants_figure and not _ASKS_CHANGE.search(question.text) and bool(_CHANGE.search(piece.text)),
            "dated": wants_figure and not piece.is_row and bool(answers_in(piece.text, "date")),
            "other_row": piece.is_row * min(1, max(0, unasked) / 4),
            "points_away": bool(_POINTS_AWAY.search(piece.text)),
        }
