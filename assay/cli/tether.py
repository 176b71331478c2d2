"""A command that ends, with all that it started, when its parent does, even if either is killed.

This file is also the script that stands between the two. It leads the command's process group, and its standard input
is a pipe that only the parent holds.
"""

import os
import signal
import subprocess
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress

_GRACE_SECONDS = 20


@contextmanager
def tethered(command: Sequence[str], ended: Callable[[], object]) -> Iterator[None]:
    """`ended` is called, from another thread, once the command has ended for any reason."""
    keeper = subprocess.Popen([sys.executable, "-I", __file__, *command], stdin=subprocess.PIPE, process_group=0)

    def watch() -> None:
        keeper.wait()
        ended()

    threading.Thread(target=watch, daemon=True).start()
    try:
        yield
    finally:
        try:
            keeper.communicate()
        finally:
            # For a keeper that was killed, and for a second Ctrl-C. macOS refuses a group of zombies.
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(keeper.pid, signal.SIGKILL)


def _keep(command: Sequence[str]) -> None:
    over = threading.Event()
    for stop in (signal.SIGINT, signal.SIGTERM):
        signal.signal(stop, lambda *_: None)
    child = subprocess.Popen(command, stdin=subprocess.DEVNULL)

    def end_after(wait: Callable[[], object]) -> None:
        wait()
        over.set()

    for wait in (child.wait, sys.stdin.read):
        threading.Thread(target=end_after, args=[wait], daemon=True).start()
    over.wait()
    os.killpg(0, signal.SIGINT)  # As Ctrl-C would.
    with suppress(subprocess.TimeoutExpired):
        child.wait(_GRACE_SECONDS)
    os.killpg(0, signal.SIGKILL)


if __name__ == "__main__" and os.getpgrp() == os.getpid():
    _keep(sys.argv[1:])
