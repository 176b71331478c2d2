"""`assay audit trace` and `assay audit verify`."""

from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from assay.cli import render
from assay.cli.options import AsOf, CompanyArgument, HomeOption, Json, KnownAt, open_snapshot
from assay.cli.output import print_json, warn
from assay.evidence.lookup import find_company


def trace(
    company: CompanyArgument,
    metric: Annotated[str, typer.Argument(help="Any metric or measure that `assay explain` takes.")] = "danger_zone",
    bundle: Annotated[
        Path | None, typer.Option(metavar="PATH", help="Also write the trace and its evidence to this new zip.")
    ] = None,
    json: Json = False,
    as_of: AsOf = None,
    known_at: KnownAt = None,
    home: HomeOption = None,
) -> None:
    """Follow a number to its pages, its raw files, the run that published it and that run's checks."""
    from assay.research import trace as tracing
    from assay.research.bundle import write_bundle

    with open_snapshot(home, as_of, known_at) as snapshot:
        traced = tracing.trace(snapshot, find_company(snapshot, company), metric)
        words = render.trace(traced)
        if bundle:
            write_bundle(snapshot, traced, words, bundle)
            warn(f"the evidence is in {bundle}. Unzip it and open index.html")
    if json:
        print_json(traced)
    else:
        print(words)


def verify(
    rebuild: Annotated[
        bool, typer.Option("--rebuild", help="Also build a scratch store from bronze, and compare every gold view.")
    ] = False,
    json: Json = False,
    home: HomeOption = None,
) -> None:
    """Hash bronze again, and hold every citation to the raw bytes. It changes nothing."""
    from assay.cli.progress import progress_bar
    from assay.research import verification
    from assay.research.originals import Originals

    with open_snapshot(home, None, None) as snapshot, progress_bar() as reporter:
        originals = Originals.read(snapshot.home, reporter)
        results = verification.verify(snapshot, originals, reporter)
        if rebuild:
            from assay.platform.runs import run
            from assay.research import rebuild as rebuilding

            results.append(rebuilding.rebuild(snapshot, originals, partial(run, reporter=reporter), reporter))
    if json:
        print_json([r.model_dump(exclude={"run_id", "companies"}) | {"passed": r.passed} for r in results])
    else:
        render.verification(results)
    if any(result.blocking and not result.passed for result in results):
        raise typer.Exit(1)
