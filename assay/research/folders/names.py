"""Which folder is whose. A folder keeps its first name, since notes and links depend on it."""

import re
import unicodedata
from collections.abc import Collection, Iterable, Mapping
from itertools import count

from assay.research.folders.files import Owner
from assay.research.folders.subjects import Subject

_LONGEST = 60
_RESERVED = re.compile(r"(?i)con|prn|aux|nul|(com|lpt)\d")


def file_name(text: str) -> str:
    """One that is safe on Linux, macOS and Windows, and needs no quoting in a shell or a link."""
    plain = "".join(letter for letter in unicodedata.normalize("NFKD", text) if not unicodedata.combining(letter))
    name = "-".join(re.findall(r"[A-Za-z0-9]+", plain))[:_LONGEST].rstrip("-") or "unnamed"
    return f"{name}-1" if _RESERVED.fullmatch(name) else name


def place(subjects: Iterable[Subject], owners: Mapping[str, Owner], keys: Collection[str]) -> dict[str, Subject]:
    """Each subject by its folder. One whose owner is not among the store's `keys` passes to whoever has its name."""
    held = {owner.key: path for path, owner in owners.items()}
    orphans = {path: owner for path, owner in owners.items() if owner.key not in keys}
    taken, placed = {path.lower() for path in owners}, {}
    for subject in subjects:
        inherited = (p for p, owner in orphans.items() if p not in placed and subject.aliases & set(owner.names))
        stem = f"{subject.kind}/{file_name(subject.handle)}"
        free = (p for n in count(1) if (p := stem if n == 1 else f"{stem}-{n}").lower() not in taken)
        path = held.get(subject.key) or next(inherited, None) or next(free)
        taken.add(path.lower())
        placed[path] = subject
    return placed
