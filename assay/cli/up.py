"""`assay up`: the workbench in this process, and Dagster as its child."""

import os
import signal
import socket
import sys
from contextlib import ExitStack, suppress
from enum import StrEnum
from typing import Annotated

import typer

from assay.cli.options import HomeOption
from assay.cli.output import warn
from assay.cli.tether import tethered
from assay.model.errors import AssayError
from assay.store.home import Home

WEB_PORT = 8000
_LOOPBACK = "127.0.0.1"


class Part(StrEnum):
    WORKBENCH = "workbench"
    DAGSTER = "dagster"


def up(
    port: Annotated[int, typer.Option(min=1, max=65535, help="The port of Dagster's UI.")] = 3000,
    web_port: Annotated[
        int | None,
        typer.Option(min=0, max=65535, help=f"The workbench's port. By default {WEB_PORT}, or any that is free."),
    ] = None,
    host: Annotated[
        str, typer.Option(help="The workbench's address. Any but this machine's loopback needs a token.")
    ] = _LOOPBACK,
    allow_host: Annotated[
        list[str] | None, typer.Option(help="A name by which others reach it. It then needs a token. May repeat.")
    ] = None,
    only: Annotated[Part | None, typer.Option(help="Start one without the other.")] = None,
    home: HomeOption = None,
) -> None:
    """Start the workbench, and Dagster's UI and daemon."""
    store = Home.at(home)
    if only == Part.DAGSTER:
        from assay.platform.runs import serve

        serve(store, port)
    # Uvicorn stops, and then raises the signal again.
    before = {stop: signal.signal(stop, signal.default_int_handler) for stop in (signal.SIGINT, signal.SIGTERM)}
    try:
        with suppress(KeyboardInterrupt):
            _serve(store, host, web_port, allow_host or [], None if only else port)
    finally:
        for stop, handler in before.items():
            signal.signal(stop, handler)


def _serve(home: Home, host: str, port: int | None, names: list[str], dagster_port: int | None) -> None:
    from assay.web.access import TOKEN_VARIABLE, Access, is_loopback
    from assay.web.app import application
    from assay.web.server import address, listen, server

    given = os.environ.pop(TOKEN_VARIABLE, None)  # No child needs it.
    access = Access.of(host, names, given)
    with ExitStack() as held:
        # Dagster's UI has no login, so it stays on this machine. Its port is held so that the workbench takes another.
        dagster_url = address(held.enter_context(listen(_LOOPBACK, dagster_port))) if dagster_port else None
        listener = _listener(host, port)
    workbench = server(application(home, dagster_url, access))

    lines = [f"Workbench  {address(listener)}"]
    lines += [f"Dagster    {dagster_url}"] if dagster_url else []
    if access.token:
        lines += [f"Token      {f'as in {TOKEN_VARIABLE}' if given else access.token}"]
    if not is_loopback(host):
        warn("this is plain HTTP. Beyond a network that you trust, put a TLS proxy in front")
    print(*lines, "Ctrl-C stops it", sep="\n", file=sys.stderr, flush=True)

    with listener, ExitStack() as children:
        if dagster_port:
            dagster = ["up", "--only", Part.DAGSTER, "--port", str(dagster_port), "--home", str(home.root)]
            command = [sys.executable, "-P", "-m", "assay", *dagster]
            children.enter_context(tethered(command, lambda: setattr(workbench, "should_exit", True)))
        workbench.run([listener])
    raise AssayError("Dagster stopped, so the workbench did too. `assay up --only workbench` runs without it")


def _listener(host: str, port: int | None) -> socket.socket:
    from assay.web.server import listen

    try:
        return listen(host, WEB_PORT if port is None else port)
    except AssayError:
        if port is not None:
            raise
    listener = listen(host, 0)
    warn(f"port {WEB_PORT} is taken, so the workbench is on {listener.getsockname()[1]}")
    return listener
