"""Great Expectations holds the derived tables' values to their declared ranges, and to what is plausible.

Parsed rows have been through Pydantic one by one. Derived rows are computed as frames, and meet their ranges here.
"""

import os
import sys
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from assay.checks.inspection import AUDIT, Inspection
from assay.model.checks import Failure
from assay.model.errors import AssayError
from assay.model.table import Table
from assay.model.tables import PARSED, TABLES

if TYPE_CHECKING:
    import pandas as pd

os.environ["GX_ANALYTICS_ENABLED"] = "false"
# Great Expectations imports pyspark's Connect client. Where the main module has no file, as in `python -c` and in the
# workers of Dagster and of pytest, that client takes itself for a doctest and exits with 0. Hidden, it is done without.
if not hasattr(sys.modules["__main__"], "__file__") and not hasattr(sys, "ps1"):
    sys.modules.setdefault("pyspark.sql.connect", None)  # type: ignore[arg-type]

# Dollars. Outside these, a source has most likely mistaken its unit.
_PLAUSIBLE = {
    "metrics": {"liquidity": (0, 1e12), "annual_burn": (0, 1e11), "market_cap": (1e4, 2e13)},
    "quarters": {"value": (-1e14, 1e14)},
}


def values_are_in_range(inspection: Inspection) -> Iterator[Failure]:
    """Each derived value is within the range, or among the choices, that its column declares."""
    return (failure for failure in _validate(inspection) if failure.check == "values_are_in_range")


def values_are_plausible(inspection: Inspection) -> Iterator[Failure]:
    """No company's liquidity, burn or market cap is of a size that only a mistaken unit gives."""
    return (failure for failure in _validate(inspection) if failure.check == "values_are_plausible")


def data_docs(inspection: Inspection) -> Path:
    """The page that shows each expectation, and how the inspected rows met it."""
    _validate(replace(inspection, documented=True))
    if not (page := _page(inspection)).exists():
        raise AssayError("the store has no derived rows to validate yet")
    return page


def _page(inspection: Inspection) -> Path:
    return inspection.home.logs / "data-docs" / "index.html"


def _rules(table: Table) -> list[dict[str, Any]]:
    declared = [{"column": column.name, **dict(column.limits)} for column in table.columns if column.limits]
    return declared + [
        {"column": name, "min_value": least, "max_value": most, "severity": "warning"}
        for name, (least, most) in _PLAUSIBLE.get(table.name, {}).items()
    ]


def _rows(inspection: Inspection, table: Table) -> "pd.DataFrame":
    """A warning stands until its company is checked again, so all of a changed company's rows are read."""
    columns = {rule["column"] for rule in _rules(table)} | ({"company_key", "valid_from"} & table.docs.keys())
    rows, parameters = inspection.fresh(table), []
    if "company_key" in table.key and inspection.companies is not None:
        rows = f"{table} WHERE recorded_to IS NULL AND company_key IN (SELECT unnest(?::VARCHAR[]))"
        parameters = [inspection.companies]
    order = "valid_from" if "valid_from" in columns else "ALL"
    return inspection.con.execute(f"SELECT {', '.join(sorted(columns))} FROM {rows} ORDER BY {order}", parameters).df()


@lru_cache(maxsize=1)
def _validate(inspection: Inspection) -> list[Failure]:
    frames = {table: _rows(inspection, table) for table in TABLES if table not in PARSED and _rules(table)}
    if not (frames := {table: rows for table, rows in frames.items() if len(rows)}):
        return []
    # It takes four seconds to import, which a run with nothing to check does not pay.
    import great_expectations as gx
    from great_expectations.expectations import core

    context = gx.get_context(_config(_page(inspection).parent), mode="ephemeral")
    silver = context.data_sources.add_pandas("silver")
    among, between = core.ExpectColumnValuesToBeInSet, core.ExpectColumnValuesToBeBetween
    failures: list[Failure] = []
    for table, rows in frames.items():
        expectations = [among(**rule) if "value_set" in rule else between(**rule) for rule in _rules(table)]
        validation = gx.ValidationDefinition(
            name=table.name,
            data=silver.add_dataframe_asset(table.name).add_batch_definition_whole_dataframe(table.name),
            suite=context.suites.add(gx.ExpectationSuite(table.name, expectations)),
        )
        results = context.validation_definitions.add(validation).run(
            batch_parameters={"dataframe": rows},
            result_format={"result_format": "COMPLETE", "return_unexpected_index_query": False},
            run_id=gx.RunIdentifier(inspection.run_id),
        )
        for result in results.results:
            if not result.success:
                failures += _failures(inspection, table, rows, result)
    if inspection.documented or (inspection.run_id != AUDIT and (failures or not _page(inspection).exists())):
        context.build_data_docs()
    return failures


def _failures(inspection: Inspection, table: Table, rows: "pd.DataFrame", result: Any) -> Iterator[Failure]:
    """One for each company: its latest row that fails."""
    rule, warning = result.expectation_config.kwargs, result.expectation.severity == "warning"
    check = "values_are_plausible" if warning else "values_are_in_range"
    words = {"min_value": "above" if rule.get("strict_min") else "at least", "max_value": "at most"}
    bounds = [f"{word} {rule[name]:,.0f}" for name, word in words.items() if name in rule]
    expected = " and ".join(bounds) or f"one of {', '.join(rule['value_set'])}"
    failing = rows.loc[result.result["unexpected_index_list"]].reindex(
        columns=["company_key", "valid_from", rule["column"]]
    )
    for company_key, day, value in failing.drop_duplicates("company_key", keep="last").itertuples(index=False):
        place = f"{table.name} {rule['column']}" + (f" on {day:%F}" if "valid_from" in rows else "")
        yield inspection.failure(
            check, company_key if isinstance(company_key, str) else None, place, expected, str(value)
        )


def _config(folder: Path) -> Any:
    from great_expectations.data_context.types import base

    site = {
        "class_name": "SiteBuilder",
        "show_how_to_buttons": False,
        "store_backend": {"class_name": "TupleFilesystemStoreBackend", "base_directory": str(folder)},
        "site_index_builder": {"class_name": "DefaultSiteIndexBuilder"},
    }
    return base.DataContextConfig(
        store_backend_defaults=base.InMemoryStoreBackendDefaults(),
        data_docs_sites={"assay": site},
        analytics_enabled=False,
        progress_bars=base.ProgressBarsConfig(globally=False),
    )
