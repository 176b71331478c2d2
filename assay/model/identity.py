"""Whom, and which drug, each name in a source stands for. Like every identity map, these ignore valid time."""

from typing import Literal

from assay.model.parsed import FromDocument
from assay.model.table import Record

NOBODY = "nobody"


class Override(FromDocument, table="overrides", key="locator kind"):
    """What people have said that a name stands for. Of two that differ, the later prevails."""

    name: str
    """Exactly as a source spells it."""
    kind: Literal["company", "not company", "drug"]
    """company, drug, or `not company` for a proposed match that was rejected."""
    target: str | None
    """A company's ticker, CIK or name, or a drug's name. Null for nobody."""
    locator: str
    """The row that says it."""


class Organisation(Record, table="organisations", key="name"):
    """Every sponsor, collaborator, applicant and labeler that a source names, and its company."""

    name: str
    """Exactly as a source spells it."""
    company_key: str | None
    """The company. Null unless the match is sure."""
    method: str
    """How the match was made, or why there is none."""
    candidate_key: str | None = None
    """The company that it may be, while the match awaits a person."""


class Drug(Record, table="drugs", key="drug_key"):
    """Every active ingredient or candidate that a source names."""

    drug_key: str
    """The same in every store."""
    drug: str
    """The name to show: the generic, or else the code."""


class DrugName(Record, table="drug_names", key="name drug_key"):
    """Every brand, generic and code name, and its drug. The name of a combination has a row for each of its drugs."""

    name: str
    """Exactly as a source spells it, with any dose or salt. A placebo, a device or a procedure has no row."""
    spelling: str
    """The name without case or punctuation."""
    drug_key: str
    """The same in every store."""
    kind: Literal["generic", "brand", "code", "other"]
    """generic, brand, code, or other (such as a name with its dose)."""
    method: str
    """How the match was made."""
