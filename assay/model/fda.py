"""What the FDA and CMS publish of approved drugs."""

from datetime import date
from typing import Literal

from assay.model.locator import ClaimClass
from assay.model.parsed import Cited, Dated, FromDocument


class Product(Dated, FromDocument, table="fda_products", key="locator"):
    """Approved products, from the Orange Book, the Purple Book and Drugs@FDA.

    Drugs@FDA's files each tell a part: a row with no ingredient gives only an application's holder, or its approval.
    """

    book: Literal["orange", "purple", "drugsfda"]
    """Which of the three lists it."""
    application_no: str
    """The application's number, in six digits."""
    application_type: Literal["NDA", "ANDA", "BLA", "biosimilar"] | None
    """NDA, ANDA, BLA or biosimilar. Null where another file says."""
    brand: str | None
    """The product's name, as the source spells it."""
    ingredient: str | None
    """Its active ingredients, as the source spells them."""
    applicant: str | None
    """The holder of the application, as the source spells it. Null where another file says."""
    approved_on: date | None
    """The day of approval."""
    locator: str
    """The row that lists it."""
    product_no: str | None = None
    """The Orange Book's number for one strength of a branded product."""
    dosage_form: str | None = None
    """Its dosage form and route, such as `TABLET;ORAL`."""
    strength: str | None = None
    """Its strength, by which a generic is matched to a brand."""
    discontinued: bool | None = None
    """Whether it is no longer sold. Null where the source does not say."""
    reference_brand: str | None = None
    """The product that a biosimilar copies."""
    exclusive_until: date | None = None
    """The end of a biologic's twelve years, where the Purple Book states it."""
    orphan_until: date | None = None
    """The end of a biologic's last orphan exclusivity."""
    claim_class: ClaimClass = "background"
    """background, or synthetic in the demo."""


class Protection(Dated, FromDocument, table="fda_protections", key="locator"):
    """The patents and regulatory exclusivities that each edition of the Orange Book lists."""

    application_no: str
    """The application's number, in six digits."""
    product_no: str
    """The Orange Book's number for one strength of a branded product."""
    kind: Literal["substance", "product", "use", "pediatric", "exclusivity"]
    """What a patent claims (substance, product or use), its pediatric extension, or a regulatory exclusivity."""
    code: str
    """The patent's number, without `*PED`, or the exclusivity's code."""
    expires_on: date
    """The day on which it ends."""
    delisted: bool
    """Whether the holder has asked for the patent to be taken off the list."""
    locator: str
    """The row that lists it."""
    claim_class: ClaimClass = "background"
    """background, or synthetic in the demo."""


class Spending(Cited, table="medicare_spending", key="figure_id"):
    """What Medicare spent on each drug in each year, in dollars and before rebates."""

    part: Literal["B", "D"]
    """B (given by a clinician) or D (dispensed by a pharmacy)."""
    code: str | None
    """Part B's billing code."""
    brand: str
    """The product's name, as the source spells it, with any asterisk or code."""
    generic: str | None
    """Its generic name, as the source spells it."""
    manufacturer: str | None
    """Null for a drug's total. A manufacturer's row is kept only where its file lacks that total."""
    shared: bool
    """Whether CMS marks the row as covering more names than this one."""
    whole: bool
    """Whether it comes from a downloaded file, and not from an API's reply, which can be filtered."""
    year: int
    """The calendar year."""
