"""Commands that say what moved, and how current the store is."""

from datetime import datetime
from textwrap import fill
from typing import Annotated

import typer

from assay.cli.options import AsOf, Csv, HomeOption, Json, KnownAt, open_reader, open_snapshot, parsed
from assay.cli.output import harmless, print_json, print_rows, print_table, warn
from assay.model.time import as_first_day
from assay.research.changes import subject
from assay.store.home import Home
from assay.store.snapshot import Row

_SHOWN = 20


def changes(
    companies: Annotated[list[str] | None, typer.Argument(help="Only these tickers, CIKs or names.")] = None,
    since: Annotated[str, typer.Option(help="The first day: a date, yesterday, or a span such as 30d or 2w.")] = "7d",
    kind: Annotated[list[str] | None, typer.Option(help="Only this kind, such as restatement. May repeat.")] = None,
    min_materiality: Annotated[float | None, typer.Option(min=0, max=1, help="Only this rank or above.")] = None,
    limit: Annotated[int | None, typer.Option(min=0, max=10**9, help="At most this many.")] = None,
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


def print_findings(findings: list[Row]) -> None:
    for row in findings:
        print(harmless(f"{row['materiality']:.2f}  {row['published_at']}  {subject(row)}: {row['summary']}"))
        earlier = f" ({row['before_citation']})" if row["before_citation"] else ""
        details = {
            "before": row["before"] and row["before"] + earlier,
            "after": row["after"],
            "source": row["citation"]
            and f"{row['citation']}  {row['locator'] or row['doc_id']} [{row['claim_class']}]",
        }
        for name, text in details.items():
            if text:
                print(fill(harmless(text), 120, initial_indent=f"      {name:8}", subsequent_indent=" " * 14))


def status(json: Json = False, as_of: AsOf = None, known_at: KnownAt = None, home: HomeOption = None) -> None:
    """Show each source's last success and failures, overdue filings and coverage gaps."""
    from assay.research import status as health

    store = Home.at(home)
    report = health.status(store, open_snapshot(home, as_of, known_at) if store.snapshot.exists() else None)
    if json:
        print_json(report)
        return
    published = f"Published {report['published_at']:%F %R} UTC" if report["published_at"] else "Nothing is published"
    print(f"{published}. Watching {report['companies']} companies and {report['drugs']} drugs.")
    if report["digests_waiting"]:
        print(f"The webhook has not yet taken {report['digests_waiting']} digests.")
    for title, name in {
        **(
            {"Failed checks that block publication": "blocked", "Files that wait": "unpublished"}
            if report["blocked"]
            else {}
        ),
        "Sources": "sources",
        "Requests that still fail": "failures",
        "Rejected files": "rejected",
        "Overdue filings": "overdue",
        "Coverage gaps": "gaps",
    }.items():
        rows = report[name]
        print(f"\n{title}{'' if rows else ': none'}")
        if rows:
            headers = [column.replace("_", " ").capitalize() for column in rows[0]]
            print_table(headers, ([_brief(cell) for cell in row.values()] for row in rows[:_SHOWN]))
        if more := rows[_SHOWN:]:
            print(f"And {len(more)} more, which --json lists.")


def _brief(cell: object) -> object:
    return f"{cell:%F %R}" if isinstance(cell, datetime) else cell
