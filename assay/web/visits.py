"""One request's view of the store. Its two times come from the URL, and travel with every link."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date, datetime
from typing import Annotated, Any
from urllib.parse import quote as encoded
from urllib.parse import urlencode

from fastapi import Depends, HTTPException, Query, Request
from fastapi.responses import HTMLResponse

from assay.model.time import read_day, read_moment
from assay.research.reader import Reader
from assay.store.snapshot import Snapshot
from assay.web.templating import TEMPLATES

_TIMES = ("as_of", "known_at")
# Enough to find a passage, and short enough for any server's limit on a URL.
_QUOTED_WORDS = 150


@dataclass(frozen=True)
class Links:
    request: Request

    def url(self, *path: str, **query: Any) -> str:
        """`url("companies", ticker, tab="x")`. Each part of the path is escaped, and empty values are left out."""
        query = {name: self.request.query_params.get(name) for name in _TIMES} | query
        given = urlencode({name: value for name, value in query.items() if value not in (None, "")}, doseq=True)
        return "/" + "/".join(encoded(str(part), safe="") for part in path) + f"?{given}" * bool(given)

    def here(self, **changed: Any) -> str:
        """This page, with some of its parameters changed."""
        asked = self.request.query_params
        query = {name: asked.getlist(name) for name in asked if asked[name]} | changed
        return self.url(*filter(None, self.request.url.path.split("/")), **query)

    def source(
        self, locator: str, quote: str | None = None, value: float | None = None, names: Sequence[str] = ()
    ) -> str:
        """The cited page or row, with the quote or the number highlighted. With neither, the names are."""
        words = quote and " ".join(quote.split()[:_QUOTED_WORDS])
        return self.url("source", at=locator, quote=words, value=value, name=() if words else names) + "#cited"

    def figures(self, terms: str) -> str:
        """A stored value's page, or the formula of its figures if it has several."""
        return self.url("figures", terms=terms) + "#cited"

    def run(self, run_id: str) -> str | None:
        """In Dagster's UI, if that is served."""
        dagster = self.request.app.state.dagster_url
        return f"{dagster.rstrip('/')}/runs/{encoded(run_id, safe='')}" if dagster else None

    def render(self, template: str, status_code: int = 200, **context: Any) -> HTMLResponse:
        page = TEMPLATES.get_template(template).render(visit=self, request=self.request, **context)
        return HTMLResponse(page, status_code)


@dataclass(frozen=True)
class Visit(Links):
    snapshot: Snapshot

    @property
    def reader(self) -> Reader:
        return Reader(self.snapshot)


def _visit(
    request: Request,
    as_of: Annotated[str | None, Query(description="Answer as the world could know by the end of this day.")] = None,
    known_at: Annotated[str | None, Query(description="Answer as this store did at this moment.")] = None,
) -> Iterator[Visit]:
    with request.app.state.snapshots.open(*times(as_of, known_at)) as snapshot:
        yield Visit(request, snapshot)


def times(as_of: str | None, known_at: str | None) -> tuple[date | None, datetime | None]:
    try:
        return read_day(as_of) if as_of else None, read_moment(known_at) if known_at else None
    except ValueError as error:
        raise HTTPException(422, f"a date in the address cannot be read: {error}") from None


Visiting = Annotated[Visit, Depends(_visit, scope="function")]
