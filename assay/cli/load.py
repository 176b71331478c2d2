"""Commands that run the pipeline. Dagster is imported only when one of them is called."""

import os
import shlex
import sys
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from assay.cli import render
from assay.cli.options import HomeOption, Json, open_reader
from assay.cli.output import harmless, print_json, warn
from assay.model.errors import Unreadable
from assay.store.home import DEFAULT_HOME, Home

if TYPE_CHECKING:
    from assay.platform.runs import Outcome

_NOTES_SHOWN = 20


def _of_the_files(what: str, *flags: str) -> Any:
    return typer.Option(*flags, help=what, rich_help_panel="What the files cannot say themselves")


def import_(
    paths: Annotated[list[Path] | None, typer.Argument(help="Files, folders and zips.", readable=False)] = None,
    catalog: Annotated[list[Path] | None, typer.Option(help="A table of paths and their metadata. May repeat.")] = None,
    ticker: Annotated[str | None, _of_the_files("The company's trading symbol.")] = None,
    cik: Annotated[str | None, _of_the_files("The company's, or the 13F manager's, CIK.")] = None,
    company: Annotated[str | None, _of_the_files("The company's name.")] = None,
    form: Annotated[str | None, _of_the_files("The SEC form, such as 10-Q.")] = None,
    period: Annotated[str | None, _of_the_files("The period's last day, or 2025 or 2025Q3.")] = None,
    published: Annotated[str | None, _of_the_files("The day on which it became public.")] = None,
    accession: Annotated[str | None, _of_the_files("The SEC's accession number.")] = None,
    url: Annotated[str | None, _of_the_files("Where the original is.")] = None,
    confidential: Annotated[
        bool | None,
        _of_the_files(
            "Only a local model may see them, until the mark is lifted.", "--confidential/--not-confidential"
        ),
    ] = None,
    json: Json = False,
    home: HomeOption = None,
) -> None:
    """Load filings, holdings, facts and prices, and publish the result."""
    from assay.model.metadata import complaint
    from assay.parsers.catalog import typed_metadata

    if not paths and not catalog:
        raise typer.BadParameter("name a file, a folder, a zip or a --catalog")
    try:
        metadata = typed_metadata(
            ticker=ticker,
            cik=cik,
            company=company,
            form=form,
            period=period,
            published=published,
            accession=accession,
            url=url,
            confidential=None if confidential is None else str(confidential),
        )
    except (ValueError, Unreadable) as error:
        raise typer.BadParameter(complaint(error).removeprefix("line 1: ")) from None
    report(run_pipeline(Home.at(home), paths=paths, catalogs=catalog, metadata=metadata), json)


def withdraw(
    file: Annotated[str, typer.Argument(help="A file that was imported, or its doc_id.")],
    reason: Annotated[str, typer.Option(help="Why. The ledger keeps it.")],
    json: Json = False,
    home: HomeOption = None,
) -> None:
    """Take a wrong file out of use. --known-at still reaches what it said."""
    from assay.store import intake

    if not reason.strip():
        raise typer.BadParameter("give a reason")
    warn(f"{intake.withdraw(Home.at(home), file, reason).name} is withdrawn. Importing it again restores it")
    report(run_pipeline(Home.at(home)), json)


def add(
    companies: Annotated[list[str] | None, typer.Argument(help="Tickers, CIKs or names.")] = None,
    drug: Annotated[list[str] | None, typer.Option(help="A brand, generic, code or set id. May repeat.")] = None,
    rival: Annotated[list[str] | None, typer.Option(help="A drug that competes with it. May repeat.")] = None,
    universe: Annotated[str | None, typer.Option(help="biotech: every listed company with its SIC codes.")] = None,
    years: Annotated[int, typer.Option(min=1, max=35, help="How many years of reports.")] = 5,
    json: Json = False,
    home: HomeOption = None,
) -> None:
    """Watch companies and drugs: fetch their history, and publish it. Run it again to resume."""
    from assay.model.settings import Settings
    from assay.watch import onboarding

    if rival and not drug:
        raise typer.BadParameter("--rival needs a --drug to be the rival of")
    if not (companies or drug or universe):
        raise typer.BadParameter("name a company, a --drug or a --universe")
    store = Home.at(home)
    added = onboarding.add(
        store, Settings.read(store.settings), companies or [], drug or [], rival or [], universe, years
    )
    names = [f"{c.ticker or c.cik} ({c.name})" for c in added.companies]
    names += [drug.name if drug.set_id else f"{drug.name} (a candidate: it has no label)" for drug in added.drugs]
    if names:
        warn(f"now watching {', '.join(names) if len(names) <= _NOTES_SHOWN else f'{len(names)} more names'}")
    refresh(json, home)


