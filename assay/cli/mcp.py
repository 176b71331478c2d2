"""`assay mcp`."""

from typing import Annotated

import typer

from assay.cli.options import HomeOption
from assay.research.markdown import web_address
from assay.store.home import Home


def mcp(
    workbench: Annotated[
        str | None, typer.Option(metavar="URL", help="Where the workbench is served, so that citations link to it.")
    ] = None,
    home: HomeOption = None,
) -> None:
    """Serve read-only tools to an agent, by the Model Context Protocol on stdin and stdout."""
    if workbench is not None and not web_address(workbench):
        raise typer.BadParameter("it must start with http:// or https://", param_hint="--workbench")
    from assay.platform import DBT_PROJECT
    from assay.web.mcp import serve, server

    serve(server(Home.at(home), DBT_PROJECT / "models", workbench and workbench.rstrip("/")))
