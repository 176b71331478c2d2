"""The tables that Assay computes. Each stores its own intervals, so that reading one is a filter on two dates."""

from datetime import date
from typing import Literal

from pydantic import Field

from assay.model.locator import ClaimClass
from assay.model.parsed import Dated, Labelled
from assay.model.table import Record


class OfCompany(Record):
    company_key: str
    """The company: its CIK, or its ticker or name where no document gives one."""


class Quoted(Dated):
    """Something that a document says, in words that the gate reads again."""

    doc_id: str
    """The document that says it."""
    locator: str
    """The page that says it."""
    quote: str
    """Words that stand at the locator. They state the row's `value`, if it has one."""
    claim_class: ClaimClass
    """verified, or synthetic in the demo."""


class Company(OfCompany, table="companies", key="company_key"):
    """One row for each company that any document names."""

    cik: str | None
    """The SEC's Central Index Key, in ten digits."""
    ticker: str | None
    """The trading symbol most recently stated."""
    company: str | None
    """The company's name, without its legal form."""
    sic: str | None
    """The SEC's industry code."""


class Alias(OfCompany, table="aliases", key="alias company_key"):
    """Every CIK, ticker, CUSIP and name, and the company that it stands for. Only a name can stand for two."""

    alias: str
    """An identifier with its kind, such as `ticker:RYTM`."""
    method: str
    """How the match was made."""
    secondary: bool
    """A further security of the company, or a former name. Its prices and holders are not the company's."""


class Measured(Dated, OfCompany):
    measure: str
    """What is measured, such as cash or operating_cash_flow."""
    unit: str
    """A currency code, or `shares`."""
    period_start: date | None
    """The first day of the period. Null for a balance."""
    period_end: date
    """The last day of the period."""
    value: float
    """The number, in whole units."""
    lower_bound: bool
    """True for liquidity from a partial source that has no securities figure for the date."""
    terms: str
    """The signed ids of the figures whose sum is the value."""
    locator: str
    """The page or row of the first term."""
    claim_class: ClaimClass
    """The weakest class among its inputs."""


class Fact(Measured, table="facts", key="company_key measure unit period_start period_end"):
    """Each version of each reported measure. A restatement ends the old value's valid time."""


class Quarter(Measured, table="quarters", key="company_key measure unit period_end"):
    """One value a quarter: as reported, or the difference of two year-to-date facts on the same basis."""


class WorkingCapital(Dated, OfCompany, table="working_capital", key="company_key measure period_end"):
    """Inventory and receivables against revenue, at each quarter's end and a year before."""

    measure: Literal["inventory", "noncurrent_inventory", "receivables"]
    """inventory (the current part), noncurrent_inventory or receivables."""
    period_end: date
    """The last day of the period."""
    value: float
    """The balance, in dollars."""
    basis: Literal["quarter", "year"] | None = None
    """quarter, or year where only the year's revenue is known. Null with neither."""
    revenue: float | None = None
    """The period's revenue, as it stood when the balance was stated."""
    days_outstanding: float | None = None
    """The balance in days of that revenue."""
    year_ago_value: float | None = None
    """The balance a year before."""
    year_ago_days: float | None = None
    """The days outstanding a year before, on the same basis."""
    growth: float | None = None
    """The balance's change over the year, as a fraction."""
    revenue_growth: float | None = None
    """Revenue's change over the year, as a fraction."""
    divergence: float | None = None
    """The balance's growth less revenue's."""
    terms: str
    """The figures that add up to the balance."""
    revenue_terms: str | None = None
    """The figures that add up to revenue."""
    year_ago_terms: str | None = None
    """The figures that add up to the balance a year before."""
    year_ago_revenue_terms: str | None = None
    """The figures that add up to revenue a year before."""
    locator: str
    """The page or row of the balance."""
    before_locator: str | None = None
    """The page or row of the balance a year before."""
    claim_class: ClaimClass
    """The weakest class among its inputs."""


class Portfolio(Dated, table="portfolios", key="doc_id"):
    """The 13F tables that make up each specialist's latest public portfolio."""

    manager_cik: str
    """The filing manager."""
    doc_id: str
    """The document that holds the table."""
    period_end: date
    """The quarter's last day."""


