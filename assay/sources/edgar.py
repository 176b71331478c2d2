"""SEC EDGAR: tickers, filing lists, documents, companyfacts and the nightly bulk zips."""

import json
import re
import shutil
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from datetime import date
from itertools import count
from pathlib import Path
from typing import Any, Literal, NamedTuple, TypeVar
from zipfile import ZipFile

from lxml import html

from assay.model.errors import AssayError
from assay.model.identifiers import as_accession, as_cik
from assay.model.services import EDGAR_PER_SECOND
from assay.sources.http import DAMAGE, USER_AGENT, Client, Download, QueryFailed, Reply, with_query
from assay.sources.pace import HOUR, Limit

T = TypeVar("T")
Bulk = Literal["bulkdata/submissions.zip", "xbrl/companyfacts.zip"]

_REFUSAL = "Request Rate Threshold Exceeded|Undeclared Automated Tool"
_SITE_PAGE = re.compile(r"<title>\s*(SEC\.gov \|[^<]*)", re.I)
_PAGE_SIZE = 100
_BULK_KEEPS_SECONDS = 12 * HOUR


class Security(NamedTuple):
    cik: str
    ticker: str
    name: str
    exchange: str | None


class Filing(NamedTuple):
    cik: str
    accession: str
    form: str
    filed: date
    period: date | None
    primary_document: str
    has_xbrl: bool


class Submissions(NamedTuple):
    name: str
    tickers: list[str]
    filings: list[Filing]
    """Newest first."""
    pages: list[Download]
    """The profile with the recent filings, and then the overflow pages that were needed."""


