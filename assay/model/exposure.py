"""What each drug stands to lose."""

from datetime import date

from assay.model.locator import ClaimClass
from assay.model.parsed import Dated


class Exclusivity(Dated, table="exclusivity", key="drug_key brand"):
    """When each brand loses its protection, by the latest books that had been published."""

    drug_key: str
    """The same in every store."""
    brand: str
    """The product's name."""
    company_key: str | None
    """The holder of the application, if the store knows it."""
    loe_date: date | None
    """The day on which it loses exclusivity."""
    loe_basis: str
    """What that date rests on, such as a substance patent or a biologic's twelve years."""
    locator: str
    """The row that gives it."""
    claim_class: ClaimClass
    """The weakest class among its inputs."""
