"""The answers that a person checks, and their verdicts."""

import hashlib
import math
from collections.abc import Collection, Mapping
from decimal import Decimal
from typing import Literal

from assay.model.sentences import Frozen
from assay.model.works import Work
from assay.store import works
from assay.store.snapshot import Row, Snapshot

Verdict = Literal["right", "wrong"]


class Grade(Frozen):
    """The body of a work that is named for the answer's fingerprint. It keeps what the person saw."""

    verdict: Verdict
    question: str
    answered: bool
    sentences: list[str]
    locators: list[str]


def drawn(set_name: str, questions: Collection[str], share: float) -> set[str]:
    """By the hash of their names, so that neither a question's place nor its answer has a say."""
    ranked = sorted(questions, key=lambda name: hashlib.sha256(f"{set_name}\n{name}".encode()).digest())
    return set(ranked[: math.ceil(Decimal(str(share)) * len(ranked))])


def record(snapshot: Snapshot, answer: Row, verdict: Verdict, author: str) -> None:
    grade = Grade(
        verdict=verdict,
        question=answer["text"],
        answered=answer["answered"],
        sentences=[sentence["text"] for sentence in answer["sentences"]],
        locators=[cited["locator"] for sentence in answer["sentences"] for cited in sentence["citations"]],
    )
    works.keep(snapshot, "grade", answer["answer_id"], grade, author)


def grades(snapshot: Snapshot) -> Mapping[str, Work]:
    """The last verdict on each answer, which holds on any day that gives the same answer."""
    held = works.versions(snapshot.home, "grade", known_at=snapshot.known_at)
    return {work.name: work for work in sorted(held, key=lambda work: work.made_at)}
