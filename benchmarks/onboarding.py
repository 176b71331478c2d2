"""`assay add` for ten companies, beside the bare download of the same files from a server throttled as EDGAR is."""

import csv
import json
import re
import subprocess
import sys
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from datetime import date, timedelta
from importlib import import_module
from itertools import cycle
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import httpx

from assay.model.services import EDGAR_PER_SECOND
from assay.model.settings import SPECIALISTS
from benchmarks import ASSAY, Result, corpus

# Each fictional company files one of these filers' real reports, moved to each of five years.
_MODELS = ("RYTM", "VRTX", "RYTM", "MRNA", "JNJ")
_TICKERS = [f"CO{letter}" for letter in "ABCDEFGHIJ"]
_EVENTS = 12
_QUARTERS = 20
_DAY = timedelta(days=1)
_LATENCY = 0.05


def _moved(row: dict[str, str], cik: int, filed: date) -> bytes:
    """The same document as another company's, in another year."""
    years = filed.year - 2000 - int(row["accession"].split("-")[1])
    text = (corpus() / "catalogs" / row["path"]).read_bytes().replace(row["cik"].encode(), b"%010d" % cik)
    text = re.sub(rb"\b20[12]\d(?=-(?!02-29)|[ ,<])", lambda year: b"%d" % (int(year[0]) + years), text)
    return text.replace(b">%s<" % row["ticker"].encode(), b"><") + f"<!-- {cik} {filed} -->".encode()


def _populate(server: Any, fixtures: Any) -> None:
    rows = list(csv.DictReader((corpus() / "catalogs" / "filings.csv").read_text().splitlines()))
    facts = json.loads((corpus() / "sec" / "companyfacts" / "CIK0001682852.json").read_bytes())
    today = date.today()
    quarters = [today - (20 + 91 * back) * _DAY for back in range(_QUARTERS)]

    def of(form: str, ticker: str | None = None) -> Iterator[dict[str, str]]:
        whole = (row for row in rows if row["accession"] and row["path"].endswith("htm"))
        return cycle(row for row in whole if row["form"] == form and ticker in (None, row["ticker"]))

    for ticker, model in zip(_TICKERS, cycle(_MODELS), strict=False):
        server.add_company(cik := int(fixtures.cik_of(ticker)), ticker, fixtures.name_of(ticker))
        reports = {form: of(form, model) for form in ("10-K", "10-Q")}
        for filed, form in zip(quarters, cycle(["10-Q", "10-Q", "10-Q", "10-K"]), strict=False):
            exhibits = {"EX-21": fixtures.html(f"<p>{ticker} {filed}</p>")} if form == "10-K" else {}
            server.add_filing(cik, form, filed, _moved(next(reports[form]), cik, filed), exhibits=exhibits)
        for month, event, release in zip(range(_EVENTS), of("8-K", "MRNA"), of("EX-99.1"), strict=False):
            filed = today - (5 + 30 * month) * _DAY
            server.add_filing(
                cik, "8-K", filed, _moved(event, cik, filed), exhibits={"EX-99.1": _moved(release, cik, filed)}
            )
        server.set_companyfacts(cik, facts | {"cik": cik, "entityName": fixtures.name_of(ticker)})
        days = [day for back in range(2, 5 * 365) if (day := today - back * _DAY).weekday() < 5]
        server.add_prices(ticker, {day: 20 + day.toordinal() % 37 for day in days})
    held = [fixtures.holding(f"X{number}") for number in range(90)] + list(map(fixtures.holding, _TICKERS))
    for fund in SPECIALISTS:
        for filed in quarters:
            period = filed - 45 * _DAY
            server.add_13f(
                fund, filed, fixtures.form_13f(int(fund), *held, period=str(period), filed=str(filed)), period
            )


def _bare_download(server: Any, requests: list[Any]) -> float:
    """As fast as the limit allows, and nothing is kept."""
    start = time.perf_counter()
    with httpx.Client(headers={"User-Agent": "Benchmark analyst@example.com"}) as http, ThreadPoolExecutor(8) as pool:
        paced = 0
        for request in requests:
            time.sleep(max(0, start + paced / EDGAR_PER_SECOND - time.perf_counter()))
            paced += request.service == "edgar"
            pool.submit(http.get, server.url + request.target)
    return time.perf_counter() - start


def run() -> Iterator[Result]:
    sys.path.append(str(Path(__file__).parents[1] / "tests"))
    with import_module("loopback").Loopback(throttle=True, latency=_LATENCY) as server, TemporaryDirectory() as home:
        _populate(server, import_module("fixtures"))
        # The slow extras keep their real pace, as they must not hold the command up.
        paced = dict.fromkeys(["requests_per_second.gdelt", "requests_per_second.ctgov"])
        Path(home, "assay.toml").write_text(server.settings_toml(**paced))
        start = time.perf_counter()
        subprocess.run([*ASSAY, "add", *_TICKERS, "--home", home], check=True, stdout=sys.stderr)
        ours, requests = time.perf_counter() - start, list(server.requests)
        if any(request.throttled for request in requests):
            sys.exit("`assay add` went over EDGAR's limit")
        what = f"`assay add` of ten companies, against downloading its {len(requests):,} files"
        yield Result(what, ours, _bare_download(server, requests), "s", 1.5)
