"""What holds of every table's history, whatever its content."""

from collections.abc import Iterator

from assay.checks.inspection import Inspection
from assay.model.checks import Failure
from assay.model.table import Table
from assay.model.tables import TABLES
from assay.store import accounting


def rows_accounted(inspection: Inspection) -> list[Failure]:
    """A file's rows in equal those kept, repeated, quarantined and skipped, and silver holds the kept ones."""
    return accounting.unaccounted(inspection.con, inspection.since)


def intervals_do_not_overlap(inspection: Inspection) -> Iterator[Failure]:
    """A key has one row at a time, in valid time and in system time. A duplicate overlaps its twin."""
    for table in TABLES:
        if not table.key or not inspection.con.execute(f"FROM {inspection.fresh(table)} LIMIT 1").fetchall():
            continue
        for company_key, key, expected, observed in inspection.con.execute(_overlaps(inspection, table)).fetchall():
            yield inspection.failure("intervals_do_not_overlap", company_key, f"{table.name} {key}", expected, observed)


def _overlaps(inspection: Inspection, table: Table) -> str:
    """Each snapshot's rows are compared in valid time before it is published, so the two axes can be taken apart."""
    key = ", ".join(f'"{name}"' for name in table.key)
    company = "company_key" if "company_key" in table.docs else "NULL"
    dated = "valid_from" in table.docs
    axes = [("recorded", f"{key}{', valid_from' * dated}", "true")] + [("valid", key, "recorded_to IS NULL")] * dated
    return " UNION ALL ".join(
        f"""(SELECT {company}, concat_ws(' ', {key}), 'one row at a time',
                    'two that are {axis} from ' || {axis}_from || coalesce(' to ' || {axis}_to, '')
             FROM {table} WHERE {rows} AND hash({key}) IN (SELECT hash({key}) FROM {inspection.fresh(table)})
             QUALIFY {axis}_to < {axis}_from OR {axis}_from < lag(coalesce({axis}_to, 'infinity'))
                 OVER (PARTITION BY {apart} ORDER BY {axis}_from, {axis}_to))"""
        for axis, apart, rows in axes
    )
