"""The documents that a reader can search, with what the router chooses them by."""

import re
from collections import defaultdict
from datetime import date
from typing import NamedTuple

from tantivy import Query

from assay.model.identifiers import name_alias
from assay.search import index
from assay.store.snapshot import Row, Snapshot


class Period(NamedTuple):
    year: int
    quarter: int | None = None
    day: date | None = None

    def __str__(self) -> str:
        if self.day:
            return str(self.day)
        return f"Q{self.quarter} {self.year}" if self.quarter else f"FY{self.year}"


class Shelved(NamedTuple):
    row: Row
    """Its row of `gold.documents`."""
    text_id: str
    company_key: str | None
    kind: str
    period: Period | None
    published: date | None
    """None if only its import dates it."""
    drugs: tuple[str, ...]
    """For a label, the names of its drug."""
    superseded: bool


class Company(NamedTuple):
    key: str
    ticker: str | None
    name: str | None

    def __str__(self) -> str:
        return self.name or self.ticker or self.key


# Each kind of document, by its form and by what people call it.
KINDS = {
    "annual report": (r"(?:10-?K|[24]0-F|EX-13|ANNUAL).*", r"10-?ks?|20-?fs?|annual reports?"),
    "quarterly report": (r"10-?Q.*", r"10-?qs?|quarterly reports?"),
    "current report": (r"[68]-?K.*", r"[68]-?ks?|current reports?"),
    "release": (r"EX-99.*|EARNINGS|.*RELEASE", r"(?:press|earnings) releases?"),
    "call": (r".*(?:CALL|TRANSCRIPT)", r"(?:earnings|conference) calls?|transcripts?"),
    "label": (r"LABEL", r"label(?:s|ing)?|prescribing information|package inserts?|uspi"),
    "merger agreement": (r"EX-2(?:\..*)?", r"merger agreements?"),
    "tender offer": (r"SC (?:TO|14D9).*", r"tender offers?|14d-?9"),
    "proxy": (r"(?:DEF|PRE).*14[AC].*", r"proxy(?: statements?)?"),
    "paper": (r"ARTICLE|PAPER", r"journal articles?|pubmed"),
    "trial record": (r"TRIAL", r"trial records?|clinicaltrials\.gov"),
    "presentation": (r"SLIDES|POSTER|PRESENTATION", r"slides?|posters?|presentations?"),
}

_DOCUMENTS = """
    SELECT documents.*, brand, generic, application, NOT current AS superseded
    FROM gold.documents LEFT JOIN gold.labels USING (set_id, version)
    WHERE page_count > 0 ORDER BY documents.doc_id
"""
_ALIASES = """
    SELECT alias, company_key, coalesce(company, ticker) FROM gold.aliases JOIN gold.companies USING (company_key)
    WHERE alias SIMILAR TO '(name|ticker):.*' ORDER BY secondary DESC, company_key
"""


class Shelf:
    def __init__(self, snapshot: Snapshot) -> None:
        self.documents = {row["text_id"]: _shelved(row) for row in snapshot.rows(_DOCUMENTS)}
        self.pages = sum(document.row["page_count"] for document in self.documents.values())
        self.of_company: defaultdict[str | None, list[Shelved]] = defaultdict(list)
        for document in self.documents.values():
            self.of_company[document.company_key].append(document)
        self.labels = [document for document in self.documents.values() if document.drugs]
        firsts = {key: documents[0].row for key, documents in self.of_company.items() if key}
        self.companies = {key: Company(key, row["ticker"], row["company"]) for key, row in firsts.items()}
        self.aliases: dict[str, Company] = {}
        self.unshelved: dict[str, str] = {}
        """The names of the companies that have no pages, by alias."""
        for alias, key, name in snapshot.con.execute(_ALIASES).fetchall():
            if key in self.companies:
                self.aliases[alias] = self.companies[key]
            else:
                self.unshelved[alias] = name

    def add_nicknames(self, nicknames: dict[str, list[str]]) -> None:
        for name, others in nicknames.items():
            if company := self.aliases.get(f"ticker:{name}") or self.aliases.get(name_alias(name)):
                self.aliases |= dict.fromkeys(map(name_alias, others), company)


def pages_of(documents: list[Shelved]) -> Query:
    return index.among("text_id", [document.text_id for document in documents])


def _shelved(row: Row) -> Shelved:
    form = row["kind"].upper() if row["kind"] in ("label", "call", "article", "trial") else row["form"] or ""
    kind = next((kind for kind, (forms, _) in KINDS.items() if re.fullmatch(forms, form)), "other")
    published = None if row["date_basis"] == "imported" else row["published_at"]
    period = None
    if named := re.fullmatch(r"(?:FY|Q(\d) )(\d{4})", row["fiscal_period"] or ""):
        period = Period(int(named[2]), int(named[1]) if named[1] else None)
    elif day := row["period_end"] or published:
        period = Period(day.year, (day.month + 2) // 3 if kind == "quarterly report" else None)
    drugs = tuple(filter(None, (row["generic"], row["brand"])))
    if kind == "label" and not drugs and row["title"].endswith(" label"):
        drugs = (row["title"].removesuffix(" label"),)
    return Shelved(row, row["text_id"], row["company_key"], kind, period, published, drugs, bool(row["superseded"]))
