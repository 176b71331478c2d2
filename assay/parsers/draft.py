"""What a parser takes and gives: a source in, and a draft of each document in it out."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass, field
from datetime import date, timedelta
from typing import Any, TypeVar

from assay.model.decisions import Ruling, short_id
from assay.model.errors import Unreadable
from assay.model.locator import Passage
from assay.model.metadata import Metadata, complaint
from assay.model.numbers import Notation, read_number
from assay.model.parsed import Cited, DateBasis, Document, FromDocument, Identity, Quarantined, RowCount
from assay.parsers.content import Content
from assay.parsers.contract import Contract, Shape
from assay.parsers.sieve import Claim, Doubt, RawRow, Reading, Skip, settle

R = TypeVar("R", bound=RawRow)

# East of New York it may already be tomorrow.
_SLACK = timedelta(days=1)
# EDGAR dates an evening's filing with the next business day, which can lie beyond a long weekend.
_EDGAR_SLACK = dict.fromkeys(["filing", "exhibit", "13f", "companyfacts", "submissions"], timedelta(days=4))


@dataclass(frozen=True)
class Source:
    """A file, with what the ledger knows of it."""

    content: Content
    file_id: str
    metadata: Metadata
    imported_on: date
    ruling: Ruling = field(default_factory=Ruling)


@dataclass(frozen=True)
class Parser:
    name: str
    version: str
    recognises: Callable[[Content], bool]
    parse: Callable[[Source], Iterable["Draft"]]
    contract: Contract | None = None


class Draft:
    """One document as it is being read: its text, and the records that point into it."""

    def __init__(self, source: Source, kind: str, stated: Metadata | None = None, *, part: int = 0) -> None:
        """`stated` is what the document says of itself. A catalog corrects it."""
        self.source = source
        self.kind = kind
        self.doc_id = f"{source.file_id}-{part}" if part else source.file_id
        self.metadata = source.metadata.over(stated or Metadata())
        self.title: str | None = None
        self.fiscal_period: str | None = None
        self.signed_on: date | None = None
        self.effective_on: date | None = None
        self.is_timeless = False
        """Whether it holds on every day unless it has a date."""
        self.passages: list[Passage] = []
        self.rows: defaultdict[str, list[tuple[Any, ...]]] = defaultdict(list)
        self.notes: list[str] = []
        self.outcomes: Counter[str | None] = Counter()
        self.faults: list[Reading] = []
        """The rows that were quarantined."""
        self.synthetic = source.content.synthetic
        self._horizon = source.imported_on + _EDGAR_SLACK.get(kind, _SLACK)
        self._reading: Reading | None = None
        self._row_count = 0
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
        self._current.day = day
        return day

    def subject(self) -> str:
        if not self.metadata.subject:
            raise Unreadable("it does not say whose it is. Give --ticker or --cik, or those columns in a catalog")
        return self.metadata.subject

    def check_filer(self, cik: str | None) -> None:
        """Refuse to book one company's figures to another."""
        if cik and self.metadata.cik != cik:
            raise Unreadable(f"it is the report of CIK {cik}, but the import gives CIK {self.metadata.cik}")

    def add(self, kind: type[FromDocument], /, claim: Claim | None = None, **fields: Any) -> None:
        self._add(kind, fields, claim)

    def _add(self, kind: type[FromDocument], fields: dict[str, Any], claim: Claim | None) -> None:
        fields["doc_id"] = self.doc_id
        table, record = kind.table.name, kind.model_validate(fields).as_row()
        if self._reading:
            self._reading.records.append((table, record, claim))
        else:
            self.rows[table].append(record)

    def read(
        self,
        kind: type[FromDocument],
        rows: Sequence[R],
        read_row: Callable[[R], None],
        *,
        rows_in: int,
        passed_over: int = 0,
        shape: type[Shape] | None = None,
        number: str | None = None,
        fields: Sequence[str] = (),
    ) -> None:
        """Read the rows that are bound for a table. A bad one is quarantined, and the rest proceed.

        `read_row` adds a row's records, or raises Skip, or ValueError if the row is malformed. `rows_in` is counted
        from the file itself, and includes those `passed_over` on purpose. A person can correct a row's `fields`, or
        those of its `shape`, and `number` is the one that holds its number.
        """
        ruling, readings = self.source.ruling, []
        self._row_count = len(rows)
        for place, row in enumerate(rows, 1):
            self._reading = reading = Reading(row, place, ruling.rows.get(f"{self.doc_id}#r{row.key}", ()))
            readings.append(reading)
            try:
                if reading.decisions and (correction := reading.correction):
                    row.correct(correction, number, list(shape.model_fields if shape else fields))
                if shape:
                    row.check(shape, ruling.accepted)
                read_row(row)
            except Skip:
                reading.outcome = "skipped"
            except Doubt as doubt:
                reading.quarantine("future", str(doubt))
            except KeyError as error:
                reading.quarantine("malformed", f"it has no {error}")
            except (ValueError, TypeError, AttributeError, ArithmeticError) as error:
                reading.quarantine("malformed", complaint(error))
            if reading.decisions and reading.rejection and not reading.fault:
                reading.quarantine("rejected", reading.rejection.reason)
        self._reading = None
        settle(readings)
        for reading in readings:
            self._enter(kind, reading)
        self.outcomes.update(reading.outcome for reading in readings)
        self.add(
            RowCount,
            table_name=kind.table.name,
            rows_in=rows_in,
            kept=self.outcomes["kept"],
            duplicates=self.outcomes["duplicates"],
            quarantined=self.outcomes["quarantined"],
            skipped=self.outcomes["skipped"] + passed_over,
            records=sum(table == kind.table.name for reading in readings for table, _, _ in reading.records),
        )

    def _enter(self, kind: type[FromDocument], reading: Reading) -> None:
        row = reading.row
        if reading.fault or (reading.records and (reading.cited or reading.decisions)):
            self.passages.append(Passage(f"r{row.key}", None, row.worded()))
        for table, record, _ in reading.records:
            self.rows[table].append(record)
        if reading.records and reading.day:
            self._earliest_row = min(reading.day, self._earliest_row or reading.day)
        if reading.fault:
            locator, (rule, reason) = f"{self.doc_id}#r{row.key}", reading.fault
            self.add(
                Quarantined,
                row_id=short_id(locator),
                table_name=kind.table.name,
                rule=rule,
                reason=reason,
                locator=locator,
                text=row.worded(),
                rejected_in=reading.rejection and str(reading.rejection.locator),
            )
            self.faults.append(reading)

    @property
    def _current(self) -> Reading:
        if not self._reading:
            raise RuntimeError("a row can be dated or cited only while `Draft.read` reads it")
        return self._reading

    def row_locator(self) -> str:
        """The locator of the row that is being read, whose text is then stored."""
        self._current.cited = True
        return f"{self.doc_id}#r{self._current.row.key}"

    def cite(
        self,
        kind: type[Cited],
        column: str,
        position: int,
        printed: str,
        *,
        page: Passage | None = None,
        about: Hashable = None,
        notation: Notation = "dot",
        scale: int = 0,
        sign: int = 1,
        **fields: Any,
    ) -> None:
        """Add the number in a column of the row that is being read. Its value is read from the print, never handed in.

        It stands at a position on a `page`, or else in the row's own text. Numbers `about` one thing must agree.
        """
        reading = self._current
        locator = f"{self.doc_id}#{page.part}" if page else self.row_locator()
        corrected = reading.row.corrected
        if corrected and column in corrected and reading.correction:
            locator, position, printed = str(reading.correction.locator), corrected[column], reading.row.values[column]
            notation, scale, sign = "dot", 0, 1
        value = sign * read_number(printed, notation, scale) + 0.0
        fields.update(
            # Numbered by its row, so that no decision on another row changes its id.
            figure_id=f"{self.doc_id}:{reading.number + len(reading.records) * self._row_count}",
            locator=locator,
            position=position,
            printed=printed,
            notation=notation,
            scale=scale,
            value=value,
            claim_class="synthetic" if self.synthetic else "verified" if page and not corrected else "background",
        )
        self._add(kind, fields, None if about is None else Claim(about, column, value))
        # Filings rightly tag future dates on what is no measure, such as a debt's maturity.
        self.doubt_future(fields["valid_from"], fields["period_end"] if fields.get("item") else None)

    def doubt_future(self, published: date, period_end: date | None = None) -> None:
        """Quarantine the row that is being read if it could not yet have been known, unless a person released it."""
        reading, retrieved = self._current, self.source.imported_on
        if published > self._horizon and not reading.released:
            raise Doubt(f"its date {published} is in the future: the file was retrieved on {retrieved}")
        if period_end and period_end > published and not reading.released:
            # A signature can precede the filing by days.
            if reading.day or self._dating()[1] != "signature":
                raise Doubt(f"the period ends on {period_end}, after it was filed on {published}")
            if period_end > self._horizon:
                raise Doubt(f"the period ends on {period_end}, after the file was retrieved on {retrieved}")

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
        if basis == "imported" and not self.is_timeless:
            self.notes.append(f"has no date, so it counts as published when imported ({published}). Give --published")
        elif basis == "signature":
            self.notes.append(f"is dated by its signature ({published}), which can precede filing. Give --published")
        on_edgar = known.cik and known.accession and not self.synthetic
        index_page = f"https://www.sec.gov/Archives/edgar/data/{int(known.cik or 0)}/{known.accession}-index.html"
        self.add(
            Document,
            kind=self.kind,
            subject=known.subject,
            own_title=self.title,
            form=known.form,
            period_end=known.period_end,
            fiscal_period=self.fiscal_period or known.fiscal_period,
            accession=known.accession,
            source_url=known.url or (index_page if on_edgar else None),
            date_basis=basis,
            page_count=sum(passage.part[0] == "p" for passage in self.passages),
            text_id=text_id,
            synthetic=self.synthetic,
            valid_from=published,
        )
