"""A store's folder, and where everything in it lives."""

import fcntl
import hashlib
import os
import re
import shutil
import tempfile
import tomllib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from assay.model.errors import AssayError

FORMAT_VERSION = 1
DEFAULT_HOME = "~/.assay"

_DECIDE_NOTHING = ("sql", "search", "models", "export", "engine")
_PARTIAL = ".partial-"


@dataclass(frozen=True)
class Home:
    root: Path

    @classmethod
    def at(cls, path: str | os.PathLike[str] | None = None) -> Self:
        home = cls(Path(path or os.environ.get("ASSAY_HOME") or DEFAULT_HOME).expanduser().resolve())
        if home.root.exists() and not home.root.is_dir():
            raise AssayError(f"{home.root} is a file, and a store is a folder")
        home.check_format()
        return home

    def check_format(self) -> None:
        if not self._format.exists():
            return
        if not (found := re.fullmatch(rb"\s*([1-9]\d{0,8})\s*", self._format.read_bytes())):
            raise AssayError(
                f"{self._format} is damaged: it should hold the number of the store's format. "
                f"If no newer Assay has written to this store, put {FORMAT_VERSION} in it"
            )
        if (version := int(found[1])) > FORMAT_VERSION:
            raise AssayError(
                f"{self.root} has format {version}, and this Assay reads format {FORMAT_VERSION}. Upgrade Assay"
            )

    def create(self) -> None:
        """Every write begins here, so that a daemon stops writing to a store that was upgraded under it."""
        self.check_format()
        if not self._format.exists():
            write_file(self._format, f"{FORMAT_VERSION}\n".encode())

    def sweep(self) -> None:
        """Delete the half-written files of processes that were killed."""
        trees = self.bronze, self.texts, self.snapshot.parent, self.digests, self.logs, self.cache
        found = [path for folder in (self.root, self.dagster, self.theses) for path in folder.glob(f"{_PARTIAL}*")]
        for partial in found + [path for tree in trees for path in tree.rglob(f"{_PARTIAL}*")]:
            # A folder in which somebody is writing waits for the next sweep.
            with suppress(BlockingIOError, FileNotFoundError), _opened(partial.parent) as folder:
                fcntl.flock(folder, fcntl.LOCK_EX | fcntl.LOCK_NB)
                shutil.rmtree(partial) if partial.is_dir() else partial.unlink()

    @property
    def _format(self) -> Path:
        return self.root / "FORMAT"

    @property
    def settings(self) -> Path:
        return self.root / "assay.toml"

    @property
    def settings_hash(self) -> str:
        """Of what can change an answer, which no comment, limit on SQL, model, engine, export or source does."""
        try:
            stated = tomllib.loads(self.settings.read_text("utf-8-sig")) if self.settings.exists() else {}
        except ValueError:
            return "unreadable"
        stated = {name: value for name, value in stated.items() if name not in _DECIDE_NOTHING}
        return hashlib.sha256(repr(sorted((stated | {"sources": None}).items())).encode()).hexdigest()

    @property
    def watchlist(self) -> Path:
        return self.root / "watchlist.toml"

    @property
    def bronze(self) -> Path:
        return self.root / "bronze"

    @property
    def texts(self) -> Path:
        return self.root / "texts"

    @property
    def index(self) -> Path:
        return self.root / "index"

    @property
    def vocabulary(self) -> Path:
        return self.root / "vocabulary.toml"

    @property
    def warehouse(self) -> Path:
        """The writer's database. dbt's views name their catalog after this file, so the snapshot shares the name."""
        return self.root / "warehouse.duckdb"

    @property
    def snapshot(self) -> Path:
        return self.root / "published" / self.warehouse.name

    @property
    def dagster(self) -> Path:
        return self.root / "dagster"

    @property
    def cache(self) -> Path:
        """Whatever can be deleted while nothing runs."""
        return self.root / "cache"

    @property
    def logs(self) -> Path:
        return self.root / "logs"

    @property
    def inbox(self) -> Path:
        return self.root / "inbox"

    @property
    def theses(self) -> Path:
        return self.root / "theses"

    @property
    def moves(self) -> Path:
        return self.root / "moves"

    @property
    def digests(self) -> Path:
        return self.root / "digests"

    @property
    def folders(self) -> Path:
        """The research folders that a refresh updates. They are no setting, since they change no answer."""
        return self.root / "folders.json"

    @property
    def lock(self) -> Path:
        return self.root / "writer.lock"


@contextmanager
def scratch(folder: Path) -> Iterator[Path]:
    """A temporary folder inside another. If its process is killed, and only then, `Home.sweep` deletes it."""
    _make(folder)
    with _opened(folder) as descriptor:
        fcntl.flock(descriptor, fcntl.LOCK_SH)
        with tempfile.TemporaryDirectory(prefix=_PARTIAL, dir=folder) as name:
            yield Path(name)


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Write a file under another name and then rename it, so that nobody sees it half-written, even after a crash."""
    with scratch(path.parent) as folder:
        yield (partial := folder / "file")
        _sync(partial)
        partial.replace(path)
    _sync(path.parent)


def write_file(path: Path, data: bytes) -> None:
    with replacing(path) as partial:
        partial.write_bytes(data)


def _make(folder: Path) -> None:
    """A file outlasts a power cut only if each folder above it does."""
    if not folder.exists():
        _make(folder.parent)
        folder.mkdir(exist_ok=True)
        _sync(folder.parent)


def _sync(path: Path) -> None:
    with _opened(path) as descriptor:
        os.fsync(descriptor)


@contextmanager
def _opened(path: Path) -> Iterator[int]:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        yield descriptor
    finally:
        os.close(descriptor)
