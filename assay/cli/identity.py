"""Commands that show and correct what a name stands for."""

import getpass
from typing import Annotated

import typer

from assay.cli.audit import By, Reason
from assay.cli.load import report, run_pipeline
from assay.cli.options import AsOf, Csv, HomeOption, Json, KnownAt, open_snapshot
from assay.cli.output import print_rows, print_table, warn
from assay.research import identity
from assay.store.home import Home
from assay.store.snapshot import Row

_SHOWN = ("name", "kind", "stands_for", "ticker", "method")


def identify(
    name: Annotated[str, typer.Argument(help="Part of an organisation's name, a ticker, or a drug's name.")],
    csv: Csv = False,
    json: Json = False,
    as_of: AsOf = None,
    known_at: KnownAt = None,
    home: HomeOption = None,
) -> None:
    """Show the company or the drug that a name stands for, and how the match was made."""
    with open_snapshot(home, as_of, known_at) as snapshot:
        rows = identity.matches(snapshot, name)
    if not rows:
        warn(f"no sponsor, applicant, labeler or drug in this store is called {name!r}")
    print_rows(rows, json, csv, _print)


def override(
    name: Annotated[str, typer.Argument(help="The name, as a source gives it.")],
    reason: Reason,
    company: Annotated[str | None, typer.Option(help="Its company: a ticker, a CIK, a name, or nobody.")] = None,
    drug: Annotated[str | None, typer.Option(help="Its drug: a name, several joined by +, or nobody.")] = None,
    by: By = None,
    json: Json = False,
    home: HomeOption = None,
) -> None:
    """Say which company or drug a name stands for. This outranks every source."""
    if bool((company or "").strip()) == bool((drug or "").strip()):
        raise typer.BadParameter("give one of --company and --drug")
    if not any(map(str.isalnum, name)) or not reason.strip():
        raise typer.BadParameter("give a name and a reason")
    # Without a store, this says how to make one.
    with open_snapshot(home, None, None):
        store = Home.at(home)
    identity.override(store, name, company, drug, by or getpass.getuser(), reason)
    report(run_pipeline(store), json)


def _print(rows: list[Row]) -> None:
    if rows:
        print_table([column.replace("_", " ") for column in _SHOWN], ([row[key] for key in _SHOWN] for row in rows))
