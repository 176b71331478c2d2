"""The command that lists what lies ahead."""

from pathlib import Path
from textwrap import fill
from typing import Annotated

import typer

from assay.cli.options import AsOf, Csv, HomeOption, Json, KnownAt, open_snapshot
from assay.cli.output import harmless, print_rows, warn
from assay.model.errors import AssayError
from assay.research import catalysts as research
from assay.store.snapshot import Row

_WIDTH, _INDENT = 120, " " * 6


def catalysts(
    companies: Annotated[
        list[str] | None, typer.Argument(help="Tickers, CIKs or names. By default, your holdings.")
    ] = None,
    days: Annotated[int, typer.Option(min=0, help="How far ahead. A range counts if any of it is that near.")] = 90,
    holdings: Annotated[bool, typer.Option("--holdings", help="Only the holdings that you imported.")] = False,
    everything: Annotated[bool, typer.Option("--all", help="Every company and sponsor.")] = False,
    types: Annotated[
        list[str] | None, typer.Option("--type", help=f"Only this: {', '.join(research.EVENT_TYPES)}. May repeat.")
    ] = None,
    ics: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Also write them as a calendar. - is stdout.")
    ] = None,
    csv: Csv = False,
    json: Json = False,
    as_of: AsOf = None,
    known_at: KnownAt = None,
    home: HomeOption = None,
) -> None:
    """List the readouts, FDA dates and losses of exclusivity that lie ahead, each with its source."""
    if holdings and everything:
        raise typer.BadParameter("choose one of --holdings and --all")
    rows, notes = research.catalysts(
        open_snapshot(home, as_of, known_at),
        companies or [],
        days=days,
        holdings=holdings if holdings or everything else None,
        types=[name for listed in types or [] for name in listed.split(",")],
    )
    for note in notes:
        warn(note)
    if ics:
        _write_calendar(rows, ics)
    if ics != Path("-"):
        print_rows(rows, json, csv, _print_catalysts)


def _write_calendar(rows: list[Row], path: Path) -> None:
    # Only this option pays for the library's import.
    from assay.research.ics import as_ics

    if path == Path("-"):
        typer.echo(as_ics(rows), nl=False)
        return
    try:
        path.write_bytes(as_ics(rows))
    except OSError as error:
        raise AssayError(f"cannot write {path}: {error.strerror}") from None
    warn(f"wrote {len(rows):,} event{'s' * (len(rows) != 1)} to {path}")


def _print_catalysts(rows: list[Row]) -> None:
    for row in rows:
        first, last = row["earliest_date"], row["latest_date"]
        when = last if first == last else f"{first} to {last}"
        whose = row["ticker"] or row["company"] or "Unknown company"
        print(
            fill(
                harmless(f"{when}  {whose}  {row['event_type']}: {row['description']}"),
                _WIDTH,
                subsequent_indent=_INDENT,
            )
        )
        if row["quote"] and row["basis"] != "registry":
            print(fill(harmless(f"“{row['quote']}”"), _WIDTH, initial_indent=_INDENT, subsequent_indent=_INDENT))
        trust = f"{row['claim_class']}, {row['basis']}, confidence {row['confidence']}"
        print(harmless(f"{_INDENT}{row['citation']}  {row['locator']} [{trust}]\n"))
