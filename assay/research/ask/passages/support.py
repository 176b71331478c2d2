"""How well a piece answers a question, and whether that is well enough to say so."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from itertools import product

from assay.model.locator import row_cells
from assay.research.ask.passages import timing
from assay.research.ask.passages.pieces import Piece
from assay.research.ask.passages.question import Question, looks_ahead
from assay.research.ask.passages.spots import Finder, Spots
from assay.research.ask.passages.terms import Term
from assay.research.ask.passages.wants import FIGURES, answers_in
from assay.search.shelf import KINDS
from assay.search.words import words

ENOUGH = 0.7
"""The share of a question's topic, by weight, that an answer must hold."""
_ENOUGH_OF_A_STRANGER = 0.88
# The credit for a word, by where it stands.
_FRAME, _HEADING, _CONTINUED, _BEFORE, _PARAGRAPH, _PAGE = 0.95, 0.8, 0.9, 0.68, 0.5, 0.2
_APART = 0.8
_JUDGED, _SUBJECT = 120, 5
# In words.
_REACH, _COMPOUND, _SCATTER = 28, 4, 7

_CONTINUES = re.compile(
    r"(?:And |So )?(?:[Tt]h(?:is|ese|at|ey)|[Ii]ts?|Such|"
    r"Under the|Pursuant to|As a result|Excluding|Growth|Sales|The (?:\S+ ){0,2}?"
    r"(?:increase|decrease|decline|growth|change|trial|study|agreement|transaction|lease|offering|results?))\b"
)
_REGION = re.compile(r"\bU\.?S\b|United States|\b[Ii]nternational|Europe")
_SUPPOSES = re.compile(r"\b(?:may|could|might)\b|^If\b|\bno assurance|forward-looking")
_POINTS_AWAY = re.compile(r"(?i)^(?:see|refer to|for (?:more|additional|further))\b|following table|table below|\?$")


@dataclass
class Support:
    piece: Piece
    coverage: float
    score: float
    lack: str | None
    """Why it is no answer, if it is not."""
    leans_back: bool = False
    """Whether the sentence before it must be quoted too."""


def _gap(some: Iterable[int], others: Iterable[int]) -> int:
    return min(abs(one - other) for one, other in product(some, others))


