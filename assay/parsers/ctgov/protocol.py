"""What a study sets out to do: its summary, arms, endpoints and eligibility."""

import re
from datetime import date

from assay.model.trials import LABELS, TYPES, Intervention, Outcome, StudyTerm, stated
from assay.parsers.ctgov.fields import Json, at, listed, words
from assay.parsers.ctgov.pages import add_page, aside, joined, labelled, spoken
from assay.parsers.draft import Draft

_DAYS = ("results_posted_on", "posted_on", "captured_on")
_PERIODS = ("start_date", "primary_completion_date", "completion_date")
_ENDPOINTS = {"primaryOutcomes": "Primary", "secondaryOutcomes": "Secondary", "otherOutcomes": "Other"}
_ELIGIBILITY = {"sex": "Sex", "minimumAge": "Minimum age", "maximumAge": "Maximum age", "studyPopulation": "Population"}


def checked(fields: Json) -> Json:
    """A study's fields as they are stored. Raises ValueError for one that cannot be right."""
    if not re.fullmatch(r"NCT[0-9]{8}", nct_id := fields["nct_id"].upper()):
        raise ValueError(f"{fields['nct_id']!r} is not an NCT number")
    # A person's correction is text.
    enrollment = None if fields["enrollment"] is None else int(fields["enrollment"])
    if not 0 <= (enrollment or 0) < 10**10:
        raise ValueError(f"the enrollment is {enrollment}")
    phases = [fields["phase"]] if isinstance(fields["phase"], str) else fields["phase"] or []
    days = {name: _first_day(name, fields[name]) for name in _DAYS + _PERIODS}
    read = {"nct_id": nct_id, "enrollment": enrollment, "phase": "/".join(sorted(phases)) or None}
    return fields | read | {name: days[name] for name in _DAYS}


def _first_day(name: str, text: str | None) -> date | None:
    if text is None:
        return None
    try:
        if re.fullmatch(r"(?:19|2[01])\d\d(?:-\d\d){0,2}" if name in _PERIODS else r"\d{4}-\d\d-\d\d", text):
            return date.fromisoformat(f"{text}-01-01"[:10])
    except ValueError:
        pass
    raise ValueError(f"{name} is {text!r}, not a date")


def add_summary(draft: Draft, study: Json, fields: Json, posted_on: date | None) -> str:
    protocol = study["protocolSection"]
    conditions, collaborators = protocol.get("conditionsModule"), "sponsorCollaboratorsModule.collaborators"
    terms = {
        "collaborator": _names([at(one, "name") for one in listed(protocol, collaborators)]),
        "condition": _names(listed(conditions, "conditions")),
        "keyword": _names(listed(conditions, "keywords")),
    }
    lines = [
        *(
            aside(stated(name, fields[name]), name in TYPES and spoken(fields[TYPES[name]]))
            for name in LABELS
            if fields[name] is not None
        ),
        labelled("Last update posted", posted_on),
        labelled("Sponsor's number", words(protocol, "identificationModule.orgStudyIdInfo.id")),
        *(labelled(f"{kind.title()}s", *names) for kind, names in terms.items()),
        at(protocol, "descriptionModule.briefSummary"),
        at(protocol, "descriptionModule.detailedDescription"),
    ]
    locator = add_page(draft, "Summary", lines)
    for kind, names in terms.items():
        for name in names:
            draft.add(StudyTerm, nct_id=fields["nct_id"], locator=locator, kind=kind, term=name)
    return locator


def add_design(draft: Draft, study: Json, nct_id: str) -> None:
    protocol = study["protocolSection"]
    _add_arms(draft, protocol.get("armsInterventionsModule"), nct_id)
    _add_endpoints(draft, protocol.get("outcomesModule"), nct_id)
    if module := protocol.get("eligibilityModule"):
        limits = (labelled(label, words(module, name)) for name, label in _ELIGIBILITY.items())
        add_page(draft, "Eligibility", [*limits, module.get("eligibilityCriteria")])


def _names(found: list[str | None]) -> list[str]:
    return list(dict.fromkeys(" ".join(name.split()) for name in found if name and name.strip()))


def _add_arms(draft: Draft, module: Json | None, nct_id: str) -> None:
    arms = listed(module, "armGroups")
    given = [one for one in listed(module, "interventions") if words(one, "name")]
    if not arms and not given:
        return
    lines: list[str | None] = []
    for arm in arms:
        lines.append(labelled(aside("Arm", spoken(words(arm, "type"))), words(arm, "label")))
        lines += [words(arm, "description"), labelled("Receives", *_names(listed(arm, "interventionNames")))]
    for one in given:
        lines.append(labelled(aside("Intervention", spoken(words(one, "type"))), words(one, "name")))
        lines += [labelled("Other names", *_names(listed(one, "otherNames"))), words(one, "description")]
    locator = add_page(draft, "Arms and interventions", lines)
    for number, one in enumerate(given, 1):
        receiving = [(arm_no, arm) for arm_no, arm in enumerate(arms, 1) if _receives(arm, one)]
        for arm_no, arm in receiving or [(0, None)]:
            draft.add(
                Intervention,
                nct_id=nct_id,
                locator=locator,
                intervention_no=number,
                name=words(one, "name"),
                other_names=joined(*_names(listed(one, "otherNames")), by="\n") or None,
                type=words(one, "type"),
                description=words(one, "description"),
                arm_no=arm_no,
                arm=words(arm, "label"),
                arm_type=words(arm, "type"),
            )


def _receives(arm: Json, intervention: Json) -> bool:
    """Each names the other, but a request for some fields may bring only one side. An arm writes "Drug: name"."""
    if labels := _names(listed(intervention, "armGroupLabels")):
        return words(arm, "label") in labels
    return words(intervention, "name") in [name.partition(": ")[2] for name in _names(listed(arm, "interventionNames"))]


def _add_endpoints(draft: Draft, module: Json | None, nct_id: str) -> None:
    found = [(rank, one) for name, rank in _ENDPOINTS.items() for one in listed(module, name) if words(one, "measure")]
    if not found:
        return
    lines = []
    for rank, one in found:
        lines.append(labelled(f"{rank} endpoint", words(one, "measure")))
        lines += [words(one, "description"), labelled("Time frame", words(one, "timeFrame"))]
    locator = add_page(draft, "Endpoints", lines)
    for number, (rank, one) in enumerate(found, 1):
        if rank != "Other":
            draft.add(
                Outcome,
                nct_id=nct_id,
                locator=locator,
                outcome_no=number,
                is_primary=rank == "Primary",
                measure=words(one, "measure"),
                description=words(one, "description"),
                time_frame=words(one, "timeFrame"),
            )
