"""The `assay` command: thin verbs over the library."""

import os
import sys
from collections.abc import Callable

import typer

from assay.cli import (
    ask,
    audit,
    backtest,
    backup,
    catalysts,
    cite,
    compare,
    decide,
    estimate,
    evals,
    export,
    exposure,
    extract,
    findings,
    graph,
    guard,
    identity,
    labels,
    load,
    mcp,
    models,
    programs,
    read,
    redteam,
    report,
    review,
    search,
    thesis,
    trace,
    up,
    watch,
)
from assay.cli.options import HomeOption
from assay.store.faults import FAILURES, is_full_disk

_INTERRUPTED = 130
_FULL = "the disk is full. Nothing that was stored is lost: make room, and run this again"

app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)


@app.callback()
def _assay(home: HomeOption = None) -> None:
    """Cited, point-in-time metrics for biotech and pharma investors."""
    if home:
        os.environ["ASSAY_HOME"] = str(home)


_PANELS: dict[str, list[Callable[..., None]]] = {
    "Load": [load.demo, load.import_, load.add, load.withdraw, load.refresh, search.embed, extract.extract, up.up],
    "Read": [
        read.screen,
        read.facts,
        read.explain,
        findings.changes,
        findings.findings,
        read.page,
        read.sql,
        backtest.outcomes,
        backtest.backtest,
    ],
    "Drugs": [
        *(catalysts.catalysts, exposure.exposure, programs.crowding, programs.success, compare.compare),
        *(estimate.estimate, graph.graph, graph.diligence, identity.identify, identity.override),
    ],
    "Cite": [search.search, ask.ask],
    "Decide": [review.review, decide.decide, report.report],
    "Govern": [watch.status, models.models, redteam.redteam, guard.guard, evals.eval_],
    "Share": [mcp.mcp],
    "Operate": [backup.backup, backup.restore],
}
for panel, commands in _PANELS.items():
    for command in commands:
        app.command(command.__name__.rstrip("_"), rich_help_panel=panel)(command)
# A quote or a number may begin with a dash.
app.command(rich_help_panel="Cite", context_settings={"ignore_unknown_options": True})(cite.verify)
app.add_typer(labels.app, name="labels", rich_help_panel="Read")
app.add_typer(thesis.app, name="thesis", rich_help_panel="Decide")
app.add_typer(audit.app, name="audit", rich_help_panel="Govern")
app.add_typer(export.app, name="export", rich_help_panel="Share")
for command in (trace.trace, trace.verify, redteam.docs):
    audit.app.command()(command)


def main() -> None:
    try:
        app()
    except FAILURES as error:
        print(f"assay: {_FULL if is_full_disk(error) else error}", file=sys.stderr)
        sys.exit(1)
    except SystemExit as stop:
        if stop.code == _INTERRUPTED:
            print("assay: interrupted. Run it again to resume", file=sys.stderr, flush=True)
            # An orderly exit would wait for every download under way, and the store needs none.
            os._exit(_INTERRUPTED)
        raise
