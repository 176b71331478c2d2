"""A user's table of reported values: one row for each company, measure, period and filing."""

import re
from datetime import date

from assay.model import measures
from assay.model.identifiers import as_accession, best_alias
from assay.model.parsed import Figure, Identity
from assay.parsers.draft import Draft
from assay.parsers.sheet import Layout, Row, Sheet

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


def _read(draft: Draft, sheet: Sheet) -> None:
    companies: dict[tuple[str | None, ...], date] = {}
    stated: dict[tuple[object, ...], Row] = {}
    unused = set()
    for row in sheet.rows():
        with row.checked():
            if row.text("value") is None:
                continue
            cik, ticker = row.company(draft)
            measure, end = row.need("measure"), row.date("end")
            item, preference = measures.item_of_table_name(measure)
            start = row.date("start") if row.text("start") else None
            if item in measures.FLOWS and not start:
                raise ValueError(f"{measure} needs a start date, which tells a quarter from a year to date")
            filed = draft.row_dated(row.date("filed")) if "filed" in sheet.columns else draft.published
            if end > filed:
                raise ValueError(f"the period ends on {end}, after it was filed on {filed}")
            fields = {
                "subject": best_alias(cik, ticker),
                "concept": measure,
                "unit": _unit(row, item),
                "period_start": start if item in measures.FLOWS or not item else None,
                "period_end": end,
                "form": (row.text("form") or "").upper() or None,
                "accession": as_accession(row.text("accession") or "") or None,
                "valid_from": filed,
            }
            row.cite(draft, Figure, "value", item=item, preference=preference, source="table", **fields)
            earlier = stated.setdefault(tuple(fields.values()), row)
            # Several share counts in one filing are its classes.
            if earlier is not row and item != "shares_outstanding" and earlier.number("value") != row.number("value"):
                raise ValueError(f"line {earlier.line} gives another value for the same measure, period and filing")
            company = (cik, ticker, row.text("company"))
            companies[company] = max(filed, companies.get(company, filed))
            if not item:
                unused.add(measure)
    for (cik, ticker, name), latest in companies.items():
        draft.add(Identity, cik=cik, ticker=ticker, name=name, stated_on=latest if draft.stated_on else None)
    if unused:
        draft.notes.append(f"has measures that are stored but feed no metric: {', '.join(sorted(unused)[:10])}")


def _unit(row: Row, item: str | None) -> str:
    if row.text("scale") not in (None, "1"):
        raise ValueError("it has a scale, but values must be in whole dollars and shares")
    unit = (row.text("unit") or "USD").upper()
    if item == "shares_outstanding" and unit in ("USD", "SHARES"):
        return "shares"
    if unit in ("$", "US$", "DOLLARS"):
        return "USD"
    if item and not re.fullmatch(r"[A-Z]{3}", unit):
        raise ValueError(f"the unit {row.text('unit')!r} is not a currency code, and values must be in whole units")
    return unit


PARSER = LAYOUT.parser(f"1.{measures.VERSION}", _read)
