"""Studies, as ClinicalTrials.gov registers them."""

from datetime import date
from typing import Literal

from assay.model.locator import ClaimClass
from assay.model.parsed import Dated, FromDocument


class Registered(Dated):
    nct_id: str
    """The study's number at ClinicalTrials.gov."""
    title: str
    """The study's brief title."""
    acronym: str | None
    """The name that people use for it."""
    sponsor: str | None
    """The lead sponsor, as the registry spells it."""
    phase: str | None
    """Such as PHASE3, or PHASE1/PHASE2."""
    status: str | None
    """The overall status, such as RECRUITING."""
    why_stopped: str | None
    """Why it ended early."""
    enrollment: int | None
    """The number of participants."""
    primary_completion_date: str | None
    """As precise as the registry gives it: 2027, 2027-03 or 2027-03-21."""
    primary_completion_type: Literal["ACTUAL", "ESTIMATED"] | None
    """Whether that date is ACTUAL or ESTIMATED."""
    results_posted_on: date | None
    """The day on which its results were first posted."""
    content_hash: str
    """A hash of what it says, without its timestamps."""
    locator: str
    """The page that holds its title, sponsor, status and dates."""
    claim_class: ClaimClass
    """How far it can be trusted."""


class Study(Registered, FromDocument, table="studies", key="doc_id"):
    """Each capture of a study. It is a document of its own, valid from the day on which its last update was posted."""


class OfStudy(FromDocument):
    nct_id: str
    """The study's number at ClinicalTrials.gov."""
    locator: str
    """The page that says it."""


class StudyTerm(OfStudy, table="study_terms", key="doc_id kind term"):
    """The conditions, keywords and collaborators that a capture lists."""

    kind: Literal["condition", "keyword", "collaborator"]
    """condition, keyword or collaborator."""
    term: str
    """As the registry spells it."""


class Intervention(OfStudy, table="study_interventions", key="doc_id intervention_no arm_no"):
    """What each arm of a study receives. An intervention that no arm lists has a row with no arm."""

    intervention_no: int
    """Its place in the study's list, from 1."""
    name: str
    """As the registry spells it."""
    other_names: str | None
    """Its other names, one on each line."""
    type: str | None
    """Such as DRUG or BIOLOGICAL."""
    description: str | None
    """What the registry says of it."""
    arm_no: int
    """The arm's place in the study's list, from 1. Zero for none."""
    arm: str | None
    """The arm's label."""
    arm_type: str | None
    """Such as EXPERIMENTAL or ACTIVE_COMPARATOR."""


class Outcome(OfStudy, table="study_outcomes", key="doc_id outcome_no"):
    """The primary and secondary endpoints that a capture defines."""

    outcome_no: int
    """Its place in the study's list, from 1."""
    is_primary: bool
    """Whether it is a primary endpoint."""
    measure: str
    """The endpoint's name."""
    description: str | None
    """Its definition."""
    time_frame: str | None
    """When it is measured."""


class Trial(Registered, table="trials", key="nct_id"):
    """Each version of each study: on any day, the latest capture that had been posted."""

    doc_id: str
    """The capture."""
