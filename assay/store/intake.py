"""From the paths and catalogs that a person names to ledger entries."""

import hashlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from itertools import groupby
from pathlib import Path, PurePosixPath
from typing import NamedTuple
from zipfile import ZipFile, ZipInfo

from pydantic import BaseModel

from assay.model.errors import AssayError, Unreadable
from assay.model.locator import FILE_ID_LENGTH
from assay.model.metadata import Entry, Metadata
from assay.model.time import now
from assay.parsers import form13f, limits, registry
from assay.parsers.catalog import LAYOUT as CATALOG
from assay.parsers.catalog import maybe_confidential, read_catalog
from assay.parsers.content import ZIP_MAGIC, Content, one_line
from assay.parsers.label import spl
from assay.store import bronze
from assay.store.home import Home

_LARGEST_CATALOG = 16 * 2**20


class Arrival(NamedTuple):
    """A file offered to the store. Its bytes are read only when its turn comes."""

    name: str
    read: Callable[[], bytes]
    metadata: Metadata


@dataclass
class Intake:
    """What became of the files offered. Only the parse can tell whether an admitted one is sound."""

    admitted: dict[str, str] = field(default_factory=dict)
    """The name under which each file id was offered."""
    new: list[str] = field(default_factory=list)
    corrected: list[str] = field(default_factory=list)
    rejected: list[tuple[str, str]] = field(default_factory=list)


def arrivals(home: Home, paths: Iterable[Path], catalogs: Sequence[Path], given: Metadata) -> Iterator[Arrival]:
    offered = _arrivals(home, paths, catalogs, given)
    if given.confidential:
        return (arrival._replace(metadata=arrival.metadata.marked()) for arrival in offered)
    return with_marks(offered, catalogs)


def with_marks(offered: Iterable[Arrival], catalogs: Iterable[Path], folders: Iterable[Path] = ()) -> Iterator[Arrival]:
    """A file whose row is refused can still arrive with its folder, and must not do so unmarked."""
    marked = {folder.resolve() for folder in folders}
    for catalog in catalogs:
        with suppress(Unreadable):
            marked |= {(catalog.parent / path).resolve() for path in maybe_confidential(Content(_read_file(catalog)))}
    for arrival in offered:
        path = Path(arrival.name)
        is_marked = marked and not marked.isdisjoint(place.resolve() for place in (path, *path.parents))
        yield arrival._replace(metadata=arrival.metadata.marked()) if is_marked else arrival


def _arrivals(home: Home, paths: Iterable[Path], catalogs: Iterable[Path], given: Metadata) -> Iterator[Arrival]:
    """Catalog rows come first, so that a file which is also in a named folder arrives with its metadata."""
    listed = set()
    for catalog in catalogs:
        listed.add(catalog.resolve())
        try:
            rows = list(read_catalog(Content(_read_file(catalog))))
        except Unreadable as error:
            rows = [error]
        for row in rows:
            if isinstance(row, Unreadable):
                yield _refusal(str(catalog), row)
            else:
                yield from _walk(home, (catalog.parent / row[0]).resolve(), row[1].over(given), listed, again=True)
    for path in paths:
        yield from _walk(home, path, given, listed)


def _walk(home: Home, path: Path, metadata: Metadata, seen: set[Path], *, again: bool = False) -> Iterator[Arrival]:
    real = path.resolve()
    if real in seen and not again:
        return
    seen.add(real)
    try:
        if path.is_dir():
            for child in sorted(path.iterdir(), key=lambda child: (child.is_dir(), child)):
                if not is_litter(child.name) and child.resolve() != home.root:
                    yield from _walk(home, child, metadata, seen)
        elif path.is_file() and _starts_as_zip(path):
            yield from _unzip(path, metadata)
        else:
            yield Arrival(str(path), partial(_read_file, path), metadata)
    except OSError as error:
        yield _refusal(str(path), Unreadable(f"cannot be read: {error.strerror}"))


def _unzip(path: Path, metadata: Metadata) -> Iterator[Arrival]:
    name = str(path)
    try:
        archive = limits.open_zip(path)
        if limits.is_workbook(archive):
            yield Arrival(name, partial(_read_file, path), metadata)
            return
        members = [m for m in archive.infolist() if not m.is_dir() and not any(map(is_litter, m.filename.split("/")))]
        if not members:
            raise Unreadable("the zip holds no file")
    except Unreadable as error:
        yield _refusal(name, error)
        return
    for member in sorted(members, key=lambda member: PurePosixPath(member.filename).parent):
        yield Arrival(f"{name}/{member.filename}", partial(_read_member, archive, member), metadata)


def is_litter(name: str) -> bool:
    """What operating systems and Office leave beside a person's files."""
    return (name.startswith((".", "~$")) and name not in (".", "..")) or name in (
        "__MACOSX",
        "Thumbs.db",
        "desktop.ini",
    )


def is_catalog(path: Path) -> bool:
    try:
        return path.stat().st_size < _LARGEST_CATALOG and bool(CATALOG.sheets(Content(_read_file(path))))
    except Unreadable:
        return False


