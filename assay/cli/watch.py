"""Commands that say what moved, and how current the store is."""

from datetime import datetime

from assay.cli.options import AsOf, HomeOption, Json, KnownAt, open_snapshot
from assay.cli.output import print_json, print_table
from assay.store.home import Home

_SHOWN = 20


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
        **({"Sources that are not asked": "paused"} if report["paused"] else {}),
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
