"""EDGAR's JSON: companyfacts, submissions and the two ticker files."""

import json
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date
from typing import Any

from assay.model import measures
from assay.model.errors import Unreadable
from assay.model.identifiers import as_cik, as_ticker
from assay.model.metadata import Metadata
from assay.model.parsed import Figure, Identity, IndexedFiling
from assay.parsers.content import Content, one_line
from assay.parsers.contract import Contract, Records, Shape
from assay.parsers.draft import Draft, Parser, Source
from assay.parsers.sieve import Claim, RawRow, Skip


class _CompanyFacts(Shape):
    # The demo's files carry their mark in a note.
    once, unread = True, "entityName note"
    cik: int | str
    facts: dict[str, Any]


class _Concept(Shape):
    unread = "label description"
    units: dict[str, list[Any]]


class _Fact(Shape):
    unread = "fy fp frame"
    start: str | None = None
    end: str
    val: float | None
    accn: str
    form: str
    filed: str


class _Flow(Shape):
    # A filer can tag a flow as a balance, which is skipped. If most are, the field has gone.
    unread = None
    start: Any


@dataclass(slots=True, kw_only=True)
class _FactRow(RawRow):
    concept: str
    unit: str


def _concepts(body: Any) -> Iterator[tuple[str, Any]]:
    for taxonomy, concepts in body["facts"].items():
        for name, described in concepts.items():
            yield f"{taxonomy}:{name}", described


def _fact_records(content: Content) -> Records:
    yield _CompanyFacts, [content.json]
    concepts = dict(_concepts(content.json))
    yield _Concept, list(concepts.values())
    facts = [
        (item, row)
        for concept, described in concepts.items()
        if (item := measures.item_of_concept(concept)[0]) and not _Concept.breaches(described)
        for rows in described["units"].values()
        for row in rows
    ]
    yield _Fact, [row for _, row in facts]
    yield _Flow, [row for item, row in facts if item in measures.FLOWS]


def _companyfacts(source: Source) -> Iterator[Draft]:
    """Only the concepts that stand for a line item are kept. Bronze has the rest."""
    body = source.content.json
    stated = Metadata(cik=body["cik"], company=one_line(body.get("entityName") or "") or None)
    draft = Draft(source, "companyfacts", stated)
    draft.check_filer(stated.cik)
    subject, days = draft.subject(), []

    def read(row: _FactRow) -> None:
        fact, (item, preference) = row.values, measures.item_of_concept(row.concept)
        if fact["val"] is None or (item in measures.FLOWS) != bool(fact.get("start")):
            raise Skip
        filed = draft.row_dated(date.fromisoformat(fact["filed"]))
        fields: dict[str, Any] = {
            "concept": row.concept,
            "unit": row.unit,
            "period_start": date.fromisoformat(fact["start"]) if fact.get("start") else None,
            "period_end": date.fromisoformat(fact["end"]),
            "form": fact.get("form"),
            "accession": fact.get("accn"),
            "valid_from": filed,
        }
        printed = json.dumps(fact["val"]).strip('"')
        position = row.wording.find(printed, row.wording.find('"val": '))
        # Different share counts in one filing are its classes.
        about = (*fields.values(), printed if item == "shares_outstanding" else None)
        fields |= {"subject": subject, "item": item, "preference": preference, "source": "companyfacts"}
        draft.cite(Figure, "val", position, printed, about=about, **fields)
        days.append(filed)

    series = [(concept, *each) for concept, described in _concepts(body) for each in described["units"].items()]
    rows, others = [], 0
    for concept, unit, facts in series:
        if not measures.item_of_concept(concept)[0]:
            others += len(facts)
            continue
        for number, fact in enumerate(facts, 1):
            key, wording = f"{concept}/{_unspaced(unit)}/{number}", f"{concept} {unit} {json.dumps(fact)}"
            rows.append(_FactRow(key, fact, wording, concept=concept, unit=unit))
    rows_in = sum(len(facts) for *_, facts in series)
    draft.read(Figure, rows, read, rows_in=rows_in, passed_over=others, shape=_Fact, number="val")
    draft.identify(stated_on=max(days, default=None))
    yield draft


def _unspaced(text: object) -> str:
    return "".join(str(text).split())


class _Profile(Shape):
    once, unread = True, None
    cik: str | int
    filings: dict[str, Any]
    name: str | None = None
    sic: str | None = None
    tickers: list[str | None] | None = None


class _Filings(Shape):
    """Parallel lists."""

    once = True
    unread = (
        "reportDate items primaryDocument acceptanceDateTime act fileNumber filmNumber core_type size isXBRL "
        "isInlineXBRL isXBRLNumeric primaryDocDescription"
    )
    accessionNumber: list[Any]
    form: list[Any]
    filingDate: list[Any]


class _Filing(Shape):
    accessionNumber: str
    form: str
    filingDate: str
    reportDate: str | None
    items: str | None
    primaryDocument: str | None = None


def _listed(body: Any) -> Any:
    return body["filings"].get("recent") if "filings" in body else body


