"""What a parser takes and gives: a source in, and a draft of each document in it out."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from datetime import date
from typing import Any

from assay.model.errors import Unreadable
from assay.model.locator import Passage
from assay.model.metadata import Metadata
from assay.model.numbers import Notation, read_number
from assay.model.parsed import Cited, DateBasis, Document, FromDocument, Identity
from assay.parsers.content import Content


@dataclass(frozen=True)
class Source:
    """A file, with what the ledger knows of it."""

    content: Content
    file_id: str
    metadata: Metadata
    imported_on: date


@dataclass(frozen=True)
class Parser:
    name: str
    version: str
    recognises: Callable[[Content], bool]
    parse: Callable[[Source], Iterable["Draft"]]


class Draft:
    """One document as it is being read: its text, and the records that point into it."""

    def __init__(self, source: Source, kind: str, stated: Metadata | None = None, *, part: int = 0) -> None:
        """`stated` is what the document says of itself. A catalog corrects it."""
        self.source = source
        self.kind = kind
        self.doc_id = f"{source.file_id}-{part}" if part else source.file_id
        self.metadata = source.metadata.over(stated or Metadata())
        self.fiscal_period: str | None = None
        self.signed_on: date | None = None
        self.effective_on: date | None = None
        self.passages: list[Passage] = []
        self.rows: defaultdict[str, list[tuple[Any, ...]]] = defaultdict(list)
        self.notes: list[str] = []
        self._synthetic = source.content.synthetic
        self._figures = 0
        self._earliest_row: date | None = None

    @property
    def published(self) -> date:
        return self._dating()[0]

    @property
    def stated_on(self) -> date | None:
        """The publication date, unless it is only that of the import."""
        published, basis = self._dating()
        return None if basis == "imported" else published

    def _dating(self) -> tuple[date, DateBasis]:
        if self._earliest_row:
            return self._earliest_row, "rows"
        if self.metadata.published:
            return self.metadata.published, "stated"
        if self.signed_on:
            return self.signed_on, "signature"
        if self.effective_on:
            return self.effective_on, "effective"
        return self.source.imported_on, "imported"

    def row_dated(self, day: date) -> date:
        """Take a row's own publication date. A dataset of such rows is visible from the earliest."""
        self._earliest_row = min(day, self._earliest_row or day)
        return day

    def subject(self) -> str:
        if not self.metadata.subject:
            raise Unreadable("it does not say whose it is. Give --ticker or --cik, or those columns in a catalog")
        return self.metadata.subject

    def check_filer(self, cik: str | None) -> None:
        """Refuse to book one company's figures to another."""
        if cik and self.metadata.cik != cik:
            raise Unreadable(f"it is the report of CIK {cik}, but the import gives CIK {self.metadata.cik}")

    def add(self, kind: type[FromDocument], /, **fields: Any) -> None:
        self.rows[kind.table.name].append(kind(doc_id=self.doc_id, **fields).as_row())

    def add_row(self, key: object, text: str) -> Passage:
        self.passages.append(row := Passage(f"r{key}", None, text))
        return row

    def cite(
        self,
        kind: type[Cited],
        passage: Passage,
        position: int,
        printed: str,
        *,
        notation: Notation = "dot",
        scale: int = 0,
        sign: int = 1,
        **fields: Any,
    ) -> None:
        """Add a number that stands at a position in a passage. Its value is read from the print, never handed in."""
        self._figures += 1
        self.add(
            kind,
            figure_id=f"{self.doc_id}:{self._figures}",
            locator=f"{self.doc_id}#{passage.part}",
            position=position,
            printed=printed,
            notation=notation,
            scale=scale,
            value=sign * read_number(printed, notation, scale) + 0.0,
            claim_class="synthetic" if self._synthetic else "verified" if passage.part[0] == "p" else "background",
            **fields,
        )

    def identify(self, *, sic: str | None = None, stated_on: date | None = None) -> None:
        """Tell the registry whose document this is."""
        known = self.metadata
        if known.subject:
            stated_on = stated_on or self.stated_on
            self.add(Identity, cik=known.cik, ticker=known.ticker, name=known.company, sic=sic, stated_on=stated_on)

    def close(self, text_id: str) -> None:
        """Add the document's own record, once its text is stored."""
        known = self.metadata
        published, basis = self._dating()
        if basis == "imported":
            self.notes.append(f"has no date, so it counts as published when imported ({published}). Give --published")
        elif basis == "signature":
            self.notes.append(f"is dated by its signature ({published}), which can precede filing. Give --published")
        on_edgar = known.cik and known.accession and not self._synthetic
        index_page = f"https://www.sec.gov/Archives/edgar/data/{int(known.cik or 0)}/{known.accession}-index.html"
        self.add(
            Document,
            kind=self.kind,
            subject=known.subject,
            form=known.form,
            period_end=known.period_end,
            fiscal_period=self.fiscal_period or known.fiscal_period,
            accession=known.accession,
            source_url=known.url or (index_page if on_edgar else None),
            date_basis=basis,
            page_count=sum(passage.part[0] == "p" for passage in self.passages),
            text_id=text_id,
            synthetic=self._synthetic,
            valid_from=published,
        )
