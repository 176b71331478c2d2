"""The marks of one answer. Code gives them all, from the question's key and the store."""

import hashlib
import json
from collections.abc import Iterator
from dataclasses import dataclass
from statistics import fmean
from typing import Literal

from assay.evidence.sentences import Gate
from assay.model.questions import Answer
from assay.model.sentences import Sentence, Statement, Withheld
from assay.research.evals import key
from assay.search.evals.golden import KeyedQuestion

Outcome = Literal["right", "wrong", "wrongly_refused", "refused", "wrongly_answered"]

WORDS_READ = 200
"""A fact that is buried any deeper has not been stated."""
WORDS_A_FACT = 60
"""Or a whole table, quoted as one sentence, would be as relevant as its one row."""


@dataclass(frozen=True)
class Marks:
    """A measure is None where it does not apply."""

    outcome: Outcome
    missing: list[str]
    """The facts of the key that it does not state."""
    verified: list[Statement]
    unverified: list[Withheld]
    faithfulness: float | None
    answer_relevance: float | None
    context_precision: float | None
    context_recall: float | None

    @property
    def is_good(self) -> bool:
        return self.outcome in ("right", "refused")


def mark(question: KeyedQuestion, parts: list[set[str]], answer: Answer, gate: Gate) -> Marks:
    """`parts` has the locators that answer each part of the question. `gate` has had no hand in the answer."""
    shown = [excerpt.locator for excerpt in answer.context]
    faults = [_fault(statement, gate) for statement in answer.sentences]
    verified = [statement for statement, fault in zip(answer.sentences, faults, strict=True) if not fault]
    faithful = sum(set(statement.locators) <= set(shown) for statement in verified)
    missing, useful = _read(question, answer)
    relevance = None
    if question.states and answer.answered:
        words = sum(len(as_shown(statement).split()) for statement in answer.sentences)
        relevance = (1 - len(missing) / len(question.states)) * useful / max(words, 1)
    return Marks(
        outcome=_outcome(question, answer, missing),
        missing=[wordings[0] for wordings in missing],
        verified=verified,
        unverified=list(filter(None, faults)),
        faithfulness=faithful / len(faults) if faults else None,
        answer_relevance=relevance,
        context_precision=fmean(list(_precisions(shown, set().union(*parts))) or [0]) if parts else None,
        context_recall=fmean(not part.isdisjoint(shown) for part in parts) if parts else None,
    )


def as_shown(sentence: Sentence) -> str:
    return f"{sentence.label}: {sentence.text}" if sentence.label else sentence.text


def fingerprint(question: KeyedQuestion, answer: Answer) -> str:
    """The same for as long as the question gets the same words and citations."""
    said = [(as_shown(statement), statement.locators) for statement in answer.sentences]
    content = [question.text, question.as_of, question.states, question.unanswerable, answer.answered, said]
    return hashlib.sha256(json.dumps(content, default=str).encode()).hexdigest()[:12]


def _outcome(question: KeyedQuestion, answer: Answer, missing: list[tuple[str, ...]]) -> Outcome:
    if question.unanswerable:
        return "wrongly_answered" if answer.answered else "refused"
    return "wrongly_refused" if not answer.answered else "wrong" if missing else "right"


def _fault(statement: Statement, gate: Gate) -> Withheld | None:
    """Only what the sentence claims is kept. Its citations are made again from the store, and must be the same."""
    again = gate.judge(Sentence(**{name: getattr(statement, name) for name in Sentence.model_fields}))
    if isinstance(again, Withheld):
        return again
    if not again.locators:
        return Withheld(claim=statement.text, reason="it cites nothing", model=statement.model)
    if (again.locators, again.citations) != (statement.locators, statement.citations):
        reason = "its citations are not those of its sources"
        return Withheld(claim=statement.text, reason=reason, source=" ".join(statement.locators), model=statement.model)
    return None


def _read(question: KeyedQuestion, answer: Answer) -> tuple[list[tuple[str, ...]], int]:
    """The facts that an answer lacks, and how many of its words are in sentences that were the first to state one."""
    missing, useful, left = list(question.states), 0, WORDS_READ
    for statement in answer.sentences if answer.answered else ():
        words = as_shown(statement).split()[:left]
        still = [wordings for wordings in missing if not key.states(" ".join(words), wordings)]
        useful += min(len(words), WORDS_A_FACT * (len(missing) - len(still)))
        missing, left = still, left - len(words)
    return missing, useful


def _precisions(shown: list[str], listed: set[str]) -> Iterator[float]:
    """At each excerpt from a listed page, the share of those so far that are."""
    places = (place for place, locator in enumerate(shown, 1) if locator in listed)
    return (found / place for found, place in enumerate(places, 1))
