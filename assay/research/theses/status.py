"""How theses stand, and how they came to: as a list, as a brief, and version by version."""

from collections import Counter
from collections.abc import Iterator
from contextlib import suppress

from assay.evidence.lookup import find_company
from assay.evidence.sentences import Gate
from assay.model.briefs import Brief, Section
from assay.model.errors import AssayError
from assay.model.theses import Claim, Thesis
from assay.research.theses import versions
from assay.research.theses.appraisal import Appraisal, Appraised, appraise, assumed
from assay.store.snapshot import Row, Snapshot


def listing(snapshot: Snapshot) -> list[Row]:
    rows = []
    for appraisal in appraise(snapshot, versions.standing(snapshot).values()):
        number, work, thesis = appraisal.version
        rows.append(
            thesis.model_dump(include={"name", "title", "company", "retired"})
            | {"version": number, "valid_from": work.as_of, "author": work.author, "claims": len(thesis.claims)}
            | {"states": {each.claim.id: each.state for each in appraisal.claims}}
            | {"flags": [flag.model_dump(mode="json") for flag in appraisal.flags]}
        )
    return rows


def brief(snapshot: Snapshot, name: str) -> Brief:
    [appraisal] = appraise(snapshot, [versions.named(snapshot, name)])
    return _brief(snapshot, appraisal)


def of_company(snapshot: Snapshot, company_key: str) -> list[Brief]:
    """The status of each thesis on a company, but for those that are retired."""
    on_it = []
    for version in versions.standing(snapshot).values():
        with suppress(AssayError):
            company = version.thesis.company and find_company(snapshot, version.thesis.company)
            on_it += [version] if company and company["company_key"] == company_key else []
    return [_brief(snapshot, each) for each in appraise(snapshot, [v for v in on_it if not v.thesis.retired])]


def tally(states: dict[str, str]) -> str:
    return ", ".join(f"{state} {count}" for state, count in Counter(states.values()).most_common()) or "no claims"


def _brief(snapshot: Snapshot, appraisal: Appraisal) -> Brief:
    number, work, thesis = appraisal.version
    warnings = ["This thesis is retired, and no longer watched."] * thesis.retired
    warnings += versions.unkept(snapshot, thesis.name).values()
    warnings += [f"Claim {flag.claim}, {flag}" for flag in appraisal.flags]
    notes = (
        f"Claims: {tally({each.claim.id: each.state for each in appraisal.claims})}.",
        f"Version {number} of {thesis.name}, valid from {work.as_of}, kept by {work.author} on {work.made_at:%F}.",
    )
    return Brief(
        kind="thesis",
        title=f"Thesis: {thesis.title or thesis.name}",
        as_of=snapshot.as_of,
        known_at=snapshot.known_at,
        sections=(Section(heading="Status", notes=notes), *map(_section, appraisal.claims)),
        warnings=tuple(warnings),
        withheld=appraisal.withheld,
    )


def _section(found: Appraised) -> Section:
    claim = found.claim
    provenance = f"Made by {claim.author} on {claim.made_on}" + f", from {claim.origin}" * bool(claim.origin)
    provenance += f", and reviewed on {claim.reviewed_on}" * bool(claim.reviewed_on)
    confidence = "none stated" if claim.confidence is None else f"{claim.confidence:.0%}"
    notes = (f"{provenance}. Confidence: {confidence}.", *found.notes)
    return Section(heading=f"Claim {claim.id}: {found.state}", statements=tuple(found.statements), notes=notes)


def history(snapshot: Snapshot, name: str) -> list[Row]:
    """Each version that was valid by the snapshot's date, with what it changed."""
    name = versions.named(snapshot, name).thesis.name
    gate, before, rows = Gate(snapshot, f"history of thesis {name}"), Thesis(name=name), []
    for number, work, thesis in versions.history(snapshot)[name]:
        if work.as_of <= snapshot.as_of:
            rows.append(
                {"version": number, "valid_from": work.as_of, "recorded_at": work.made_at, "author": work.author}
                | {"doc_id": work.doc_id, "changes": list(_changes(before, thesis, gate))}
            )
            before = thesis
    return rows


def _changes(old: Thesis, new: Thesis, gate: Gate) -> Iterator[Row]:
    def fields(thesis: Thesis) -> dict[tuple[str | None, str, str], object]:
        found: dict[tuple[str | None, str, str], object] = {
            (None, name, ""): getattr(thesis, name) or None for name in ("title", "company", "retired")
        }
        return found | {(claim.id, *key): value for claim in thesis.claims for key, value in _fields(claim, gate)}

    before, after = fields(old), fields(new)
    claims = [None, *dict.fromkeys(claim.id for claim in (*new.claims, *old.claims))]
    for key in sorted(before | after, key=lambda key: claims.index(key[0])):
        if before.get(key) != after.get(key):
            yield {"claim": key[0], "field": key[1], "before": before.get(key), "after": after.get(key)}


def _fields(claim: Claim, gate: Gate) -> Iterator[tuple[tuple[str, str], object]]:
    def words(text: str) -> str:
        return next((statement.text for statement in gate.admit([assumed(text, claim)])), "(withheld)")

    yield ("text", ""), words(claim.text)
    for name in ("confidence", "author", "made_on", "origin", "reviewed_on"):
        yield (name, ""), getattr(claim, name)
    yield from ((("condition", str(condition)), str(condition)) for condition in claim.conditions)
    for side, _, piece in claim.evidence():
        note = f": {words(piece.note)}" if piece.note else ""
        yield (f"evidence {side}", piece.key), f"{piece}, added by {piece.added_by} on {piece.added_on}{note}"
