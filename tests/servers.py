"""The workbench and Dagster's servers, started as users start them."""

import json
import os
import signal
import socket
import subprocess
import sys
import threading
import time
import urllib.request
from contextlib import contextmanager, suppress


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def assay_up(home):
    return [sys.executable, "-m", "assay", "up", "--web-port", "0", "--home", home.root]


@contextmanager
def workbench(home, **options):
    """In a thread. Yields its address."""
    from assay.web.app import application
    from assay.web.server import address, listen, server

    running = server(application(home, **options))
    with listen("127.0.0.1", 0) as listener:
        (thread := threading.Thread(target=running.run, args=[[listener]], daemon=True)).start()
        try:
            yield address(listener)
        finally:
            running.should_exit = True
            thread.join()


@contextmanager
def serving(command, **options):
    """Yields a function that asks the UI's GraphQL API, once the server answers."""
    port = free_port()

    def ask(query, **variables):
        body = json.dumps({"query": query, "variables": variables}).encode()
        request = urllib.request.Request(f"http://127.0.0.1:{port}/graphql", body, {"Content-Type": "application/json"})
        return json.load(urllib.request.urlopen(request, timeout=60))["data"]

    server = subprocess.Popen([*command, "--port", str(port)], start_new_session=True, **options)
    try:
        eventually(lambda: ask("{ assetNodes { id } }")["assetNodes"])
        yield ask
    finally:
        server.terminate()
        with suppress(subprocess.TimeoutExpired):
            server.wait(30)
        with suppress(ProcessLookupError):
            os.killpg(server.pid, signal.SIGKILL)
        server.wait()


def eventually(condition, seconds=240, pause=1):
    deadline = time.monotonic() + seconds
    while time.monotonic() < deadline:
        with suppress(OSError):
            if result := condition():
                return result
        time.sleep(pause)
    raise TimeoutError
