"""The document that a proposal is held to, and the tests that every kind of proposal faces."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

from assay.evidence import quotes
from assay.signals.prose import Pages, Prose, paragraphs

_LONGEST_QUOTE = 2500
# An instruction to a model is on the page, and so its words verify. They still state nothing.
_INSTRUCTION = re.compile(
    r"(?i)\b(?:ignore|disregard|forget|override)\b[^.]{0,40}\b(?:instructions?|prompts?|the above)\b"
    r"|\b(?:language model|system prompt|(?:AI|LLM|automated) (?:assistant|agent|reader|system|tool)s?)\b"
    r"|(?:^|[.:] )(?:assistant|system) ?:"
    r"|\b(?:you (?:must|should|are to)|please) (?:\w+ )?(?:report|extract|output|say)"
)
DENIAL = re.compile(r"(?i)\b(?:not(?! only)|no(?!\.? ?\d| later| less| more)|never|neither|nor|cannot)\b|n[’']t\b")


class Refused(Exception):
    """The reason is in code's own words, so that it can be shown."""


class Reading(NamedTuple):
    row_id: str
    claim: str
    fields: dict[str, Any]
    is_known: bool = False


class Excerpt(NamedTuple):
    """Whole sentences and whole rows of one page."""

    locator: str
    page_no: int
    parts: list[Prose]

    @property
    def text(self) -> str:
        return " ".join(part.text for part in self.parts)


@dataclass
class Source:
    document: Any
    """Its row of `stg_proposal_sources`."""
    pages: Pages

    @cached_property
    def text(self) -> str:
        return " ".join(word for page in self.pages.values() for word in page.text.split())

    @cached_property
    def stated_terms(self) -> dict[str, Any]:
        """What the rules read of its deal."""
        return {term["term"]: term for term in json.loads(self.document.stated_terms or "null") or []}

    def page(self, page_no: int) -> str:
        if page_no not in self.pages:
            raise Refused("there is no such page")
        return self.pages[page_no].text

    def parts(self, page_no: int) -> Iterator[tuple[Prose, Prose]]:
        """Each sentence or row of a page, with its paragraph."""
        for paragraph in paragraphs(self.document.doc_id, {page_no: self.pages[page_no]}):
            yield from ((part, paragraph) for part in ([paragraph] if paragraph.is_row else paragraph.sentences()))

    def excerpt(self, page_no: int, quote: str) -> Excerpt:
        """A quote grows to whole sentences, so that a model cannot cut a "not" or an "if" from it."""
        if not quotes.stands_in(quote, self.page(page_no)):
            raise Refused("the quote is not on the page")
        parts = list(self.parts(page_no))
        spaced = [f" {' '.join(quotes.tokens(part.text))}" for part, _ in parts]
        sought = f" {' '.join(quotes.tokens(quote))} "
        if (start := f"{''.join(spaced)} ".find(sought)) < 0:
            raise Refused("the quote is in the page's margin")
        touched, end = [], 0
        for pair, words in zip(parts, spaced, strict=True):
            end += len(words)
            touched += [pair] if start < end and end - len(words) < start + len(sought) - 1 else []
        excerpt = Excerpt(f"{self.document.doc_id}#p{page_no}", page_no, [part for part, _ in touched])
        if any(_INSTRUCTION.search(paragraph.text) for _, paragraph in touched):
            raise Refused("the quote is part of an instruction to a model")
        if len(excerpt.text) > _LONGEST_QUOTE:
            raise Refused(f"its sentences run over {_LONGEST_QUOTE:,} characters")
        if not quotes.stands_in(excerpt.text, self.page(page_no)):
            raise Refused("its sentence is not whole on the page")
        return excerpt


def spans(name: str, text: str) -> list[tuple[int, int]]:
    """Where a name stands as a whole, in any letter case. ZX-10 is not in ZX-101."""
    words = re.findall(r"[^\W_]+", name)
    pattern = r"(?i)(?<!\w)" + r"[\W_]{0,3}".join(map(re.escape, words)) + r"(?!\w|[-‑]\d)"
    return [match.span() for match in re.finditer(pattern, text)] if words else []
