"""Writing among a person's own files. Only one that the manifest lists, with its hash, is replaced or removed."""

import fcntl
import hashlib
import os
import stat
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Literal

from pydantic import BaseModel, StringConstraints, ValidationError

from assay.model.errors import AssayError

MANIFEST = Path(".assay", "manifest.json")
_PARTIAL = MANIFEST.with_name("partial")
_FOLDER = r"(companies|drugs)/[A-Za-z0-9][A-Za-z0-9-]*"
FolderPath = Annotated[str, StringConstraints(pattern=rf"^{_FOLDER}$")]
FilePath = Annotated[str, StringConstraints(pattern=rf"^({_FOLDER}/)?[a-z-]+\.(md|json)$")]


class Owner(BaseModel):
    """Whose a folder is."""

    key: str
    names: list[str]
    """By which to know it, should its key change."""
    inputs: str | None = None
    """The hash of all that its files were made from."""
    newest: str | None = None
    files: list[str] = []


class Manifest(BaseModel):
    format: Literal[1] = 1
    folders: dict[FolderPath, Owner] = {}
    files: dict[FilePath, list[str]] = {}
    """Each file's hash as it was written. During an export it has two, since either may be there after a crash."""


@dataclass
class Changes:
    written: list[str] = field(default_factory=list)
    removed: list[str] = field(default_factory=list)
    kept: dict[str, str] = field(default_factory=dict)
    """Each with why it was left as it is."""


def sha256(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


@contextmanager
def opened(root: Path) -> Iterator["Tree"]:
    """One export at a time."""
    root.mkdir(parents=True, exist_ok=True)
    if (own := root / MANIFEST.parent).is_symlink():
        raise AssayError(f"{own} is a symbolic link, and Assay writes through none")
    own.mkdir(exist_ok=True)
    descriptor = os.open(own, os.O_RDONLY)
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX)
        yield Tree(root, descriptor)
    finally:
        os.close(descriptor)


class Tree:
    def __init__(self, root: Path, descriptor: int) -> None:
        self.root, self._descriptor, path = root, descriptor, root / MANIFEST
        self._saved = path.read_bytes() if path.exists() else None
        try:
            self.manifest = Manifest() if self._saved is None else Manifest.model_validate_json(self._saved)
        except ValidationError:
            raise AssayError(
                f"{path} is damaged, or a newer Assay wrote it. Without it, any file that is out of date is kept "
                "as yours: delete it and export again"
            ) from None

    def is_intact(self, name: str) -> bool:
        with suppress(OSError):
            return self._found(name) in self.manifest.files.get(name, ())
        return False

    def apply(self, wanted: Mapping[str, bytes], standing: set[str], folders: dict[str, Owner]) -> Changes:
        """Write what is `wanted`, leave what is `standing`, and remove the rest of what earlier exports wrote."""
        changes, before = Changes(), self.manifest.files
        hashes = {name: sha256(data) for name, data in wanted.items()}
        either = before | {name: sorted({new, *before.get(name, ())}) for name, new in hashes.items()}
        unfinished = {path: owner.model_copy(update={"inputs": None}) for path, owner in folders.items()}
        if any(before.get(name) != [new] for name, new in hashes.items()):
            self._save(Manifest(folders=unfinished, files=either))
        after = dict(before)
        for name in sorted((before.keys() | wanted.keys()) - standing):
            try:
                self._settle(name, wanted.get(name), changes)
            except (_Theirs, PermissionError) as obstacle:
                changes.kept[name] = obstacle.strerror or ""
                if (folder := name.rpartition("/")[0]) in folders:
                    folders = folders | {folder: unfinished[folder]}
                continue
            after.pop(name, None)
            after |= {name: [hashes[name]]} if name in hashes else {}
        for emptied in {Path(name).parent for name in changes.removed} - {Path()}:
            # It fails on a folder that holds anything else.
            with suppress(OSError):
                (self.root / emptied).rmdir()
        there = {path: owner for path, owner in folders.items() if os.path.lexists(self.root / path)}
        self._save(Manifest(folders=there, files=dict(sorted(after.items()))))
        return changes

    def _settle(self, name: str, data: bytes | None, changes: Changes) -> None:
        found, ours = self._found(name), self.manifest.files.get(name, ())
        if found == (None if data is None else sha256(data)):
            return
        if found and found not in ours:
            whose = "it was edited" if ours else "it is not Assay's"
            raise _Theirs(0, f"{whose}. Rename it to get the current one" if data else f"{whose}, and is out of date")
        if data is None:
            (self.root / name).unlink()
            changes.removed.append(name)
        else:
            self._write(self.root / name, data)
            changes.written.append(name)

    def _found(self, name: str) -> str | None:
        """The hash of a file, if it is there."""
        path = self.root
        for part in name.split("/"):
            try:
                mode = (path := path / part).lstat().st_mode
            except FileNotFoundError:
                return None
            if not (stat.S_ISREG if path == self.root / name else stat.S_ISDIR)(mode):
                what = "a symbolic link" if stat.S_ISLNK(mode) else "in the way"
                raise _Theirs(0, f"{path.relative_to(self.root)} is {what}")
        return sha256(path.read_bytes())

    def _save(self, manifest: Manifest) -> None:
        if (data := manifest.model_dump_json(indent=1).encode()) != self._saved:
            self._write(self.root / MANIFEST, data)
            os.fsync(self._descriptor)
            self._saved = data

    def _write(self, path: Path, data: bytes) -> None:
        """By way of Assay's own folder, so that a crash leaves nothing half-written among the notes."""
        (partial := self.root / _PARTIAL).unlink(missing_ok=True)
        with partial.open("xb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        path.parent.mkdir(parents=True, exist_ok=True)
        partial.replace(path)


class _Theirs(OSError):
    """Something of a person's stands where a file would go."""
