"""Dagster's servers, started as users start them."""

import json
import os
import signal
import socket
import subprocess
import time
import urllib.request
from contextlib import contextmanager, suppress


@contextmanager
def serving(command, **options):
    """Yields a function that asks the UI's GraphQL API, once the server answers."""
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]

    def ask(query, **variables):
        body = json.dumps({"query": query, "variables": variables}).encode()
        request = urllib.request.Request(f"http://127.0.0.1:{port}/graphql", body, {"Content-Type": "application/json"})
        return json.load(urllib.request.urlopen(request, timeout=60))["data"]

    server = subprocess.Popen([*command, "--port", str(port)], start_new_session=True, **options)
    try:
        eventually(lambda: ask("{ assetNodes { id } }")["assetNodes"])
        yield ask
    finally:
        os.killpg(server.pid, signal.SIGKILL)
        server.wait()


def eventually(condition, seconds=240):
    deadline = time.monotonic() + seconds
    while time.monotonic() < deadline:
        with suppress(OSError):
            if result := condition():
                return result
        time.sleep(1)
    raise TimeoutError
