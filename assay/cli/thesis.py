"""`assay thesis`: a person's claims, and what has befallen them."""

import getpass
from typing import TYPE_CHECKING, Annotated, Any, TypeVar

import typer
from pydantic import BaseModel

from assay.cli.briefs import print_brief
from assay.cli.options import AsOf, CompanyArgument, HomeOption, Json, KnownAt, list_by_default, open_snapshot
from assay.cli.output import harmless, print_json, print_table, warn
from assay.model.time import new_york_date, now
from assay.store.snapshot import Snapshot

if TYPE_CHECKING:
    from assay.research.theses.versions import Version

app = typer.Typer(help="Keep theses as claims with evidence, and see which have broken.")

M = TypeVar("M", bound=BaseModel)
Name = Annotated[str, typer.Argument(help="The thesis's name.")]
ClaimId = Annotated[str, typer.Argument(metavar="CLAIM", help="The claim's id.")]
By = Annotated[str | None, typer.Option(help="Whose change it is. By default, your login name.")]
On = Annotated[str | None, typer.Option("--as-of", metavar="DATE", help="Back-date it to that day.")]
Confidence = Annotated[str | None, typer.Option(help="From 0 to 1, or a percentage.")]


@app.command("list")
def list_(json: Json = False, as_of: AsOf = None, known_at: KnownAt = None, home: HomeOption = None) -> None:
    """List the theses, with the states of their claims."""
    from assay.research.theses import status, versions

    snapshot = open_snapshot(home, as_of, known_at)
    rows = status.listing(snapshot)
    for note in versions.unkept(snapshot).values():
        warn(note)
    if json:
        print_json(rows)
    elif rows:
        columns = ("name", "company", "version", "valid_from")
        states = ("retired" if row["retired"] else status.tally(row["states"]) for row in rows)
        cells = ([*map(row.get, columns), len(row["flags"]), state] for row, state in zip(rows, states, strict=True))
        print_table(["Thesis", "Company", "Version", "Since", "Flags", "Claims"], cells, ["Version", "Flags"])
    else:
        print(f"No thesis as of {snapshot.as_of}. `assay thesis new COMPANY` starts one.")


@app.command()
def show(name: Name, json: Json = False, as_of: AsOf = None, known_at: KnownAt = None, home: HomeOption = None) -> None:
    """Show each claim with its conditions, its evidence and its flags."""
    from assay.research import theses

    brief = theses.brief(open_snapshot(home, as_of, known_at), name)
    print_json(brief.model_dump(mode="json")) if json else print_brief(brief)


@app.command()
def history(
    name: Name, json: Json = False, as_of: AsOf = None, known_at: KnownAt = None, home: HomeOption = None
) -> None:
    """Show each version, and what it changed."""
    from assay.research import theses

    rows = theses.history(open_snapshot(home, as_of, known_at), name)
    if json:
        print_json(rows)
        return
    for row in rows:
        kept = f"kept by {row['author']} at {row['recorded_at']:%FT%T.%fZ}"
        print(harmless(f"Version {row['version']}, valid from {row['valid_from']}, {kept}"))
        for change in row["changes"]:
            before, after = change["before"], change["after"]
            sign = "+" if before is None else "-" if after is None else "~"
            values = " -> ".join(str(value) for value in (before, after) if value is not None)
            print(harmless(f"  {sign} {', '.join(filter(None, [change['claim'], change['field']]))}: {values}"))


@app.command()
def new(
    company: CompanyArgument,
    name: Annotated[str | None, typer.Option(help="By default, the ticker.")] = None,
    by: By = None,
    json: Json = False,
    as_of: On = None,
    home: HomeOption = None,
) -> None:
    """Start a thesis from a company's metrics, catalysts and findings."""
    from assay.research.theses import brief, seeding

    snapshot = _open(home, as_of)
    version = seeding.start(snapshot, company, name, _author(by))
    if not json:
        print_brief(brief(snapshot, version.thesis.name))
        print()
    _tell(snapshot, version, json)


@app.command()
def claim(
    name: Name,
    text: Annotated[str, typer.Argument(help="What you believe.")],
    id_: Annotated[str | None, typer.Option("--id", help="By default, its first words.")] = None,
    condition: Annotated[list[str] | None, typer.Option(help="Such as 'runway >= 1.5'. May repeat.")] = None,
    confidence: Confidence = None,
    origin: Annotated[str | None, typer.Option(help="What it came from.")] = None,
    by: By = None,
    json: Json = False,
    as_of: On = None,
    home: HomeOption = None,
) -> None:
    """Add a claim."""
    from assay.model.theses import Claim
    from assay.research.theses import editing

    made = _typed(Claim, id=id_, text=text, conditions=condition, confidence=confidence, origin=origin)
    _tell(snapshot := _open(home, as_of), editing.add_claim(snapshot, name, made, _author(by)), json)


