"""ClinicalTrials.gov's API v2: one study, a page of them, or an array. Each capture is a document."""

import hashlib
import json
from collections.abc import Iterator
from datetime import date
from functools import partial
from typing import Any

from assay.model.metadata import Metadata
from assay.model.trials import Study
from assay.parsers.content import Content
from assay.parsers.contract import Contract
from assay.parsers.ctgov import protocol, results
from assay.parsers.ctgov.fields import Fields, Json, at, fields_of, is_whole, tidied
from assay.parsers.draft import Draft, Parser, Source
from assay.parsers.sieve import RawRow

_PAGE_KEYS = {"studies", "totalCount", "nextPageToken"}
_TIMESTAMPS = ("statusVerifiedDate", "lastUpdateSubmitDate", "lastUpdatePostDateStruct")


class _Capture(RawRow):
    @property
    def place(self) -> str:
        return f"study {self.key}"

    def worded(self) -> str:
        return json.dumps(self.values)


def _studies(content: Content) -> list[Any]:
    """An array may hold pages, as a script that follows the page tokens saves them."""
    found = content.json if isinstance(content.json, list) else [content.json]
    return [study for one in found for study in (one["studies"] if isinstance(at(one, "studies"), list) else [one])]


def _recognises(content: Content) -> bool:
    is_empty_page = content.has_keys("studies") and content.json["studies"] == [] and content.json.keys() <= _PAGE_KEYS
    return is_empty_page or any(at(study, "protocolSection") is not None for study in _studies(content))


def _parse(source: Source) -> Iterator[Draft]:
    studies = _studies(source.content)
    for number, study in enumerate(studies, 1):
        draft = Draft(source, "trial", part=number if studies[1:] else 0)
        row = _Capture(str(number), fields_of(study))
        draft.read(Study, [row], partial(_read, draft, tidied(study)), rows_in=1, shape=Fields)
        if draft.faults:
            # What is left of a quarantined study is its row.
            draft.kind, draft.title, draft.passages, draft.notes = "ctgov", None, draft.passages[-1:], []
        yield draft


def _read(draft: Draft, study: Json, row: RawRow) -> None:
    fields = protocol.checked(row.values)
    nct_id, posted_on, captured_on = fields["nct_id"], fields.pop("posted_on"), fields.pop("captured_on")
    synthetic = draft.source.content.synthetic
    # The file's address may be that of a whole page of studies, and its company that of a mere collaborator.
    draft.metadata = Metadata(
        published=draft.metadata.published or posted_on or captured_on,
        url=draft.metadata.url if synthetic else f"https://clinicaltrials.gov/study/{nct_id}",
    )
    draft.doubt_future(draft.published)
    draft.title = _title(nct_id, fields["acronym"], draft.stated_on)
    draft.add(
        Study,
        **fields | {"title": fields["title"] or fields["official_title"] or nct_id},
        locator=protocol.add_summary(draft, study, fields, posted_on),
        valid_from=draft.published,
        content_hash=_content_hash(study),
        claim_class="synthetic" if synthetic else "verified",
        is_whole=is_whole(study),
        is_dated=draft.stated_on is not None,
        captured_on=captured_on,
    )
    protocol.add_design(draft, study, nct_id)
    results.add_results(draft, study, nct_id)


def _title(nct_id: str, acronym: str | None, day: date | None) -> str:
    return f"{nct_id}{f' ({acronym})' if acronym else ''}, ClinicalTrials.gov {day or '(undated)'}"


def _content_hash(study: Json) -> str:
    status = at(study, "protocolSection.statusModule") or {}
    untimed = {name: said for name, said in status.items() if name not in _TIMESTAMPS}
    said = [study["protocolSection"] | {"statusModule": untimed}, study.get("resultsSection")]
    return hashlib.sha256(json.dumps(said, sort_keys=True).encode()).hexdigest()


_CONTRACT = Contract("ClinicalTrials.gov", lambda content: [(Fields, list(map(fields_of, _studies(content))))])
PARSER = Parser("ctgov", "1", _recognises, _parse, _CONTRACT)
