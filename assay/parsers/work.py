"""A thesis, a review, a memo or another work, as Assay keeps it. Its one row is its body."""

from collections.abc import Iterator

from assay.model.locator import Passage
from assay.model.metadata import Metadata
from assay.model.works import Work
from assay.parsers.content import Content
from assay.parsers.draft import Draft, Parser, Source


def read(content: Content, doc_id: str) -> Work:
    return Work.model_validate(content.json | {"doc_id": doc_id})


def _recognises(content: Content) -> bool:
    # Works are read straight from bronze, so a malformed one must not get in.
    return content.has_keys("assay_work") and bool(read(content, ""))


def _parse(source: Source) -> Iterator[Draft]:
    work = read(source.content, source.file_id)
    draft = Draft(source, "work", Metadata(published=work.as_of))
    draft.title = f"{work.kind} {work.name}"
    draft.passages.append(Passage("r1", None, work.model_dump_json()))
    yield draft


PARSER = Parser("work", "1", _recognises, _parse)
