"""Where a study's record keeps each field. Any but its number may be absent, as a request can name those it wants."""

import re
from typing import Any, Literal

from assay.parsers.content import one_line, printable
from assay.parsers.contract import Shape

Json = dict[str, Any]

_PATHS = {
    "nct_id": "identificationModule.nctId",
    "title": "identificationModule.briefTitle",
    "official_title": "identificationModule.officialTitle",
    "acronym": "identificationModule.acronym",
    "sponsor": "sponsorCollaboratorsModule.leadSponsor.name",
    "sponsor_class": "sponsorCollaboratorsModule.leadSponsor.class",
    "status": "statusModule.overallStatus",
    "why_stopped": "statusModule.whyStopped",
    "start_date": "statusModule.startDateStruct.date",
    "primary_completion_date": "statusModule.primaryCompletionDateStruct.date",
    "primary_completion_type": "statusModule.primaryCompletionDateStruct.type",
    "completion_date": "statusModule.completionDateStruct.date",
    "results_posted_on": "statusModule.resultsFirstPostDateStruct.date",
    "posted_on": "statusModule.lastUpdatePostDateStruct.date",
    "study_type": "designModule.studyType",
    "phase": "designModule.phases",
    "allocation": "designModule.designInfo.allocation",
    "masking": "designModule.designInfo.maskingInfo.masking",
    "enrollment": "designModule.enrollmentInfo.count",
    "enrollment_type": "designModule.enrollmentInfo.type",
}
# Every whole record has these, and a request for some fields hardly asks for them all.
_ALWAYS = (
    "identificationModule.organization",
    "statusModule.studyFirstSubmitDate",
    "sponsorCollaboratorsModule",
    "descriptionModule",
    "conditionsModule",
    "designModule",
    "eligibilityModule",
)
# Long fields are Markdown, in which "\<" is "<".
_ESCAPE = re.compile(r"\\([!-/:-@\[-`{-~])")

_Type = Literal["ACTUAL", "ESTIMATED"]
_Status = Literal[
    "NOT_YET_RECRUITING", "RECRUITING", "ENROLLING_BY_INVITATION", "ACTIVE_NOT_RECRUITING", "COMPLETED",
    "SUSPENDED", "TERMINATED", "WITHDRAWN", "UNKNOWN", "WITHHELD",
    "AVAILABLE", "NO_LONGER_AVAILABLE", "TEMPORARILY_NOT_AVAILABLE", "APPROVED_FOR_MARKETING",
]  # fmt: skip


class Fields(Shape):
    unread = None
    nct_id: str
    title: str | None = None
    sponsor: str | None = None
    status: _Status | None = None
    phase: list[str] | None = None
    enrollment: int | None = None
    enrollment_type: _Type | None = None
    start_date: str | None = None
    primary_completion_date: str | None = None
    primary_completion_type: _Type | None = None
    completion_date: str | None = None
    results_posted_on: str | None = None
    posted_on: str | None = None


def at(record: Any, path: str) -> Any:
    for name in path.split("."):
        record = record.get(name) if isinstance(record, dict) else None
    return record


def listed(record: Any, path: str) -> list[Any]:
    found = at(record, path) or []
    if not isinstance(found, list):
        raise ValueError(f"{path.rpartition('.')[2]} is not a list")
    return found


def words(record: Any, path: str) -> str | None:
    """A field on one line."""
    found = at(record, path)
    return None if found is None else one_line(str(found)) or None


def fields_of(study: Any) -> Json:
    found = {name: _field(at(study, "protocolSection"), path) for name, path in _PATHS.items()}
    return found | {"captured_on": at(study, "derivedSection.miscInfoModule.versionHolder")}


def _field(record: Any, path: str) -> Any:
    """A value where an object belongs is handed on in a form that no field has, lest it pass for an absent one."""
    for name in path.split("."):
        if not isinstance(record, dict):
            return None if record is None else {"instead": record}
        record = record.get(name)
    return one_line(tidied(record)) or None if isinstance(record, str) else record


def is_whole(study: Json) -> bool:
    return all(at(study["protocolSection"], path) is not None for path in _ALWAYS)


def tidied(found: Any) -> Any:
    if isinstance(found, dict):
        return {name: tidied(value) for name, value in found.items()}
    if isinstance(found, list):
        return list(map(tidied, found))
    return _ESCAPE.sub(r"\1", printable(found)) if isinstance(found, str) else found
