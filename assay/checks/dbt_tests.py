"""dbt's tests. dbt keeps each as a view of its failures, in the schema `blocking` or `warning`."""

from collections.abc import Iterator
from typing import Any

from assay.checks.inspection import Check, Inspection
from assay.model.checks import Failure

SCHEMAS = ("blocking", "warning")


def dbt_test(schema: str, name: str, description: str = "") -> Check:
    def find(inspection: Inspection) -> Iterator[Failure]:
        query = f"SELECT company_key, place, expected, observed, locator FROM {schema}.{name} ORDER BY ALL"
        rows: dict[tuple[Any, ...], None] = {}
        scoped = "FROM duckdb_views() WHERE view_name = ? AND contains(sql, 'recomputing')"
        is_scoped = inspection.con.execute(scoped, [name]).fetchall()
        for companies in inspection.lots if is_scoped else [inspection.companies]:
            inspection.con.execute("SET VARIABLE recomputing = ?", [companies])
            # What concerns no one company is found in every lot.
            rows |= dict.fromkeys(inspection.con.execute(query).fetchall())
        return (inspection.failure(name, *row) for row in rows)

    return Check(name, description, find, blocking=schema == "blocking")


def stored_tests(inspection: Inspection) -> list[Check]:
    query = "SELECT schema_name, view_name FROM duckdb_views() WHERE schema_name IN ? ORDER BY ALL"
    return [dbt_test(*view) for view in inspection.con.execute(query, [list(SCHEMAS)]).fetchall()]
