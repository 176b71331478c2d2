"""Answers from pages: by extraction, and in a language model's words where one is set."""

from assay.research.ask.passages.extraction import reply
from assay.research.ask.passages.wording import worded

__all__ = ["reply", "worded"]
