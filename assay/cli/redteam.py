"""`assay redteam` and `assay audit docs`: proof of the checks, and their pages."""

from typing import Annotated

import typer

from assay.cli.options import HomeOption, Json, open_snapshot
from assay.cli.output import print_json, print_table, warn


def redteam(
    faults: Annotated[list[str] | None, typer.Argument(help="The faults to inject. By default all.")] = None,
    json: Json = False,
    home: HomeOption = None,
) -> None:
    """Inject faults into the real pipeline, on scratch copies of the demo, and show which check catches each."""
    from assay.cli.progress import progress_bar

    with progress_bar() as reporter:
        from assay.platform.redteam import run_drills

        clean, drills = run_drills(faults or [], reporter)
    rows = [drill.report for drill in drills]
    if json:
        print_json(rows)
    else:
        print_table(
            ["Fault", "Outcome", "Caught by", "Expected", "Observed"],
            (
                [
                    row["fault"],
                    "MISSED" if not row["caught"] else "queued" if row["published"] else "blocked",
                    row["check"],
                    *((row[said] or "")[:50] for said in ("expected", "observed")),
                ]
                for row in rows
            ),
        )
    for item in clean.raised:
        warn(f"{item.rule}: {item.subject}: {item.reason}", "false alarm")
    caught, quiet = sum(row["caught"] for row in rows), clean.published and not clean.raised
    warn(f"{caught} of {len(rows)} faults were caught, and the clean run {'raised nothing' if quiet else 'failed'}")
    if caught < len(rows) or not quiet:
        raise typer.Exit(1)


def docs(home: HomeOption = None) -> None:
    """Write Great Expectations' Data Docs for the whole snapshot, and print their address."""
    from assay import checks

    with open_snapshot(home, None, None) as snapshot:
        print(checks.content.data_docs(checks.published(snapshot)).as_uri())
