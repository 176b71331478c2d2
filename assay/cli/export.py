"""`assay export`."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from assay.cli.options import AsOf, HomeOption, Json, KnownAt, open_snapshot
from assay.cli.output import harmless, print_json, print_table, warn
from assay.store.home import Home

if TYPE_CHECKING:
    from assay.research.exports.tables import Gold, Written

app = typer.Typer(no_args_is_help=True, help="Write what the store holds in a form that other tools read.")

Folder = Annotated[Path, typer.Argument(metavar="DIR", file_okay=False, help="Where to write them.")]
Tables = Annotated[
    list[str] | None,
    typer.Option("--table", metavar="NAME", help="Only this gold view, or scored_universe. It may repeat."),
]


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


@app.command()
def delta(
    uri: Annotated[str, typer.Argument(metavar="URI", help="A folder, or an address in object storage.")],
    table: Tables = None,
    json: Json = False,
    as_of: AsOf = None,
    known_at: KnownAt = None,
    home: HomeOption = None,
) -> None:
    """Write the gold views as Delta tables, with one version for each snapshot."""
    from assay.research.exports.delta import export

    with _gold(home, as_of, known_at, table) as (gold, say):
        written = export(gold, uri, say)
    _report(gold, written, json)


@app.command()
def parquet(
    folder: Folder,
    table: Tables = None,
    json: Json = False,
    as_of: AsOf = None,
    known_at: KnownAt = None,
    home: HomeOption = None,
) -> None:
    """Write a Parquet file for each gold view."""
    from assay.research.exports.files import export

    with _gold(home, as_of, known_at, table) as (gold, say):
        written = export(gold, folder, "parquet", say)
    _report(gold, written, json)


@app.command()
def csv(
    folder: Folder,
    table: Tables = None,
    json: Json = False,
    as_of: AsOf = None,
    known_at: KnownAt = None,
    home: HomeOption = None,
) -> None:
    """Write a CSV file for each gold view, in which text never becomes a formula."""
    from assay.research.exports.files import export

    with _gold(home, as_of, known_at, table) as (gold, say):
        written = export(gold, folder, "csv", say)
    _report(gold, written, json)


@app.command()
def databricks(
    catalog: Annotated[str, typer.Option(help="The Unity Catalog catalog, which must exist.")] = "workspace",
    schema: Annotated[str, typer.Option(help="The schema, which is created if need be.")] = "assay",
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Print the statements, and connect to nothing.")] = False,
    table: Tables = None,
    json: Json = False,
    as_of: AsOf = None,
    known_at: KnownAt = None,
    home: HomeOption = None,
) -> None:
    """Merge the gold views into Databricks. It needs DATABRICKS_SERVER_HOSTNAME, _HTTP_PATH and _TOKEN."""
    from assay.research.exports.databricks import DryRun, connected, export

    for flag, name in ("--catalog", catalog), ("--schema", schema):
        if not name or not name.isprintable() or set(name) & set(". /") or "${" in name:
            raise typer.BadParameter("give one name, with no period, space, slash or ${", param_hint=flag)
    plan = DryRun()
    with _gold(home, as_of, known_at, table) as (gold, say), nullcontext(plan) if dry_run else connected() as warehouse:
        written = export(gold, warehouse, catalog, schema, say)
    if not dry_run:
        _report(gold, written, json)
    elif json:
        print_json(_stamp(gold) | {"dry_run": True, "statements": plan.statements})
    else:
        print(f"-- A dry run, so nothing was sent. {_headline(gold)}")
        for statement in plan.statements:
            bound = ", ".join(f":{name} is {value}" for name, value in statement["parameters"].items())
            print(f"\n{statement['sql']};{f' -- {bound}' if bound else ''}")


@contextmanager
def _gold(
    home: Path | None, as_of: str | None, known_at: str | None, tables: list[str] | None
) -> Iterator[tuple["Gold", Callable[[str], object]]]:
    from assay.evidence.models.confidential import marked_files
    from assay.research.exports.tables import Gold

    with open_snapshot(home, as_of, known_at) as snapshot:
        gold = Gold(snapshot, tables or [])
        if marked := marked_files(snapshot.home):
            warn(f"an export does not leave out files marked confidential, of which this store has {len(marked):,}")
        yield gold, lambda name: warn(name, "exporting") if sys.stderr.isatty() else None


def _stamp(gold: "Gold") -> dict[str, object]:
    return {**gold.stamp, "synthetic": gold.synthetic}


def _headline(gold: "Gold") -> str:
    said = "Snapshot {snapshot}: as of {as_of}, published at {published_at}.".format_map(gold.stamp)
    return f"{said} It is synthetic." if gold.synthetic else said


def _report(gold: "Gold", written: list["Written"], json: bool) -> None:
    if json:
        print_json(_stamp(gold) | {"tables": list(map(asdict, written))})
        return
    rows = [
        [each.table, f"{each.rows:,}", each.location + ("" if each.version is None else f", version {each.version}")]
        for each in written
    ]
    print_table(["Table", "Rows", "Where"], rows, numeric=["Rows"])
    changed = sum(each.changed for each in written)
    print(f"\n{_headline(gold)} Tables: {changed} written, {len(written) - changed} already there.")
