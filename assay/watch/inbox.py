"""The inbox: a folder whose files are imported by themselves. They stay where they were put."""

import time
from contextlib import suppress
from pathlib import Path
from typing import Self

from pydantic import BaseModel

from assay.model.metadata import Metadata
from assay.store import intake
from assay.store.home import Home, write_file

# A file that changed this lately may still be being copied.
SETTLE_SECONDS = 3.0
CONFIDENTIAL_FOLDER = "confidential"


class Inbox(BaseModel):
    """What has been made of the folder so far."""

    seen: dict[str, tuple[int, int]] = {}
    """Each file's size and time of modification."""
    rejected: dict[str, str] = {}

    @classmethod
    def read(cls, home: Home) -> Self:
        return cls.model_validate_json(path.read_bytes()) if (path := _state(home)).exists() else cls()


def _state(home: Home) -> Path:
    return home.logs / "inbox.json"


def take_in(home: Home, *, demo: bool = False, wait: bool = False) -> intake.Intake:
    """Admit the files that are new or changed. While any is still changing, take none, or `wait` for it once."""
    home.inbox.mkdir(exist_ok=True)
    before, (stamps, settling) = Inbox.read(home), _survey(home)
    if stamps != before.seen and settling and wait:
        time.sleep(SETTLE_SECONDS)
        stamps, settling = _survey(home)
    if stamps == before.seen or settling:
        return intake.Intake()

    changed = {home.inbox / name for name, stamp in stamps.items() if stamp != before.seen.get(name)}
    catalogs = {path for name in stamps if intake.is_catalog(path := home.inbox / name)}

    def is_changed(name: str) -> bool:
        return not changed.isdisjoint([Path(name), *Path(name).parents])

    # An old catalog speaks only for new files, so that it undoes no correction made since.
    offered = [a for a in intake.arrivals(home, [], sorted(catalogs - changed), Metadata()) if is_changed(a.name)]
    offered += intake.arrivals(home, sorted(changed - catalogs), sorted(catalogs & changed), Metadata())
    private = [path for path in home.inbox.iterdir() if path.name.lower() == CONFIDENTIAL_FOLDER]
    outcome = intake.admit(home, intake.with_marks(offered, catalogs, private), demo=demo, feed="inbox")
    standing = {
        name: cause
        for name, cause in before.rejected.items()
        if not is_changed(name) and any(path.is_file() for path in [Path(name), *Path(name).parents])
    }
    write_file(_state(home), Inbox(seen=stamps, rejected=standing | dict(outcome.rejected)).model_dump_json().encode())
    return outcome


def _survey(home: Home) -> tuple[dict[str, tuple[int, int]], bool]:
    stamps, settling = {}, False
    for path in home.inbox.rglob("*"):
        name = path.relative_to(home.inbox)
        with suppress(FileNotFoundError):
            if path.is_file() and not any(map(intake.is_litter, name.parts)):
                stat = path.stat()
                stamps[str(name)] = stat.st_size, stat.st_mtime_ns
                # A copy can keep the original's time of modification, but not its time of change.
                settling |= abs(time.time() - stat.st_ctime) < SETTLE_SECONDS
    return stamps, settling
