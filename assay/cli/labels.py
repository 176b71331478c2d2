"""The commands that read drug labels."""

from itertools import groupby
from typing import Annotated

import typer
from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from assay.cli.options import AsOf, HomeOption, Json, KnownAt, open_reader
from assay.cli.output import harmless, print_json, print_table, warn
from assay.cli.redline import LEGEND, marked
from assay.research.labels import differs
from assay.signals.redline import Span, trimmed
from assay.store.snapshot import Row

app = typer.Typer(no_args_is_help=True, help="List drug labels, redline their versions and compare rivals.")

_NAMING = 'A brand, generic name, set id or doc_id. Add the labeler to choose a copy: "Lipitor PD-Rx".'
LabelArgument = Annotated[str, typer.Argument(help=_NAMING)]
Sections = Annotated[
    list[str] | None, typer.Option("--section", help="A LOINC code, or words such as warnings or dosing. May repeat.")
]

_CONTEXT_WORDS = 12
_STATEMENTS = {"only": ("+ ", "green"), "similar": ("~ ", "yellow"), "same": ("  ", "")}


@app.command("list")
def list_(
    name: Annotated[str | None, typer.Argument(help="Only labels of this drug, labeler or ticker.")] = None,
    versions: Annotated[bool, typer.Option("--versions", help="Every version, with what it changed.")] = False,
    json: Json = False,
    as_of: AsOf = None,
    known_at: KnownAt = None,
    home: HomeOption = None,
) -> None:
    """List the labels that the store holds."""
    reader = open_reader(home, as_of, known_at)
    rows = reader.labels(name, versions=versions)
    if json:
        print_json(rows)
    elif not rows:
        warn(f"the store holds no label as of {reader.as_of}")
    else:
        last = ["doc_id", "Clinical changes"] if versions else ["Held", "Last clinical change", "Set id"]
        headers = ["Brand", "Generic", "Labeler", "Role", "Ticker", "Version", "Effective", *last]
        print_table(headers, (_listed(row, versions) for row in rows), ["Version", "Held"])


@app.command()
def diff(
    drug: LabelArgument,
    old: Annotated[
        str | None, typer.Option("--from", metavar="VERSION", help="By default the version held before --to.")
    ] = None,
    new: Annotated[str | None, typer.Option("--to", metavar="VERSION", help="By default the latest.")] = None,
    section: Sections = None,
    show_all: Annotated[bool, typer.Option("--all", help="Redline editorial and packaging changes too.")] = False,
    full: Annotated[bool, typer.Option("--full", help="Print all of the unchanged text too.")] = False,
    json: Json = False,
    as_of: AsOf = None,
    known_at: KnownAt = None,
    home: HomeOption = None,
) -> None:
    """Show a word-level redline of two versions of a label."""
    versions = _version(old, "--from"), _version(new, "--to")
    answer = open_reader(home, as_of, known_at).label_diff(drug, *versions, section or [])
    if json:
        print_json(answer)
    else:
        _print_diff(answer, show_all=show_all or bool(section), full=full)


@app.command()
def compare(
    a: LabelArgument,
    b: LabelArgument,
    section: Sections = None,
    full: Annotated[bool, typer.Option("--full", help="Print the statements that both labels make too.")] = False,
    json: Json = False,
    as_of: AsOf = None,
    known_at: KnownAt = None,
    home: HomeOption = None,
) -> None:
    """Set two labels side by side, and mark what one says and the other does not."""
    answer = open_reader(home, as_of, known_at).label_compare(a, b, section or [])
    if json:
        print_json(answer)
    else:
        _print_comparison(answer, full=full)


def _version(text: str | None, flag: str) -> int | None:
    try:
        return None if text is None else int(text.lower().removeprefix("v"))
    except ValueError:
        raise typer.BadParameter(f"{text!r} is not a version, such as 12", param_hint=flag) from None


def _listed(row: Row, versions: bool) -> list[object]:
    names = [(row[name] or "?")[:28] for name in ("brand", "generic", "labeler")]
    changed = ", ".join(row["changed_sections"]) or ("none" if row["versions_held"] > 1 else "(first held)")
    last = [row["doc_id"], changed] if versions else [row["versions_held"], row["last_clinical_change"], row["set_id"]]
    return [*names, row["role"], row["ticker"], row["version"], row["effective_on"], *last]


