"""A copy of all that a store cannot compute again, taken while others write to it, and the way back."""

import hashlib
import os
import shutil
import sqlite3
import stat
from collections.abc import Callable, Iterator
from contextlib import closing, suppress
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from pydantic import BaseModel, ValidationError

from assay.model.errors import AssayError
from assay.model.progress import Reporter
from assay.model.time import now
from assay.store import bronze, texts
from assay.store.home import Home, replacing, write_file
from assay.store.snapshot import Snapshot

_MANIFEST, _STORE = "backup.json", "store"
_LOCKS = ("writer.lock", "ledger.lock", "watchlist.lock", "logs/*.lock", "digests/*.lock")
_JOURNALS = [f"*.{kind}-{beside}" for kind in ("db", "sqlite") for beside in ("wal", "shm", "journal")]
_PASSING = (".partial-*", *_LOCKS, *_JOURNALS)
# The rest of the cache is dbt's copy and downloads. These took money or hours.
_DEAR = ("replies", "embeddings")


class File(NamedTuple):
    sha256: str
    mode: int
    modified_ns: int
    """The inbox knows its files by it."""


class Manifest(BaseModel):
    taken_at: datetime
    files: dict[Path, File]
    lacks: list[str]
    """What was already missing or altered in the store. It must not cost the store every later backup."""


def back_up(home: Home, destination: Path, reporter: Reporter) -> Manifest:
    """It takes no lock, so it neither waits for a run nor holds one up. The order of `_files` makes that safe."""
    if not home.bronze.exists():
        raise AssayError(f"{home.root} holds no store")
    _refuse_to_overwrite(destination, home.root)
    taken_at, files = now(), {}
    with replacing(destination) as partial:
        partial.mkdir(mode=0o700)
        copy = Home(partial / _STORE)
        for path in _files(home):
            name = path.relative_to(home.root)
            try:
                status = path.stat()
                is_live = path.suffix in (".db", ".sqlite") and name.parts[0] in (home.dagster.name, home.cache.name)
                sha256 = _copy(path, copy.root / name, _copy_sqlite if is_live else shutil.copyfile)
            except FileNotFoundError:
                # A digest was delivered, or a file taken from the inbox.
                if path.exists():
                    raise
                continue
            # These are named by their hash. An altered one is left out, and so counts as missing.
            if {home.texts, home.bronze / "files"} & {*path.parents} and not sha256.startswith(path.stem):
                (copy.root / name).unlink()
                continue
            files[name] = File(sha256, stat.S_IMODE(status.st_mode), status.st_mtime_ns)
            reporter.progress("Copying", len(files))
        manifest = Manifest(taken_at=taken_at, files=files, lacks=_lacks(home, copy, files))
        write_file(partial / _MANIFEST, manifest.model_dump_json().encode())
    return manifest


def restore(source: Path, home: Home, ready: Callable[[Home], object], reporter: Reporter) -> Manifest:
    """The store appears only when every file has its hash and `ready` has finished with it."""
    _refuse_to_overwrite(home.root, source)
    try:
        manifest = Manifest.model_validate_json((source / _MANIFEST).read_bytes())
    except (FileNotFoundError, NotADirectoryError, ValidationError):
        raise AssayError(f"{source} is not a whole backup: its {_MANIFEST} is missing or damaged") from None
    with replacing(home.root) as partial:
        partial.mkdir(mode=0o700)
        for name, file in reporter.track("Copying", manifest.files.items(), len(manifest.files)):
            kept, is_inside = source / _STORE / name, not name.is_absolute() and ".." not in name.parts
            if not (is_inside and kept.is_file() and _copy(kept, partial / name, shutil.copyfile) == file.sha256):
                raise AssayError(f"the backup is damaged, so nothing was restored: {kept} is missing or altered")
            (partial / name).chmod(file.mode)
            os.utime(partial / name, ns=(file.modified_ns, file.modified_ns))
        Home(source / _STORE).check_format()
        ready(Home(partial))
    return manifest


def _refuse_to_overwrite(target: Path, source: Path) -> None:
    if target.is_relative_to(source):
        raise AssayError(f"{target} is inside {source}. Name a folder outside it")
    if target.exists() and not (target.is_dir() and not any(target.iterdir())):
        raise AssayError(f"{target} is not empty, and nothing is ever overwritten. Name a new folder")


def _files(home: Home) -> Iterator[Path]:
    """Each folder is listed only when those before it are copied, and what refers comes before what it refers to.

    A writer works the other way round: a file, its line in the ledger, the snapshot, and last the mark that it is
    done. So the copy may have to do some work again, but never holds a mark or a citation of something that it lacks.
    """
    marks = [home.cache / "cursors", home.logs / "inbox.json", home.digests]
    ordered = [*marks, home.snapshot, home.bronze / "ledger", *(home.cache / name for name in _DEAR)]
    remade = [home.index, home.cache, home.logs / "data-docs"]

    def within(path: Path, left_out: set[Path]) -> Iterator[Path]:
        if path.is_file():
            yield path
        elif path.is_dir():
            with suppress(FileNotFoundError):
                for child in sorted(path.iterdir()):
                    # The snapshot is the warehouse as it was last published, with all of its history.
                    is_warehouse = path == home.root and child.name.startswith(home.warehouse.name)
                    if not (child in left_out or is_warehouse or any(map(child.match, _PASSING))):
                        yield from within(child, left_out)

    for path in ordered:
        yield from within(path, set())
    yield from within(home.root, {*ordered, *remade})


def _copy(source: Path, target: Path, copy: Callable[[Path, Path], object]) -> str:
    """Returns the hash of what was written."""
    with replacing(target) as partial:
        copy(source, partial)
        with partial.open("rb") as written:
            return hashlib.file_digest(written, "sha256").hexdigest()


def _copy_sqlite(source: Path, target: Path) -> None:
    """These alone change in place, and part of one may be in its write-ahead log."""
    try:
        with (
            closing(sqlite3.connect(f"{source.as_uri()}?mode=rw", uri=True)) as live,
            closing(sqlite3.connect(target)) as copy,
        ):
            live.backup(copy)
    except sqlite3.DatabaseError as error:
        raise AssayError(f"{source} cannot be copied: {error}") from error


def _lacks(home: Home, copy: Home, files: dict[Path, File]) -> list[str]:
    """What the copy's own ledger and snapshot refer to, and it does not hold."""
    held = {name.stem for name in files}
    try:
        ledger = bronze.ledger(copy)
    except ValidationError:
        raise AssayError(f"the ledger in {home.bronze} is damaged, so no backup was made") from None
    lacks = [f"the original of {entries[-1].name}" for sha256, entries in ledger.items() if sha256 not in held]
    if copy.snapshot.exists():
        with Snapshot(copy) as snapshot:
            # DuckDB checks a block's checksum when it reads the block.
            for table in snapshot.rows("SELECT schema_name, table_name FROM duckdb_tables()"):
                snapshot.rows('SELECT max(hash(COLUMNS(*))) FROM "{schema_name}"."{table_name}"'.format(**table))
            cited = snapshot.rows("SELECT DISTINCT text_id FROM silver.documents ORDER BY 1")
        lacks += [str(texts.path_of(home, row["text_id"])) for row in cited if row["text_id"] not in held]
    return lacks
