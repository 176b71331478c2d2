"""A store's folder, and where everything in it lives."""

import hashlib
import os
import tempfile
import tomllib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from assay.model.errors import AssayError

FORMAT_VERSION = 1
DEFAULT_HOME = "~/.assay"


@dataclass(frozen=True)
class Home:
    root: Path

    @classmethod
    def at(cls, path: str | os.PathLike[str] | None = None) -> Self:
        home = cls(Path(path or os.environ.get("ASSAY_HOME") or DEFAULT_HOME).expanduser().resolve())
        if home.root.exists() and not home.root.is_dir():
            raise AssayError(f"{home.root} is a file, and a store is a folder")
        if home._format.exists() and (found := home._format.read_text().strip()) != str(FORMAT_VERSION):
            raise AssayError(
                f"{home.root} has format {found}, and this Assay reads format {FORMAT_VERSION}. Upgrade Assay"
            )
        return home

    def create(self) -> None:
        if not self._format.exists():
            write_file(self._format, f"{FORMAT_VERSION}\n".encode())

    @property
    def _format(self) -> Path:
        return self.root / "FORMAT"

    @property
    def settings(self) -> Path:
        return self.root / "assay.toml"

    @property
    def settings_hash(self) -> str:
        """Of what can change an answer, which no comment, limit on SQL or way to a source does."""
        try:
            stated = tomllib.loads(self.settings.read_text("utf-8-sig")) if self.settings.exists() else {}
        except ValueError:
            return "unreadable"
        stated.pop("sql", None)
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
    def digests(self) -> Path:
        return self.root / "digests"

    @property
    def models(self) -> Path:
        return self.root / "models"

    @property
    def lock(self) -> Path:
        return self.root / "writer.lock"


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Write a file under another name and then rename it, so that nobody sees it half-written, even after a crash."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".partial-", dir=path.parent) as folder:
        yield (partial := Path(folder, "file"))
        _sync(partial)
        partial.replace(path)
    _sync(path.parent)


def write_file(path: Path, data: bytes) -> None:
    with replacing(path) as partial:
        partial.write_bytes(data)


def _sync(path: Path) -> None:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
