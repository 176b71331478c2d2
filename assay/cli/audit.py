"""`assay audit`: the queue of things that await a person."""

import typer

app = typer.Typer(help="Review what awaits a person, and trace or verify what is published.")
