"""`assay export`."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from assay.cli.options import AsOf, HomeOption, Json, KnownAt, open_snapshot
from assay.cli.output import harmless, print_json, warn
from assay.store.home import Home

app = typer.Typer(no_args_is_help=True, help="Write what the store holds in a form that other tools read.")


@app.command()
def folders(
    folder: Annotated[Path, typer.Argument(metavar="DIR", file_okay=False, help="Where to keep them.")],
    company: Annotated[list[str] | None, typer.Option(help="Only this company and its drugs. It may repeat.")] = None,
    drug: Annotated[list[str] | None, typer.Option(help="Only this drug. It may repeat.")] = None,
    stop: Annotated[bool, typer.Option("--stop", help="Stop updating DIR, and leave its files as they are.")] = False,
    json: Json = False,
    as_of: AsOf = None,
    known_at: KnownAt = None,
    home: HomeOption = None,
) -> None:
    """Keep a folder of cited Markdown for each company and drug. Each refresh updates it, and spares your notes."""
    from assay.research.folders import remembered

    root = folder.expanduser().resolve()
    if stop:
        if company or drug or as_of or known_at:
            raise typer.BadParameter("it takes only the folder", param_hint="--stop")
        remembered.stop(Home.at(home), root)
        stopped = {"folder": str(root), "remembered": False}
        print_json(stopped) if json else print(harmless(f"No refresh will update {root}. Its files stay."))
        return
    with open_snapshot(home, as_of, known_at) as snapshot:
        done, is_remembered = remembered.start(snapshot, root, company or [], drug or [])
    for note in done.notes():
        warn(f"{note['file']} {note['note']}")
    if json:
        print_json(asdict(done) | {"remembered": is_remembered})
        return
    print(harmless(f"{root}, as of {done.as_of}. Companies: {done.companies:,}. Drugs: {done.drugs:,}."))
    print(f"Files: {len(done.written):,} written, {done.unchanged:,} unchanged, {len(done.removed):,} removed.")
    print("Each refresh updates it, until you give --stop." if is_remembered else "No refresh will update it.")
