"""`assay audit`: the queue of things that await a person."""

import getpass
from contextlib import nullcontext
from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Any

import typer

from assay.cli.load import report, run_pipeline
from assay.cli.options import AsOf, HomeOption, Json, KnownAt, list_by_default, open_snapshot, parsed
from assay.cli.output import harmless, print_json, warn
from assay.model.errors import AssayError
from assay.model.time import as_moment, now
from assay.store import logs
from assay.store.home import Home

app = typer.Typer(help="Review what awaits a person, and trace or verify what is published.")

_SHOWN = 50
_OF_A_CLAIM = ("claim", "reason", "source", "page_says", "model")

Target = Annotated[str, typer.Argument(metavar="ID", help="An id in the queue, or a figure's locator or id.")]
Reason = Annotated[str, typer.Option(help="Why. The decision keeps it.")]
By = Annotated[str | None, typer.Option(help="Who decides. By default, your login name.")]


@app.command("list")
def list_(json: Json = False, as_of: AsOf = None, known_at: KnownAt = None, home: HomeOption = None) -> None:
    """List failed checks, schema drift, quarantined rows, doubtful matches and values read from figures."""
    from assay.research.queue import queue

    store = _store(home)
    moment = None if known_at is None else parsed(as_moment, known_at, "--known-at", "2026-01-05T14:30:00Z")
    with open_snapshot(home, as_of, known_at) if store.snapshot.exists() else nullcontext() as snapshot:
        items = queue(store, snapshot, moment)
    if json:
        print_json([asdict(item) for item in items])
        return
    for item in items[:_SHOWN]:
        lines = [
            f"{item.id}  {item.kind}  {item.subject}",
            f"{item.rule}: {item.reason}",
            "  ".join(filter(None, [item.locator, (item.text or "")[:200]])),
            f"assay audit {'|'.join(item.actions)} {item.id} --reason ..." if item.actions else "",
        ]
        print(*map(harmless, filter(None, lines)), sep="\n    ", end="\n\n")
    more = f" The first {_SHOWN} are shown, and --json lists all." if items[_SHOWN:] else ""
    print(f"Awaiting a person: {len(items):,}.{more}" if items else "Nothing awaits a person.")


@app.command()
def withheld(
    limit: Annotated[int, typer.Option(min=1, help="The latest so many.")] = _SHOWN,
    json: Json = False,
    home: HomeOption = None,
) -> None:
    """List the sentences that the gate kept out, each with its source and what the page says."""
    lines = list(logs.read(_store(home), "withheld"))
    if json:
        print_json(lines[-limit:])
        return
    for line in lines[-limit:]:
        fields = (f"{name.replace('_', ' '):<10}{line[name]}" for name in _OF_A_CLAIM if line[name])
        print(f"{line['at'][:19]}  {line['output']}", *map(harmless, fields), sep="\n    ", end="\n\n")
    print(f"Withheld: {len(lines):,}." + f" The latest {limit} are shown." * bool(lines[limit:]))


@app.command()
def release(target: Target, reason: Reason, by: By = None, json: Json = False, home: HomeOption = None) -> None:
    """Let a doubted row in as it is, or acknowledge a warning."""
    _decide(home, json, by, action="release", target=target, reason=reason)


@app.command()
def reject(target: Target, reason: Reason, by: By = None, json: Json = False, home: HomeOption = None) -> None:
    """Keep a row out, take a figure out, or turn down a match, a proposal or the files that show a drift."""
    _decide(home, json, by, action="reject", target=target, reason=reason)


@app.command()
def correct(
    target: Target,
    reason: Reason,
    value: Annotated[str | None, typer.Option(help="The right number, with its sign, in whole units.")] = None,
    set_: Annotated[
        list[str] | None, typer.Option("--set", metavar="FIELD=TEXT", help="Another field of the row. May repeat.")
    ] = None,
    by: By = None,
    json: Json = False,
    home: HomeOption = None,
) -> None:
    """Mend a row or a figure. --known-at still reaches what it said."""
    pairs = [pair.partition("=") for pair in set_ or []]
    if not (value or pairs) or not all(name and equals for name, equals, _ in pairs):
        raise typer.BadParameter("give --value NUMBER, or --set FIELD=TEXT")
    fields = {name: text for name, _, text in pairs}
    _decide(home, json, by, action="correct", target=target, reason=reason, value=value, fields=fields)


@app.command()
def accept(target: Target, reason: Reason, by: By = None, json: Json = False, home: HomeOption = None) -> None:
    """Accept a doubtful match, a figure's value, or a change to a source's schema and so the files that it held."""
    _decide(home, json, by, action="accept", target=target, reason=reason)


@app.command()
def picture(
    target: Annotated[str, typer.Argument(metavar="ID", help="The id of a value that a model read from a figure.")],
    out: Annotated[Path | None, typer.Option(metavar="FILE", help="Where to write it. By default ID.png.")] = None,
    home: HomeOption = None,
) -> None:
    """Draw the page from which a model read a value, as a PNG."""
    from assay.research.extraction import review

    with open_snapshot(home, None, None) as snapshot:
        drawn = review.picture(snapshot, target)
    path = out or Path(f"{target}.png")
    if path.exists() and path.read_bytes() != drawn:
        raise AssayError(f"{path} exists. Choose another name with --out")
    path.write_bytes(drawn)
    print(path)


def _store(home: Path | None) -> Home:
    if not (store := Home.at(home)).root.is_dir():
        raise AssayError(f"there is no store in {store.root}. Run `assay import`, or try `assay demo`")
    return store


def _decide(home: Path | None, json: bool, by: str | None, **said: Any) -> None:
    from assay.model.decisions import Decision
    from assay.model.metadata import complaint
    from assay.research.deciding import decide

    try:
        asked = Decision(who=by or getpass.getuser(), decided_at=now(), **said)
    except ValueError as error:
        raise typer.BadParameter(complaint(error)) from None
    decision = decide(store := _store(home), asked)
    warn(f"recorded at {decision.locator}. `assay withdraw {decision.doc_id} --reason ...` takes it back")
    report(run_pipeline(store), json, decision=decision.model_dump() | {"locator": str(decision.locator)})


list_by_default(app, list_)
