"""The outside services on 127.0.0.1, at their real paths and in their real shapes.

To add a service, give it a line in `REFUSALS`, and a method with `@route` for each of its paths. Those of trials,
drugs and the press are in `loopback_drugs.py`.
"""

import io
import json
import re
import sys
import threading
import time
import tomllib
import zipfile
from collections import defaultdict
from dataclasses import dataclass, field
from datetime import date, datetime
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import count
from tempfile import TemporaryDirectory
from types import SimpleNamespace
from urllib.parse import parse_qsl, urlencode, urlsplit

import loopback_drugs
from lxml import etree

from assay.model.services import Services
from assay.model.settings import Settings
from assay.model.time import NEW_YORK

NO_SUCH_KEY = 404, "<Error><Code>NoSuchKey</Code><Message>The specified key does not exist.</Message></Error>"
UNDECLARED = 403, "<html><title>SEC.gov | Your Request Originates from an Undeclared Automated Tool</title></html>"
REFUSALS = {
    "edgar": "<html><head><title>SEC.gov | Request Rate Threshold Exceeded</title></head><body></body></html>",
    "dailymed": "<html><head><title>DailyMed - Error</title></head><body></body></html>",
    "openfda": '{"error": {"code": "OVER_RATE_LIMIT", "message": "You have exceeded your rate limit."}}',
    "yahoo": "Too Many Requests\r\n",
    "tiingo": "Error: You have run over your hourly request allocation. Please upgrade.",
    "webhook": "no",
    **loopback_drugs.REFUSALS,
}
TIINGO_KEY = "tiingo-secret"
_ROUTES = list(loopback_drugs.ROUTES)


def route(service, path):
    """The method gets the request and the path's groups, and returns a body, or a status, a body and any headers."""

    def register(method):
        _ROUTES.append((service, re.compile(path), method))
        return method

    return register


@dataclass
class Request:
    service: str
    target: str
    """The path with its query."""
    headers: dict
    body: bytes = b""
    at: float = field(default_factory=time.monotonic)
    status: int | None = None
    throttled: bool = False

    @property
    def path(self):
        return urlsplit(self.target).path

    @property
    def query(self):
        return dict(parse_qsl(urlsplit(self.target).query))