def _starts_as_zip(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(len(ZIP_MAGIC)) == ZIP_MAGIC


def _read_file(path: Path) -> bytes:
    try:
        limits.check_size(path.stat().st_size)
        if not path.is_file():
            raise Unreadable("not a regular file")
        return path.read_bytes()
    except OSError as error:
        raise Unreadable(f"cannot be read: {error.strerror}") from None


def _read_member(archive: ZipFile, member: ZipInfo) -> bytes:
    limits.check_size(member.file_size)
    try:
        return archive.read(member)
    except limits.ZIP_ERRORS as error:
        raise Unreadable(f"damaged or encrypted zip member: {error}") from None


def _refusal(name: str, error: Unreadable) -> Arrival:
    def read() -> bytes:
        raise error

    return Arrival(name, read, Metadata())


def admit(home: Home, offered: Iterable[Arrival], *, demo: bool = False, feed: str | None = None) -> Intake:
    """Keep every recognised file in bronze. Known bytes, with nothing new said of them, change nothing."""
    with bronze.locked(home):
        return _admit(home, offered, demo, feed)


def keep(home: Home, name: str, made: BaseModel) -> str:
    """Admit a document of Assay's own making, and return its `doc_id`. The next run publishes it."""
    data = as_document(made)
    offered = Arrival(name.replace("/", " "), lambda: data, Metadata())
    for _, cause in admit(home, [offered], demo=True).rejected:
        raise AssayError(f"{name} was not recorded: {cause}")
    return hashlib.sha256(data).hexdigest()[:FILE_ID_LENGTH]


def as_document(made: BaseModel) -> bytes:
    return made.model_dump_json(indent=2).encode()


def withdraw(home: Home, target: str, reason: str) -> Entry:
    """Take a file, named by its path or its doc_id, out of use. Its bytes stay, and importing it again restores it."""
    file_id = hashlib.sha256(_read_file(Path(target))).hexdigest() if Path(target).is_file() else target
    with bronze.locked(home):
        latest = {entries[-1].file_id: entries[-1] for entries in bronze.ledger(home).values()}
        if not (entry := latest.get(file_id[:FILE_ID_LENGTH])):
            raise AssayError(f"{target} is neither a file that was imported nor a doc_id")
        if not entry.withdrawn:
            bronze.append(home, [entry.model_copy(update={"withdrawn": reason, "retrieved_at": now()})])
    return entry


def _admit(home: Home, offered: Iterable[Arrival], demo: bool, feed: str | None) -> Intake:
    intake = Intake()
    known = {sha256: entries[-1] for sha256, entries in bronze.ledger(home).items()}
    entries: dict[str, Entry] = {}
    marked: set[str] = set()
    for _, folder in groupby(offered, key=lambda arrival: PurePosixPath(arrival.name).parent):
        covers, tables, pictures, has_label = [], [], [], False
        for name, read, metadata in folder:
            try:
                content = Content(read())
                if content.synthetic and not demo:
                    raise Unreadable("it is one of the demo's fictional files, which never enter a real store")
                if spl.is_picture(content):
                    pictures.append(name)
                    continue
                sha256 = hashlib.sha256(content.data).hexdigest()
                earlier = entries.get(sha256) or known.get(sha256)
                if earlier and earlier.withdrawn and feed:
                    continue  # Only a person restores what a person withdrew.
                parser = registry.PARSERS[earlier.parser] if earlier else registry.recognise(content)
                survey = earlier.survey if earlier else registry.survey(parser, content)
                has_label |= parser is spl.PARSER
                if parser is form13f.PARSER and form13f.is_cover(content):
                    covers.append(metadata.over(form13f.lent_by_cover(content)).marked(bool(metadata.confidential)))
                elif parser is form13f.PARSER:
                    tables.append(sha256)
            except Unreadable as error:
                intake.rejected.append((name, str(error)))
                continue
            bronze.put(home, sha256, content.data)
            intake.admitted[sha256[:FILE_ID_LENGTH]] = name
            marked |= {sha256} if metadata.confidential else set()
            metadata = metadata.correcting(earlier.metadata) if earlier else metadata
            # Only a person lifts a mark, and not in the import that sets it.
            stands = sha256 in marked or (feed and earlier and earlier.metadata.confidential)
            entries[sha256] = Entry(
                sha256=sha256,
                name=one_line(PurePosixPath(name).name.encode(errors="replace").decode()),
                retrieved_at=now(),
                parser=parser.name,
                parser_version=parser.version,
                metadata=metadata.marked(bool(stands or metadata.confidential)),
                feed=feed,
                survey=survey,
            )
        if not has_label:
            intake.rejected += [(name, "unsupported format: it is a picture") for name in pictures]
        # EDGAR keeps a 13F's table in one folder with its cover page, which alone says whose it is.
        if len(covers) == len(tables) == 1 and not (table := entries[tables[0]]).metadata.period:
            entries[table.sha256] = table.model_copy(update={"metadata": table.metadata.over(covers[0])})
    changed = [
        entry
        for sha256, entry in entries.items()
        if sha256 not in known or known[sha256].withdrawn or known[sha256].metadata != entry.metadata
    ]
    bronze.append(home, changed)
    for entry in changed:
        (intake.corrected if entry.sha256 in known else intake.new).append(entry.file_id)
    return intake
