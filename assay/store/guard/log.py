"""The append-only record of the guard's decisions."""

import os
from dataclasses import asdict

from assay.store import logs
from assay.store.guard.decision import Decision
from assay.store.home import Home


def record(home: Home, client: str, sql: str, decision: Decision) -> None:
    user = os.environ.get("USER") or os.environ.get("USERNAME")
    logs.append(home, "sql", user=user, client=client, **asdict(decision), sql=sql)
