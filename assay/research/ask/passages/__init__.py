"""Answers from pages: by extraction, and in a language model's words where one is set."""

from assay.model.questions import Reply
from assay.research.ask.passages.extraction import reply
from assay.store.snapshot import Snapshot

__all__ = ["reply", "worded"]


def worded(snapshot: Snapshot, question: str, reply: Reply) -> Reply:
    return reply
