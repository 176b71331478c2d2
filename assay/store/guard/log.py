"""The append-only record of the guard's decisions."""

import json
import logging
import os
from dataclasses import asdict

from assay.model.time import now
from assay.store.guard.decision import Decision
from assay.store.home import Home


def record(home: Home, client: str, sql: str, decision: Decision) -> None:
    user = os.environ.get("USER") or os.environ.get("USERNAME")
    line = json.dumps({"at": now().isoformat(), "user": user, "client": client, **asdict(decision), "sql": sql})
    try:
        home.logs.mkdir(parents=True, exist_ok=True)
        # One write in append mode, so that the lines of several processes never mix.
        with (home.logs / "sql.jsonl").open("ab") as log:
            log.write(f"{line}\n".encode())
    except OSError as error:
        # A reader may have no right to write. The decision stands, and its record goes to stderr.
        logging.getLogger("assay").warning("the SQL log cannot be written (%s): %s", error, line)
