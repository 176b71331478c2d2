"""CMS's Spending by Drug, for Part B and Part D: a downloaded table, or a reply of the API."""

import re
from dataclasses import replace

from assay.model.errors import Unreadable
from assay.model.fda import Spending
from assay.parsers.draft import Draft
from assay.parsers.fda.tables import parser
from assay.parsers.sheet import Layout, Row, Sheet, read_rows
from assay.parsers.sheet.spelling import header_key
from assay.parsers.sieve import Skip

LAYOUT = Layout(
    "medicare_spending",
    {name: [] for name in ("Brnd_Name", "Gnrc_Name", "HCPCS_Cd", "HCPCS_Desc", "Mftr_Name")},
    [{"Brnd_Name", "Gnrc_Name"}],
)
_SPENDING = re.compile(r"totspndng(\d{4})")


def _with_years(sheet: Sheet) -> Sheet:
    """The five years roll on with each release, so the header says which they are."""
    keys = [header_key(name) for name in sheet.header]
    years = [f"Tot_Spndng_{match[1]}" for match in map(_SPENDING.fullmatch, keys) if match]
    if not years:
        raise Unreadable("a table of Medicare spending needs a column for a year, such as Tot_Spndng_2023")
    if not sheet.columns.keys() & {"HCPCS_Cd", "Mftr_Name"}:
        raise Unreadable("a table of Medicare spending needs the column HCPCS_Cd (Part B) or Mftr_Name (Part D)")
    if "avgspndperclm" in "".join(keys) and "totbenes" not in "".join(keys):
        raise Unreadable("it counts claims but no beneficiaries (Tot_Benes), so it is Medicaid's table, not Medicare's")
    layout = replace(LAYOUT, columns=LAYOUT.columns | {year: [] for year in years}, numbers=tuple(years))
    return Sheet(layout, sheet.grid, sheet.header_line, sheet.header)


def _maker(row: Row) -> str | None:
    """None for a drug's total."""
    name = "Overall" if "HCPCS_Cd" in row.sheet.columns else row.need("Mftr_Name")
    return None if name.strip("* ").casefold() == "overall" else name


def _drug(row: Row) -> tuple[str, ...]:
    return tuple((row.text(name) or "").strip("* ").casefold() for name in ("Brnd_Name", "Gnrc_Name"))


def _read(draft: Draft, found: list[Sheet]) -> None:
    sheets = [_with_years(sheet) for sheet in found]
    totalled = {_drug(row) for sheet in sheets for row in sheet.rows() if row.text("Mftr_Name") and not _maker(row)}

    def read(row: Row) -> None:
        # A blank was not published, which is not zero.
        columns = [column for column in row.sheet.layout.numbers if row.text(column)]
        maker, code = _maker(row), row.need("HCPCS_Cd") if "HCPCS_Cd" in row.sheet.columns else None
        if not columns or (maker and _drug(row) in totalled):
            raise Skip
        brand = row.text("Brnd_Name") or row.text("HCPCS_Desc") or row.need("Brnd_Name")
        for column in columns:
            row.cite(
                draft,
                Spending,
                column,
                about=(code, _drug(row), maker, column),
                valid_from=draft.published,
                part="B" if code else "D",
                code=code,
                brand=brand,
                generic=row.text("Gnrc_Name"),
                manufacturer=maker,
                shared=brand.endswith("*"),
                whole=draft.source.content.json is None,
                year=int(column[-4:]),
            )

    read_rows(draft, sheets, Spending, read)


PARSER = parser(LAYOUT, "CMS Spending by Drug", _read)
