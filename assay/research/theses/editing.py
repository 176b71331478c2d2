"""Changes that commands make to a thesis. Evidence that fails the gate is refused before anything is written."""

from collections.abc import Callable
from datetime import date, timedelta

from assay.evidence.sentences import Gate
from assay.model.errors import AssayError
from assay.model.theses import Claim, Condition, Evidence, Thesis
from assay.research.theses import conditions, files, versions
from assay.research.theses.evidence import as_cited, pinned
from assay.research.theses.versions import Version
from assay.store.snapshot import Snapshot


def add_claim(snapshot: Snapshot, name: str, claim: Claim, author: str) -> Version:
    for condition in claim.conditions:
        if condition.test == "quiet":
            conditions.sought(condition.what)
    claim = claim.model_copy(update={"author": author, "made_on": snapshot.as_of})

    def added(thesis: Thesis) -> tuple[Claim, ...]:
        if any(other.id == claim.id for other in thesis.claims):
            raise AssayError(f"{thesis.name} has a claim {claim.id} already. Give another --id")
        return (*thesis.claims, claim)

    return _edit(snapshot, name, author, added)


def add_evidence(snapshot: Snapshot, name: str, claim_id: str, piece: Evidence, against: bool, author: str) -> Version:
    remarks: dict[str, str] = {}

    def added(thesis: Thesis) -> tuple[Claim, ...]:
        claim, gate = _claim(thesis, claim_id), Gate(snapshot, f"thesis {thesis.name}")
        if not (said := gate.admit([as_cited(piece, thesis.company, snapshot)])):
            [withheld] = gate.withheld
            nearest = f". The source has: {withheld.page_says}" if withheld.page_says else ""
            raise AssayError(f"not added: {withheld.reason}{nearest}")
        remarks[piece.finding or ""] = said[0].text
        new = pinned(piece, thesis.company, snapshot).model_copy(update={"added_by": author})
        if any(old.key == new.key for *_, old in claim.evidence()):
            raise AssayError(f"the claim {claim.id} has this evidence already")
        side = "against" if against else "supporting"
        return _with(thesis, claim.model_copy(update={side: (*getattr(claim, side), new)}))

    return _edit(snapshot, name, author, added, remarks)


def review(snapshot: Snapshot, name: str, claim_id: str, confidence: float | None, author: str) -> Version:
    today = snapshot.as_of

    def reviewed(thesis: Thesis) -> tuple[Claim, ...]:
        claim = _claim(thesis, claim_id)
        # The file may leave `made_on` to the first version.
        kept = (old for each in versions.history(snapshot).get(thesis.name, []) for old in each.thesis.claims)
        made_on = claim.made_on or next((old.made_on for old in kept if old.id == claim.id), None)
        last = claim.reviewed_on or made_on or today
        due = tuple(_next_review(each, last, today) if each.test == "review" else each for each in claim.conditions)
        update = {"reviewed_on": today, "conditions": due} | ({} if confidence is None else {"confidence": confidence})
        return _with(thesis, claim.model_copy(update=update))

    return _edit(snapshot, name, author, reviewed)


def _next_review(due: Condition, last: date, today: date) -> Condition:
    """As long after this review as it was due after the last. An earlier date never replaces a later one."""
    span = min(max(due.day - last, timedelta(days=1)), date.max - today)
    return Condition.parse(f"review by {today + span}") if today + span > due.day else due


def restore(snapshot: Snapshot, name: str, number: int | None, author: str) -> Version:
    """Put a version, by default the last, back in the file, and watch it again."""
    kept = versions.history(snapshot)[versions.named(snapshot, name).thesis.name]
    if number and number > len(kept):
        raise AssayError(f"its last version is {len(kept)}")
    return versions.save(snapshot, kept[(number or 0) - 1].thesis.model_copy(update={"retired": False}), author)


def _edit(
    snapshot: Snapshot,
    name: str,
    author: str,
    edited: Callable[[Thesis], tuple[Claim, ...]],
    remarks: dict[str, str] | None = None,
) -> Version:
    home, name = snapshot.home, versions.safe(name)
    with versions.locked(home):
        if not (path := files.path_of(home, name)).exists():
            versions.named(snapshot, name)
            raise AssayError(f"{path} is gone. `assay thesis restore {name}` brings it back")
        thesis = files.read(path)
        thesis = thesis.model_copy(update={"claims": edited(thesis)})
        # The file holds every later edit too, which must not slip into an earlier day.
        day = max([snapshot.as_of, *(version.work.as_of for version in versions.history(snapshot).get(name, [])[-1:])])
        with Snapshot(home, day) as later:
            return versions.save(later, thesis, author, remarks)


def _claim(thesis: Thesis, claim_id: str) -> Claim:
    claims = {claim.id: claim for claim in thesis.claims}
    if not (claim := claims.get(versions.safe(claim_id))):
        raise AssayError(f"{thesis.name} has no claim {claim_id!r}. It has {', '.join(claims) or 'none'}")
    return claim


def _with(thesis: Thesis, claim: Claim) -> tuple[Claim, ...]:
    return tuple(claim if other.id == claim.id else other for other in thesis.claims)
