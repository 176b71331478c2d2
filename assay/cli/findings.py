"""Commands that list findings: what moved lately, and what a company's documents hide."""

from textwrap import fill
from typing import Annotated

import typer
from rich.console import Console
from rich.padding import Padding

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

_SHOWN = 20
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
    for row in rows:
        head = f"{row['materiality']:.2f}  {row['published_at']}  {subject(row)}: {row['summary']}"
        print(fill(harmless(head), _WIDTH, subsequent_indent=" " * 6))
        if row["kind"] == "reworded":
            marked = redline.marked(spans.trimmed(spans.redline(row["before"], row["after"]), 20))
            Console(width=_WIDTH).print(Padding(marked, (0, 0, 0, 6), expand=False))
        for name, text in _details(row):
            print(fill(harmless(text), _WIDTH, initial_indent=f"      {name:10}", subsequent_indent=" " * _INDENT))
        print()


def _details(row: Row) -> list[tuple[str, str]]:
    asked = row["kind"] == "deflection"
    details = []
    for side, name in (("before_", "question" if asked else "before"), ("", "answer" if asked else "after")):
        words, quote = row[side.rstrip("_") or "after"], row[f"{side}quote"]
        if row["kind"] != "reworded":
            details.append((name, words if not (quote and words and words in quote) else None))
            shown = quote and not (words and quote in words and words != quote)
            details.append(("quote" if details[-1][1] or not (side or asked) else name, shown and f"“{quote}”"))
        place = row[f"{side}locator"] or row["doc_id"]
        if citation := row[f"{side}citation"]:
            standing = "" if side else f" [{row['claim_class']}]"
            details.append(("from" if side else "source", f"{citation}  {place}{standing}"))
    return [(name, text) for name, text in details if text]
