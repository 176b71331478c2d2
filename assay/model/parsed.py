"""The tables that parsers fill: what each document says, row for row, before anything is reconciled."""

from datetime import date, datetime
from typing import Literal, Self

from pydantic import Field, model_validator

from assay.model.decisions import Action
from assay.model.locator import ClaimClass
from assay.model.numbers import Notation
from assay.model.pages import Condition
from assay.model.table import Record

DateBasis = Literal["stated", "rows", "signature", "effective", "imported"]
SourceKind = Literal["filing", "companyfacts", "table"]
Rule = Literal["malformed", "contradiction", "future", "rejected"]
Role = Literal["executive", "host", "analyst", "operator", "unknown"]
Sieved = Literal[
    "figures",
    "quotes",
    "holdings",
    "filing_index",
    "identities",
    "label_documents",
    "studies",
    "own_holdings",
    "own_deals",
    "fda_products",
    "fda_protections",
    "medicare_spending",
    "press_counts",
    "overrides",
]


class Dated(Record):
    valid_from: date
    """The first day on which the world could know this."""
    valid_to: date | None = None
    """The day on which it was superseded. Null while it stands."""


class FromDocument(Record):
    doc_id: str
    """The document: the start of its file's SHA-256, and for an exhibit its place in the submission."""


class Printed(Dated):
    """A number and the exact place at which the gate can read it again."""

    figure_id: str
    """This number, among all that documents state."""
    locator: str
    """The page (`doc_id#p5`) or dataset row (`doc_id#r12`) that holds it."""
    position: int = Field(ge=0)
    """Where the printed number starts in that text, in characters."""
    printed: str
    """The number as the source prints it."""
    notation: Notation
    """How to read it: with a decimal dot or comma, in words, or as a sign for zero."""
    scale: int
    """The power of ten by which the printed number is multiplied."""
    value: float
    """The number, in whole units."""
    claim_class: ClaimClass
    """How far it can be trusted: verified, derived, background, assumption or synthetic."""


class Cited(Printed, FromDocument):
    """A number that a parser read."""


class File(FromDocument, table="files", key="doc_id"):
    """Each file in bronze, and the outcome of its last parse."""

    sha256: str
    """The hash of the imported file."""
    name: str
    """The file's name when it was imported."""
    retrieved_at: datetime
    """When its latest ledger entry was made."""
    source_url: str | None
    """Where the original can be found."""
    parser: str
    """The parser that read it."""
    parser_version: str
    """That parser's version. A new version reads the file again from bronze."""
    error: str | None
    """Why it was rejected, or is held. Null if it was read."""
    withdrawn: str | None
    """Why a person took it out of use. Null while it is in use."""
    held_by: str | None = None
    """The schema drift for which it waits in bronze, unread."""
    ruling: str | None = None
    """A hash of the decisions under which it was read. A further one reads it again."""


class Document(Dated, FromDocument, table="documents", key="doc_id"):
    """Filings, exhibits, labels and datasets, each with its stored text."""

    kind: str
    """filing, exhibit, label, call, document (any other PDF or text), or the kind of dataset."""
    subject: str | None
    """The alias of the company that it is about, such as `cik:0001649904`."""
    own_title: str | None = None
    """The title that a PDF or a text prints."""
    form: str | None
    """The SEC form or exhibit type."""
    period_end: date | None
    """The last day of the period."""
    fiscal_period: str | None
    """The period as the filer names it, such as FY2025."""
    accession: str | None
    """The SEC's number for the filing."""
    source_url: str | None
    """Where the original can be found."""
    date_basis: DateBasis
    """What dates it: stated, its earliest row, its signature or effective time (both approximate), or its import."""
    page_count: int
    """Physical pages. None for a dataset."""
    text_id: str
    """The hash, and the name, of the file that holds its text."""
    synthetic: bool
    """Whether it is one of the demo's fictional documents."""


class Heading(Dated, FromDocument, table="headings", key="doc_id page_no position"):
    """Lines that a document sets as headings."""

    page_no: int
    """The physical page, from 1."""
    position: int
    """Where the line starts on its page, in characters."""
    text: str
    """The words."""


class ItemSpan(FromDocument, table="item_spans", key="doc_id item page_no position"):
    """The part of each page that belongs to each Item of a report."""

    item: str
    """The Item's number: `1A` in a 10-K, and with its Part, `II.1A`, in a 10-Q."""
    title: str
    """The title that the form gives the Item."""
    page_no: int
    """The physical page, from 1."""
    position: int = Field(ge=0)
    """Where the part starts on its page, in characters."""
    length: int = Field(gt=0)
    """Its length in characters."""