class Loopback(loopback_drugs.DrugServices):
    def __init__(self, throttle=False, latency=0, recent=1000, page_size=100):
        """`throttle` holds EDGAR to ten requests a second. Filings beyond the `recent` go to overflow pages."""
        super().__init__()
        self.throttle, self.latency, self.recent, self.page_size = throttle, latency, recent, page_size
        self.requests = []
        self.companies, self.facts, self.files = {}, {}, {}
        self.filings, self.labels, self.prices = defaultdict(list), defaultdict(dict), {}
        self._faults, self._numbers = [], count(1)
        self._lock, self._closing = threading.Lock(), threading.Event()

    def __enter__(self):
        self._pace_folder = TemporaryDirectory()
        self._server = _Server(("127.0.0.1", 0), _Handler)
        self._server.loopback = self
        self.url = f"http://127.0.0.1:{self._server.server_port}"
        self.webhook_url = f"{self.url}/hooks/secret-path"
        threading.Thread(target=self._server.serve_forever, args=[0.01], daemon=True).start()
        return self

    def __exit__(self, *_):
        self._closing.set()
        self._server.shutdown()
        self._server.server_close()
        self._pace_folder.cleanup()

    def settings_toml(self, **overrides):
        """The `[sources]` table, which must follow any top-level setting. An override of None leaves a setting out."""
        urls = [name for name, setting in Services.model_fields.items() if name.endswith("_url") and setting.default]
        unpaced = [name for name in REFUSALS if not (self.throttle and name == "edgar")]
        settings = dict.fromkeys(urls, self.url) | {
            "sec_contact": "Fictional Fund analyst@example.com",
            "tiingo_key": TIINGO_KEY,
            "timeout_seconds": 10,
            "retries": 1,
            "backoff_seconds": 0,
            "cool_down_seconds": 0,
            "pace_folder": self._pace_folder.name,
            **{f"requests_per_second.{name}": 1000 for name in unpaced},
        }
        lines = [f"{name} = {json.dumps(value)}" for name, value in (settings | overrides).items() if value is not None]
        return "\n".join(["[sources]", *lines, ""])

    def settings(self, **overrides):
        return Settings.model_validate(tomllib.loads(self.settings_toml(**overrides)))

    def refuse(self, target, how="403", times=1):
        """Spoil the next requests to a service, or those with `target` in their path or query. None is for ever.

        403, 429 and 200 send the service's refusal with that status, and 404 sends NoSuchKey. 500 and 503 send an
        error page. `timeout` stays silent, `cut` hangs up in mid-body, and `truncated` sends half as if it were all.
        """
        self._faults.append(SimpleNamespace(target=target, how=str(how), left=float("inf") if times is None else times))

    def relent(self):
        self._faults.clear()

    def asked(self, target=""):
        """The requests to a service, or those with `target` in their path or query."""
        return [request for request in self.requests if _is_for(request, target)]

    def add_company(self, cik, ticker, name, sic="2834", exchange="Nasdaq"):
        """With no ticker, it is a fund or is delisted."""
        self.companies[int(cik)] = SimpleNamespace(ticker=ticker, name=name, sic=str(sic), exchange=exchange)

    def add_filing(self, cik, form, filed, document, period=None, accession=None, items="", exhibits=None):
        """Exhibits are bodies by their type, such as `EX-99.1`. Returns the accession number."""
        accession = self._accession(cik, filed, accession)
        folder = f"/Archives/edgar/data/{int(cik)}/{accession.replace('-', '')}"
        parts = [("main.htm", form, document), ("logo.jpg", "GRAPHIC", b"\xff\xd8")]
        parts += [(f"{kind.lower()}.htm", kind, body) for kind, body in dict(exhibits or {}).items()]
        rows = "".join(
            f'<tr><td>{n}</td><td></td><td><a href="{"/ix?doc=" * (n == 1)}{folder}/{name}">{name}</a></td>'
            f"<td>{kind}</td><td>{len(body)}</td></tr>"
            for n, (name, kind, body) in enumerate(parts, 1)
        )
        self.files |= {f"{folder}/{name}": body for name, _, body in parts}
        self.files[f"/Archives/edgar/data/{int(cik)}/{accession}-index.html"] = (
            '<html><body><table class="tableFile" summary="Document Format Files"><tr><th>Seq</th><th>Description</th>'
            f"<th>Document</th><th>Type</th><th>Size</th></tr>{rows}</table></body></html>"
        )
        return self._list(cik, accession, form, filed, period, items, "main.htm")

    def add_13f(self, cik, filed, submission, period=None, accession=None, form="13F-HR"):
        """A whole SGML submission. The fund is added if it is unknown. Returns the accession number."""
        if int(cik) not in self.companies:
            self.add_company(cik, None, f"Fund {int(cik)}", sic="")
        accession = self._accession(cik, filed, accession)
        self.files[f"/Archives/edgar/data/{int(cik)}/{accession}.txt"] = submission
        return self._list(cik, accession, form, filed, period, "", "xslForm13F_X02/primary_doc.xml")

    def set_companyfacts(self, cik, body):
        self.facts[int(cik)] = _bytes(body)

    def add_prices(self, ticker, closes, splits=None):
        """Closes as they traded, and new shares for each old one, both by day."""
        held = self.prices.setdefault(ticker, SimpleNamespace(closes={}, splits={}))
        held.closes = dict(sorted((held.closes | {_day(day): close for day, close in closes.items()}).items()))
        held.splits = held.splits | {_day(day): ratio for day, ratio in (splits or {}).items()}

    def add_label(self, xml, title=None, published=None, in_history=True):
        """What is not given is read from the SPL. Returns its set id."""
        root = etree.fromstring(xml := _bytes(xml).strip())
        set_id, version = root.find("{*}setId").get("root"), int(root.find("{*}versionNumber").get("value"))
        brand, generic, labeler = (
            " ".join("".join(found.itertext()).split())
            if (found := root.find(f".//{{*}}{owner}/{{*}}name")) is not None
            else ""
            for owner in ("manufacturedProduct/*", "genericMedicine", "representedOrganization")
        )
        label = SimpleNamespace(
            xml=xml,
            version=version,
            title=title or f"{brand} ({generic}) TABLET [{labeler}]".upper(),
            published=f"{_day(published or root.find('{*}effectiveTime').get('value')[:8]):%b %d, %Y}",
            in_history=in_history,
            original=root.find(".//{*}definingMaterialKind") is None,
            applications=[found.get("extension") for found in root.iterfind(".//{*}approval/{*}id")],
        )
        self.labels[set_id] = self.labels[set_id] | {version: label}
        return set_id

    def _accession(self, cik, filed, given):
        return given or f"{int(cik):010}-{_day(filed):%y}-{next(self._numbers):06}"

    def _list(self, cik, accession, form, filed, period, items, document):
        row = {"accessionNumber": accession, "filingDate": str(filed), "reportDate": str(period or ""), "form": form}
        self.filings[int(cik)].append(
            row | {"items": items, "isXBRL": int(form[:3] == "10-"), "primaryDocument": document}
        )
        return accession

    def answer(self, target, headers, body):
        """The fault to act out, if any, and the status, body and headers to send."""
        path = urlsplit(target).path
        routes = (
            (service, method, match) for service, pattern, method in _ROUTES if (match := pattern.fullmatch(path))
        )
        service, method, match = next(routes, ("", None, None))
        with self._lock:
            self.requests.append(request := Request(service, target, headers, body))
            if self.throttle and service == "edgar":
                second = [
                    other for other in self.requests[-200:] if other.service == service and other.at > request.at - 1
                ]
                request.throttled = len(second) > 10
            if fault := next((f for f in self._faults if f.left > 0 and _is_for(request, f.target)), None):
                fault.left -= 1
        how = "403" if request.throttled else fault and fault.how
        self._closing.wait(60 if how == "timeout" else self.latency)
        if not method:
            reply = 404, "<html><title>Not Found</title></html>"
        elif service == "edgar" and "@" not in headers.get("user-agent", ""):
            reply = UNDECLARED
        elif how in ("200", "403", "429"):
            reply = int(how), REFUSALS[service]
        elif how and how.isdigit():
            reply = (
                NO_SUCH_KEY if how == "404" else (int(how), "<html><title>SEC.gov | File Unavailable</title></html>")
            )
        else:
            reply = method(self, request, *match.groups())
        request.status, body, *extra = reply if isinstance(reply, tuple) else (200, reply)
        return how, request.status, _bytes(body), extra[0] if extra else {}

    @route("edgar", r"/files/company_tickers_exchange\.json")
    def _tickers(self, request):
        rows = [[cik, c.name, c.ticker, c.exchange] for cik, c in list(self.companies.items()) if c.ticker]
        return {"fields": ["cik", "name", "ticker", "exchange"], "data": rows}

    @route("edgar", r"/cgi-bin/browse-edgar")
    def _industry(self, request):
        ciks = [cik for cik, company in list(self.companies.items()) if company.sic == request.query["SIC"]]
        rows = "".join(
            f'<tr><td><a href="/cgi-bin/browse-edgar?action=getcompany&amp;CIK={cik:010}">{cik:010}</a></td></tr>'
            for cik in ciks[int(request.query["start"]) :][: min(int(request.query["count"]), 100)]
        )
        return f"<html><body>{f'<table>{rows}</table>' if rows else 'No matching companies.'}</body></html>"

    @route("edgar", r"/submissions/(CIK(\d{10}).*)")
    def _submissions(self, request, name, cik):
        return self._submission_pages(int(cik)).get(name, NO_SUCH_KEY)

    def _submission_pages(self, cik):
        if not (company := self.companies.get(cik)):
            return {}
        rows = sorted(self.filings[cik], key=lambda row: row["filingDate"])[::-1]
        recent, *older = [rows[start : start + self.recent] for start in range(0, len(rows) or 1, self.recent)]
        pages = {f"CIK{cik:010}-submissions-{number:03}.json": page for number, page in enumerate(older, 1)}
        files = [
            {"name": name, "filingCount": len(p), "filingFrom": p[-1]["filingDate"], "filingTo": p[0]["filingDate"]}
            for name, p in pages.items()
        ]
        names = "accessionNumber", "filingDate", "reportDate", "form", "items", "isXBRL", "primaryDocument"
        recent, *older = [{name: [row[name] for row in page] for name in names} for page in (recent, *older)]
        profile = {"cik": f"{cik:010}", "sic": company.sic, "name": company.name}
        profile |= {
            "tickers": [company.ticker] if company.ticker else [],
            "filings": {"recent": recent, "files": files},
        }
        return {f"CIK{cik:010}.json": profile, **dict(zip(pages, older, strict=True))}

    @route("edgar", r"/api/xbrl/companyfacts/CIK(\d{10})\.json")
    def _companyfacts(self, request, cik):
        return self.facts.get(int(cik), NO_SUCH_KEY)

    @route("edgar", r"/Archives/edgar/daily-index/bulkdata/submissions\.zip")
    def _bulk_submissions(self, request):
        return _zip({name: page for cik in self.companies for name, page in self._submission_pages(cik).items()})

    @route("edgar", r"/Archives/edgar/daily-index/xbrl/companyfacts\.zip")
    def _bulk_facts(self, request):
        return _zip({f"CIK{cik:010}.json": body for cik, body in self.facts.items()})

    @route("edgar", r"/Archives/edgar/data/.*")
    def _archive(self, request):
        return self.files.get(request.path, NO_SUCH_KEY)

    def _current_labels(self):
        return {set_id: versions[max(versions)] for set_id, versions in list(self.labels.items()) if versions}

    def _page(self, request, rows):
        size, page = min(int(request.query.get("pagesize", 100)), self.page_size), int(request.query.get("page", 1))
        pages = -(-len(rows) // size)
        following = page + 1 if page < pages else "null"
        metadata = {
            "total_elements": len(rows),
            "total_pages": str(pages),
            "current_page": page,
            "next_page": following,
        }
        return rows[(page - 1) * size :][:size], metadata | {"db_published_date": str(datetime.now())}

    @route("dailymed", r"/dailymed/services/v2/spls\.json")
    def _search(self, request):
        name = request.query.get("drug_name", "").upper()
        rows = [
            {"setid": set_id, "spl_version": label.version, "title": label.title, "published_date": label.published}
            for set_id, label in self._current_labels().items()
            if request.query.get("setid", set_id) == set_id and name in label.title.partition("[")[0]
        ]
        return dict(zip(("data", "metadata"), self._page(request, rows), strict=True))

    @route("dailymed", r"/dailymed/services/v2/spls/([\w-]+)/history\.json")
    def _history(self, request, set_id):
        listed = [label for _, label in sorted(self.labels[set_id].items(), reverse=True) if label.in_history]
        rows, metadata = self._page(
            request, [{"spl_version": v.version, "published_date": v.published} for v in listed]
        )
        return {"data": {"spl": {"setid": set_id}, "history": rows}, "metadata": metadata}

    @route("dailymed", r"/dailymed/services/v2/spls/([\w-]+)\.xml")
    def _current_label(self, request, set_id):
        return label.xml if (label := self._current_labels().get(set_id)) else (404, REFUSALS["dailymed"])

    @route("dailymed", r"/dailymed/getFile\.cfm")
    def _label_zip(self, request):
        label = self.labels[request.query["setid"]].get(int(request.query["version"]))
        return _zip({"carton.jpg": b"\xff\xd8", "label.xml": label.xml}) if label else REFUSALS["dailymed"]

    @route("openfda", r"/drug/label\.json")
    def _openfda(self, request):
        query = request.query
        if set(query) - {"search", "sort", "limit", "skip", "api_key", "search_after"} or "+" in query["search"]:
            return 400, {"error": {"code": "BAD_REQUEST", "message": f"Invalid parameter in {request.target}"}}
        name = re.search(r'"([^"]*)"', query["search"])[1].upper()
        records = [
            {"set_id": set_id, "version": str(label.version), "openfda": {"application_number": label.applications}}
            for set_id, label in self._current_labels().items()
            if name in label.title and (label.original or "is_original_packager:true" not in query["search"])
        ]
        start = int(query.get("search_after", "0=0")[2:])
        if not (page := records[start : (end := start + int(query.get("limit", 1)))]):
            return 404, {"error": {"code": "NOT_FOUND", "message": "No matches found!"}}
        link = f'<{self.url}{request.path}?{urlencode(query | {"search_after": f"0={end}"})}>; rel="next"'
        body = {"meta": {"results": {"total": len(records)}}, "results": page}
        return 200, body, {"Link": link} if end < len(records) else {}

    @route("yahoo", r"/v8/finance/chart/(.+)")
    def _chart(self, request, ticker):
        if not (held := self.prices.get(ticker)):
            return 404, {"chart": {"result": None, "error": {"code": "Not Found", "description": "No data found"}}}
        first, last = (datetime.fromtimestamp(int(request.query[f"period{n}"]), NEW_YORK).date() for n in (1, 2))
        closes = {day: close for day, close in held.closes.items() if first <= day <= last}
        splits = {}
        for effective, ratio in held.splits.items():
            closes = {day: close and close / (ratio if day < effective else 1) for day, close in closes.items()}
            if first <= effective <= last and "split" in request.query.get("events", ""):
                splits[_opening(effective)] = {"date": _opening(effective), "numerator": ratio, "denominator": 1}
        meta = {"symbol": ticker, "currency": "USD", "exchangeTimezoneName": "America/New_York"}
        chart = {"meta": meta | {"regularMarketTime": time.time()}, "indicators": {"quote": [{}]}}
        if closes:
            chart |= {
                "timestamp": list(map(_opening, closes)),
                "indicators": {"quote": [{"close": [*closes.values()]}]},
            }
        return {"chart": {"result": [chart | ({"events": {"splits": splits}} if splits else {})], "error": None}}

    @route("tiingo", r"/tiingo/daily/(.+)/prices")
    def _tiingo(self, request, ticker):
        if (token := request.headers.get("authorization")) != f"Token {TIINGO_KEY}":
            return 403, {"detail": f"Invalid token: {token}"}
        if not (held := self.prices.get(ticker)):
            return 404, {"detail": f"Error: Ticker '{ticker}' not found"}
        header = "date,close,high,low,open,volume,adjClose,adjHigh,adjLow,adjOpen,adjVolume,divCash,splitFactor\n"
        rows = [
            f"{day},{close},{close},{close},{close},100,1,1,1,1,100,0.0,{held.splits.get(day, 1.0)}\n"
            for day, close in held.closes.items()
            if day >= _day(request.query["startDate"])
        ]
        return header + "".join(rows) if rows else "[]"

    @route("webhook", r"/hooks/.*")
    def _webhook(self, request):
        return "ok"


class _Server(ThreadingHTTPServer):
    request_queue_size = 128

    def handle_error(self, request, client_address):
        if not isinstance(sys.exception(), ConnectionError):
            super().handle_error(request, client_address)


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self):
        sent = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        named = {name.lower(): value for name, value in self.headers.items()}
        how, status, body, headers = self.server.loopback.answer(self.path, named, sent)
        half = body[: len(body) // 2]
        self.send_response(status)
        for name, value in (headers | {"Content-Length": len(half if how == "truncated" else body)}).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(half if how in ("cut", "truncated") else body)
        self.close_connection = self.close_connection or how == "cut"

    do_POST = do_GET

    def log_message(self, *_):
        pass


def _is_for(request, target):
    return request.service == target if target in REFUSALS else target in request.target


def _bytes(body):
    return body if isinstance(body, bytes) else (body if isinstance(body, str) else json.dumps(body)).encode()


def _day(day):
    return date.fromisoformat(str(day))


def _opening(day):
    return int(datetime(day.year, day.month, day.day, 9, 30, tzinfo=NEW_YORK).timestamp())


def _zip(members):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, body in members.items():
            archive.writestr(name, _bytes(body))
    return buffer.getvalue()
