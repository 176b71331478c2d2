"""Append-only logs of JSON lines, which readers write too."""

import json
import logging
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from assay.model.time import now
from assay.store.home import Home


def append(home: Home, name: str, **fields: Any) -> None:
    line = json.dumps({"at": now().isoformat(), **fields}, default=str)
    try:
        home.logs.mkdir(parents=True, exist_ok=True)
        # One write in append mode, so that the lines of several processes never mix.
        with (home.logs / f"{name}.jsonl").open("ab") as log:
            log.write(f"{line}\n".encode())
    except OSError as error:
        # A reader may have no right to write. Its work goes on, and the record goes to stderr.
        logging.getLogger("assay").warning("the %s log cannot be written (%s): %s", name, error, line)


def read(home: Home, name: str) -> Iterator[dict[str, Any]]:
    path = home.logs / f"{name}.jsonl"
    for line in path.read_bytes().splitlines() if path.exists() else ():
        # A full disk can cut a line short.
        with suppress(ValueError):
            yield json.loads(line)
