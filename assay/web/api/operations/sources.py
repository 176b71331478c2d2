"""Documents, their pages, and what those say."""

import re
from datetime import date
from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from assay.evidence import amounts, gate
from assay.model.locator import Locator
from assay.model.parsed import Document
from assay.research import listings
from assay.search.filters import Filters
from assay.store.snapshot import Row
from assay.web.api.answering import Call, Found, operation
from assay.web.api.citing import Source, whole_words
from assay.web.api.parameters import Asked, Name, Names, OfCompanies, Place, Several, Words, read_with, readable_by
from assay.web.api.shapes import Cited, Named, Shape, with_columns

# A ranking depends on its depth, so every page is cut from the same one.
_HITS = 50
Number = Annotated[str, Field(max_length=200, coerce_numbers_to_str=True), readable_by(amounts.read_claim)]
Period = Annotated[Name, readable_by(lambda text: Filters(periods=[text]).select([]))]


@with_columns(Document, "doc_id kind form period_end fiscal_period accession date_basis page_count")
class Held(Named):
    """A filing, an exhibit, a call, a label, a study or a dataset."""

    title: str
    """How a citation names it."""
    sha256: str
    """The hash of the imported file."""
    published_at: date | None
    """The day on which it became public."""


class OfDocuments(OfCompanies):
    doc_id: Names = Field([])
    """Only these documents."""
    kind: Names = Field([])
    """Only these kinds, such as filing, call or label."""
    form: Names = Field([])
    """Only these forms, such as 10-K."""


@operation(Held)
def documents(call: Call, asked: OfDocuments) -> Found:
    """The documents that had been published, the latest first."""
    rows = listings.documents(
        call.snapshot, asked.company, doc_ids=asked.doc_id, kinds=asked.kind, forms=asked.form, limit=asked.reach
    )
    for row in rows:
        row["sources"] = [Source(row["doc_id"], row["title"], row["source_url"])]
        row["claim_class"] = "synthetic" if row["synthetic"] else "background"
    return Found(rows, whole=False)


def _at(row: Row, quote: str | None = None, value: float | None = None) -> Row:
    source = Source(row["locator"], row["citation"], row["url"], quote, value)
    return row | {"sources": [source], "claim_class": gate.class_at(row, Locator.parse(row["locator"]))}


class OnPage(Cited):
    doc_id: str
    """The document."""
    locator: str
    """The page, or a dataset's row."""
    page_no: int | None
    """The physical page, from 1. Null for a dataset's row."""
    printed_page: str | None
    """The number that the page prints, a label's section or a call's speaker."""
    published_at: date | None
    """The day on which the document became public."""


class Text(OnPage):
    """The stored text at a locator."""

    text: str
    """The document's own words. A table's row is written `| a | b |`."""
    characters: int
    """The length of the whole page."""


class OfPage(Asked):
    locator: Annotated[str, Field(max_length=500)]
    """`DOC_ID#p12` or `DOC_ID#r34`, or only the `DOC_ID` with `printed_page`. In a URL, write `#` as `%23`."""
    printed_page: Name | None = None
    """The number that the page prints, such as 129 or F-12."""
    start: int = Field(0, ge=0)
    """How many characters to skip."""
    length: int = Field(20_000, ge=1, le=1_000_000)
    """The most characters to give."""

    @model_validator(mode="after")
    def _names_a_place(self) -> Self:
        if self.printed_page is None:
            read_with(Locator.parse, self.locator)
        return self


@operation(Text)
def page(call: Call, asked: OfPage) -> Found:
    """The text of one page, or of one row of a dataset."""
    row = call.reader.page(asked.locator, asked.printed_page)
    size, end = len(row["text"]), asked.start + asked.length
    notes = [f"the text is cut at character {end:,} of {size:,}. Ask again with start={end}"] * (end < size)
    return Found([_at(row) | {"text": row["text"][asked.start : end], "characters": size}], notes)


class Match(Shape):
    """The printed number that bears a claim out."""

    how: Literal["exact", "rounded", "as printed"]
    """`as printed` means without its table's scale."""
    printed: str
    """As the page prints it."""
    value: float
    """With its scale and sign."""


class Verdict(Cited):
    """Whether a page holds a quote or a number. Only a claim that is borne out has a class and a citation."""

    verified: bool
    """Whether the page bears the claim out."""
    reason: str | None
    """Why it does not."""
    nearest: str | None
    """The closest words on the page, if it does not."""
    pages: list[int] = Field(default_factory=list)
    """The physical pages over which a quote runs."""
    match: Match | None = None
    """What the page prints for a number."""


class OfClaim(Asked):
    locator: Place
    """`DOC_ID#p12` or `DOC_ID#r34`. In a URL, write `#` as `%23`."""
    quote: Annotated[str, Field(min_length=1, max_length=5000)] | None = None
    """The exact words. Give this or `number`."""
    number: Number | None = None
    """A number, such as 2690000000 or $2.7 billion. It is checked by its scale, sign and rounding."""

    @model_validator(mode="after")
    def _makes_one_claim(self) -> Self:
        if (self.quote is None) == (self.number is None):
            raise ValueError("give either quote or number")
        return self


@operation(Verdict)
def verify(call: Call, asked: OfClaim) -> Found:
    """Check that a page holds a quote or a number.

    A claim that fails is an answer and not an error: read `verified`.
    """
    if asked.number is not None:
        # JSON writes 94475000.0 for a whole amount, which claims no precision of a tenth.
        verdict = call.reader.verify_number(re.sub(r"^(-?\d{4,})\.0$", r"\1", asked.number), asked.locator)
    else:
        verdict = call.reader.verify_quote(asked.quote or "", asked.locator)
    if not verdict:
        return Found([{**verdict, "claim_class": None, "sources": [], "uncited_reason": verdict["reason"]}])
    match = verdict.get("match")
    quote, value = (whole_words(match["line"]), match["value"]) if match else (asked.quote, None)
    return Found([_at(call.reader.cite(asked.locator) | verdict, quote, value)])


class Hit(OnPage):
    """A page that may answer the query. Its citation quotes the best passage."""

    ticker: str | None
    """The ticker of the document's company."""
    company: str | None
    """That company's name."""
    form: str | None
    """The document's form."""
    period_end: date | None
    """The last day of the document's period."""
    score: float
    """Its rank within this answer."""
    superseded_note: str | None
    """Why later evidence overrides this page, if any does."""


class OfSearch(OfCompanies):
    query: Words
    """A question, or any words."""
    drug: Names = Field([])
    """Only pages on these drugs: brand, generic or code names."""
    trial: Names = Field([])
    """Only pages on these trials: NCT numbers or names."""
    form: Names = Field([])
    """Only these forms, such as 10-K, EX-99 or label."""
    section: Names = Field([])
    """Only these Items (1A, risk factors) or sections of a label."""
    period: Annotated[list[Period], Field(max_length=50), Several] = Field([])
    """Only documents of these periods: 2025, 2025Q3 or 2025-09-30."""
    lexical: bool = False
    """Use no model, which saves loading them."""


@operation(Hit)
def search(call: Call, asked: OfSearch) -> Found:
    """The pages that best answer a query, up to 50, each with a verbatim passage."""
    from assay.search.searcher import Searcher

    filters = Filters(asked.company, asked.drug, asked.trial, asked.form, asked.section, asked.period)
    found = Searcher(call.snapshot).search(asked.query, filters, _HITS, "lexical" if asked.lexical else "reranked")
    searched = f"searched {len(found.documents):,} documents ({found.stage})"
    return Found([_at(hit, hit["snippet"]) for hit in found.hits], [*found.notes, searched])
