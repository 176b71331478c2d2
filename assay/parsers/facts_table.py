"""A user's table of reported values: one row for each company, measure, period and filing."""

from datetime import date
from functools import lru_cache
from statistics import median

from assay.model import measures
from assay.model.identifiers import as_accession, best_alias
from assay.model.parsed import Figure, Identity
from assay.parsers.draft import Draft
from assay.parsers.sheet import Layout, Row, Sheet, note_empty, read_rows
from assay.parsers.sheet.spelling import read_currency
from assay.parsers.sieve import Skip

LAYOUT = Layout(
    "facts",
    columns={
        "ticker": ["symbol"],
        "cik": [],
        "company": ["name", "company name"],
        "measure": ["metric", "concept", "tag"],
        "start": ["period start", "start date"],
        "end": ["period end", "end date"],
        "value": ["val", "amount"],
        "filed": ["filing date", "filed date", "date filed", "published"],
        "form": ["form type"],
        "accession": ["accn", "accession number"],
        "unit": ["currency", "units", "uom"],
        "scale": ["multiplier"],
    },
    needs=[{"measure", "end", "value"}],
    dates=("start", "end", "filed"),
    numbers=("value",),
)

# A long table repeats a few measures and filings.
_item = lru_cache(1024)(measures.item_of_table_name)
_accession = lru_cache(1024)(as_accession)


def _read(draft: Draft, sheets: list[Sheet]) -> None:
    companies: dict[tuple[str | None, ...], date] = {}
    unused, sizes, empty = set(), [], []

    def read(row: Row) -> None:
        if not row.text("value"):
            empty.append(row.line)
            raise Skip
        cik, ticker = row.company(draft)
        measure, end, value = row.need("measure"), row.date("end"), row.number("value")
        item, preference = _item(measure)
        start = row.date("start") if row.text("start") else None
        if item in measures.FLOWS and not start:
            raise ValueError(f"{measure} needs a start date, which tells a quarter from a year to date")
        filed = draft.row_dated(row.date("filed")) if "filed" in row.sheet.columns else draft.published
        fields = {
            "subject": best_alias(cik, ticker),
            "item": item,
            "preference": preference,
            "unit": _unit(row, item),
            "period_start": start if item in measures.FLOWS or not item else None,
            "period_end": end,
            "form": (row.text("form") or "").upper() or None,
            "accession": _accession(row.text("accession") or "") or None,
            "valid_from": filed,
        }
        # Different share counts in one filing are its classes.
        about = (*fields.values(), measure.casefold(), value if item == "shares_outstanding" else None)
        row.cite(draft, Figure, "value", about=about, concept=measure, source="table", **fields)
        company = (cik, ticker, row.text("company"))
        companies[company] = max(filed, companies.get(company, filed))
        if not item:
            unused.add(measure)
        elif value and item != "shares_outstanding":
            sizes.append(abs(value))

    read_rows(draft, sheets, Figure, read)
    for (cik, ticker, name), latest in companies.items():
        draft.add(Identity, cik=cik, ticker=ticker, name=name, stated_on=latest if draft.stated_on else None)
    note_empty(draft, empty)
    if unused:
        draft.notes.append(f"has measures that are stored but feed no metric: {', '.join(sorted(unused)[:10])}")
    # Only a note, as a shell company's figures really are this small.
    if sizes and (middle := median(sizes)) < 1e6:
        draft.notes.append(f"has small values (median {middle:,.0f}), read as whole dollars, not thousands or millions")


def _unit(row: Row, item: str | None) -> str:
    if (scale := row.text("scale")) not in (None, "1"):
        raise ValueError(f"its scale is {scale!r}, but values must be in whole dollars and shares")
    unit = (row.text("unit") or "USD").upper()
    if item == "shares_outstanding" and unit in ("USD", "SHARES"):
        return "shares"
    return read_currency(row.text("unit")) if item else unit


PARSER = LAYOUT.parser(f"1.{measures.VERSION}", _read)
