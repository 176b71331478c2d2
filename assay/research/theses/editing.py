"""Changes that commands make to a thesis. Evidence that fails the gate is refused before anything is written."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from datetime import timedelta
from typing import Any

from assay.evidence.lookup import find_company
from assay.evidence.sentences import Gate
from assay.model.conditions import Condition
from assay.model.errors import AssayError
from assay.model.sentences import Statement
from assay.model.theses import Claim, Evidence, Thesis
from assay.research.coverage import ABSENT
from assay.research.findings import findings
from assay.research.theses import conditions, files, readings, versions
from assay.research.theses.evidence import as_cited
from assay.research.theses.versions import Version
from assay.store.snapshot import Snapshot

_NEEDLES = 3
_RECENT, _A_QUARTER = timedelta(days=365), timedelta(days=91)
# For each claim to start from: its words, the conditions to try, and the detectors whose findings speak against it.
_SEEDS = {
    "funded": (
        "{} can fund its plans without raising money on poor terms.",
        ["cash_runway_years >= {runway:g}", "verdict is not danger", "no new going_concern_doubt"],
        ["danger_zone"],
    ),
    "growth": ("{}'s revenue keeps growing.", ["revenue growth > 0%"], ["policy"]),
    "accounts": (
        "{}'s reported numbers can be taken at face value.",
        ["no new restatement", "no new reserves", "no new working_capital"],
        ["restatements", "reserves", "working_capital", "segments"],
    ),
    "pipeline": (
        "{}'s pipeline keeps to its timetable.",
        ["no new trial_termination", "no new trial_slip"],
        ["trials"],
    ),
    "risks": (
        "{} has disclosed nothing that changes the case.",
        ["review by {review}"],
        ["drift", "footnotes", "calls"],
    ),
}
_MEASURES = {"funded": ("cash_runway_years", "liquidity"), "growth": ("revenue",)}


def start(snapshot: Snapshot, company: str, name: str | None, author: str) -> Version:
    """A thesis with the claims that the store can watch for a company, and the evidence that it has on them."""
    subject = readings.Subject(row := find_company(snapshot, company))
    name = versions.safe(name or str(subject))
    with versions.locked(snapshot.home):
        if name in versions.history(snapshot) or name in files.listed(snapshot.home):
            raise AssayError(f"there is a thesis {name} already. Give another --name")
        handle = row["ticker"] or row["company_key"]
        claims = tuple(_seeded(snapshot, subject, handle, author))
        return versions.save(snapshot, Thesis(name=name, title=row["company"], company=handle, claims=claims), author)


def _seeded(snapshot: Snapshot, subject: readings.Subject, company: str, author: str) -> Iterator[Claim]:
    setting, gate = conditions.Setting(snapshot, company, lambda: snapshot), Gate(snapshot, "thesis")
    blanks = {"runway": snapshot.settings["runway_years"], "review": snapshot.as_of + _A_QUARTER}

    def passes(piece: Evidence) -> bool:
        with suppress(AssayError):
            return isinstance(gate.judge(as_cited(piece, company, snapshot)), Statement)
        return False

    for name, (text, tried, detectors) in _SEEDS.items():
        wanted = [Condition.parse(words.format(**blanks)) for words in tried]
        states = {each: conditions.check(each, setting).state for each in [*wanted, *_ahead(snapshot, subject, name)]}
        if not (decided := {each: state for each, state in states.items() if state != "unknown"}):
            continue
        measures = tuple(filter(passes, (Evidence(measure=measure) for measure in _MEASURES.get(name, ()))))
        needles = [
            Evidence(finding=row["finding_id"])
            for row in findings(snapshot, company, detectors, limit=4 * _NEEDLES)
            if row["kind"] not in (*ABSENT, "danger_zone_exit") and row["published_at"] > snapshot.as_of - _RECENT
        ]
        sides = ((), measures) if "broken" in decided.values() else (measures, ())
        against = (*sides[1], *list(filter(passes, needles))[:_NEEDLES])
        # Dated one by one, so that they stay as they are if the claim is back-dated.
        dated: dict[str, Any] = {
            side: [piece.model_copy(update={"added_on": snapshot.as_of}) for piece in pieces]
            for side, pieces in (("for", sides[0]), ("against", against))
        }
        yield Claim(
            id=name,
            text=text.format(subject),
            conditions=tuple(decided),
            author=author,
            made_on=snapshot.as_of,
            origin="Assay's template, with findings chosen by detector and rank",
            **dated,
        )


def _ahead(snapshot: Snapshot, subject: readings.Subject, claim: str) -> Iterator[Condition]:
    """The next dates that the company or the FDA has given."""
    for row in snapshot.rows(
        """FROM gold.fact_catalyst WHERE $3 AND company_key = $1 AND latest_date >= $2 AND basis IN ('agency', 'guidance')
           ORDER BY confidence DESC, latest_date, catalyst_id LIMIT 3""",
        [subject.company_key, snapshot.as_of, claim == "pipeline"],
    ):
        yield Condition.parse(f"catalyst {row['catalyst_id']} by {row['latest_date']}")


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
    piece = piece.model_copy(update={"added_by": author, "added_on": snapshot.as_of})

    def added(thesis: Thesis) -> tuple[Claim, ...]:
        claim, gate = _claim(thesis, claim_id), Gate(snapshot, f"thesis {thesis.name}")
        if not gate.admit([as_cited(piece, thesis.company, snapshot)]):
            [withheld] = gate.withheld
            nearest = f". The source has: {withheld.page_says}" if withheld.page_says else ""
            raise AssayError(f"not added: {withheld.reason}{nearest}")
        # A measure with no period says another thing on another day.
        is_fixed = not piece.measure or piece.period
        if any(old.key == piece.key and (is_fixed or old.added_on == piece.added_on) for *_, old in claim.evidence()):
            raise AssayError(f"the claim {claim.id} has this evidence already")
        side = "against" if against else "supporting"
        return _with(thesis, claim.model_copy(update={side: (*getattr(claim, side), piece)}))

    return _edit(snapshot, name, author, added)


def review(snapshot: Snapshot, name: str, claim_id: str, confidence: float | None, author: str) -> Version:
    update = {"reviewed_on": snapshot.as_of} | ({} if confidence is None else {"confidence": confidence})
    return _edit(snapshot, name, author, lambda it: _with(it, _claim(it, claim_id).model_copy(update=update)))


def restore(snapshot: Snapshot, name: str, number: int | None, author: str) -> Version:
    """Put a version, by default the last, back in the file, and watch it again."""
    kept = versions.history(snapshot)[versions.named(snapshot, name).thesis.name]
    if number and number > len(kept):
        raise AssayError(f"its last version is {len(kept)}")
    return versions.save(snapshot, kept[(number or 0) - 1].thesis.model_copy(update={"retired": False}), author)


def _edit(snapshot: Snapshot, name: str, author: str, edited: Callable[[Thesis], tuple[Claim, ...]]) -> Version:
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
            return versions.save(later, thesis, author)


def _claim(thesis: Thesis, claim_id: str) -> Claim:
    claims = {claim.id: claim for claim in thesis.claims}
    if not (claim := claims.get(versions.safe(claim_id))):
        raise AssayError(f"{thesis.name} has no claim {claim_id!r}. It has {', '.join(claims) or 'none'}")
    return claim


def _with(thesis: Thesis, claim: Claim) -> tuple[Claim, ...]:
    return tuple(claim if other.id == claim.id else other for other in thesis.claims)