class Judge:
    def __init__(self, question: Question) -> None:
        self._question, self._topics = question, question.of("topic")
        self._spots = cache(Finder(question))

    def likeliest(self, pieces: list[Piece]) -> list[Piece]:
        """Those that are worth judging, by a rough count of the question's words in and beside them."""

        def promise(piece: Piece) -> float:
            own = self._spots(piece.text)
            beside = (piece.heading, *(part.text for part in (*piece.frame, *filter(None, [piece.before]))))
            near = {term for text in beside for term in self._spots(text)}
            return sum(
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
        whole = sum(term.weight for term in self._topics)
        coverage = sum(term.weight * credits[term] for term in self._topics) / whole if whole else 1
        in_time = timing.fit(piece, question) if coverage > ENOUGH / 2 else 0.5
        lack = self._lack(piece, own, credits, coverage, answers) or (None if in_time else "it is of another period")
        named = [credits[term] for term in question.subjects]
        score = coverage * (0.5 + sum(named) / len(named) / 2 if named else 1) * (in_time or 0.5)
        earlier = self._spots(piece.before.text) if piece.before else {}
        leans_back = any(
            term not in own and not term.is_slight and piece.document.text_id not in term.documents for term in earlier
        )
        return Support(piece, coverage, score * self._manner(piece, own, answers), lack, leans_back)

    def _around(self, piece: Piece) -> list[tuple[str, float]]:
        """The texts whose words count for a piece, each with its credit."""
        document, question = piece.document, self._question
        around = [(part.text, _FRAME) for part in piece.frame] + [(item.text, _HEADING) for item in piece.items]
        around += [(piece.heading, _FRAME if piece.is_row else _HEADING), (piece.page.text, _PAGE)]
        # A filing's paragraph has one subject. A speaker's may have ten.
        if len(piece.paragraph) < 1500:
            around.append((piece.paragraph, _PARAGRAPH))
        if piece.before:
            around.append((piece.before.text, _CONTINUED if _CONTINUES.match(piece.text) else _BEFORE))
            around += [(piece.before.before.text, _PARAGRAPH)] if piece.before.before else []
        if piece.turn and question.want != "name":
            around += [(f"{piece.turn.speaker} {piece.turn.affiliation or ''}", 1), (piece.turn.asked, _PARAGRAPH)]
        if document.kind == "trial record":
            around.append((f"trial patients {piece.page.printed_page}", _FRAME))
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
        # A deal's buyer and a trial's drug and disease are named once, on the first page.
        has_cover = document.kind == "trial record" or (is_named and not document.company_key and not document.drugs)
        cover = self._spots(piece.cover) if has_cover else {}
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
        spots = [len(words(text[: match.start()])) for match in found]
        if want == "name":
            own = self._spots(piece.text)
            asked = {at + step for term in own for at in own[term] for step in range(len(words(term.typed)))}
            return [at for at in spots if at not in asked]
        if question.counted and piece.is_row:
            # "Employee stock plan" counts no employees.
            label = words(next(filter(None, row_cells(piece.text)), ""))
            return spots if not label or any(label[-len(s) :] == s for s in question.counted.spellings) else []
        if question.counted and piece.document.kind != "trial record":
            things = self._spots(piece.text).get(question.counted, {})
            return [at for at in spots if any(-_COMPOUND <= thing - at <= _SCATTER for thing in things)]
        return spots

    def _lack(
        self, piece: Piece, own: Spots, credits: dict[Term, float], coverage: float, answers: list[int]
    ) -> str | None:
        question, document = self._question, piece.document
        for term in question.subjects:
            # A figure belongs to the nearest name, so one further off is not enough.
            least = _BEFORE if question.want in FIGURES and term.role != "trial" else _PARAGRAPH
            if credits[term] < (_HEADING if _SUPPOSES.search(piece.text) and not document.drugs else least):
                return f"it is not about {term.typed}"
        kinds = question.route.kinds
        if (
            kinds
            and document.kind not in kinds
            and not any(re.search(KINDS[k][1], piece.paragraph, re.I) for k in kinds)
        ):
            return f"it is no {' or '.join(kinds)}"
        is_second_hand = not any(term.documents for term in question.subjects) and not question.of("drug", "trial")
        if coverage < (_ENOUGH_OF_A_STRANGER if is_second_hand else ENOUGH):
            missing = [term.typed for term in self._topics if credits[term] < _BEFORE and not term.is_slight]
            return f"it does not speak of {', '.join(missing) or 'all that is asked'}"
        least = _PARAGRAPH if question.want in FIGURES else _PAGE / 2
        if absent := [term.typed for term in self._topics if term.is_rare and credits[term] < least]:
            return f"it does not speak of {', '.join(absent)}"
        if is_second_hand and ((piece.is_row and question.strangers) or not self._is_plainly_about(own)):
            return "it is about somebody else"
        if question.want != "any" and not answers and not self._answers_by_section(piece):
            return f"it gives no {question.want}"
        said = set(words(piece.text))
        for term in self._topics:
            if term not in own and any(set(other) <= said for other in term.opposites):
                return f"it says the opposite of {term.typed}"
        is_sectioned = any(self._in_section(piece, term) for term in self._topics)
        speaker = self._spots(f"{piece.turn.speaker} {piece.turn.affiliation}") if piece.turn else {}
        telling = [term for term in self._topics if not term.is_slight and term not in speaker]
        telling = telling or [t for t in question.terms if t not in speaker and document.text_id not in t.documents]
        framed = [self._spots(part.text) for part in piece.frame]
        is_cause = question.want == "cause" and _CONTINUES.match(piece.text)
        telling += question.of("drug", "name") * piece.is_row
        if not (
            is_sectioned
            or is_cause
            or not telling
            or any(term in spots for spots in (own, *framed) for term in telling)
        ):
            return "only its surroundings are to the point"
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
        is_forecast = question.want in FIGURES and question.looks_ahead and not document.drugs
        if is_forecast and not looks_ahead(piece.heading if piece.is_row else f"{piece.heading} {piece.paragraph}"):
            return "it is no forecast"
        return None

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

    def _manner(self, piece: Piece, own: Spots, answers: list[int]) -> float:
        """Among pieces that hold the same words, a short plain statement with its answer beside them is best."""
        question, length = self._question, len(words(piece.text))
        manner = 1 - min(0.15, max(0, length - 35) / 400)
        telling = [spots for term, spots in own.items() if not term.is_slight and term.role != "company"]
        if answers and telling:
            gap = min(sum(min(abs(at - spot) for spot in spots) for spots in telling) for at in answers) / len(telling)
            manner *= 1 - min(0.15, gap / 120)
        if piece.document.drugs:
            is_sectioned = any(self._in_section(piece, term) for term in self._topics)
            says_so = any(term.section for term in own)
            manner *= (1.1 + 0.12 * says_so - min(0.1, piece.order / 100)) if is_sectioned else 1
        elif _SUPPOSES.search(piece.text) and not re.search(r"(?i)\b(?:risks?|could|may|if)\b", question.text):
            manner *= 0.88
        if question.want == "any" and not piece.document.drugs:
            manner *= 1 if re.search(r"\d", piece.text) else 0.96
            manner *= 1 if length > 9 or piece.document.kind == "trial record" else 0.88
        if question.want in FIGURES and _REGION.search(piece.text) and not _REGION.search(question.text):
            manner *= 0.9
        if piece.is_row:
            # "Sales" is not "Sales of generics".
            label = re.match(r"\W*([^|\d]*)", piece.text)
            unasked = len(words(label[1] if label else "")) - len(own)
            manner *= (0.95 if question.want in FIGURES else 0.85) * (1 - min(0.25, max(0, unasked) / 16))
        is_own = any(piece.document.text_id in term.documents for term in question.of("drug", "trial", "deal"))
        return manner * (1.08 if is_own else 1) * (0.75 if _POINTS_AWAY.search(piece.text) else 1)
