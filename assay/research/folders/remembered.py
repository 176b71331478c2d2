"""The folders that a store keeps up to date."""

from collections.abc import Sequence
from pathlib import Path

from filelock import FileLock
from pydantic import TypeAdapter, ValidationError

from assay.model.errors import AssayError
from assay.research.folders.exporting import Export, export
from assay.research.folders.files import MANIFEST
from assay.research.folders.subjects import Selection
from assay.store.faults import FAILURES
from assay.store.home import Home, write_file
from assay.store.snapshot import Snapshot

_LIST = TypeAdapter(dict[Path, Selection])


def start(snapshot: Snapshot, root: Path, companies: Sequence[str], drugs: Sequence[str]) -> tuple[Export, bool]:
    """Export, and say whether the folder is now remembered. A refresh would spoil one of another day."""
    home, selection = snapshot.home, Selection.of(snapshot, companies, drugs)
    if any(map(root.is_relative_to, (home.inbox, home.theses))):
        raise AssayError(f"the store would take in whatever is written to {root}. Choose another folder")
    with Snapshot(home) as present:
        is_current = not snapshot.known_at and snapshot.as_of == present.as_of
    if not is_current and root in _read(home):
        stop(home, root)
    done = export(snapshot, root, selection)
    if is_current:
        _record(home, root, selection)
    return done, is_current


def stop(home: Home, root: Path) -> None:
    if root not in (listed := _read(home)):
        raise AssayError(f"{root} is not being updated. This store updates {', '.join(map(str, listed)) or 'none'}")
    _record(home, root, None)


def update(home: Home) -> tuple[list[Export], list[dict[str, str]]]:
    """The exports that were made, and notes for a person. The snapshot is published, so nothing here fails a run."""
    try:
        listed = _read(home)
    except FAILURES as error:
        return [], [{"file": "No research folder", "note": f"was updated: {error}"}]
    exports, notes = [], []
    for root, selection in listed.items():
        try:
            # It may be on a drive that is not mounted, and must not be made anew beneath the mount point.
            if not (root / MANIFEST).exists():
                raise AssayError("it is gone. `assay export folders` makes it again, or with --stop forgets it")
            with Snapshot(home) as snapshot:
                exports.append(export(snapshot, root, selection))
            notes += exports[-1].notes()
        except FAILURES as error:
            notes.append({"file": str(root), "note": f"was not updated: {error}"})
    return exports, notes


def _read(home: Home) -> dict[Path, Selection]:
    try:
        return _LIST.validate_json(home.folders.read_bytes()) if home.folders.exists() else {}
    except ValidationError:
        raise AssayError(f"{home.folders} is damaged. Delete it, and run `assay export folders` again") from None


def _record(home: Home, root: Path, selection: Selection | None) -> None:
    with FileLock(home.logs / "folders.lock"):
        listed = {path: each for path, each in (_read(home) | {root: selection}).items() if each}
        write_file(home.folders, _LIST.dump_json(listed, indent=2))
