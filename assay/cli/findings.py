"""Commands that list findings: what moved lately, and what a company's documents hide."""

from collections.abc import Iterator
from textwrap import fill
from typing import Annotated

import typer
from rich.console import Console
from rich.text import Text

from assay.cli import redline
from assay.cli.options import AsOf, Csv, HomeOption, Json, KnownAt, open_reader, parsed
from assay.cli.output import harmless, print_rows, warn
from assay.model.time import as_first_day
from assay.research.changes import subject
from assay.research.coverage import ABSENT, SEARCHES
from assay.research.findings import detector_named
from assay.signals import redline as spans
from assay.store.snapshot import Row

Kinds = Annotated[list[str] | None, typer.Option(help="Only this kind, such as restatement. May repeat.")]
Floor = Annotated[float | None, typer.Option(min=0, max=1, help="Only this rank or above.")]
Limit = Annotated[int | None, typer.Option(min=0, max=10**9, help="At most this many.")]

_SHOWN, _CONTEXT = 20, 20
_WIDTH, _INDENT = 120, 16


def changes(
    companies: Annotated[list[str] | None, typer.Argument(help="Only these tickers, CIKs or names.")] = None,
    since: Annotated[str, typer.Option(help="The first day: a date, yesterday, or a span such as 30d or 2w.")] = "7d",
    kind: Kinds = None,
    min_materiality: Floor = None,
    limit: Limit = None,
    csv: Csv = False,
    json: Json = False,
    as_of: AsOf = None,
    known_at: KnownAt = None,
    home: HomeOption = None,
) -> None:
    """List what moved, most material first, with before, after and citation."""
    reader = open_reader(home, as_of, known_at)
    first_day = parsed(lambda text: as_first_day(text, reader.as_of), since, "--since", "2026-01-05 or 30d")
    if first_day > reader.as_of:
        raise typer.BadParameter(f"{first_day} is after {reader.as_of}, the day of the answer", param_hint="--since")
    rows = reader.changes(first_day, companies or [], kinds=kind or [], min_materiality=min_materiality, limit=limit)
    if not rows:
        warn(f"nothing moved from {first_day} to {reader.as_of}")
    print_rows(rows, json, csv, print_findings)


def findings(
    company: Annotated[str | None, typer.Argument(help="A ticker, a CIK or a name. By default, every company.")] = None,
    detector: Annotated[list[str] | None, typer.Option(help=f"Only this: {', '.join(SEARCHES)}. May repeat.")] = None,
    kind: Kinds = None,
    min_materiality: Floor = None,
    limit: Limit = None,
    csv: Csv = False,
    json: Json = False,
    as_of: AsOf = None,
    known_at: KnownAt = None,
    home: HomeOption = None,
) -> None:
    """List what the detectors found in a company's filings and calls, and what they lack."""
    try:
        names = [detector_named(name) for listed in detector or [] for name in listed.split(",")]
    except ValueError as error:
        raise typer.BadParameter(str(error), param_hint="--detector") from None
    reader = open_reader(home, as_of, known_at)
    rows = reader.findings(company, names, kinds=kind or [], min_materiality=min_materiality, limit=limit)
    found, absent = ([row for row in rows if (row["kind"] in ABSENT) == is_absent] for is_absent in (False, True))

    def show(_: list[Row]) -> None:
        print_findings(found if limit else found[:_SHOWN])
        for row in absent:
            print(fill(f"{row['detector']}: {row['summary']}", _WIDTH, subsequent_indent="  "))
        if not limit and found[_SHOWN:]:
            warn(f"these are the first {_SHOWN} of {len(found):,}. --limit or --detector shows others")

    if not rows:
        warn("no finding passes these filters")
    print_rows(rows, json, csv, show)


def print_findings(rows: list[Row]) -> None:
    console = Console(width=_WIDTH, highlight=False)
    for row in rows:
        head = f"{row['materiality']:.2f}  {row['published_at']}  {subject(row)}: {row['summary']}"
        print(harmless(head) if row["locators"] else fill(harmless(head), _WIDTH, subsequent_indent=" " * 6))
        for name, text in _of_figures(row) if row["locators"] else _of_words(row):
            if isinstance(text, str):
                text = Text(harmless(text))
            for n, line in enumerate([text] if name in ("from", "source") else text.wrap(console, _WIDTH - _INDENT)):
                line.rstrip()
                console.print(Text(f"      {'' if n else name}".ljust(_INDENT)) + line, soft_wrap=True)
        print()


def _of_figures(row: Row) -> Iterator[tuple[str, str]]:
    if row["before"]:
        yield "before", row["before"] + (f" ({row['before_citation']})" if row["before_citation"] else "")
    if row["after"]:
        yield "after", row["after"]
    if row["citation"]:
        yield "source", f"{row['citation']}  {row['locator'] or row['doc_id']} [{row['claim_class']}]"
    # A dataset's row is no reading matter.
    if row["quote"] and "#p" in row["locator"] and row["quote"] not in row["summary"]:
        yield "quote", f"“{row['quote']}”"


def _of_words(row: Row) -> Iterator[tuple[str, str | Text]]:
    reworded, asked = row["kind"] == "reworded", row["kind"] == "deflection"
    if reworded:
        yield "redline", redline.marked(spans.trimmed(spans.redline(row["before"], row["after"]), _CONTEXT))
    # What is gone is cited where it was, and once is enough.
    gone = (row["locator"], row["quote"]) == (row["before_locator"], row["before_quote"]) and not row["after"]
    for side, name, origin in (("before_", "before", "from"), ("", "after", "source"))[gone:]:
        words, quote = row[name], row[f"{side}quote"]
        place = row[f"{side}locator"] or row["doc_id"]
        if asked:
            yield "question" if side else "answer", f"“{quote}”"
        elif not reworded:
            if words and not (quote and words in quote):
                yield name, words
            is_shown = quote and (quote in row["summary"] or (words and quote in words and words != quote))
            if quote and not is_shown:
                yield "quote", f"“{quote}”"
        if citation := row[f"{side}citation"]:
            yield origin, f"{citation}  {place}" + ("" if side else f" [{row['claim_class']}]")
