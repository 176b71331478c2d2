"""The `assay` command: thin verbs over the library."""

import os
import sys
from collections.abc import Callable

import duckdb
import typer

from assay.cli import audit, guard, labels, load, read, trace, watch
from assay.cli.options import HomeOption
from assay.model.errors import AssayError

app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)


@app.callback()
def _assay(home: HomeOption = None) -> None:
    """Cited, point-in-time metrics for biotech and pharma investors."""
    if home:
        os.environ["ASSAY_HOME"] = str(home)


_PANELS: dict[str, list[Callable[..., None]]] = {
    "Load": [load.demo, load.import_, load.add, load.withdraw, load.refresh, load.up],
    "Read": [read.screen, read.facts, read.explain, watch.changes, read.page, read.sql],
    "Govern": [watch.status, *guard.COMMANDS],
}
for panel, commands in _PANELS.items():
    for command in commands:
        app.command(command.__name__.rstrip("_"), rich_help_panel=panel)(command)
app.add_typer(labels.app, name="labels", rich_help_panel="Read")
app.add_typer(audit.app, name="audit", rich_help_panel="Govern")
for command in trace.COMMANDS:
    audit.app.command()(command)


def main() -> None:
    try:
        app()
    except (AssayError, OSError, duckdb.IOException) as error:
        print(f"assay: {error}", file=sys.stderr)
        sys.exit(1)
