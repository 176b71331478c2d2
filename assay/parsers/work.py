"""A thesis, a review, a memo or another work, as Assay keeps it. Its one row is its body."""

import json
from collections.abc import Iterator

from assay.model.extraction import Extraction, Proposal
from assay.model.locator import Passage
from assay.model.metadata import Metadata
from assay.model.works import Work
from assay.parsers.content import Content
from assay.parsers.draft import Draft, Parser, Source


def read(content: Content, doc_id: str) -> Work:
    return Work.model_validate(content.json | {"doc_id": doc_id})


def _extraction(work: Work) -> Extraction | None:
    return Extraction.model_validate(work.body) if work.kind == "extraction" else None


def _recognises(content: Content) -> bool:
    # Works are read straight from bronze, so a malformed one must not get in.
    return content.has_keys("assay_work") and bool(_extraction(work := read(content, "")) or work)


def _parse(source: Source) -> Iterator[Draft]:
    work = read(source.content, source.file_id)
    draft = Draft(source, "work", Metadata(published=work.as_of))
    draft.title = f"{work.kind} {work.name}"
    draft.passages.append(Passage("r1", None, work.model_dump_json()))
    if extraction := _extraction(work):
        for proposal_id, offer in {offer.id_in(extraction.source_id): offer for offer in extraction.offers}.items():
            draft.add(
                Proposal,
                proposal_id=proposal_id,
                kind=offer.kind,
                source_id=extraction.source_id,
                page_no=offer.page_no,
                said=json.dumps(offer.said),
                proposed_by=work.author,
                proposed_at=work.made_at,
            )
    yield draft


PARSER = Parser("work", "1", _recognises, _parse)
