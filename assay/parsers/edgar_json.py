"""EDGAR's JSON: companyfacts, submissions and the two ticker files."""

import json
from collections.abc import Iterator
from datetime import date
from itertools import zip_longest
from typing import Any

from assay.model import measures
from assay.model.errors import Unreadable
from assay.model.identifiers import as_cik, as_ticker
from assay.model.metadata import Metadata
from assay.model.parsed import Figure, Identity, IndexedFiling
from assay.parsers.content import Content, one_line
from assay.parsers.draft import Draft, Parser, Source


def _companyfacts(source: Source) -> Iterator[Draft]:
    """Only the concepts that stand for a line item are kept. Bronze has the rest."""
    body = source.content.json
    stated = Metadata(cik=body["cik"], company=one_line(body.get("entityName") or "") or None)
    draft = Draft(source, "companyfacts", stated)
    draft.check_filer(stated.cik)
    latest = None
    for taxonomy, concepts in body["facts"].items():
        for name, described in concepts.items():
            item, preference = measures.item_of_concept(concept := f"{taxonomy}:{name}")
            for unit, rows in described["units"].items() if item else ():
                for number, row in enumerate(rows, 1):
                    if row["val"] is None or (item in measures.FLOWS) != ("start" in row):
                        continue
                    filed = draft.row_dated(date.fromisoformat(row["filed"]))
                    latest = max(filed, latest or filed)
                    text = f"{concept} {unit} {json.dumps(row)}"
                    draft.cite(
                        Figure,
                        draft.add_row(f"{concept}/{unit}/{number}", text),
                        text.index('"val": ') + len('"val": '),
                        json.dumps(row["val"]),
                        subject=draft.subject(),
                        concept=concept,
                        unit=unit,
                        period_start=row.get("start"),
                        period_end=row["end"],
                        item=item,
                        preference=preference,
                        source="companyfacts",
                        form=row.get("form"),
                        accession=row.get("accn"),
                        valid_from=filed,
                    )
    draft.identify(stated_on=latest)
    yield draft


def _submissions(source: Source) -> Iterator[Draft]:
    """A company's profile and recent filings, or an overflow page of older ones, which names no company."""
    body = source.content.json
    tickers = [as_ticker(ticker) for ticker in body.get("tickers") or [] if ticker]
    stated = Metadata(
        cik=body.get("cik"), company=one_line(body.get("name") or "") or None, ticker=next(iter(tickers), None)
    )
    draft = Draft(source, "submissions", stated)
    draft.check_filer(stated.cik)
    listed = body["filings"]["recent"] if "filings" in body else body
    columns = [listed["accessionNumber"], listed["form"], listed["filingDate"]]
    if len({len(column) for column in columns}) > 1:
        raise Unreadable("its lists of accession numbers, forms and dates differ in length")
    columns += [listed.get(name, []) for name in ("reportDate", "items", "primaryDocument")]
    # A filing is listed once for each role that the company has in it.
    filings = {row[:2]: row for row in zip_longest(*columns)}
    for accession, form, filed, period, items, document in filings.values():
        row = draft.add_row(f"{accession}/{form.replace(' ', '')}", one_line(f"{accession} | {form} | filed {filed}"))
        draft.add(
            IndexedFiling,
            subject=draft.subject(),
            accession=accession,
            form=form,
            period_end=period or None,
            items=items or None,
            primary_document=document or None,
            locator=f"{draft.doc_id}#{row.part}",
            valid_from=draft.row_dated(date.fromisoformat(filed)),
        )
    latest = max(map(date.fromisoformat, listed["filingDate"]), default=None)
    draft.identify(sic=body.get("sic") or None, stated_on=latest)
    for ticker in tickers[1:]:
        draft.add(Identity, cik=stated.cik, ticker=ticker, secondary=True, stated_on=latest)
    for former in body.get("formerNames") or []:
        draft.add(Identity, cik=stated.cik, name=one_line(former["name"]), secondary=True)
    yield draft


def _ticker_rows(content: Content) -> list[dict[str, Any]]:
    """The rows of either ticker file, or none for other content."""
    body = content.json
    if content.has_keys("fields", "data") and {"cik", "ticker"} <= set(body["fields"]):
        return [dict(zip(body["fields"], row, strict=True)) for row in body["data"]]
    if content.has_keys("0") and isinstance(body["0"], dict) and "cik_str" in body["0"]:
        return [{"cik": row["cik_str"], "ticker": row["ticker"], "name": row["title"]} for row in body.values()]
    return []


def _tickers(source: Source) -> Iterator[Draft]:
    draft = Draft(source, "tickers")
    seen = set()
    for row in _ticker_rows(source.content):
        cik, name = as_cik(row["cik"]), one_line(row.get("name") or "") or None
        # A company's common stock comes first, then its warrants and other classes.
        ticker = as_ticker(row["ticker"]) if row["ticker"] else None
        draft.add(Identity, cik=cik, ticker=ticker, name=name, secondary=cik in seen, stated_on=draft.stated_on)
        seen.add(cik)
    yield draft


COMPANYFACTS = Parser(
    "companyfacts", f"1.{measures.VERSION}", lambda content: content.has_keys("cik", "facts"), _companyfacts
)
SUBMISSIONS = Parser(
    "submissions",
    "1",
    lambda content: content.has_keys("cik", "filings") or content.has_keys("accessionNumber", "filingDate", "form"),
    _submissions,
)
TICKERS = Parser("tickers", "1", lambda content: bool(_ticker_rows(content)), _tickers)