class Metrics(Dated, OfCompany, table="metrics", key="company_key"):
    """The Semper Maior metrics, recomputed at each publication and each day on which an input goes stale."""

    verdict: Literal["danger", "possible", "clear", "generates cash", "unknown"]
    """danger, possible (it depends on securities that the source does not show), clear, generates cash or unknown."""
    danger_zone: bool | None
    """Whether runway is short and burn is large against the market cap. Null if that cannot be told."""
    reason: str | None
    """Which inputs are missing, stale or partial."""
    liquidity: float | None
    """Cash, equivalents and marketable securities on the latest balance sheet, in dollars."""
    liquidity_lower_bound: bool | None
    """Whether the source may be missing securities, so that liquidity and runway are at least what is shown."""
    balance_sheet_date: date | None
    """The date of the latest balance sheet."""
    annual_burn: float | None = Field(ge=0)
    """Operating cash outflow at a yearly rate, in dollars. Zero for a company that generates cash."""
    market_cap: float | None = Field(gt=0)
    """The value of the common shares, in dollars."""
    market_cap_basis: Literal["stated", "price"] | None
    """stated (by a source), or price (the close times the shares outstanding)."""
    quote_date: date | None
    """The trade date of the market cap."""
    cash_runway_years: float | None
    """Liquidity over annual burn. Null for a company that generates cash."""
    burn_to_cap_ratio: float | None = Field(ge=0)
    """Annual burn over market cap."""
    below_cash: bool | None
    """Whether the market cap is below liquidity."""
    ttm_burn: float | None = Field(ge=0)
    """Operating cash outflow over the last four quarters, in dollars."""
    ttm_runway_years: float | None
    """Liquidity over that outflow."""
    burn_disagrees: bool | None
    """Whether the latest quarter times four and the last four quarters tell different stories."""
    specialist_count: int | None = Field(ge=0)
    """Specialists that hold common shares in their latest public 13F. Null with no 13F on hand."""
    specialists_reporting: int
    """Specialists on the roster for which the store has a 13F."""
    ownership_tier: int | None = Field(ge=0, le=2)
    """0 Peripheral (no specialist), 1 Core or 2 Core+."""
    claim_class: ClaimClass
    """The weakest class among the inputs of the verdict."""
    liquidity_terms: str | None
    """The figures that add up to liquidity."""
    quarter_terms: str | None
    """The figures that add up to the latest quarter's operating cash flow."""
    ttm_terms: str | None
    """The figures that add up to the last four quarters' operating cash flow."""
    quote_terms: str | None
    """The stated cap, or the close and any splits since the share count."""
    share_terms: str | None
    """The share classes that add up to shares outstanding, where the cap is priced."""
    holder_terms: str | None
    """The 13F rows of the specialists that are counted."""


class LabelVersion(Labelled, table="label_versions", key="set_id version"):
    """Each version of each drug label, once, valid from no earlier than the version before it."""

    doc_id: str
    """The document that it is read from: the SPL, if the store has both forms."""
    text_id: str
    """The hash, and the name, of the file that holds its text."""
    page_count: int
    """Its top-level sections."""
    company_key: str | None
    """The labeler, or the company that a catalog names, if the store knows it."""
    claim_class: ClaimClass
    """verified, or synthetic in the demo."""


class LabelChange(Dated, table="label_changes", key="set_id new_version loinc"):
    """Each top-level section whose words differ from those of the version held before."""

    set_id: str
    """The label, through all of its versions."""
    old_version: int
    """The version held before. The store may lack some that came between."""
    new_version: int
    """The version that brought the change."""
    old_doc_id: str
    """The document of the old version."""
    new_doc_id: str
    """The document of the new version."""
    loinc: str
    """The section's LOINC code."""
    section: str
    """The name of the top-level section."""
    subsection: str | None
    """The heading over the largest clinical edit."""
    change: Literal["added", "removed", "reworded"]
    """Whether the section was added, removed or reworded."""
    nature: Literal["clinical", "editorial", "not clinical"]
    """clinical, editorial (a clinical section that says what it said), or not clinical (such as a package panel)."""
    clinical: bool
    """Whether what the label says of the drug has changed."""
    words_removed: int
    """The telling words that clinical edits took out."""
    words_added: int
    """The telling words that clinical edits put in."""
    before_locator: str | None
    """The page or row of what held before."""
    locator: str | None
    """The page or row of what holds since."""
    before_quote: str | None
    """Words that stand at the earlier locator."""
    quote: str | None
    """Words that stand at the locator."""


class Unread(Record, table="unread", key="table_name doc_id"):
    """Documents on which a detector failed. The others go on, and its findings say that they lack this one."""

    detector: str
    """What found it."""
    table_name: str
    """The table that the rows were bound for."""
    doc_id: str
    """The document."""
    error: str
    """The detector's error."""


class Finding(Dated, table="findings", key="detector finding_id"):
    """Something that an analyst should know, valid from the day on which the world could know it."""

    detector: str
    """What found it."""
    finding_id: str
    """The same for the same finding, in every store and after every recomputation."""
    company_key: str | None
    """The company that it concerns, if the store knows one."""
    doc_id: str | None = None
    """The document that brought it, where one alone did."""
    drug: str | None = None
    """The drug that it concerns."""
    set_id: str | None = None
    """The drug label that it concerns."""
    kind: str
    """What happened, such as danger_zone_entry or restatement."""
    summary: str
    """One sentence."""
    before: str | None = None
    """What held before, in words."""
    after: str | None = None
    """What holds since, in words."""
    before_value: float | None = None
    """The number that held before."""
    value: float | None = None
    """The number that holds since."""
    before_locator: str | None = None
    """The page or row of what held before."""
    locator: str | None
    """The page or row of what holds since."""
    before_quote: str | None = None
    """Words that stand at the earlier locator."""
    quote: str | None = None
    """Words that stand at the locator."""
    before_terms: str | None = None
    """The figures on which the earlier number rests."""
    terms: str | None = None
    """The figures on which the number rests."""
    formula: str | None = None
    """How the numbers come from their figures. Null where each is their sum."""
    materiality: float = Field(ge=0, le=1)
    """Its rank among findings, from 0 to 1. It is a rule of thumb, and no probability."""
    claim_class: ClaimClass
    """The weakest class among its inputs."""
    workings: str | None = None
    """The origin of each number and date in the summary, as JSON. Null in a row that an earlier release wrote."""
