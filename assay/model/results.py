"""What trials have reported, which report stands, and how assets compare."""

from datetime import date
from typing import Literal

from assay.model.locator import ClaimClass
from assay.model.parsed import Dated, FromDocument

# Strongest first.
Genre = Literal["paper", "registry", "poster", "abstract", "press release"]
Assessor = Literal["central", "investigator"]


class Article(Dated, FromDocument, table="articles", key="doc_id"):
    """Each PubMed record. It is a document of one page."""

    pmid: str
    """The article's number in PubMed."""
    publication_types: str
    """PubMed's types, one on each line."""
    nct_ids: str
    """The trials that it is registered under, or else that it names, with spaces between."""
    revised_on: date | None
    """The day on which PubMed last changed the record."""
    retracted_on: date | None
    """The day of its retraction or, if the record does not date that, of its publication."""
    retracts: str
    """For a notice of retraction, the PMIDs that it retracts, with spaces between."""
    locator: str
    """Its page."""


class Reported(Dated):
    doc_id: str
    """The document that reports it."""
    evidence_id: str
    """This result, as this document reports it."""
    nct_id: str
    """The study's number at ClinicalTrials.gov."""
    endpoint: str
    """Such as ORR or PFS, or else the trial's own name for it."""
    statistic: str
    """Such as rate, median, change or hazard ratio."""
    timepoint: str | None
    """When it was measured, such as `week 16` or `month 12`."""
    arm: str | None
    """The arm. Null for the trial's one experimental regimen, or if no arm is named."""
    cohort: str | None
    """The cohort, dose or subgroup. Null for all participants."""
    estimate: float
    """The number, in its unit: 45.2 for 45.2%."""
    unit: str | None
    """Such as percent or months. Null for a ratio."""
    printed: str
    """The number as the source prints it."""
    assessor: Assessor | None
    """Who judged it: central (independent review) or investigator."""
    data_cut: str | None
    """The data cut-off, as precise as the source gives it: 2025-03 or 2025-03-21."""
    follow_up_months: float | None
    """The median follow-up."""
    source_kind: Genre
    """paper, registry, poster, abstract or press release, which is also their rank at one data cut."""
    published_on: date
    """The day on which the source was published."""
    locator: str
    """The page that says it."""
    quote: str
    """Words that stand at the locator."""
    claim_class: ClaimClass
    """How far it can be trusted."""


class Result(Reported, table="reported_results", key="evidence_id"):
    """Each result that a paper, a poster, an abstract or a press release states."""


class Evidence(Reported, table="evidence", key="evidence_id"):
    """Each reported or posted result, and whether it stands."""

    status: Literal["standing", "superseded", "retracted"]
    """standing, superseded or retracted."""
    superseded_by: str | None
    """The evidence_id of the result that stands in its place."""
    superseded_by_locator: str | None
    """The page of that result."""
    reason: str | None
    """Why it does not stand."""


class Comparison(Dated, table="comparison", key="comparison_id"):
    """Each drug in each trial, by endpoint, with what decides whether its result can be set beside another."""

    comparison_id: str
    """The same in every store, for one drug, trial, endpoint, arm and cohort."""
    drug_key: str
    """The same in every store."""
    role: Literal["tested", "backbone", "comparator"]
    """tested, backbone (given in the control arm too) or comparator."""
    nct_id: str
    """The study's number at ClinicalTrials.gov."""
    acronym: str | None
    """The name that people use for the trial."""
    sponsor: str | None
    """The lead sponsor, as the registry spells it."""
    phase: str | None
    """Such as PHASE3, or PHASE1/PHASE2."""
    design: Literal["controlled", "single-arm", "uncontrolled", "observational"] | None
    """controlled, single-arm, uncontrolled (several arms, and none a control) or observational."""
    indication: str | None
    """The disease or tumour type, in one spelling. Several are joined by `; `."""
    line: str | None
    """The line of therapy, such as 1L, 2L+, adjuvant or maintenance. Several are joined by `; `."""
    biomarker: str | None
    """The biomarkers that select the population. Several are joined by `; `."""
    ages: str | None
    """children, adults, older adults, or children and adults."""
    enrollment: int | None
    """The number of participants in the whole trial."""
    endpoint: str | None
    """Such as ORR or PFS, or else the trial's own name for it."""
    is_primary: bool | None
    """Whether it is a primary endpoint. Null if it is not registered."""
    criteria: str | None
    """The criteria of response, such as RECIST 1.1."""
    assessor: Assessor | None
    """Who judges it: central (independent review) or investigator."""
    time_frame: str | None
    """When it is measured, as the registry says."""
    maturity: Literal["no result", "interim", "after primary completion", "unstated"]
    """no result, interim (cut before primary completion), after primary completion, or unstated."""
    evidence_id: str | None = None
    """The standing result."""
    arm: str | None = None
    """The result's arm. Null for the trial's one experimental regimen."""
    cohort: str | None = None
    """The result's cohort, dose or subgroup. Null for all participants."""
    statistic: str | None = None
    """Such as rate, median, change or hazard ratio."""
    timepoint: str | None = None
    """When the result was measured, such as `week 16`."""
    estimate: float | None = None
    """The result, in its unit: 45.2 for 45.2%."""
    unit: str | None = None
    """Such as percent or months. Null for a ratio."""
    data_cut: str | None = None
    """The data cut-off, as precise as the source gives it."""
    follow_up_months: float | None = None
    """The median follow-up."""
    source_kind: Genre | None = None
    """paper, registry, poster, abstract or press release."""
    trial_locator: str
    """The page that describes the trial."""
    endpoint_locator: str | None
    """The page that defines the endpoint."""
    locator: str
    """The page that states the result or, with no result, that describes the trial."""
    quote: str | None = None
    """The words that state the result."""
    claim_class: ClaimClass
    """The weakest class among its inputs."""
