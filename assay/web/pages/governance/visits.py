"""A store that has published nothing needs these pages most, so their visit may lack a snapshot."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from typing import Annotated

from fastapi import Depends, Request

from assay.store.home import Home
from assay.store.snapshot import Snapshot
from assay.web.visits import Links, times


@dataclass(frozen=True)
class Oversight(Links):
    home: Home
    snapshot: Snapshot | None
    known_at: datetime | None


def _oversight(request: Request, as_of: str | None = None, known_at: str | None = None) -> Iterator[Oversight]:
    day, moment = times(as_of, known_at)
    snapshots = request.app.state.snapshots
    if snapshots.home.snapshot.exists():
        with snapshots.open(day, moment) as snapshot:
            yield Oversight(request, snapshots.home, snapshot, moment)
    else:
        yield Oversight(request, snapshots.home, None, moment)


Overseeing = Annotated[Oversight, Depends(_oversight, scope="function")]
