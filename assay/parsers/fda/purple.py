"""The Purple Book: a banner, the month's changes, and then, below a second header, the full list."""

import re
from calendar import monthrange
from datetime import date

from assay.model.errors import Unreadable
from assay.model.fda import Product
from assay.model.metadata import Metadata
from assay.model.months import MONTH, MONTHS
from assay.parsers.draft import Draft
from assay.parsers.fda.tables import add_once, optional_date, padded, parser
from assay.parsers.sheet import Layout, Row, Sheet, read_rows

_EXCLUSIVE, _ORPHAN = "Ref. Product Exclusivity Exp. Date", "Orphan Exclusivity Exp. Date"
_NEEDED = ("BLA Number", "Proprietary Name", "Proper Name", "Approval Date")
_OTHERS = ("N/R/U", "Applicant", "Marketing Status", "Submission Type", "Ref. Product Proprietary Name")
LAYOUT = Layout(
    "purple_book",
    {"License Type": ["BLA Type"]} | {name: [] for name in (*_NEEDED, *_OTHERS, _EXCLUSIVE, _ORPHAN)},
    [{*_NEEDED, "License Type"}],
    dates=("Approval Date", _EXCLUSIVE, _ORPHAN),
    month_first_if="BLA Number",
)
_BANNER = re.compile(rf"purple book.{{0,80}}?({MONTH.lower()}),? (\d{{4}})")
# Licences that were renumbered in 2000, or pending then. Some go back to the 1920s.
_OLD_LICENCES = range(100_000, 104_000)
_LAST_OLD_LICENCE = 2010


def _read(draft: Draft, sheets: list[Sheet]) -> None:
    sheet = sheets[-1]
    if month_end := _month_end(sheet):
        draft.metadata = draft.metadata.over(Metadata(published=min(month_end, draft.source.imported_on)))
    headers = [line for line in sheet.grid.rows() if not LAYOUT.missing(line[1])]
    full = Sheet(LAYOUT, sheet.grid, *headers[-1])
    if len(headers) == 1 and month_end and all(row.text("N/R/U") for row in full.rows()):
        raise Unreadable("truncated: it has the month's changes to the Purple Book, but not the full list below them")
    read_rows(draft, [full], Product, lambda row: _product(draft, row))


def _month_end(sheet: Sheet) -> date | None:
    above = " ".join(cell for line, cells in sheet.grid.top if line < sheet.header_line for cell in cells)
    if not (banner := _BANNER.search(above.casefold())):
        return None
    year, month = int(banner[2]), MONTHS.index(banner[1].title()) + 1
    return date(year, month, monthrange(year, month)[1])


def _product(draft: Draft, row: Row) -> None:
    licence, status = row.need("License Type").casefold(), row.text("Marketing Status")
    if not licence.startswith(("351(a)", "351(k)")):
        raise ValueError(f"the licence type is {licence!r}, and not 351(a) or 351(k)")
    add_once(
        draft,
        Product,
        book="purple",
        application_no=padded(row, "BLA Number", 6),
        application_type="BLA" if licence.startswith("351(a)") else "biosimilar",
        brand=row.text("Proprietary Name"),
        ingredient=row.need("Proper Name"),
        applicant=row.text("Applicant"),
        approved_on=_approved_on(row, draft.published),
        discontinued=status.casefold().startswith("disc") if status else None,
        reference_brand=row.text("Ref. Product Proprietary Name"),
        exclusive_until=optional_date(row, _EXCLUSIVE),
        orphan_until=optional_date(row, _ORPHAN),
    )


def _approved_on(row: Row, published: date) -> date | None:
    """`13-Mar-24` can be of 1924."""
    day = optional_date(row, "Approval Date")
    if not day:
        return None
    is_old = int(row.need("BLA Number")) in _OLD_LICENCES and (row.text("Submission Type") or "").lower() == "original"
    latest = _LAST_OLD_LICENCE if is_old else published.year + 1
    return day.replace(year=day.year - 100) if day.year > latest else day


PARSER = parser(LAYOUT, "Purple Book", _read)
