"""Who develops which drug, and how it works."""

from typing import Literal

from assay.model.derived import OfCompany, Quoted
from assay.model.locator import ClaimClass
from assay.model.parsed import Dated

Topic = Literal["mechanism", "own", "phase", "discontinued", "missed_primary_endpoint", "clinical_hold", "hold_lifted"]
PHASES = ("EARLY_PHASE1", "PHASE1", "PHASE1/PHASE2", "PHASE2", "PHASE2/PHASE3", "PHASE3", "PHASE4", "APPROVED")


class DrugStatement(Quoted, table="drug_statements", key="doc_id name topic said"):
    """What each study, label and filing says of a name that may be a drug's."""

    company_key: str | None
    """The company whose filing it is."""
    name: str
    """The name, as the document spells it."""
    spelling: str
    """The name without case or punctuation."""
    topic: Topic
    """mechanism, own (the filer calls it its own), phase, discontinued, missed_primary_endpoint, clinical_hold or
    hold_lifted."""
    said: str
    """The mechanism, or the phase of the trial that is spoken of. Empty for neither."""


class DrugMechanism(Dated, table="drug_mechanisms", key="drug_key"):
    """Each drug's mechanism, where a source or Assay's list gives one."""

    drug_key: str
    """The same in every store."""
    mechanism_key: str
    """The mechanism's surrogate key."""
    mechanism: str
    """Such as PD-1 inhibitor."""
    target: str | None
    """What it acts on, such as PD-1. Several are joined by ` x `."""
    locator: str | None
    """The page that says it. Null if it comes from Assay's list or from the name's stem."""
    quote: str | None
    """Words that stand at the locator."""
    claim_class: ClaimClass
    """The weakest class among its inputs."""
    action: str | None = None
    """What it does to its target, or what it is: inhibitor, agonist, ADC, bispecific and the like."""
    basis: Literal["quoted", "list", "stem"] | None = None
    """quoted (from a document), list (Assay's, of well-known drugs) or stem (the ending of its name)."""


class Program(Dated, OfCompany, table="programs", key="program_key"):
    """Each drug that a company develops or sells. A rival's drug in one of its trials is no program of its own."""

    program_key: str
    """The surrogate key: `surrogate("program", company_key, drug_key)`."""
    drug_key: str
    """The same in every store."""
    phase: str | None
    """The furthest that it has come, such as PHASE2 or APPROVED."""
    locator: str
    """The page or row that shows the company's part in it."""
    claim_class: ClaimClass
    """The weakest class among its inputs."""
    drug: str | None = None
    """The name to show: the generic, or else the code."""
    basis: Literal["application", "label", "filing", "trial"] | None = None
    """What shows the drug to be the company's: an FDA application, a label, its own filing or a trial that it leads."""
    quote: str | None = None
    """Words that stand at the locator."""
    is_active: bool | None = None
    """True if it is sold, in a running trial or named in a recent filing; false if all of it stopped; else null."""
    indications: str | None = None
    """The conditions of the company's trials of it, commonest first, joined by semicolons."""
    nct_ids: str | None = None
    """Those trials, joined by spaces."""
