"""Answers, theses and reports, which are sentences that passed the gate, and what awaits a person."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import asdict
from datetime import date, datetime
from typing import Annotated, Literal

from pydantic import Field

from assay.evidence import gate
from assay.model.briefs import Brief
from assay.model.errors import AssayError
from assay.model.locator import Locator
from assay.model.questions import Query
from assay.model.sentences import Nature, Statement
from assay.research import queue as awaiting
from assay.research import reports as kept
from assay.research import status
from assay.research import theses as held
from assay.store.snapshot import Row
from assay.web.api.answering import Call, Found, Refused, operation
from assay.web.api.citing import Source
from assay.web.api.parameters import Asked, Name, Several, Words
from assay.web.api.shapes import Cited, Shape

Kind = Literal["failure", "warning", "drift", "quarantine", "match", "report", "edge", "figure"]
_OWN_ACCOUNT: Row = {"claim_class": None, "uncited_reason": "it is the store's account of itself"}


class Number(Shape):
    """A number in a sentence."""

    name: str
    """What it is."""
    value: float
    """Its value, unrounded."""
    unit: str
    """A currency code, `%` for a fraction, or a word such as `years`."""
    formula: str | None
    """Arithmetic on its operands' names, if it was computed."""
    operands: dict[str, "Number"]
    """What it was computed from."""
    reason: str | None
    """Whose assumption it is, if it is one."""


class Sentence(Cited):
    """A sentence that has passed the gate."""

    section: str | None = None
    """The heading of its section, in a thesis or a report."""
    label: str | None
    """What it is about, or its date."""
    text: str
    """Its words."""
    nature: Nature
    """An opinion is a model's reading of facts, and an assumption is a person's."""
    model: str | None
    """The language model that worded it."""
    quantities: list[Number]
    """Its numbers."""


def _sources(statements: Iterable[Row]) -> list[Source]:
    return [Source(c["locator"], c["citation"], c["url"], c["quote"]) for each in statements for c in each["citations"]]


def _sentence(statement: Row) -> Row:
    is_assumed = statement["claim_class"] == "assumption"
    reason = "it is an assumption" if is_assumed else "it was counted or computed by Assay, and no page prints it"
    return statement | {"sources": _sources([statement]), "uncited_reason": reason}


class Answered(Shape):
    answered: bool
    """False if the store has no answer. `queries` and `notes` then say what was tried."""
    queries: list[Query]
    """What was looked up, and with what result."""
    withheld: int
    """How many sentences the gate kept out."""


class OfQuestion(Asked):
    question: Words
    """A question about a company, a drug or a trial."""
    lexical: bool = False
    """Search pages with no model, which saves loading them."""


@operation(Sentence, Answered)
def ask(call: Call, asked: OfQuestion) -> Found:
    """Answer a question from the store, a row for each cited sentence, or say that it cannot."""
    answer = call.reader.ask(asked.question, lexical=asked.lexical)
    beside = {name: answer[name] for name in Answered.model_fields}
    return Found(list(map(_sentence, answer["sentences"])), list(answer["warnings"]), beside)


class Flagged(Shape):
    """Why a claim needs another look."""

    claim: str
    """The claim's id."""
    kind: str
    """What has befallen it."""
    about: str
    """The condition, or the piece of evidence."""
    reason: str | None
    """Assay's account, where no page can give one."""


class Thesis(Cited):
    """A thesis as it stands. It cites what raised its flags."""

    name: str
    """What `thesis` takes."""
    title: str | None
    """Its title."""
    company: str | None
    """Its company, as its author wrote it."""
    retired: bool
    """Whether it is no longer watched."""
    version: int
    """Its version, from 1."""
    valid_from: date
    """The day from which that version stands."""
    author: str
    """Who kept that version."""
    states: dict[str, str]
    """The state of each claim, by its id."""
    flags: list[Flagged]
    """What needs another look."""


@operation(Thesis, live=True)
def theses(call: Call, asked: Asked) -> Found:
    """Each thesis, by name, with the states of its claims and its flags."""
    rows = sorted(call.reader.theses(), key=lambda row: row["name"])
    for row in rows:
        row["sources"] = _sources(statement for flag in row["flags"] for statement in flag["statements"])
        row |= {"claim_class": "assumption", "uncited_reason": "no page has raised a flag. `thesis` cites its claims"}
    return Found(rows)


class Heading(Shape):
    """A section of a thesis or a report."""

    heading: str
    """What its rows have as their `section`."""
    notes: list[str]
    """Assay's account of its own work: a rule that was applied, or a source that is missing."""


class Outline(Shape):
    title: str
    """The title."""
    sections: list[Heading]
    """Every section, those with no sentence too."""
    withheld: int
    """How many sentences the gate kept out."""


def _of_brief(brief: Brief, **beside: object) -> Found:
    def sentence(heading: str, statement: Statement) -> Row:
        return _sentence(statement.model_dump()) | {"section": heading}

    rows = [sentence(section.heading, statement) for section in brief.sections for statement in section.statements]
    return Found(rows, list(brief.warnings), brief.model_dump(include=set(Outline.model_fields)) | beside)


class OfThesis(Asked):
    name: Name
    """A `name` that `theses` lists."""


@operation(Sentence, Outline, live=True)
def thesis(call: Call, asked: OfThesis) -> Found:
    """One thesis: its claims, their evidence and what has befallen them, a row for each sentence."""
    return _of_brief(held.brief(call.snapshot, asked.name))