def _filings(listed: Any) -> list[dict[str, Any]]:
    columns = {name: listed[name] for name in _Filing.model_fields if name in listed}
    if len({len(column) for column in columns.values()}) > 1:
        raise Unreadable("its lists of accession numbers, forms and dates differ in length")
    return [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]


def _filing_records(content: Content) -> Records:
    if "filings" in content.json:
        yield _Profile, [content.json]
    yield _Filings, [listed := _listed(content.json)]
    yield _Filing, _filings(listed)


def _submissions(source: Source) -> Iterator[Draft]:
    """A company's profile and recent filings, or an overflow page of older ones, which names no company."""
    body = source.content.json
    tickers = [as_ticker(ticker) for ticker in body.get("tickers") or [] if ticker]
    stated = Metadata(
        cik=body.get("cik"), company=one_line(body.get("name") or "") or None, ticker=next(iter(tickers), None)
    )
    draft = Draft(source, "submissions", stated)
    draft.check_filer(stated.cik)
    subject, days = draft.subject(), []

    def read(row: RawRow) -> None:
        filing = row.values
        filed = draft.row_dated(date.fromisoformat(filing["filingDate"]))
        draft.add(
            IndexedFiling,
            # A filing is listed once for each role that the company has in it.
            Claim((filing["accessionNumber"], filing["form"]), "filingDate", filed),
            subject=subject,
            accession=filing["accessionNumber"],
            form=filing["form"],
            period_end=filing.get("reportDate") or None,
            items=filing.get("items") or None,
            primary_document=filing.get("primaryDocument") or None,
            locator=draft.row_locator(),
            valid_from=filed,
        )
        draft.doubt_future(filed)
        days.append(filed)

    listed, rows = _listed(body), []
    repeats: Counter[str] = Counter()
    for filing in _filings(listed):
        accession, form, filed = map(filing.get, _Filings.model_fields)
        repeats[key := _unspaced(f"{accession}/{form}")] += 1
        wording = one_line(f"{accession} | {form} | filed {filed}")
        rows.append(RawRow(key if repeats[key] == 1 else f"{key}/{repeats[key]}", filing, wording))
    draft.read(IndexedFiling, rows, read, rows_in=len(listed["accessionNumber"]), shape=_Filing)
    latest = max(days, default=None)
    draft.identify(sic=body.get("sic") or None, stated_on=latest)
    for ticker in tickers[1:]:
        draft.add(Identity, cik=stated.cik, ticker=ticker, secondary=True, stated_on=latest)
    for former in body.get("formerNames") or []:
        draft.add(Identity, cik=stated.cik, name=one_line(former["name"]), secondary=True)
    yield draft


class _Listing(Shape):
    unread = "exchange"
    cik: int
    ticker: str | None
    name: str | None


def _is_ticker_file(content: Content) -> bool:
    body = content.json
    if content.has_keys("fields", "data"):
        return {"cik", "ticker"} <= set(body["fields"])
    return content.has_keys("0") and isinstance(body["0"], dict) and "cik_str" in body["0"]


def _listings(body: Any) -> list[Any]:
    """The rows of either ticker file, with the names that the one with exchanges gives their fields."""
    if "fields" in body:
        return [dict(zip(body["fields"], row, strict=False)) if isinstance(row, list) else row for row in body["data"]]
    names = {"cik_str": "cik", "title": "name"}
    return [
        {names.get(name, name): value for name, value in row.items()} if isinstance(row, dict) else row
        for row in body.values()
    ]


def _tickers(source: Source) -> Iterator[Draft]:
    draft, body = Draft(source, "tickers"), source.content.json
    seen, stated_on = set(), draft.stated_on

    def read(row: RawRow) -> None:
        cik, name = as_cik(row.values["cik"]), one_line(row.values.get("name") or "") or None
        # A company's common stock comes first, then its warrants and other classes.
        secondary = cik in seen
        seen.add(cik)
        ticker = as_ticker(row.values["ticker"]) if row.values["ticker"] else None
        draft.add(Identity, cik=cik, ticker=ticker, name=name, secondary=secondary, stated_on=stated_on)

    rows = [RawRow(str(number), listing, str(listing)) for number, listing in enumerate(_listings(body), 1)]
    draft.read(Identity, rows, read, rows_in=len(body.get("data", body)), shape=_Listing)
    yield draft


COMPANYFACTS = Parser(
    "companyfacts",
    f"1.{measures.VERSION}",
    lambda content: content.has_keys("cik", "facts") or content.has_keys("entityName", "facts"),
    _companyfacts,
    Contract("EDGAR companyfacts", _fact_records),
)
SUBMISSIONS = Parser(
    "submissions",
    "1",
    lambda content: content.has_keys("cik", "filings") or content.has_keys("accessionNumber", "filingDate", "form"),
    _submissions,
    Contract("EDGAR submissions", _filing_records),
)
TICKERS = Parser(
    "tickers",
    "1",
    _is_ticker_file,
    _tickers,
    Contract("EDGAR tickers", lambda content: [(_Listing, _listings(content.json))]),
)
