"""The Orange Book's three files. Older editions lack some of the columns."""

from datetime import date

from assay.model.fda import Product, Protection
from assay.parsers.draft import Draft
from assay.parsers.fda.tables import add_once, each_row, optional_date, padded, parser, strength
from assay.parsers.sheet import Layout, Row
from assay.parsers.sieve import Skip

_APPLICATION: dict[str, list[str]] = {"Appl_Type": [], "Appl_No": [], "Product_No": []}
_TYPES = {"N": "NDA", "A": "ANDA"}
_BEFORE_THE_RECORDS = date(1981, 12, 31)

PRODUCTS = Layout(
    "orange_products",
    _APPLICATION
    | {"Applicant": ["Applicant_Full_Name", "Applicant"]}
    | {name: [] for name in ("Ingredient", "DF;Route", "Strength", "Trade_Name", "Approval_Date", "Type")},
    [{*_APPLICATION, "Ingredient", "Trade_Name", "Approval_Date"}],
    dates=("Approval_Date",),
    month_first_if="Appl_No",
)
PATENTS = Layout(
    "orange_patents",
    _APPLICATION
    | {"Patent_Expire_Date_Text": ["Patent_Expire_Date"]}
    | {name: [] for name in ("Patent_No", "Drug_Substance_Flag", "Drug_Product_Flag", "Delist_Flag")},
    [{*_APPLICATION, "Patent_No", "Patent_Expire_Date_Text"}],
    dates=("Patent_Expire_Date_Text",),
    month_first_if="Appl_No",
)
EXCLUSIVITIES = Layout(
    "orange_exclusivity",
    _APPLICATION | {"Exclusivity_Code": [], "Exclusivity_Date": []},
    [{*_APPLICATION, "Exclusivity_Code", "Exclusivity_Date"}],
    dates=("Exclusivity_Date",),
    month_first_if="Appl_No",
)


def _type(row: Row) -> str:
    letter = row.need("Appl_Type").upper()
    if letter not in _TYPES:
        raise ValueError(f"Appl_Type is {letter!r}, and not N or A")
    return _TYPES[letter]


def _product(draft: Draft, row: Row) -> None:
    kind, status = _type(row), row.text("Type")
    is_old = "prior to" in (row.text("Approval_Date") or "").casefold()
    add_once(
        draft,
        Product,
        book="orange",
        application_no=padded(row, "Appl_No", 6),
        application_type=kind,
        brand=row.need("Trade_Name"),
        ingredient=row.need("Ingredient"),
        applicant=row.text("Applicant"),
        approved_on=_BEFORE_THE_RECORDS if is_old else optional_date(row, "Approval_Date"),
        product_no=padded(row, "Product_No", 3) if kind == "NDA" else None,
        dosage_form=row.text("DF;Route"),
        strength=strength(row.text("Strength")),
        discontinued=status.upper() == "DISCN" if status else None,
    )


def _is_flagged(row: Row, flag: str) -> bool:
    return (row.text(flag) or "").upper() in ("Y", "YES", "TRUE", "1")


def _patent(draft: Draft, row: Row) -> None:
    number, extended, _ = row.need("Patent_No").upper().partition("*PED")
    claims = {
        "pediatric": bool(extended),
        "substance": _is_flagged(row, "Drug_Substance_Flag"),
        "product": _is_flagged(row, "Drug_Product_Flag"),
    }
    kind = next((kind for kind, holds in claims.items() if holds), "use")
    _protect(draft, row, kind, number.strip(), row.date("Patent_Expire_Date_Text"))


def _exclusivity(draft: Draft, row: Row) -> None:
    _protect(draft, row, "exclusivity", row.need("Exclusivity_Code").upper(), row.date("Exclusivity_Date"))


def _protect(draft: Draft, row: Row, kind: str, code: str, expires_on: date) -> None:
    if _type(row) == "ANDA":
        raise Skip  # A first generic's 180 days protect no brand.
    add_once(
        draft,
        Protection,
        application_no=padded(row, "Appl_No", 6),
        product_no=padded(row, "Product_No", 3),
        kind=kind,
        code=code,
        expires_on=expires_on,
        delisted=_is_flagged(row, "Delist_Flag"),
    )


PARSERS = [
    parser(PRODUCTS, "Orange Book products", each_row(Product, _product)),
    parser(PATENTS, "Orange Book patents", each_row(Protection, _patent)),
    parser(EXCLUSIVITIES, "Orange Book exclusivities", each_row(Protection, _exclusivity)),
]
