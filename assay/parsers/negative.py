"""An empty search, as `assay search --record-negative` writes it. Its one row is what `gold.negatives` shows."""

from collections.abc import Iterator

from assay.model.locator import Passage
from assay.model.metadata import Metadata
from assay.model.negatives import ROW, Negative
from assay.model.time import new_york_date
from assay.parsers.content import Content
from assay.parsers.draft import Draft, Parser, Source


def _recognises(content: Content) -> bool:
    return content.has_keys("assay_negative")


def _parse(source: Source) -> Iterator[Draft]:
    negative = Negative.model_validate(source.content.json)
    # It holds of what was public on its as-of date, but no search can speak for days still to come.
    draft = Draft(source, "negative", Metadata(published=min(negative.as_of, new_york_date(negative.searched_at))))
    draft.passages.append(Passage(ROW, None, negative.model_dump_json(exclude={"assay_negative"})))
    yield draft


PARSER = Parser("negative", "1", _recognises, _parse)
