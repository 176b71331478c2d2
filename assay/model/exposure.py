"""What each drug stands to lose."""

from datetime import date
from typing import Literal

from assay.model.derived import OfCompany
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
    brand_key: str
    """The brand's name without case or punctuation."""
    ingredient: str
    """Its active ingredients, as the source spells them."""
    applicant: str | None
    """The holder of the application, as the source spells it. Null where another file says."""
    application_type: Literal["NDA", "BLA"]
    """NDA (a drug) or BLA (a biologic)."""
    approved_on: date | None
    """The day of approval."""
    discontinued: bool
    """Whether none of its products is still sold."""
    first_substance_expiry: date | None
    """The end of the first listed patent on its substance, with any pediatric extension."""
    substance_expiry: date | None
    """The end of the last such patent, which may be on a salt or a crystal form."""
    patent_expiry: date | None
    """The end of its last listed patent of any kind, with any pediatric extension."""
    exclusivity_expiry: date | None
    """The end of its last regulatory exclusivity, even one for a single use."""
    copies: int | None
    """How many applications for a generic or biosimilar of it are approved. Null if no list of them is in the store."""
    first_copy_on: date | None
    """The day on which the first was approved. It may have been launched years later."""
    negotiable_from: date | None
    """The day from which Medicare may select it: 7 years after its moiety's first approval, or 11 for a biologic."""
    locators: str
    """The rows behind all of these, joined by spaces."""


class ProductRevenue(Dated, OfCompany, table="product_revenue", key="company_key brand_key"):
    """The line of a company's latest reports that holds each product's revenue. Lines overlap, so never sum them."""

    brand_key: str
    """The brand's name without case or punctuation."""
    label: str
    """The line's name, as the page prints it."""
    shared: bool
    """Whether the line names other products too, or a family."""
    unit: str
    """A currency code."""
    period_start: date
    """The first day of the period."""
    period_end: date
    """The last day of the period."""
    revenue: float | None
    """The line's revenue in the whole world."""
    us_revenue: float | None
    """Its revenue in the United States, where the report tags that."""
    total_revenue: float | None
    """The company's revenue in the same report and period."""
    revenue_terms: str | None
    """The figure of `revenue`."""
    us_terms: str | None
    """The figure of `us_revenue`."""
    total_terms: str | None
    """The figure of `total_revenue`."""
    locator: str
    """The page that prints the line."""
    claim_class: ClaimClass
    """The weakest class among its inputs."""


class MedicareExposure(Dated, table="medicare_exposure", key="brand_key"):
    """What Medicare last spent on each brand, before rebates, and whether it has selected it for negotiation."""

    brand_key: str
    """The brand's name without case or punctuation."""
    brand: str
    """The product's name."""
    generic: str | None = None
    """Its generic name, as the source spells it."""
    presentations: str | None = None
    """The names in CMS's tables that add up to the brand, joined by semicolons."""
    shared_code: bool = False
    """Whether CMS marks any of them as covering other names too, whose spending is then included."""
    part_b_year: int | None = None
    """The last year for which Part B spending is published."""
    part_b_spending: float | None = None
    """Part B spending in that year, in dollars."""
    part_b_prior: float | None = None
    """Part B spending in the year before."""
    part_b_terms: str | None = None
    """The figures that add up to `part_b_spending`."""
    part_b_prior_terms: str | None = None
    """The figures that add up to `part_b_prior`."""
    part_d_year: int | None = None
    """The last year for which Part D spending is published."""
    part_d_spending: float | None = None
    """Part D spending in that year, in dollars."""
    part_d_prior: float | None = None
    """Part D spending in the year before."""
    part_d_terms: str | None = None
    """The figures that add up to `part_d_spending`."""
    part_d_prior_terms: str | None = None
    """The figures that add up to `part_d_prior`."""
    selected_on: date | None = None
    """The day on which its selection for negotiation was announced."""
    price_year: int | None = None
    """The year from which its negotiated price applies."""
    selection_source: str | None = None
    """Where Assay's list of selections takes that from."""
    claim_class: ClaimClass = "background"
    """background, or synthetic in the demo."""
