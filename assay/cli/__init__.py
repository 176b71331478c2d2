"""The `assay` command: thin verbs over the library."""

import os
import sys

import duckdb
import typer

from assay.cli import load, read
from assay.cli.options import HomeOption
from assay.model.errors import AssayError

app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)


@app.callback()
def _assay(home: HomeOption = None) -> None:
    """Cited, point-in-time metrics for biotech and pharma investors."""
    if home:
        os.environ["ASSAY_HOME"] = str(home)


for name, command in {"demo": load.demo, "import": load.import_, "refresh": load.refresh, "up": load.up}.items():
    app.command(name, rich_help_panel="Load")(command)
for verb in (read.screen, read.facts, read.explain, read.page, read.sql):
    app.command(rich_help_panel="Read")(verb)


def main() -> None:
    try:
        app()
    except (AssayError, OSError, duckdb.IOException) as error:
        print(f"assay: {error}", file=sys.stderr)
        sys.exit(1)
