"""The seal: made before any writing, and checked at any time after."""

import hashlib
import json
from collections.abc import Iterator
from datetime import datetime

from assay.model.errors import AssayError
from assay.model.works import Work
from assay.research.review.deliberation import deliberate
from assay.research.review.shapes import Check, Review, Seal, Sealed
from assay.research.review.write_up import finding_heading
from assay.store import bronze, works
from assay.store.home import Home
from assay.store.snapshot import Snapshot

_SHORTEST = 8


def seal_of(sealed: Sealed) -> Seal:
    plain = sealed.model_dump(mode="json", exclude_defaults=True)
    content = json.dumps(plain, sort_keys=True, separators=(",", ":"))
    return Seal(sha256=_hash(content), content=content)


def find_seal(home: Home, text: str) -> Work:
    """By its hash, or the start of that."""
    start, held = text.strip().lower(), works.versions(home, "seal")
    if len(start) < _SHORTEST:
        raise AssayError(f"give at least the first {_SHORTEST} characters of the seal")
    found = sorted((work for work in held if work.name.startswith(start)), key=lambda work: work.made_at)
    if not found:
        raise AssayError(f"there is no seal {text!r} in this store. `assay review --seals` lists them")
    if len({work.name for work in found}) > 1:
        raise AssayError(f"several seals start with {text!r}. Give more of it")
    return found[0]


def opened(seal: Work) -> Sealed:
    try:
        content = Seal.model_validate(seal.body).content
        if _hash(content) != seal.name:
            raise AssayError(f"the seal {seal.name} does not match its content")
        return Sealed.model_validate_json(content)
    except ValueError:
        raise AssayError(f"the seal {seal.name} is malformed") from None


def check(home: Home, text: str) -> list[Check]:
    seal = find_seal(home, text)
    actual = _hash(str(seal.body.get("content")))
    holds = actual == seal.name == seal.body.get("sha256")
    hashed = Check(check="hash", passed=holds, detail=f"the content of document {seal.doc_id} hashes to {actual}")
    if not holds:
        return [hashed]
    sealed = opened(seal)
    written = [work for work in works.versions(home, "review") if work.body.get("seal") == seal.name]
    unwritten = [Check(check="write-up", passed=False, detail="no review in this store bears this seal")]
    checked = [each for work in written for each in _write_up(home, seal, sealed, work)]
    return [hashed, *(checked or unwritten), _reproduced(home, sealed)]


def _write_up(home: Home, seal: Work, sealed: Sealed, written: Work) -> Iterator[Check]:
    # A work says itself when it was made. The ledger's time is the store's.
    first, then = (_received(home, work) for work in (seal, written))
    detail = f"bronze received the seal at {first.isoformat()}, and review {written.doc_id} at {then.isoformat()}"
    yield Check(check="order", passed=first < then and seal.made_at < written.made_at, detail=detail)
    fault = _departure(sealed, written)
    follows = "has the sealed companies, findings, needle and rulings"
    yield Check(check="write-up", passed=not fault, detail=f"review {written.doc_id} {fault or follows}")


def _departure(sealed: Sealed, written: Work) -> str | None:
    try:
        review = Review.model_validate(written.body)
    except ValueError:
        return "is malformed"
    verdicts = {ruling.verdict.finding_id: ruling.verdict for ruling in sealed.rulings}
    if (review.top, review.findings, review.needle) != (sealed.top, sealed.findings, sealed.needle):
        return "does not have the sealed ranking"
    if review.rulings != tuple(verdicts.values()):
        return "does not have the sealed rulings"
    sections = [section for section in review.brief.sections if section.heading[:1].isdigit()]
    due = [verdicts[finding_id] for finding_id in sealed.findings]
    if [section.heading for section in sections] != [finding_heading(n, each) for n, each in enumerate(due, 1)]:
        return "does not write up the sealed findings in their order"
    for section, verdict in zip(sections, due, strict=True):
        told = [statement for statement in section.statements if not statement.label]
        if any(verdict.locator not in (None, *statement.locators) for statement in told):
            return f"does not cite {verdict.locator} under {section.heading!r}"
    return None


def _reproduced(home: Home, sealed: Sealed) -> Check:
    if sealed.models:
        detail = f"{', '.join(sealed.models)} ruled, and a model's rulings cannot be computed again"
        return Check(check="ranking", passed=None, detail=detail)
    with Snapshot(home, sealed.as_of, sealed.known_at) as snapshot:
        companies = snapshot.rows("FROM gold.companies WHERE company_key IN ?", [list(sealed.companies)])
        again = deliberate(snapshot, companies) if companies else None
    same = again is not None and _decisions(again) == _decisions(sealed)
    times = f"--as-of {sealed.as_of} --known-at {sealed.known_at.isoformat()}"
    outcome = "the same ranking and rulings" if same else "another ranking, or other rulings"
    return Check(check="ranking", passed=same, detail=f"this release's rules give {outcome} at {times}")


def _decisions(sealed: Sealed) -> tuple[object, ...]:
    return sealed.top, sealed.findings, sealed.needle, [ruling.verdict for ruling in sealed.rulings]


def _received(home: Home, work: Work) -> datetime:
    return next(
        entries[0].retrieved_at for entries in bronze.ledger(home).values() if entries[0].file_id == work.doc_id
    )


def _hash(content: str) -> str:
    return hashlib.sha256(content.encode()).hexdigest()
