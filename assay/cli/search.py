"""`assay search` and `assay embed`."""

import textwrap
from typing import Annotated, Any

import typer

from assay.cli.cite import RecordNegative, record_negative
from assay.cli.options import AsOf, HomeOption, Json, KnownAt, open_snapshot
from assay.cli.output import harmless, print_json, warn
from assay.store.snapshot import Row


def _filter(what: str, *names: str) -> Any:
    return typer.Option(*names, help=f"{what} May repeat.", rich_help_panel="Filters")


def search(
    query: Annotated[str, typer.Argument(help="A question, or any words.")],
    company: Annotated[list[str] | None, _filter("A ticker, a CIK or a name.", "--company", "--ticker")] = None,
    drug: Annotated[list[str] | None, _filter("A brand, generic or code name.")] = None,
    trial: Annotated[list[str] | None, _filter("An NCT number or a trial's name.")] = None,
    form: Annotated[list[str] | None, _filter("Such as 10-K, EX-99 or label.")] = None,
    section: Annotated[list[str] | None, _filter("An Item (1A, risk factors) or a label's section.")] = None,
    period: Annotated[list[str] | None, _filter("The document's period: 2025, 2025Q3 or 2025-09-30.")] = None,
    limit: Annotated[int, typer.Option(min=1, max=1000, help="How many hits.")] = 10,
    lexical: Annotated[bool, typer.Option("--lexical", help="Use no model, which saves loading them.")] = False,
    negative: RecordNegative = False,
    json: Json = False,
    as_of: AsOf = None,
    known_at: KnownAt = None,
    home: HomeOption = None,
) -> None:
    """Find the pages that answer a question."""
    from assay.search.filters import Filters
    from assay.search.searcher import Searcher

    filters = Filters(*(given or () for given in (company, drug, trial, form, section, period)))
    with open_snapshot(home, as_of, known_at) as snapshot:
        found = Searcher(snapshot).search(query, filters, limit, "lexical" if lexical else "reranked")
    warn(_understood(found.route), "understood")
    warn(f"{len(found.documents):,} documents as of {snapshot.as_of} ({found.stage})", "searched")
    for note in found.notes:
        warn(note)
    if negative:
        record_negative(snapshot, query, filters, found, json)
    elif json:
        print_json(found.hits)
    else:
        print("\n\n".join(_shown(rank, hit) for rank, hit in enumerate(found.hits, 1)) or "No page matches.")


def embed(
    companies: Annotated[list[str] | None, typer.Argument(help="Tickers, CIKs or names. By default all.")] = None,
    home: HomeOption = None,
) -> None:
    """Embed whole documents, so that search also finds pages that share no word with a question. It can be resumed."""
    from assay.cli.progress import progress_bar
    from assay.search.searcher import Searcher

    with open_snapshot(home, None, None) as snapshot, progress_bar() as reporter:
        count = Searcher(snapshot).embed(companies or [], reporter)
    print(f"{count:,} pages are embedded.")


def _understood(route: Row) -> str:
    parts = [f"{name} {', '.join(values)}" for name, values in route.items() if values and name != "synonyms"]
    parts += [f"{name} = {' = '.join(others)}" for name, others in route["synonyms"].items()]
    return "; ".join(parts) or "words only"


def _shown(rank: int, hit: Row) -> str:
    lines = [f"{rank}. {hit['citation']}  {hit['locator']}"]
    for line in filter(None, [hit["superseded_note"] and f"[{hit['superseded_note']}]", *hit["snippet"].splitlines()]):
        lines += textwrap.wrap(line, 110, initial_indent="   ", subsequent_indent="   ")
    return harmless("\n".join(lines))
