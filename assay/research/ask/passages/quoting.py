"""A piece as a sentence of the answer, and as an excerpt of the context."""

import re

from assay.evidence import gate
from assay.model.questions import Excerpt
from assay.model.sentences import Sentence, Source
from assay.research.ask.passages.pieces import Piece
from assay.research.ask.passages.support import CONTINUES, Support

_MOST_ITEMS = 6
_EXCERPT, _EXCERPT_READ, _BEFORE = 1200, 800, 200


def quoted(support: Support) -> list[Piece]:
    """A piece, with what it cannot be understood without."""
    piece = support.piece
    before = [piece.before] if support.leans_back and piece.before else []
    after = [piece.after] if support.leans_on and piece.after else []
    return [*piece.frame, *before, piece, *after, *piece.items[:_MOST_ITEMS]]


def sentence(parts: list[Piece]) -> Sentence:
    said = [(part.locator, _bare(part)) for part in parts]
    text = " ".join(f"“{quote}”" for _, quote in said)
    sources = tuple(Source(locator=locator, quote=quote) for locator, quote in said)
    return Sentence(text=f"{_lead(parts[-1])} {text}", sources=sources)


def excerpt(support: Support, caveat: str | None) -> Excerpt:
    piece = support.piece
    around = [piece.before, piece, piece.after] if len(piece.paragraph) > _EXCERPT else []
    body = " ".join(part.text for part in around if part) or piece.paragraph
    lines = [*(part.text for part in piece.frame), body, *(item.text for item in piece.items[:_MOST_ITEMS])]
    citation = gate.citation(piece.document.row, piece.page)
    return Excerpt(route="search", locator=piece.locator, citation=citation, text="\n".join(lines), caveat=caveat)


def in_place(piece: Piece) -> str:
    """For a reader that sees nothing else: whose words they are, under what heading and after what."""
    section = piece.page.printed_page if piece.document.kind in ("label", "trial record") else ""
    before = piece.before.text[-_BEFORE:] if piece.before and CONTINUES.match(piece.text) else ""
    lead = [piece.document.row["title"], section, piece.heading[-_BEFORE // 2 :]]
    body = [*map(_bare, piece.frame), before, *map(_bare, [piece, *piece.items[:_MOST_ITEMS]])]
    return f"{'. '.join(filter(None, lead))}: {' '.join(filter(None, body))}"[:_EXCERPT_READ]


def _bare(piece: Piece) -> str:
    """Without its bullet, or the bars of empty cells."""
    return re.sub(r"(?:\| +)+\|", "|", piece.text).strip("|•●◦▪■· ")


def _lead(piece: Piece) -> str:
    title = piece.document.row["title"]
    if piece.turn and piece.turn.speaker:
        return f"{piece.turn.speaker}, on the {title}:"
    if piece.document.kind in ("label", "trial record"):
        return f"{gate.citation(piece.document.row, piece.page)}:"
    return f"{title}:"