class PageCondition(Dated, FromDocument, table="page_conditions", key="doc_id page_no"):
    """Pages that were read by OCR, and those with no readable text."""

    page_no: int
    """The physical page, from 1."""
    condition: Condition
    """ocr, or why there is no text: blank, scanned (and OCR is not installed), illegible, garbled or damaged."""


class Turn(FromDocument, table="turns", key="doc_id page_no"):
    """Who speaks on each page of a call's transcript. A speaker's turn is a page."""

    page_no: int
    """The physical page, from 1."""
    speaker: str | None
    """The speaker's name. Null for what nobody says, such as the list of participants."""
    role: Role
    """executive, host (investor relations), analyst, operator or unknown."""
    affiliation: str | None
    """The speaker's title or firm, where the transcript gives it."""
    part: Literal["remarks", "questions"]
    """remarks (prepared) or questions (and answers)."""
    question_page_no: int | None
    """For an answer, the page of the question: an analyst's, or one that the host reads out."""


class Transcript(FromDocument, table="transcripts", key="doc_id"):
    """What each transcript shows of its own making."""

    occasion: Literal["results", "event"]
    """results (a quarter's call), or event (a conference, an investor day, a call on a deal)."""
    held_on: date | None
    """The day of the call, where the title gives it."""
    publisher: str | None
    """Who transcribed it, by its notices, its address or its layout. Null if nothing tells."""
    official: Literal["filed", "company"] | None
    """filed (with the SEC), company (published by it), or null for a third party's."""
    flaw: str | None
    """Why its words cannot be trusted. Null if nothing is seen to be wrong."""
    analysts: str
    """The analysts whom it lists, or else who speak, in order. They tell which call an untitled half belongs to."""


class Identity(FromDocument, table="identities", key=""):
    """Identifiers that one document gives for one company."""

    cik: str | None = None
    """The SEC's Central Index Key, in ten digits."""
    ticker: str | None = None
    """The trading symbol."""
    cusip: str | None = None
    """The security's CUSIP."""
    name: str | None = None
    """The company's name."""
    sic: str | None = None
    """The SEC's industry code."""
    secondary: bool = False
    """A further security of the company (a warrant, another class) or a former name."""
    stated_on: date | None = None
    """The date of the statement, if it has one. The latest prevails."""


class Figure(Cited, table="figures", key="figure_id"):
    """Every number in inline XBRL, and the measures in companyfacts and facts tables, as each report states it."""

    subject: str
    """The alias of the company that it is about."""
    concept: str
    """The XBRL concept, or a table's own name for the measure."""
    dimensions: str = ""
    """`axis=member` pairs joined by semicolons. Empty for the company as a whole."""
    unit: str
    """A currency code, `shares`, or another XBRL unit."""
    period_start: date | None
    """The first day of the period. Null for a balance."""
    period_end: date
    """The last day of the period."""
    decimals: int | None = None
    """The precision that the filer declares: -3 is thousands. Null if exact or not stated."""
    item: str | None
    """The line item that Assay takes it for, if any."""
    preference: int = 0
    """Its rank among the concepts that can stand for that item. Lowest wins."""
    on_balance_sheet: bool = False
    """Whether it is an asset row on the face of the balance sheet."""
    source: SourceKind
    """filing, companyfacts or table, which is also their rank in a tie."""
    form: str | None
    """The form that reported it."""
    accession: str | None
    """The filing that reported it."""

    @model_validator(mode="after")
    def _period_runs_forward(self) -> Self:
        if self.period_start and self.period_start > self.period_end:
            raise ValueError(f"the period starts on {self.period_start}, after its end on {self.period_end}")
        return self


class Quote(Cited, table="quotes", key="figure_id"):
    """Closing prices, market caps and stock splits, each valid from its trade date."""

    subject: str
    """The alias of the security."""
    measure: Literal["close", "market_cap", "split"]
    """close, market_cap, or split (new shares for each old one)."""
    unit: str
    """The currency."""
    value: float = Field(gt=0)
    """The price, cap or ratio."""


class HoldingsReport(Dated, FromDocument, table="holdings_reports", key="doc_id"):
    """Form 13F reports. A cover page and its table may arrive as two documents."""

    manager_cik: str
    """The filing manager."""
    period_end: date
    """The quarter's last day."""
    accession: str | None
    """The SEC's number for the filing."""
    amendment: Literal["original", "restatement", "new holdings", "unstated"]
    """Whether it is the original, replaces it, adds to it, or is an amendment that does not say."""
    has_table: bool
    """Whether the document holds the table of holdings."""


