"""Which upstream columns each column of a dbt model is computed from, read from its compiled SQL."""

import hashlib
import json
import logging
from collections import defaultdict
from functools import cache
from importlib.metadata import version
from pathlib import Path

import dagster as dg
import duckdb
import sqlglot
from sqlglot import exp
from sqlglot.lineage import lineage
from sqlglot.optimizer import build_scope
from sqlglot.optimizer.qualify import qualify

from assay.store.home import write_file

from .dbt_project import DbtProject

Schema = dict[str, dict[str, dict[str, str]]]
# For each column, the relations and columns that it comes from.
Origins = dict[str, list[tuple[str, str]]]

# Stored text lies in files and is no asset. A document's `text_id` names its file, and so stands for what that holds.
_STORED_TEXT = """
    SELECT doc_id, text_id AS part, text_id AS printed_page, text_id AS text, text_id AS filename FROM silver.documents
"""


def column_lineage(project: DbtProject, con: duckdb.DuckDBPyConnection, view: str) -> dg.TableColumnLineage:
    """Worked out once for each version of the project. Its views must exist."""
    if not (kept := project.folder / _cache_name()).exists():
        write_file(kept, json.dumps(_of_models(project, con)).encode())
    return dg.TableColumnLineage(
        {
            column: [dg.TableColumnDep(_asset_key(relation), name) for relation, name in origins]
            for column, origins in _read(kept).get(view, {}).items()
        }
    )


def _asset_key(relation: str) -> dg.AssetKey:
    return dg.AssetKey(relation.removeprefix("silver.").split("."))


@cache
def _cache_name() -> str:
    reader = Path(__file__).read_bytes() + version("sqlglot").encode()
    return f"lineage-{hashlib.sha256(reader).hexdigest()[:8]}.json"


@cache
def _read(path: Path) -> dict[str, Origins]:
    return dict(json.loads(path.read_bytes()))


def _of_models(project: DbtProject, con: duckdb.DuckDBPyConnection) -> dict[str, Origins]:
    schema: Schema = defaultdict(lambda: defaultdict(dict))
    columns = "SELECT table_schema, table_name, column_name FROM information_schema.columns ORDER BY ordinal_position"
    for folder, table, column in con.execute(columns).fetchall():
        schema[folder][table][column] = "unknown"
    found = {}
    for node in project.manifest["nodes"].values():
        if node["resource_type"] == "model":
            try:
                found[f"{node['schema']}.{node['name']}"] = origins(node["compiled_code"], schema)
            except sqlglot.errors.SqlglotError as error:
                # Lineage decides no value, so SQL that only DuckDB can read must not stop a run.
                logging.getLogger(__name__).warning("%s has no column lineage: %s", node["name"], error)
    return found


def origins(sql: str, schema: Schema) -> Origins:
    """A column that only filters or joins rows is the origin of none."""
    query = sqlglot.parse_one(sql, "duckdb").transform(_with_plain_tables)
    _spell_out_windows(query)
    query = qualify(query, dialect="duckdb", schema=dict(schema), validate_qualify_columns=False, identify=False)
    _align_unions(query)
    roots = lineage(None, query, dict(schema), dialect="duckdb", scope=build_scope(query), trim_selects=False)
    return {
        column: sorted(
            {
                (f"{node.expression.db}.{node.expression.name}", exp.to_column(node.name).name)
                for node in root.walk()
                if isinstance(node.expression, exp.Table)
            }
        )
        for column, root in roots.items()
    }


def _with_plain_tables(node: exp.Expr) -> exp.Expr:
    if isinstance(node, exp.Table):
        if isinstance(node.this, exp.ReadParquet):
            return exp.Subquery(
                this=sqlglot.parse_one(_STORED_TEXT, "duckdb"), alias=exp.TableAlias(this=exp.to_identifier("texts"))
            )
        node.set("catalog", None)
    return node


def _spell_out_windows(query: exp.Expr) -> None:
    """sqlglot does not follow `OVER name` to the columns of the named window."""
    for select in query.find_all(exp.Select):
        named = {window.name: window for window in select.args.get("windows") or []}
        for use in (window for column in select.selects for window in column.find_all(exp.Window)):
            if window := named.get(use.alias):
                use.set("partition_by", [column.copy() for column in window.args.get("partition_by") or []])
                if order := window.args.get("order"):
                    use.set("order", order.copy())


def _align_unions(query: exp.Expr) -> None:
    """sqlglot pairs the columns of a union by position, even where DuckDB pairs them `BY NAME`."""
    for union in query.find_all(exp.Union):
        if union.args.get("by_name"):
            branches = _branches(union)
            names = dict.fromkeys(name for branch in branches for name in branch.named_selects)
            for branch in branches:
                own = {column.alias_or_name: column for column in branch.selects}
                branch.set("expressions", [own.get(name) or exp.alias_(exp.null(), name) for name in names])


def _branches(query: exp.Expr) -> list[exp.Select]:
    if isinstance(query, exp.Select):
        return [query]
    return [branch for side in (query.this, query.expression) if side for branch in _branches(side)]
