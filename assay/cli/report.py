"""`assay report`."""

import getpass
from pathlib import Path
from typing import Annotated

import typer

from assay.cli.options import AsOf, HomeOption, Json, KnownAt, open_snapshot
from assay.cli.output import harmless, print_json, print_table, warn
from assay.model.reports import Form
from assay.store.home import write_file

_LISTED = ("report_id", "status", "as_of", "title", "author")


def report(
    subject: Annotated[
        str | None, typer.Argument(help="A company, a review's seal, or a memo's or report's id. With none, a list.")
    ] = None,
    thesis: Annotated[bool, typer.Option("--thesis", help="The subject is the name of a thesis.")] = False,
    form: Annotated[Form, typer.Option("--format", case_sensitive=False, help="What to print.")] = "note",
    out: Annotated[Path | None, typer.Option(file_okay=False, help="Write every format into this folder.")] = None,
    json: Json = False,
    as_of: AsOf = None,
    known_at: KnownAt = None,
    home: HomeOption = None,
) -> None:
    """Draft a cited report, as Markdown, a dashboard or infographic JSON. `assay audit accept ID` approves it."""
    from assay.research import reports
    from assay.research.reports.rendering import FILES, render

    with open_snapshot(home, as_of, known_at) as snapshot:
        if subject is None and (thesis or out):
            raise typer.BadParameter("name what to report on")
        if subject is None:
            rows = reports.listing(snapshot)
            print_json(rows) if json else print_table(_LISTED, ([row[name] for name in _LISTED] for row in rows))
            return
        drafted = reports.report(snapshot, subject, getpass.getuser(), thesis=thesis)
    if out:
        for each, name in FILES.items():
            write_file(path := out / f"{drafted.report_id}-{name}", render(drafted, each).encode())
            warn(str(path), "written")
    if json:
        print_json(drafted.model_dump(mode="json"))
    elif not out:
        print(harmless(render(drafted, form)), end="")
    if drafted.status == "draft":
        approve = f"assay audit accept {drafted.report_id} --reason ..."
        warn(f"this is a draft until a person runs `{approve}`. `assay report {drafted.report_id}` opens it again")
