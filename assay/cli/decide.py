"""`assay decide`."""

import getpass
from pathlib import Path
from typing import Annotated

import typer

from assay.cli.briefs import print_brief
from assay.cli.options import AsOf, CompanyArgument, HomeOption, Json, KnownAt, open_snapshot
from assay.cli.output import print_json, warn


def decide(
    company: CompanyArgument,
    moves: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="The moves and their assumptions. By default in the store's moves folder."),
    ] = None,
    rules_only: Annotated[bool, typer.Option("--rules-only", help="Ask no language model.")] = False,
    by: Annotated[str | None, typer.Option(help="The memo's author. By default, your login.")] = None,
    json: Json = False,
    as_of: AsOf = None,
    known_at: KnownAt = None,
    home: HomeOption = None,
) -> None:
    """Make one call as a drugmaker's chief executive would, and never one on its stock.

    The first run shows the evidence and starts a file of moves. Fill in its blanks, and the next writes the memo.
    """
    from assay.research.decide import call as deciding

    with open_snapshot(home, as_of, known_at) as snapshot:
        path = moves and moves.expanduser()
        decision = deciding.decide(snapshot, company, by or getpass.getuser(), path, rules_only=rules_only)
    if json:
        print_json(decision.model_dump(mode="json"))
    else:
        print_brief(decision.brief)
    if decision.memo:
        watched = f". Every refresh checks its kill signals, in the thesis {decision.thesis}" if decision.thesis else ""
        warn(f"the memo is kept as {decision.memo}{watched}")
    if decision.status == "started":
        warn(decision.next_step or "", "next")
    elif decision.next_step:
        warn(decision.next_step, "no memo")
        raise typer.Exit(1)
