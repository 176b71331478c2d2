"""A sample of each of the workbench's pages, found as a reader finds them, with the SQL that it runs."""

import sys
import time
from collections import Counter, deque
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import date, datetime
from typing import Any, NamedTuple
from unittest.mock import patch
from urllib.parse import parse_qs, urldefrag, urlencode, urljoin, urlsplit

import duckdb
import lxml.html
from fastapi.routing import iter_route_contexts
from starlette.testclient import TestClient

from assay.store.home import Home
from assay.store.snapshot import Snapshot
from assay.web.app import application
from assay.web.snapshots import Snapshots

Statement = tuple[str, Sequence[Any]]
TRIVIAL = "/alive"
_TRIED = 3
_QUESTION = "What did Vertex say about pricing pressure?"


class Page(NamedTuple):
    route: str
    url: str
    statements: list[Statement]
    seconds: float


class _Recording:
    def __init__(self, con: duckdb.DuckDBPyConnection, statements: list[Statement]) -> None:
        self._con, self._statements = con, statements

    def execute(self, sql: str, parameters: Sequence[Any] = ()) -> duckdb.DuckDBPyConnection:
        result = self._con.execute(sql, parameters)
        self._statements.append((sql, parameters))
        return result

    def __getattr__(self, name: str) -> Any:
        return getattr(self._con, name)


class _Recorded(Snapshots):
    def __init__(self, home: Home) -> None:
        super().__init__(home)
        self.statements: list[Statement] = []

    @contextmanager
    def open(self, as_of: date | None = None, known_at: datetime | None = None) -> Iterator[Snapshot]:
        with super().open(as_of, known_at) as held, patch.object(held, "con", _Recording(held.con, self.statements)):
            yield held


def _links(url: str, html: bytes) -> Iterator[str]:
    """Where the page's links lead, and its forms, with a question typed or with choices made."""
    page = lxml.html.fromstring(html)
    for link in page.xpath("//a/@href"):
        yield urldefrag(urljoin(url, link)).url
    for form in page.forms:
        if form.method != "GET":
            continue
        asked = dict(form.form_values())
        if "q" in form.inputs:
            asked["q"] = _QUESTION
        elif form.get("action"):
            for number, choice in enumerate(form.xpath(".//select[option]"), 1):
                asked[choice.name] = choice.value_options[-number:][0]
        yield urljoin(url, f"{form.get('action', '')}?{urlencode(asked)}")


def pages(home: Home, as_of: date) -> list[Page]:
    """Of a few links to each route with each set of parameters, the slowest."""
    app = application(home)
    app.state.snapshots = recorded = _Recorded(home)
    client = TestClient(app, base_url="http://127.0.0.1", follow_redirects=False)
    routes = [r for r in iter_route_contexts(app.routes) if "GET" in (r.methods or ()) and r.path != TRIVIAL]
    slowest: dict[str, Page] = {}
    tried: Counter[tuple[str, ...]] = Counter()
    seen: set[str] = set()
    waiting = deque([f"/?as_of={as_of}"])
    while waiting:
        parts = urlsplit(url := waiting.popleft())
        query = parse_qs(parts.query)
        route = next((each.path for each in routes if each.path_regex.match(parts.path)), None)
        if not route or parts.netloc or url in seen or query.get("as_of") != [str(as_of)] or "known_at" in query:
            continue
        seen.add(url)
        tried[shape := (route, *sorted(query))] += 1
        if tried[shape] > (_TRIED if len(query) <= 2 else 1) or len(query) > 5:
            continue
        response = client.get(url)
        if response.is_error:
            print(f"Not measured, since it answers {response.status_code}: {url}", file=sys.stderr)
            continue
        if response.headers.get("content-type", "").startswith("text/html"):
            waiting.extend(_links(url, response.content))
        # Again, because a first request may run statements that later ones do not.
        recorded.statements.clear()
        start = time.perf_counter()
        client.get(url)
        page = Page(route, url, list(recorded.statements), time.perf_counter() - start)
        slowest[route] = max(slowest.get(route, page), page, key=lambda each: each.seconds)
    if unreached := sorted({each.path for each in routes if each.path} - slowest.keys()):
        print(f"Not measured, since no link leads there: {', '.join(unreached)}", file=sys.stderr)
    return list(slowest.values())
