"""Bronze as an auditor reads it: trusting nothing, and changing nothing."""

import hashlib
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path
from typing import Self

from assay.model.metadata import Entry, complaint
from assay.model.progress import Reporter
from assay.parsers.registry import PARSERS
from assay.store import bronze
from assay.store.home import Home
from assay.store.snapshot import Snapshot


@dataclass(frozen=True)
class Ledger:
    """The ledger, read past any damage."""

    entries: dict[str, list[Entry]] = field(default_factory=dict)
    """Each file's, oldest first."""
    damage: dict[str, str] = field(default_factory=dict)
    """What was found at each place that should hold entries."""

    @classmethod
    def read(cls, home: Home) -> Self:
        ledger, last = cls(), 0
        for path in sorted((home.bronze / "ledger").glob("*.jsonl")):
            place = str(path.relative_to(home.root))
            if not path.stem.isdecimal():
                ledger.damage[place] = "a file that is not a numbered batch"
                continue
            if int(path.stem) != last + 1:
                ledger.damage[place] = f"no batch {last + 1} before it"
            last = int(path.stem)
            for number, line in enumerate(path.read_bytes().splitlines() or [b""], 1):
                try:
                    entry = Entry.model_validate_json(line)
                    if entry.parser not in PARSERS:
                        raise ValueError(f"the unknown parser {entry.parser!r}")
                    ledger.entries.setdefault(entry.sha256, []).append(entry)
                except ValueError as error:
                    ledger.damage[f"{place}, line {number}"] = complaint(error)
        return ledger

    def through(self, sha256: str, retrieved_at: datetime) -> list[Entry]:
        """A file's entries, up to the one made at that moment. Empty if there is no such entry."""
        entries = self.entries.get(sha256, [])
        return entries[: max((n for n, e in enumerate(entries, 1) if e.retrieved_at == retrieved_at), default=0)]


@dataclass(frozen=True)
class Originals:
    """A store's bronze, with every file hashed afresh."""

    ledger: Ledger
    intact: dict[str, Path]
    altered: dict[str, str]
    """By the hash that it should have, what a file has instead."""

    @classmethod
    def read(cls, home: Home, reporter: Reporter) -> Self:
        # The ledger first: an import that is under way stores a file before it lists it.
        originals = cls(Ledger.read(home), {}, {})
        paths = [path for path in sorted((home.bronze / "files").glob("*/*")) if path.name[:2] == path.parent.name]
        for path in reporter.track("Hashing bronze", paths, len(paths)):
            try:
                with path.open("rb") as file:
                    found = hashlib.file_digest(file, "sha256").hexdigest()
            except OSError as error:
                found = f"a file that cannot be read ({error.strerror})"
            if found == path.name:
                originals.intact[found] = path
            else:
                originals.altered[path.name] = found
        return originals

    def published(self, snapshot: Snapshot) -> dict[str, list[Entry]]:
        """The entries of each intact file that the snapshot was made from, without those that have come since."""
        files = snapshot.rows("SELECT sha256, retrieved_at FROM silver.files WHERE recorded_to IS NULL")
        read = {file["sha256"]: self.ledger.through(**file) for file in files}
        return {sha256: read[sha256] for sha256 in self.ledger.entries if read.get(sha256) and sha256 in self.intact}

    @contextmanager
    def scratch(self, snapshot: Snapshot) -> Iterator[Home]:
        """A temporary store that holds only the bronze behind the snapshot."""
        with tempfile.TemporaryDirectory(prefix="assay-verify-") as folder:
            home, published = Home.at(folder), self.published(snapshot)
            for sha256 in published:
                # File by file, so that nothing written to the scratch store can land in the real one.
                link = home.root / self.intact[sha256].relative_to(snapshot.home.root)
                link.parent.mkdir(parents=True, exist_ok=True)
                link.symlink_to(self.intact[sha256])
            bronze.append(home, [entry for entries in published.values() for entry in entries])
            yield home
