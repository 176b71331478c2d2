"""Where a value stands in its source, and how far it can be trusted."""

import re
from collections.abc import Iterable, Iterator
from typing import Literal, NamedTuple, Self, get_args

from assay.model.errors import AssayError

# Strongest first. A value takes the weakest class among its inputs.
ClaimClass = Literal["verified", "derived", "background", "assumption", "synthetic"]
CLAIM_CLASSES: tuple[ClaimClass, ...] = get_args(ClaimClass)

# Written into every demo file, so that a real store can refuse one wherever it is copied to.
SYNTHETIC_MARK = "Assay synthetic demo"

FILE_ID_LENGTH = 16


def derived_class(classes: Iterable[ClaimClass]) -> ClaimClass:
    """The class of a value computed from others."""
    return max(("derived", *classes), key=CLAIM_CLASSES.index)


class Locator(NamedTuple):
    """`doc_id#p12` is a document's twelfth physical page, and `doc_id#r<key>` a row of a dataset."""

    doc_id: str
    part: str

    def __str__(self) -> str:
        return f"{self.doc_id}#{self.part}"

    @classmethod
    def parse(cls, text: str) -> Self:
        match = re.fullmatch(r"([\w-]+)#(p[1-9]\d*|r\S+)", text.strip())
        if not match:
            raise AssayError(f"{text!r} is not a locator. Write DOC_ID#p12 for a page or DOC_ID#r34 for a row.")
        return cls(match[1], match[2])

    @property
    def page_no(self) -> int | None:
        return int(self.part[1:]) if self.part[0] == "p" else None


class Passage(NamedTuple):
    """The stored text at one locator."""

    part: str
    printed_page: str | None
    text: str


def split_terms(terms: str | None) -> Iterator[tuple[int, str]]:
    """Read `+a:1 -b:7`, the way a stored value lists the figures that it was computed from."""
    for term in (terms or "").split():
        yield (-1 if term[0] == "-" else 1), term[1:]


def line_at(text: str, position: int) -> tuple[int, str]:
    """The line that holds a position, and where that line starts."""
    start = text.rfind("\n", 0, position) + 1
    end = text.find("\n", position)
    return start, text[start : end if end >= 0 else None]


def row_cells(line: str) -> list[str]:
    """The cells of a table's row, which a page holds as `| a | b |`. None for other text."""
    return line[2:-2].split(" | ") if line.startswith("| ") and line.endswith(" |") else []