def _say(console: Console, text: str, style: str = "") -> None:
    """As `Text`, in which a label's square brackets are not markup."""
    console.print(Text(harmless(text), style), soft_wrap=True)


def _dated(version: Row) -> str:
    return f"v{version['version']} ({version['effective_on'] or version['published_at']})"


def _print_diff(answer: Row, *, show_all: bool, full: bool) -> None:
    console, sections = Console(), answer["sections"]
    _say(console, f"{answer['label']}: {_dated(answer['old'])} to {_dated(answer['new'])}", "bold")
    if not answer["clinical_change"]:
        _say(console, "No clinical change." if sections else "No word has changed.")
    for nature in ("clinical", "editorial", "not clinical"):
        if names := [section["section"] for section in sections if section["nature"] == nature]:
            _say(console, f"{nature.capitalize()}: {', '.join(names)}")
    shown = [section for section in sections if show_all or section["clinical"]]
    if len(shown) < len(sections):
        _say(console, "--all redlines the changes that are not clinical too.", "dim")
    if shown:
        console.print(LEGEND)
    for section in shown:
        _say(console, f"\n== {section['section']}: {section['change']}, {section['nature']}", "bold")
        for side in ("before_", ""):
            if section[f"{side}locator"]:
                _say(console, f"   {section[f'{side}citation']}  {section[f'{side}locator']}", "dim")
        spans = [Span(**span) for span in section["spans"]]
        console.print(marked(spans if full else trimmed(spans, _CONTEXT_WORDS)), soft_wrap=not console.is_terminal)


def _print_comparison(answer: Row, *, full: bool) -> None:
    console = Console()
    for side in "ab":
        _say(
            console, f"{side.upper()}: {answer[side]['label']} {_dated(answer[side])}  {answer[side]['set_id']}", "bold"
        )
    print()
    counts = ([section["section"], _lacks(section, "a"), _lacks(section, "b")] for section in answer["sections"])
    print_table(["Section", "Only in A", "Only in B"], counts)
    _say(console, "\n+ only this label says it    ~ the other says something like it", "dim")
    for section in answer["sections"]:
        if full or any(differs(row) for row in section["rows"]) or len(answer["sections"]) == 1:
            _say(console, f"\n== {section['section']}", "bold")
            console.print(_columns(section, full=full))


def _lacks(section: Row, side: str) -> str:
    if not section[side]:
        return "(has no such section)"
    if not (section["a"] and section["b"]):
        return "the whole section"
    reworded = sum(statement["match"] == "similar" for row in section["rows"] for statement in row[side])
    only = len(section[f"only_{side}"])
    told = [f"{only} statement{'s' * (only > 1)}" * bool(only), f"{reworded} reworded" * bool(reworded)]
    return ", ".join(filter(None, told)) or "-"


def _columns(section: Row, *, full: bool) -> Table:
    table = Table(box=box.SIMPLE_HEAD, expand=True, show_edge=False, pad_edge=False)
    for side in "ab":
        cited = f"{section[side]['citation']}\n{section[side]['locator']}" if section[side] else "no such section"
        table.add_column(Text(harmless(f"{side.upper()}: {cited}")), ratio=1, overflow="fold")
    # Where nothing differs, a count of what is left out would be the whole answer.
    full = full or not any(map(differs, section["rows"]))
    for shown, rows in groupby(section["rows"], key=lambda row: full or differs(row)):
        if shown:
            for row in rows:
                table.add_row(_cell(row["a"]), _cell(row["b"]))
        else:
            table.add_row(*[Text(f"  … {sum(len(row['a']) for row in rows)} in both", "dim")] * 2)
    return table


def _cell(statements: list[Row]) -> Table:
    cell = Table.grid()
    cell.add_column(width=2)
    cell.add_column(overflow="fold")
    for statement in statements:
        mark, colour = _STATEMENTS[statement["match"]]
        cell.add_row(Text(mark, colour), Text(harmless(statement["text"]), colour))
    return cell