class Edgar(Client):
    name = "edgar"
    threads = 8

    @property
    def base(self) -> str:
        """The limit covers both of the SEC's hosts, so their requests are counted under this one."""
        return self.services.sec_url

    def limits(self) -> list[Limit]:
        return [Limit(EDGAR_PER_SECOND, 1)]

    def headers(self) -> dict[str, str]:
        contact = self.services.credential("sec_contact") or ""
        if not re.search(r"\S@\S+\.\S", contact):
            raise AssayError(
                "the SEC requires a contact email address with each request. Set "
                'ASSAY_SEC_CONTACT="Your Firm you@example.com", or sec_contact under [sources] in assay.toml'
            )
        return {"User-Agent": contact if " " in contact else f"{USER_AGENT} {contact}"}

    def refuses(self, reply: Reply) -> bool:
        # A filing may use the same words, but not as its title.
        return bool(re.search(_REFUSAL if reply.status == 403 else f"(?i)<title>[^<]*(?:{_REFUSAL})", reply.head))

    def denies_having(self, reply: Reply) -> bool:
        return reply.status == 404 and "NoSuchKey" in reply.head

    def securities(self) -> list[Security]:
        """Every current ticker. A company's common stock comes before its other securities."""

        def read(reply: Reply) -> list[Security]:
            body = reply.json()
            rows = [dict(zip(body["fields"], row, strict=True)) for row in body["data"]]
            return [Security(as_cik(r["cik"]), r["ticker"], r["name"], r["exchange"]) for r in rows if r["ticker"]]

        return self.require(f"{self.base}/files/company_tickers_exchange.json", read)

    def ciks_in_industry(self, sic: str) -> set[str]:
        """All who ever filed under the code, listed or not."""

        def read(reply: Reply) -> set[str] | None:
            page = _whole(reply.body).decode(errors="replace")
            if not (found := set(re.findall(r"CIK=(\d{10})", page))) and "No matching" not in page:
                raise ValueError("it is not a list of companies")
            return found or None

        ciks: set[str] = set()
        for start in count(0, _PAGE_SIZE):
            query = {"action": "getcompany", "SIC": sic, "count": str(_PAGE_SIZE), "start": str(start)}
            fresh = (self.get(with_query(f"{self.base}/cgi-bin/browse-edgar", **query), read) or set()) - ciks
            ciks |= fresh
            if len(fresh) < _PAGE_SIZE:
                break
        return ciks

    def submissions(self, cik: str, since: date, bulk: ZipFile | None = None) -> Submissions | None:
        """The filings from `since` on, or None if there is no such filer."""

        def read(page: Download) -> tuple[Submissions, list[tuple[str, int]]]:
            body = json.loads(page.body)
            older = [
                (_overflow_name(file["name"]), int(file["filingCount"]))
                for file in body["filings"]["files"]
                if date.fromisoformat(file["filingTo"]) >= since
            ]
            recent = list(_filings(cik, body["filings"]["recent"]))
            return Submissions(body["name"], list(filter(None, body["tickers"])), recent, [page]), older

        if not (first := self._json(f"/submissions/CIK{cik}.json", read, bulk)):
            return None
        listing, older = first
        for name, size in older:
            page, filings = self._overflow(cik, name, size, bulk)
            listing.pages.append(page)
            listing.filings.extend(filings)
        # A filing is listed once for each role that the company has in it.
        distinct = {filing.accession: filing for filing in listing.filings if filing.filed >= since}
        return listing._replace(filings=sorted(distinct.values(), key=lambda filing: filing.filed, reverse=True))

    def _overflow(self, cik: str, name: str, size: int, bulk: ZipFile | None) -> tuple[Download, list[Filing]]:
        """A page of older filings changes only by growing, so the last copy serves while its size holds."""

        def read(page: Download) -> tuple[Download, list[Filing]]:
            return page, list(_filings(cik, json.loads(page.body)))

        path, copy = f"/submissions/{name}", self.cache / name
        with suppress(OSError, *DAMAGE):
            if len((kept := read(Download(self.services.sec_data_url + path, copy.read_bytes())))[1]) == size:
                return kept
        if not (fetched := self._json(path, read, bulk)):
            raise QueryFailed(f"EDGAR lists the page {name}, and does not serve it")
        copy.write_bytes(fetched[0].body)
        return fetched

    def companyfacts(self, cik: str, bulk: ZipFile | None = None) -> Download | None:
        def read(facts: Download) -> Download | None:
            body = json.loads(facts.body)
            return facts if body != {} and body["facts"] else None

        return self._json(f"/api/xbrl/companyfacts/CIK{cik}.json", read, bulk)

    def _json(self, path: str, read: Callable[[Download], T], bulk: ZipFile | None) -> T | None:
        """From the bulk zip where that has a sound copy, and otherwise by a request."""
        url = self.services.sec_data_url + path
        if bulk:
            with suppress(*DAMAGE):
                return read(Download(url, bulk.read(path.rpartition("/")[2])))
        return self.get(url, lambda reply: read(Download(url, reply.body)))

    def bulk(self, name: Bulk) -> ZipFile:
        """Last night's copy of every filer's file. It takes over a gigabyte, so it is streamed to the cache."""
        path = self.cache / Path(name).name

        def keep(reply: Reply) -> ZipFile:
            reply.file.seek(0)
            path.unlink(missing_ok=True)  # Another pass may be reading the old one.
            with path.open("wb") as copy:
                shutil.copyfileobj(reply.file, copy)
            return ZipFile(path)

        with suppress(OSError, *DAMAGE):
            if time.time() - path.stat().st_mtime < _BULK_KEEPS_SECONDS:
                return ZipFile(path)
        return self.require(f"{self.base}/Archives/edgar/daily-index/{name}", keep, large=True)

    def contents(self, filing: Filing) -> dict[str, str]:
        """The type of each of a filing's documents, by file name. Its page gives the types, and `index.json` not."""

        def read(reply: Reply) -> dict[str, str]:
            [table] = html.fromstring(_whole(reply.body)).xpath("//table[@summary='Document Format Files']")
            # Inline XBRL is linked through a viewer, with the document's path at the end.
            return {
                row.xpath("string(td[3]/a/@href)").rpartition("/")[2]: row.xpath("normalize-space(td[4])")
                for row in table.xpath(".//tr[td[3]/a]")
            }

        return self.require(f"{self._filer(filing)}/{filing.accession}-index.html", read)

    def document(self, filing: Filing, name: str, *, required: bool = True) -> Download | None:
        url = f"{self._filer(filing)}/{filing.accession.replace('-', '')}/{name}"
        return self.get(url, _document, required=required)

    def whole_submission(self, filing: Filing) -> Download:
        return self.require(f"{self._filer(filing)}/{filing.accession}.txt", _document)

    def _filer(self, filing: Filing) -> str:
        return f"{self.base}/Archives/edgar/data/{int(filing.cik)}"


def _filings(cik: str, columns: dict[str, Any]) -> Iterator[Filing]:
    names = ["accessionNumber", "form", "filingDate", "reportDate", "primaryDocument"]
    tagged = columns.get("isXBRL") or [True] * len(columns["form"])
    for accession, form, filed, period, document, xbrl in zip(*(columns[name] for name in names), tagged, strict=True):
        period = date.fromisoformat(period) if period else None
        yield Filing(cik, as_accession(accession), form, date.fromisoformat(filed), period, document or "", bool(xbrl))


def _document(reply: Reply) -> Download:
    if page := _SITE_PAGE.search(reply.head):
        raise ValueError(f"it is the page {page[1].strip()!r}")
    return Download(reply.url, _whole(reply.body))


def _whole(body: bytes) -> bytes:
    """A proxy can cut a body short and still give it a length that fits."""
    if not body.strip():
        raise ValueError("it is empty")
    head, tail = body[:8192].lower(), body[-8192:].lower()
    outermost = next(
        (tag for tag in (b"sec-document", b"document", b"html") if re.search(b"<%b[\\s>]" % tag, head)), None
    )
    if outermost and b"</" + outermost not in tail:
        raise ValueError(f"it has no closing </{outermost.decode()}>")
    return body


def _overflow_name(name: str) -> str:
    if not re.fullmatch(r"CIK\d{10}-submissions-\d+\.json", name):
        raise ValueError(f"{name!r} is not the name of an overflow page")
    return name
