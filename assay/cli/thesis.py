"""`assay thesis`."""

import typer

app = typer.Typer(help="Placeholder.")
