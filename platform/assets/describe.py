"""What the UI shows of every table and view: a description, a row count, the columns and a preview."""

from collections.abc import Iterable, Mapping
from typing import Any

import dagster as dg
import duckdb
from tabulate import tabulate

from assay.model.table import Table
from assay.model.tables import TABLES
from assay.research.markdown import escaped
from assay.store.derivation import standing

_PREVIEW_ROWS = 5
_PREVIEW_CHARACTERS = 60

# A view's column means what the first table's column of that name means.
COLUMN_DOCS = {column.name: column.description for table in reversed(TABLES) for column in table.columns}


def table_spec(table: Table, group: str, deps: Iterable[dg.AssetKey | str]) -> dg.AssetSpec:
    return dg.AssetSpec(table.name, description=table.description, group_name=group, deps=deps, kinds={"duckdb"})


def table_result(con: duckdb.DuckDBPyConnection, table: Table, **metadata: Any) -> dg.MaterializeResult[None]:
    return dg.MaterializeResult(asset_key=table.name, metadata=describe(con, str(table), table.docs) | metadata)


def describe(
    con: duckdb.DuckDBPyConnection, relation: str, docs: Mapping[str, str], *, with_rows: bool = True
) -> dict[str, Any]:
    # A staging view computes all of its rows to give any, so one pass must also count them.
    counted = "count(*) OVER ()" if relation.startswith("staging.") else f"(SELECT count(*) FROM {standing(relation)})"
    result = con.execute(f"SELECT {counted}, * FROM {standing(relation)} LIMIT {_PREVIEW_ROWS * with_rows}")
    columns = [dg.TableColumn(name, str(kind), docs.get(name)) for name, kind, *_ in (result.description or ())[1:]]
    rows = result.fetchall()
    shown = {
        "dagster/row_count": rows[0][0] if rows else 0,
        "preview": preview([column.name for column in columns], (row[1:] for row in rows)),
    }
    return {"dagster/table_name": relation, "dagster/column_schema": dg.TableSchema(columns)} | (
        shown if with_rows else {}
    )


def describe_lineage(lineage: dg.TableColumnLineage) -> dict[str, Any]:
    """The open-source UI draws no graph of columns, so it gets a table too."""
    rows = [
        [f"`{column}`", ", ".join(f"`{dep.asset_key.to_user_string()}.{dep.column_name}`" for dep in deps)]
        for column, deps in lineage.deps_by_column.items()
    ]
    table = tabulate(rows, ["Column", "Comes from"], tablefmt="github")
    return {"dagster/column_lineage": lineage, "column_origins": dg.MetadataValue.md(table)}


def preview(names: list[str], rows: Iterable[Iterable[object]]) -> dg.MetadataValue[str]:
    cells = [["" if cell is None else escaped(str(cell)[:_PREVIEW_CHARACTERS]) for cell in row] for row in rows]
    return dg.MetadataValue.md(tabulate(cells[:_PREVIEW_ROWS], names, tablefmt="github", disable_numparse=True))


def listing(docs: Mapping[str, str], count: int, rows: Iterable[Iterable[object]]) -> dict[str, Any]:
    """The same for what is not a table in the warehouse."""
    return {
        "dagster/row_count": count,
        "dagster/column_schema": dg.TableSchema([dg.TableColumn(name, description=doc) for name, doc in docs.items()]),
        "preview": preview(list(docs), rows),
    }
