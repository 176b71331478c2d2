"""Reports: one payload, which is kept, approved by a person, and rendered in several forms."""

import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from typing import NamedTuple

from assay.evidence.lookup import find_company
from assay.evidence.sentences import Gate
from assay.model.briefs import Brief
from assay.model.errors import AssayError
from assay.model.reports import Report
from assay.model.sentences import Frozen
from assay.model.time import new_york_date, now
from assay.model.works import Kind, Work
from assay.research import theses
from assay.research.drafts import as_report, id_of
from assay.research.reports.company import on_company
from assay.store import works
from assay.store.rulings import Rulings
from assay.store.snapshot import Row, Snapshot

_RENDERED: tuple[Kind, ...] = ("report", "review", "memo")
# No CIK is written with a letter, and one of ten digits starts with a zero.
_ID = re.compile(r"(?!000\d{7}$)[0-9a-f]{10,64}")


class Body(Frozen):
    brief: Brief


class Opened(NamedTuple):
    kind: Kind
    report: Report
    has_lapsed: bool
    """Whether sentences that were kept fail the gate now, so that no approval can hold."""


def report(snapshot: Snapshot, subject: str, author: str, *, thesis: bool = False) -> Report:
    """Draft a report on a company, a thesis, or a kept review or memo. Or open a kept report, by its id."""
    if thesis:
        name, brief = f"thesis {subject}", theses.brief(snapshot, subject)
    elif _ID.fullmatch(subject.strip().lower()):
        work = _kept(snapshot, subject.strip().lower())
        if work.kind == "report":
            return _reopened(snapshot, work).report
        name, brief = f"{work.kind} {work.doc_id[:10]}", _held_to_sources(snapshot, work)
    else:
        company = find_company(snapshot, subject)
        name, brief = company["ticker"] or company["company_key"], on_company(snapshot, company)
    if brief.as_of > new_york_date(now()):
        raise AssayError(f"a report cannot speak for {brief.as_of}, which is still to come")
    name = f"{name} as of {brief.as_of}"
    held = {work.name: work for work in works.versions(snapshot.home, "report")}.get(name)
    if not held or _brief(held) != brief:
        held = works.keep(snapshot, "report", name, Body(brief=brief), author)
    return as_report(held, brief, Rulings(snapshot.home, snapshot.known_at))


def listing(snapshot: Snapshot) -> list[Row]:
    rulings = Rulings(snapshot.home, snapshot.known_at)
    kept = works.versions(snapshot.home, "report", snapshot.as_of, snapshot.known_at)
    reports = (as_report(work, _brief(work), rulings) for work in kept)
    return [each.model_dump(exclude={"brief"}) | each.brief.model_dump(include={"title", "as_of"}) for each in reports]


def opened(snapshot: Snapshot, work_id: str) -> Opened:
    """A kept report, review or memo, held to its sources again. Nothing is drafted."""
    if not re.fullmatch("[0-9a-f]{10,64}", work_id):
        raise AssayError(f"{work_id!r} is not the id of a report, a review or a memo")
    return _reopened(snapshot, _kept(snapshot, work_id))


def undrafted(snapshot: Snapshot) -> Iterator[Row]:
    """The kept reviews and memos, of each of which a report can be drafted. A damaged one must not hide the others."""
    for kind in _RENDERED[1:]:
        for work in works.versions(snapshot.home, kind, snapshot.as_of, snapshot.known_at):
            with suppress(AssayError):
                about = _brief(work).model_dump(include={"title", "as_of"})
                yield about | {"report_id": id_of(work), "kind": kind, "author": work.author, "made_at": work.made_at}


def _brief(work: Work) -> Brief:
    try:
        return Brief.model_validate(work.body.get("brief"))
    except ValueError:
        raise AssayError(f"the {work.kind} {work.doc_id} is damaged. `assay withdraw` takes it out of use") from None


def _kept(snapshot: Snapshot, start: str) -> Work:
    for kind in _RENDERED:
        for work in reversed(works.versions(snapshot.home, kind, snapshot.as_of, snapshot.known_at)):
            # A review shows only its seal.
            if work.doc_id.startswith(start) or (kind == "review" and str(work.body.get("seal")).startswith(start)):
                return work
    raise AssayError(f"no report, review or memo {start} was kept by {snapshot.as_of}. `assay report` lists reports")


def _reopened(snapshot: Snapshot, work: Work) -> Opened:
    """An approval is of these very sentences, so it lapses if one of them no longer passes."""
    brief = _held_to_sources(snapshot, work)
    held = as_report(work, brief, Rulings(snapshot.home, snapshot.known_at))
    if (has_lapsed := brief.withheld > _brief(work).withheld) and held.status == "approved":
        held = held.model_copy(update={"status": "draft", "decision": None})
    return Opened(work.kind, held, has_lapsed)


def _held_to_sources(snapshot: Snapshot, work: Work) -> Brief:
    """A source may since have been withdrawn or corrected, and anyone can import a file that claims to be a work."""
    brief = _brief(work)
    with snapshot.on_day(brief.as_of) as then:
        gate = Gate(then, f"report {work.doc_id}")
        # All at once, since reading many places costs little more than reading one.
        passed = iter(gate.sift(brief.statements()))
    sections = tuple(
        each.model_copy(update={"statements": tuple(filter(None, islice(passed, len(each.statements))))})
        for each in brief.sections
    )
    lapsed = [f"Sentences that passed the gate when this was written, and fail it now: {len(gate.withheld)}."]
    return brief.model_copy(
        update={
            "sections": sections,
            "withheld": brief.withheld + len(gate.withheld),
            "warnings": (*lapsed * bool(gate.withheld), *brief.warnings),
        }
    )
