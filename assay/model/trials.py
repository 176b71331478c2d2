"""Studies, as ClinicalTrials.gov registers them."""

from datetime import date
from typing import Literal

from assay.model.locator import ClaimClass
from assay.model.parsed import Dated, FromDocument

ONGOING = ("NOT_YET_RECRUITING", "RECRUITING", "ENROLLING_BY_INVITATION", "ACTIVE_NOT_RECRUITING")
# How a study's summary page heads the line of each field.
LABELS = {
    "nct_id": "ClinicalTrials.gov number",
    "title": "Title",
    "acronym": "Acronym",
    "official_title": "Official title",
    "sponsor": "Lead sponsor",
    "status": "Status",
    "why_stopped": "Why stopped",
    "study_type": "Study type",
    "phase": "Phase",
    "allocation": "Allocation",
    "masking": "Masking",
    "enrollment": "Enrollment",
    "start_date": "Start",
    "primary_completion_date": "Primary completion",
    "completion_date": "Study completion",
    "results_posted_on": "Results first posted",
}
# The field that says whether another is actual or estimated.
TYPES = {"enrollment": "enrollment_type", "primary_completion_date": "primary_completion_type"}


def stated(field: str, value: object) -> str:
    """The words in which a summary page gives a field."""
    return f"{LABELS[field]}: {value}"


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
    official_title: str | None = None
    """The protocol's title."""
    sponsor_class: str | None = None
    """Such as INDUSTRY, NIH or OTHER."""
    study_type: str | None = None
    """INTERVENTIONAL, OBSERVATIONAL or EXPANDED_ACCESS."""
    allocation: str | None = None
    """RANDOMIZED, NON_RANDOMIZED or NA."""
    masking: str | None = None
    """NONE for an open label, or else SINGLE to QUADRUPLE."""
    enrollment_type: Literal["ACTUAL", "ESTIMATED"] | None = None
    """Whether the enrolment is ACTUAL or ESTIMATED."""
    start_date: str | None = None
    """When it starts, as precise as the registry gives it."""
    completion_date: str | None = None
    """When its last measurement of any kind is taken, as precise as the registry gives it."""


class Study(Registered, FromDocument, table="studies", key="doc_id"):
    """Each capture of a study. It is a document of its own, valid from the day on which its last update was posted."""

    is_whole: bool = True
    """False if only some fields were asked for, so that a null says nothing."""
    is_dated: bool = True
    """False if nothing but its import dates it."""
    captured_on: date | None = None
    """The day of the registry's data from which it was served."""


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


class PostedResult(OfStudy, table="study_results", key="doc_id outcome_no result_no"):
    """The results that a capture posts: each group's measurements of each outcome, and the analyses across groups."""

    outcome_no: int
    """The outcome's place among the posted ones, from 1. It need not be its place among the endpoints."""
    result_no: int
    """Its place under the outcome, from 1."""
    outcome: str
    """The outcome's name."""
    outcome_type: str | None
    """PRIMARY, SECONDARY, OTHER_PRE_SPECIFIED or POST_HOC."""
    description: str | None
    """The outcome's definition."""
    time_frame: str | None
    """When it was measured."""
    population: str | None
    """Who was analysed."""
    kind: Literal["measurement", "analysis"]
    """measurement (of one group) or analysis (across groups)."""
    arm: str
    """The group's title. An analysis has those of its groups, one on each line, in the registry's order."""
    category: str | None = None
    """The visit, subgroup or category of a measurement, or what an analysis says of its groups."""
    participants: int | None = None
    """How many of the group were analysed."""
    statistic: str | None
    """What the number is, such as MEDIAN, COUNT_OF_PARTICIPANTS or Hazard Ratio (HR)."""
    printed: str | None
    """The measurement, or the analysis's estimate, as posted. NA stands for such as a median that was not reached."""
    value: float | None
    """That as a number, if it is one."""
    unit: str | None = None
    """The measurement's unit."""
    dispersion: str | None
    """What the spread or the limits are, such as 95% Confidence Interval."""
    spread: str | None = None
    """The standard deviation or error, as posted."""
    lower_limit: str | None
    """As posted."""
    upper_limit: str | None
    """As posted."""
    p_value: str | None = None
    """As posted, such as <0.001."""
    method: str | None = None
    """The statistical test."""
    hypothesis: str | None = None
    """Such as SUPERIORITY or NON_INFERIORITY."""
    line: str
    """The line of the page that states it, which can be quoted."""


class Trial(Registered, table="trials", key="nct_id"):
    """Each version of each study: on any day, what the captures that had been posted last said of each field."""

    doc_id: str
    """The capture whose arms, endpoints and results stand: the latest whole one, or else the fullest."""
    completion_locator: str | None = None
    """The page that gives the primary completion date."""


class TrialChange(Dated, table="trial_changes", key="nct_id field valid_from"):
    """What differs between one version of a study and the next, valid from the day on which that was posted."""

    nct_id: str
    """The study's number at ClinicalTrials.gov."""
    field: str
    """status, enrollment, primary_completion_date or results_posted_on."""
    old: str | None
    """What the registry said before."""
    new: str
    """What it says since."""
    before_locator: str
    """The page that said the old."""
    locator: str
    """The page that says the new."""
    before_quote: str | None
    """Words that stand at the earlier locator."""
    quote: str
    """Words that stand at the locator."""
    claim_class: ClaimClass
    """How far it can be trusted."""