def refresh(json: Json = False, home: HomeOption = None) -> None:
    """Fetch what is new for the watchlist, take in the inbox and theses, apply changed settings, and say what moved."""
    from assay.cli.progress import progress_bar
    from assay.model.settings import Settings
    from assay.watch.poll import Download

    store = Home.at(home)
    with progress_bar() as reporter:
        download = Download(store, Settings.read(store.settings), reporter)
        from assay.platform import runs

        outcome = runs.refresh(store, download, reporter)
    report(outcome, json)


def demo(json: Json = False, home: HomeOption = None) -> None:
    """Run 50 fictional companies through the pipeline, in a store of their own, and show the screen."""
    from assay.demo import write_demo

    store = Home.at(home or os.environ.get("ASSAY_HOME") or f"{DEFAULT_HOME}-demo")
    outcome = run_pipeline(store, catalogs=[write_demo(store)])
    if outcome.rejected:
        report(outcome, json)
    reader = open_reader(store.root, None, None)
    rows = reader.screen()
    if json:
        print_json(rows)
        return
    render.screen(rows, reader.as_of, show_unknown=True)
    assay, where = shlex.quote(os.path.relpath(sys.argv[0])), f"--home {shlex.quote(str(store.root))}"
    assay = assay if assay.startswith(".venv") else "assay"
    print(f"\nTrace a number:  {assay} explain {rows[0]['ticker']} cash_runway_years {where}")
    print(f"Open the UI:     {assay} up {where}    (then http://127.0.0.1:8000)")


def run_pipeline(home: Home, **offer: Any) -> "Outcome":
    from assay.cli.progress import progress_bar

    with progress_bar() as reporter:
        from assay.platform.runs import run

        return run(home, reporter=reporter, **offer)


def report(outcome: "Outcome", json: bool, **besides: Any) -> None:
    from assay.model.theses import Flag

    for note in outcome.notes[:_NOTES_SHOWN]:
        warn(f"{note['file']} {note['note']}")
    if more := outcome.notes[_NOTES_SHOWN:]:
        warn(f"and {len(more)} more, which --json lists")
    for rejection in outcome.rejected:
        warn(f"{rejection['file']}: {rejection['cause']}", "rejected")
    for held in outcome.held[:_NOTES_SHOWN]:
        warn(f"{held['file']}: {held['cause']}", "held")
    if outcome.quarantined:
        rows = "1 row is" if outcome.quarantined == 1 else f"{outcome.quarantined:,} rows are"
        warn(f"{rows} kept out, and the rest went in. `assay audit` lists each with its reason", "quarantined")
    for failure in outcome.failures:
        warn(failure, "failed")
    if json:
        print_json(asdict(outcome) | besides)
    else:
        counts = {"imported": outcome.imported, "corrected": outcome.corrected, "unchanged": outcome.unchanged}
        counts |= {"rejected": len(outcome.rejected), "held": len(outcome.held)}
        files = ", ".join(f"{n} {what}" for what, n in counts.items() if n)
        print(f"Files: {files}. " * bool(files) + ("Published." if outcome.published else "Nothing new to publish."))
        if outcome.findings:
            print(f"Findings: {outcome.findings:,} new. The digest is {outcome.digest}")
        for flag in map(Flag.model_validate, outcome.thesis_flags):
            print(harmless(f"Thesis {flag.thesis}, claim {flag.claim}, {flag}"))
            for statement in flag.statements:
                print(harmless(f"    {statement.text} [{', '.join(statement.locators)}]"))
    if outcome.rejected or outcome.held or outcome.failures:
        raise typer.Exit(1)
