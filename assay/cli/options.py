"""The options that commands share."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, TypeVar

import typer

from assay.cli.output import warn
from assay.model.time import as_date, as_moment
from assay.research.reader import Reader
from assay.store.home import DEFAULT_HOME, Home
from assay.store.snapshot import Snapshot

T = TypeVar("T")

HomeOption = Annotated[
    Path | None, typer.Option("--home", help=f"The store. By default ASSAY_HOME, or {DEFAULT_HOME}.")
]
AsOf = Annotated[
    str | None, typer.Option(metavar="DATE", help="Answer as the world could know by the end of that day in New York.")
]
KnownAt = Annotated[
    str | None,
    typer.Option(metavar="TIMESTAMP", help="Answer as this store did at that moment (UTC unless it names a zone)."),
]
Json = Annotated[bool, typer.Option("--json", help="Print one JSON value.")]
Csv = Annotated[bool, typer.Option("--csv", help="Print CSV.")]
CompanyArgument = Annotated[str, typer.Argument(help="A ticker, a CIK or a name.")]


def list_by_default(group: typer.Typer, list_: Callable[[bool, str | None, str | None, Path | None], None]) -> None:
    """Makes a group that is given no subcommand do what its `list` does."""

    @group.callback(invoke_without_command=True)
    def _alone(
        context: typer.Context,
        json: Json = False,
        as_of: AsOf = None,
        known_at: KnownAt = None,
        home: HomeOption = None,
    ) -> None:
        if not context.invoked_subcommand:
            list_(json, as_of, known_at, home)
        elif json or as_of or known_at:
            raise typer.BadParameter(f"put the options after `{context.invoked_subcommand}`")
        elif home:
            os.environ["ASSAY_HOME"] = str(home)


def open_reader(home: Path | None, as_of: str | None, known_at: str | None) -> Reader:
    return Reader(open_snapshot(home, as_of, known_at))


def open_snapshot(home: Path | None, as_of: str | None, known_at: str | None) -> Snapshot:
    day = None if as_of is None else parsed(as_date, as_of, "--as-of", "2026-01-05")
    moment = None if known_at is None else parsed(as_moment, known_at, "--known-at", "2026-01-05T14:30:00Z")
    snapshot = Snapshot(Home.at(home), day, moment)
    if snapshot.settings_edited:
        warn("assay.toml has changed since this snapshot was published. `assay refresh` applies it")
    if snapshot.settings.get("demo_clock"):
        warn("this is the demo: its companies and figures are synthetic")
    return snapshot


def parsed(read: Callable[[str], T], text: str, flag: str, example: str) -> T:
    try:
        return read(text)
    except ValueError:
        raise typer.BadParameter(f"{text!r} is not written like {example}", param_hint=flag) from None
