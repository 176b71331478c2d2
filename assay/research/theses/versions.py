"""The kept versions of theses. Each is valid from the day for which it speaks, and none is ever changed."""

import logging
from dataclasses import dataclass, field
from datetime import date
from operator import attrgetter
from typing import NamedTuple

from filelock import BaseFileLock, FileLock

from assay.model.errors import AssayError
from assay.model.theses import Claim, Evidence, Thesis, slug
from assay.model.time import new_york_date, now
from assay.model.works import Work
from assay.research.theses import files
from assay.store import works
from assay.store.home import Home
from assay.store.snapshot import Snapshot


class Version(NamedTuple):
    number: int
    work: Work
    thesis: Thesis


@dataclass
class Pickup:
    kept: list[Version] = field(default_factory=list)
    rejected: list[dict[str, str]] = field(default_factory=list)
    """Each `file` that is broken, and the `cause`. Its last version stands."""


def history(snapshot: Snapshot) -> dict[str, list[Version]]:
    """Each thesis's versions that the store held at the snapshot's moment, in the order in which they were kept."""
    found: dict[str, list[Version]] = {}
    for work in sorted(works.versions(snapshot.home, "thesis", known_at=snapshot.known_at), key=attrgetter("made_at")):
        try:
            thesis = Thesis.model_validate(work.body)
        except ValueError as error:
            # Anybody can import a document that calls itself a thesis.
            logging.getLogger("assay").warning("%s is no thesis: %s", work.doc_id, files.complaint(error))
            continue
        earlier = found.setdefault(thesis.name, [])
        earlier.append(Version(len(earlier) + 1, work, thesis))
    return found


def standing(snapshot: Snapshot) -> dict[str, Version]:
    """A version stands from its day on, and so a back-dated one replaces all that were kept before it."""
    every = (version for _, versions in sorted(history(snapshot).items()) for version in versions)
    return {version.thesis.name: version for version in every if version.work.as_of <= snapshot.as_of}


def named(snapshot: Snapshot, name: str) -> Version:
    if version := standing(snapshot).get(name := safe(name)):
        return version
    if later := (held := history(snapshot)).get(name):
        raise AssayError(
            f"the thesis {name} begins on {min(version.work.as_of for version in later)}. "
            f"`assay thesis save {name} --as-of {snapshot.as_of}` back-dates it"
        )
    if not snapshot.known_at and name in files.listed(snapshot.home):
        raise AssayError(f"no version of {name} has been kept yet. Run `assay thesis save`")
    raise AssayError(
        f"there is no thesis {name}. "
        + (f"Choose from {', '.join(sorted(held))}" if held else "`assay thesis new` starts one")
    )


def safe(name: str) -> str:
    try:
        return slug(name.removesuffix(".toml"))
    except ValueError as error:
        raise AssayError(str(error)) from None


def save(snapshot: Snapshot, thesis: Thesis, author: str, remarks: dict[str, str] | None = None) -> Version:
    """Write a thesis's file, and keep it as a version that speaks for the snapshot's date, unless that one stands.

    Edits that the file already had are kept first. Raises AssayError, and writes nothing, if the file is broken.
    """
    with locked(snapshot.home):
        _furnish(snapshot)
        if (path := files.path_of(snapshot.home, thesis.name)).exists() and is_edited(snapshot, thesis.name):
            _keep(snapshot, files.read(path), author)
        files.write(snapshot.home, thesis, remarks)
        return _keep(snapshot, thesis, author) or named(snapshot, thesis.name)


