"""`assay report`."""

import typer

app = typer.Typer(help="Placeholder.")