class Holding(Cited, table="holdings", key="figure_id"):
    """Rows of 13F tables. The value is the number of shares, or the principal of a note."""

    cusip: str
    """The security's CUSIP."""
    issuer: str
    """The issuer, as the manager spells it."""
    security: Literal["common", "option", "other"]
    """common (shares or ADSs), option, or other (warrants, rights, units, preferred shares and debt)."""
    market_value: float
    """The position's value in dollars."""


class IndexedFiling(Dated, FromDocument, table="filing_index", key="doc_id accession form"):
    """The filings that EDGAR lists for a company, whether or not the store holds them."""

    subject: str
    """The alias of the company."""
    accession: str
    """The SEC's number for the filing."""
    form: str
    """The SEC form."""
    period_end: date | None
    """The last day of the period."""
    items: str | None
    """An 8-K's items, joined by commas."""
    primary_document: str | None
    """The main document's file name."""
    locator: str
    """The row that lists it."""


class Labelled(Dated):
    set_id: str
    """The label, through all of its versions. A repackager's copy has a set id of its own."""
    version: int
    """The labeler's version number. It orders the versions, and may skip."""
    read_from: Literal["spl", "openfda"]
    """spl (the XML) or openfda."""
    effective_on: date | None
    """The date that the labeler gives the version. It only approximates publication."""
    brand: str | None
    """The product's name."""
    generic: str | None
    """The product's nonproprietary name."""
    labeler: str | None
    """The firm that filed the label."""
    application: str | None
    """The NDA, ANDA or BLA number, or the OTC monograph. Repackagers give the holder's."""
    role: Literal["holder", "repackager", "unknown"]
    """holder (the product's original labeler), repackager, or unknown where openFDA does not say."""


class LabelDocument(Labelled, FromDocument, table="label_documents", key="doc_id"):
    """Each drug label as one document states it. Two documents can hold the same version."""

    labeler_aliases: str
    """The aliases under which the registry may know the labeler, surest first."""


class LabelSection(FromDocument, table="label_sections", key="doc_id page_no position depth"):
    """The sections and subsections of each label. A top-level section is a page."""

    set_id: str
    """The label, through all of its versions."""
    page_no: int
    """The physical page, from 1."""
    loinc: str
    """The section's LOINC code."""
    top_loinc: str
    """The code of the top-level section that it is, or lies in."""
    heading: str | None
    """The title that the label gives it."""
    depth: int
    """0 for a top-level section, 1 for its subsections, and so on."""
    position: int
    """Where it starts on its page, in characters."""
    length: int
    """Its length in characters, with its subsections."""
    clinical: bool
    """Whether it bears on the use of the drug. Package panels and address blocks do not."""


class Quarantined(FromDocument, table="quarantined", key="locator"):
    """Rows that were kept out of their table, while the rest of their file went in."""

    row_id: str
    """What `assay audit` calls it."""
    table_name: Sieved
    """The table that the rows were bound for."""
    rule: Rule
    """malformed, contradiction, future, or rejected (by a person, though it broke no rule)."""
    reason: str
    """What is wrong with it."""
    locator: str
    """The row itself."""
    text: str
    """The row, as its file gives it."""
    rejected_in: str | None
    """The locator of the decision that rejected it. Null while it awaits one."""


class RowCount(FromDocument, table="row_counts", key="doc_id table_name"):
    """What became of each document's rows. Rows in = kept + duplicates + quarantined + skipped."""

    table_name: Sieved
    """The table that the rows were bound for."""
    rows_in: int
    """The rows in the document, counted before any was read."""
    kept: int
    """Those that entered the table."""
    duplicates: int
    """Those that only repeat an earlier row."""
    quarantined: int
    """Those in quarantine."""
    skipped: int
    """Those left out on purpose: with no value, of a concept that is no measure, or a comment or total."""
    records: int
    """The records that the kept rows gave. A row of prices can give a close, a cap and a split."""


class Decided(FromDocument, table="decisions", key="doc_id"):
    """What people decided of quarantined rows, figures, schema drift and warnings."""

    action: Action
    """release, reject, correct or accept."""
    target: str
    """The row's locator, or the id of the drift or warning."""
    who: str
    """Who decided."""
    decided_at: datetime
    """When it was decided."""
    reason: str
    """Why."""
    locator: str
    """The decision's own row, which a corrected number cites."""