@app.command()
def add(
    name: Name,
    claim: ClaimId,
    locator: Annotated[str | None, typer.Option(help="A page, such as DOC_ID#p12. It needs a --quote.")] = None,
    quote: Annotated[str | None, typer.Option(help="Words that stand there.")] = None,
    finding: Annotated[str | None, typer.Option(help="A finding_id.")] = None,
    measure: Annotated[str | None, typer.Option(help="A metric, or a reported measure such as revenue.")] = None,
    period: Annotated[str | None, typer.Option(help="The last day of its quarter. By default, the latest.")] = None,
    of: Annotated[str | None, typer.Option(help="Another company, or a drug, whose measure it is.")] = None,
    against: Annotated[bool, typer.Option("--against", help="It speaks against the claim.")] = False,
    note: Annotated[str | None, typer.Option(help="Why it matters.")] = None,
    by: By = None,
    json: Json = False,
    as_of: On = None,
    home: HomeOption = None,
) -> None:
    """Verify a piece of evidence, and add it to a claim."""
    from assay.model.theses import Evidence
    from assay.research.theses import editing

    piece = _typed(
        Evidence, locator=locator, quote=quote, finding=finding, measure=measure, period=period, of=of, note=note
    )
    _tell(
        snapshot := _open(home, as_of), editing.add_evidence(snapshot, name, claim, piece, against, _author(by)), json
    )


@app.command()
def review(
    name: Name,
    claim: ClaimId,
    confidence: Confidence = None,
    by: By = None,
    json: Json = False,
    as_of: On = None,
    home: HomeOption = None,
) -> None:
    """Record that you have weighed what overtook a claim's evidence, and its new findings."""
    from assay.model.theses import Claim
    from assay.research.theses import editing

    level = _typed(Claim, text="reviewed", confidence=confidence).confidence
    _tell(snapshot := _open(home, as_of), editing.review(snapshot, name, claim, level, _author(by)), json)


@app.command()
def save(
    name: Annotated[str | None, typer.Argument(help="By default, every thesis.")] = None,
    by: By = None,
    json: Json = False,
    as_of: On = None,
    home: HomeOption = None,
) -> None:
    """Keep a version of each edited file now, as a refresh would."""
    from assay.research.theses import versions

    if as_of and not name:
        raise typer.BadParameter("name the thesis to back-date")
    snapshot = _open(home, as_of)
    pickup = versions.pick_up(snapshot, _author(by), name and versions.safe(name))
    for each in pickup.rejected:
        warn(f"{each['file']}: {each['cause']}", "rejected")
    kept = [_kept(snapshot, version) for version in pickup.kept]
    if json:
        print_json({"kept": kept, "rejected": pickup.rejected})
    else:
        print("\n".join(map(_line, kept)) or "Nothing new to keep.")
    if pickup.rejected:
        raise typer.Exit(1)


@app.command()
def restore(
    name: Name,
    version: Annotated[int | None, typer.Option(min=1, help="By default, the last.")] = None,
    by: By = None,
    json: Json = False,
    home: HomeOption = None,
) -> None:
    """Put a kept version back in the file, and watch it again."""
    from assay.research.theses import editing

    _tell(snapshot := _open(home, None), editing.restore(snapshot, name, version, _author(by)), json)


def _open(home: HomeOption, as_of: str | None) -> Snapshot:
    snapshot = open_snapshot(home, as_of, None)
    if str(snapshot.as_of) > min(str(new_york_date(now())), snapshot.settings.get("demo_clock") or "9"):
        raise typer.BadParameter("a thesis cannot be dated after today", param_hint="--as-of")
    return snapshot


def _author(by: str | None) -> str:
    return " ".join((by or "").split())[:200] or getpass.getuser()


def _typed(shape: type[M], **given: Any) -> M:
    from assay.research.theses.files import complaint

    try:
        return shape.model_validate({name: value for name, value in given.items() if value is not None})
    except ValueError as error:
        raise typer.BadParameter(complaint(error)) from None


def _kept(snapshot: Snapshot, version: "Version") -> dict[str, Any]:
    from assay.research.theses.files import path_of

    number, work, thesis = version
    kept = {"name": thesis.name, "version": number, "valid_from": work.as_of, "retired": thesis.retired}
    return kept | {"path": str(path_of(snapshot.home, thesis.name))}


def _line(kept: dict[str, Any]) -> str:
    line = f"Kept version {kept['version']} of {kept['name']}, valid from {kept['valid_from']}"
    return harmless(f"{line}. It is retired." if kept["retired"] else f"{line}. Its file is {kept['path']}")


def _tell(snapshot: Snapshot, version: "Version", json: bool) -> None:
    kept = _kept(snapshot, version)
    print_json(kept) if json else print(_line(kept))


list_by_default(app, list_)
