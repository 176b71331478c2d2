"""Who develops which drug, and how it works."""

from assay.model.derived import OfCompany
from assay.model.locator import ClaimClass
from assay.model.parsed import Dated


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
