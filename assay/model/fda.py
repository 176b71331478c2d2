"""What the FDA and CMS publish of approved drugs."""

from datetime import date
from typing import Literal

from assay.model.parsed import Dated, FromDocument


class Product(Dated, FromDocument, table="fda_products", key="locator"):
    """Approved products, from the Orange Book, the Purple Book and Drugs@FDA."""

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
