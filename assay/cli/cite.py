"""`assay verify`, and the recording of a search that found nothing."""

from typing import TYPE_CHECKING, Annotated

import typer

from assay.cli.load import report, run_pipeline
from assay.cli.options import AsOf, HomeOption, Json, KnownAt, open_reader
from assay.cli.output import harmless, print_json, warn
from assay.store.snapshot import Row, Snapshot

if TYPE_CHECKING:
    from assay.search.filters import Filters
    from assay.search.searcher import Found

RecordNegative = Annotated[
    bool, typer.Option("--record-negative", help="Store that nothing was found, with the query and its coverage.")
]


def verify(
    locator: Annotated[str, typer.Argument(help="DOC_ID#p12 for the twelfth physical page, or DOC_ID#r34 for a row.")],
    quote: Annotated[str, typer.Argument(help="The exact words or, with --number, a number such as '$1.2 billion'.")],
    number: Annotated[bool, typer.Option("--number", help="Check a number, by its scale, sign and rounding.")] = False,
    json: Json = False,
    as_of: AsOf = None,
    known_at: KnownAt = None,
    home: HomeOption = None,
) -> None:
    """Check that a page holds a quote or a number. Exits 1 if it does not."""
    with open_reader(home, as_of, known_at) as reader:
        verdict = (reader.verify_number if number else reader.verify_quote)(quote, locator)
    if json:
        print_json(verdict)
    else:
        print(harmless("\n".join(filter(None, _shown(verdict)))))
    if not verdict:
        raise typer.Exit(1)


def _shown(verdict: Row) -> list[str | None]:
    place = "  ".join(filter(None, [verdict["citation"], verdict["locator"]]))
    if not verdict["verified"]:
        return [f"Not verified: {verdict['reason']}", place, verdict["nearest"] and f"Nearest: {verdict['nearest']}"]
    lines = [f"Verified: {place}"]
    if match := verdict.get("match"):
        lines += [f"It prints {match['printed']}, which is {match['value']:,.15g} ({match['how']})", match["line"]]
    elif (pages := verdict["pages"])[1:]:
        lines.append(f"It runs from p{pages[0]} to p{pages[-1]}")
    return [*lines, verdict["url"]]


def record_negative(snapshot: Snapshot, query: str, filters: "Filters", found: "Found", json: bool) -> None:
    from assay.research.negatives import record

    negative, locator = record(snapshot, query, filters, found)
    warn(f"recorded as {negative.status} at {locator}. `assay withdraw {locator.doc_id} --reason ...` takes it back")
    report(run_pipeline(snapshot.home), json, negative=negative.model_dump() | {"locator": str(locator)})
