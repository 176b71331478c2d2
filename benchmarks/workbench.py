"""The workbench on the corpus: each page beside its own SQL, and eight readers with and without a refresh."""

import json
import os
import shutil
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from datetime import date
from functools import partial
from http.client import HTTPConnection, HTTPException
from itertools import cycle, islice
from pathlib import Path
from statistics import quantiles
from tempfile import TemporaryDirectory

from assay.store.home import Home
from assay.store.snapshot import Snapshot
from assay.web.access import TOKEN_VARIABLE
from benchmarks import ASSAY, Result, corpus, crawling, side_by_side

_AS_OF = date(2026, 1, 5)
_STORED = ("screen", "filings", "deals", "calls", "labels", "drugs")
_NEW = ("hard", "pdfs")
_ROUNDS, _READERS = 9, 8
_CALM_SECONDS = 60
# So that the figure takes in the first requests to the new snapshot.
_AFTER_SECONDS = 3


def _import(home: Home, catalogs: tuple[str, ...]) -> None:
    named = [f"--catalog={corpus()}/catalogs/{name}.csv" for name in catalogs]
    done = subprocess.run([*ASSAY, "import", *named, "--json", f"--home={home.root}"], capture_output=True, text=True)
    outcome = json.loads(done.stdout or "{}")
    if not (outcome.get("imported") and outcome["published"]):
        sys.exit(f"Importing {' and '.join(catalogs)} published no new file:\n{done.stderr[-2000:]}")


@contextmanager
def _workbench(home: Home) -> Iterator[Callable[[], HTTPConnection]]:
    command = [*ASSAY, "up", "--only=workbench", "--web-port=0", f"--home={home.root}"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, env=os.environ | {TOKEN_VARIABLE: ""}) as server:
        assert server.stderr
        try:
            port = next(int(line.rpartition(":")[2]) for line in server.stderr if line.startswith("Workbench"))
            threading.Thread(target=sys.stderr.writelines, args=[server.stderr], daemon=True).start()
            yield lambda: HTTPConnection("127.0.0.1", port, timeout=300)
        finally:
            server.terminate()
            server.wait()


def _get(connection: HTTPConnection, url: str) -> None:
    connection.request("GET", url)
    response = connection.getresponse()
    response.read()
    if response.status >= 400:
        raise HTTPException(f"it answered {response.status}")


def _replay(snapshot: Snapshot, page: crawling.Page) -> None:
    for sql, parameters in page.statements:
        snapshot.con.execute(sql, parameters).fetchall()


def _read(connect: Callable[[], HTTPConnection], urls: list[str], during: Callable[[], object]) -> list[float | None]:
    """Each request's seconds, or None if it failed. The readers go from page to page without a pause."""
    over = threading.Event()
    taken: list[float | None] = []

    def reader(number: int) -> None:
        with closing(connect()) as connection:
            for url in islice(cycle(urls), number * len(urls) // _READERS, None):
                if over.is_set():
                    return
                start = time.perf_counter()
                try:
                    _get(connection, url)
                    taken.append(time.perf_counter() - start)
                except (OSError, HTTPException) as error:
                    print(f"{url} failed: {error}", file=sys.stderr)
                    taken.append(None)
                    connection.close()

    with ThreadPoolExecutor(_READERS) as pool:
        readers = pool.map(reader, range(_READERS))
        try:
            during()
        finally:
            over.set()
        list(readers)
    return taken


def _p95_ms(taken: list[float | None]) -> float:
    return 1000 * quantiles(filter(None, taken), n=20)[-1]


def run() -> Iterator[Result]:
    with TemporaryDirectory() as folder:
        home = Home(Path(folder, "store"))
        if ready := os.environ.get("ASSAY_BENCH_STORE"):
            shutil.copytree(ready, home.root)
        else:
            _import(home, _STORED)
            for work in (["thesis", "new", "RYTM", "--as-of=2025-03-01"], ["report", "RYTM", f"--as-of={_AS_OF}"]):
                subprocess.run([*ASSAY, *work, f"--home={home.root}"], check=True, capture_output=True)
        pages = crawling.pages(home, _AS_OF)
        with _workbench(home) as connect, Snapshot(home, _AS_OF) as snapshot:
            for page in pages:
                print(f"Timing {page.url}", file=sys.stderr)
                with closing(connect()) as connection:
                    get = partial(_get, connection)
                    get(page.url)
                    turns = [partial(get, page.url), partial(get, crawling.TRIVIAL), partial(_replay, snapshot, page)]
                    ours, trivial, sql = side_by_side([*turns], _ROUNDS)
                what = f"`{page.route}`, against its SQL ({len(page.statements)}) and a trivial route"
                yield Result(what, 1000 * ours, 1000 * (sql + trivial), "ms", 3)

            def refresh() -> None:
                _import(home, _NEW)
                time.sleep(_AFTER_SECONDS)

            read = partial(_read, connect, [page.url for page in pages])
            # Each reader first opens a snapshot, which would flatter the yardstick.
            first, calm = (read(partial(time.sleep, seconds)) for seconds in (_AFTER_SECONDS, _CALM_SECONDS))
            busy = read(refresh)
        what = f"{_READERS} readers' 95th percentile during a refresh ({len(busy):,} requests), against without one"
        yield Result(what, _p95_ms(busy), _p95_ms(calm), "ms", 3)
        every = first + calm + busy
        yield Result("Their errors, against all that they asked", every.count(None), len(every), "requests", 0)