def pick_up(snapshot: Snapshot, author: str | None = None, name: str | None = None) -> Pickup:
    """Keep a version of each file that was edited, and retire each thesis whose file is gone.

    With no `author`, an edit is put down to the file's owner.
    """
    home, pickup = snapshot.home, Pickup()
    if not (name or home.theses.exists() or history(snapshot)):
        return pickup
    with locked(home):
        _furnish(snapshot)
        held, present = standing(snapshot), files.listed(home)
        for each in [name] if name else sorted(held.keys() | present.keys()):
            try:
                if each in present:
                    path = files.path_of(home, each)
                    kept = _keep(snapshot, files.read(path), author or files.owner(path))
                else:
                    retired = named(snapshot, each).thesis.model_copy(update={"retired": True})
                    kept = _keep(snapshot, retired, author or files.owner(home.theses))
            except AssayError as error:
                path = present.get(each, [home.theses / f"{each}.toml"])[0]
                pickup.rejected.append({"file": str(path), "cause": str(error).removeprefix(f"{path}: ")})
            else:
                pickup.kept += [kept] if kept else []
    return pickup


def is_edited(snapshot: Snapshot, name: str) -> bool:
    """Whether the file says anything that the last version kept does not. Raises AssayError if it is broken."""
    versions, path = history(snapshot).get(name), files.path_of(snapshot.home, name)
    if not versions or not path.exists():
        return path.exists() or bool(versions and not versions[-1].thesis.retired)
    last = versions[-1]
    return _stamped(files.read(path), last.thesis, "anybody", date.max) != last.thesis


def unkept(snapshot: Snapshot, *names: str) -> dict[str, str]:
    """A note on each thesis whose file is not its last version. Files have no history, so a past moment has none."""
    notes = {}
    for name in () if snapshot.known_at else names or sorted({*history(snapshot), *files.listed(snapshot.home)}):
        try:
            if snapshot.home.theses.exists() and is_edited(snapshot, name):
                notes[name] = f"{files.path_of(snapshot.home, name)} has changed, and `assay thesis save` applies that"
        except AssayError as error:
            notes[name] = str(error)
    return notes


def locked(home: Home) -> BaseFileLock:
    return FileLock(home.logs / "theses.lock", is_singleton=True)


def _furnish(snapshot: Snapshot) -> None:
    """A store that was rebuilt from bronze has no folder of theses, and yet nobody has retired them."""
    for *_, last in () if snapshot.home.theses.exists() else history(snapshot).values():
        if not last.thesis.retired:
            files.write(snapshot.home, last.thesis)


def _keep(snapshot: Snapshot, thesis: Thesis, author: str) -> Version | None:
    versions, day = history(snapshot).get(thesis.name, []), min(snapshot.as_of, new_york_date(now()))
    before = next((version for version in reversed(versions) if version.work.as_of <= day), None)
    thesis = _stamped(thesis, before and before.thesis, author, day)
    if before and before == versions[-1] and before.thesis == thesis:
        return None
    # A thesis that was written down late begins with its first claim.
    begun = day if versions else min([day, *(claim.made_on or day for claim in thesis.claims)])
    with Snapshot(snapshot.home, begun) as then:
        return Version(len(versions) + 1, works.keep(then, "thesis", thesis.name, thesis, author), thesis)


def _stamped(thesis: Thesis, before: Thesis | None, author: str, day: date) -> Thesis:
    """Provenance that a file leaves out is that of the version before, or else this author's on this day."""
    earlier = {claim.id: claim for claim in before.claims} if before else {}

    def stamp(claim: Claim) -> Claim:
        was = earlier.get(claim.id, claim)
        made_on, by = claim.made_on or was.made_on or day, claim.author or was.author or author
        known = {evidence.key: evidence for *_, evidence in was.evidence()}
        adder, added = (author, day) if claim.id in earlier else (by, made_on)

        def dated(evidence: Evidence) -> Evidence:
            same = known.get(evidence.key, evidence)
            update = {"added_by": evidence.added_by or same.added_by or adder}
            return evidence.model_copy(update=update | {"added_on": evidence.added_on or same.added_on or added})

        sides = {side: tuple(map(dated, getattr(claim, side))) for side in ("supporting", "against")}
        return claim.model_copy(update={"author": by, "made_on": made_on, **sides})

    return thesis.model_copy(update={"claims": tuple(map(stamp, thesis.claims))})
