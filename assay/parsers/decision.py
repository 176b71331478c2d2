"""A person's decision, as `assay audit` writes it. It takes effect when the file that it is about is read."""

import json
from collections.abc import Iterator

from assay.model.decisions import Decision
from assay.model.extraction import SettledFigure
from assay.model.identity import Override
from assay.model.locator import Passage
from assay.model.metadata import Metadata
from assay.model.parsed import Decided
from assay.model.time import new_york_date
from assay.parsers.content import Content
from assay.parsers.draft import Draft, Parser, Source


def read(content: Content, doc_id: str) -> Decision:
    return Decision.model_validate(content.json | {"doc_id": doc_id})


def _recognises(content: Content) -> bool:
    # Every run reads every decision, so a malformed one must not get into bronze.
    return content.has_keys("assay_decision") and bool(read(content, ""))


def _parse(source: Source) -> Iterator[Draft]:
    decision = read(source.content, source.file_id)
    draft = Draft(source, "decision", Metadata(published=new_york_date(decision.decided_at)))
    draft.passages.append(Passage(decision.locator.part, None, decision.as_text()[0]))
    said = decision.model_dump(include={"action", "target", "who", "decided_at", "reason"})
    draft.add(Decided, locator=str(decision.locator), **said)
    if decision.match:
        name, company = decision.match
        kind = "company" if decision.action == "accept" else "not company"
        draft.add(Override, name=name, kind=kind, target=company, locator=str(decision.locator))
    if decision.figure and decision.action in ("accept", "correct"):
        draft.add(SettledFigure, said=json.dumps(decision.figure), quote=decision.figure_text)
    yield draft


PARSER = Parser("decision", "1", _recognises, _parse)