class Decision(Shape):
    """A person's approval or rejection."""

    who: str
    """Who decided."""
    decided_at: datetime
    """When."""
    reason: str
    """Why."""


class Standing(Shape):
    report_id: str
    """It stands for these very sentences."""
    status: Literal["draft", "approved", "rejected"]
    """A report is a draft until a person decides."""
    decision: Decision | None
    """That decision."""
    author: str
    """Who drafted it."""
    made_at: datetime
    """When."""
    report_as_of: date
    """The day of which it speaks."""


class Report(Standing, Cited):
    """A report that has been kept."""

    title: str
    """Its title."""


class Opened(Standing, Outline):
    pass


@operation(Report, live=True)
def reports(call: Call, asked: Asked) -> Found:
    """The reports that have been kept, the latest first."""
    listed = {"claim_class": None, "uncited_reason": "`report` gives its sentences, each with its citations"}
    return Found([row | listed | {"report_as_of": row["as_of"]} for row in reversed(kept.listing(call.snapshot))])


class OfReport(Asked):
    report_id: Annotated[str, Field(pattern="^[0-9a-f]{10}$")]
    """A `report_id` that `reports` lists."""


@operation(Sentence, Opened, live=True)
def report(call: Call, asked: OfReport) -> Found:
    """One kept report, held to its sources again, a row for each sentence."""
    kind, opened, _ = kept.opened(call.snapshot, asked.report_id)
    if kind != "report":
        raise Refused(404, f"{asked.report_id} is a {kind}, and no report")
    return _of_brief(opened.brief, report_as_of=opened.brief.as_of, **opened.model_dump(exclude={"brief"}))


class Problem(Cited):
    """Something that the store lacks, or that failed."""

    kind: Literal["blocked", "unpublished", "rejected", "failure", "paused", "overdue", "gap"]
    """A check that blocks publishing, a file behind it, an unreadable file, a failed download, a source at rest,
    a report past its deadline, or anything else that is missing."""
    subject: str
    """The check, file, source or company."""
    detail: str
    """What is wrong."""


class Service(Shape):
    """An outside source."""

    source: str
    """Its name."""
    last_attempt: datetime
    """When it was last asked."""
    last_success: datetime | None
    """When it last answered."""


class Upkeep(Shape):
    published_at: datetime | None
    """When the snapshot was published."""
    sources: list[Service]
    """Every source that has been asked."""


@operation(Problem, Upkeep, live=True)
def health(call: Call, asked: Asked) -> Found:
    """What is blocked, failing, late or missing, the gravest kind first.

    Checks ignore `as_of`. Downloads and the inbox are told as they are now, whatever the two times.
    """
    found = status.status(call.snapshot.home, call.snapshot)
    rows = [dict(zip(("kind", "subject", "detail"), each, strict=True)) | _OWN_ACCOUNT for each in _problems(found)]
    return Found(rows, beside={name: found[name] for name in Upkeep.model_fields})


def _problems(found: Row) -> Iterator[tuple[str, str, str]]:
    yield from (("blocked", row["check"], row["failure"]) for row in found["blocked"])
    yield from (("unpublished", row["file"], "it waits behind a failed check") for row in found["unpublished"])
    yield from sorted(("rejected", row["file"], row["cause"]) for row in found["rejected"])
    yield from (("failure", row["source"], f"{row['url']}: {row['reason']}") for row in found["failures"])
    for row in found["paused"]:
        yield "paused", row["source"], row["reason"] + f", until {row['until']}" * bool(row["until"])
    for row in found["overdue"]:
        yield "overdue", row["company"], f"the {row['form']} for {row['period_end']} was due on {row['deadline']}"
    yield from sorted(("gap", row["subject"], row["gap"]) for row in found["gaps"])


class Item(Cited):
    """Something that awaits a person."""

    id: str
    """What `assay audit` takes."""
    kind: str
    """Such as a failed check, a quarantined row or a draft report."""
    subject: str
    """The file, source or company."""
    rule: str
    """The rule that raised it."""
    reason: str
    """Why it waits."""
    actions: list[str]
    """What a person can decide of it, in the workbench or with `assay audit`."""
    locator: str | None
    """Where it stands, which may be in a document that is not published."""
    text: str | None
    """What is said to stand there. It has not passed the gate."""


class OfQueue(Asked):
    kind: Annotated[list[Kind], Several] = Field([])
    """Only these kinds."""


@operation(Item, live=True)
def queue(call: Call, asked: OfQueue) -> Found:
    """The review queue. What stops data comes first."""
    items = awaiting.queue(call.snapshot.home, call.snapshot, call.snapshot.known_at)
    items = [item for item in items if not asked.kind or item.kind in asked.kind]
    sources = {}
    # The damage to a store may be the very thing that the queue has to tell of.
    with suppress(AssayError):
        places = [Locator.parse(item.locator) for item in items[asked.offset : asked.reach] if item.locator]
        for place, read in gate.read_all(call.snapshot, places).items():
            if not isinstance(read, AssayError):
                sources[str(place)] = [Source(str(place), gate.citation(*read), read[0]["source_url"])]
    return Found([asdict(item) | _OWN_ACCOUNT | {"sources": sources.get(item.locator or "", [])} for item in items])
