"""Judge SQL by the tree that DuckDB's own parser makes of it, so that guard and engine cannot read it differently."""

import json
from collections.abc import Iterator
from functools import cache
from itertools import pairwise
from typing import Any

import duckdb

from assay.store.guard.decision import NOT_ONE_SELECT, Decision, strictest

_READING_NODES = {"SELECT_NODE", "SET_OPERATION_NODE", "RECURSIVE_CTE_NODE", "CTE_NODE"}
# Any other may read a file, run a string as SQL or change a setting.
_TABLE_FUNCTIONS = {
    *("range", "generate_series", "unnest", "repeat", "repeat_row", "json_each", "json_tree", "pg_timezone_names"),
    *("duckdb_schemas", "duckdb_tables", "duckdb_views", "duckdb_columns", "duckdb_constraints", "duckdb_indexes"),
    *("duckdb_types", "duckdb_functions", "duckdb_keywords"),
}
# In DuckDB, SQLite, PostgreSQL and MySQL. `json_serialize_plan` binds its argument, which opens the files in it.
_ACTING_FUNCTIONS = {
    *("nextval", "setval", "setseed", "write_log", "sleep_ms", "getenv", "json_serialize_plan"),
    *("readfile", "writefile", "edit", "load_extension"),
    *("pg_read_file", "pg_read_binary_file", "pg_ls_dir", "lo_import", "lo_export", "set_config", "dblink_exec"),
    *("pg_terminate_backend", "load_file"),
}
# The binder expands these itself, so the catalog does not list them.
_BINDER_FUNCTIONS = {"unnest", "unlist", "date"}
# `FROM prices.csv` needs no quotes to open a file.
_FILE_SUFFIXES = {
    *("csv", "tsv", "txt", "parquet", "json", "jsonl", "ndjson", "xlsx", "avro", "arrow"),
    *("gz", "zst", "db", "ddb", "duckdb", "sqlite"),
}
# Where a PIVOT has got to and the next keyword: what to write for it, and where that leads.
_PIVOT_AS_SELECT = {
    ("", "PIVOT"): ("FROM", "source"),
    ("", "PIVOT_WIDER"): ("FROM", "source"),
    ("source", "JOIN"): ("JOIN", "join"),
    ("join", "ON"): ("ON", "source"),
    ("join", "USING"): ("USING", "source"),
    ("source", "ON"): ("SELECT", "columns"),
    ("columns", "USING"): (",", ""),
}


def judge(sql: str) -> Decision:
    try:
        return _judge(sql)
    except (duckdb.Error, ValueError, RecursionError) as error:
        return Decision("ask", f"it cannot be parsed: {error}")


def is_sql(text: str) -> bool:
    try:
        return bool(_statements(text))
    except (duckdb.Error, ValueError):
        return False


def tokens(sql: str) -> list[str]:
    """Each token with the space after it, less the comments."""
    data = sql.encode()
    starts = [*duckdb.tokenize(sql), (len(data), None)]
    return [
        " " if kind == duckdb.token_type.comment else data[start:end].decode()
        for (start, kind), (end, _) in pairwise(starts)
    ]


def _judge(sql: str) -> Decision:
    match _statements(sql):
        case [duckdb.StatementType.SELECT]:
            return strictest(objection for node in _nodes(sql) for objection in _objections(node))
        case [duckdb.StatementType.EXPLAIN]:
            return _judge(_explained(sql))
        case [duckdb.StatementType.MULTI] if (select := "".join(_unpivoted(sql))) != "".join(tokens(sql)):
            return _judge(select)
    return NOT_ONE_SELECT


def _explained(sql: str) -> str:
    """The statement after `EXPLAIN`, `EXPLAIN ANALYZE` or `EXPLAIN (options)`."""
    words = [token.strip() for token in tokens(sql) if token.strip()][1:]
    if words[0].upper() in ("ANALYZE", "ANALYSE"):
        words = words[1:]
    if words[0] == "(" and not is_sql(" ".join(words)):
        words = words[words.index(")") + 1 :]
    return " ".join(words)


def _unpivoted(sql: str) -> Iterator[str]:
    """DuckDB gives no tree for a PIVOT that finds its own columns, so judge a SELECT of the same expressions.

    `PIVOT source ON a USING sum(b)` becomes `FROM source SELECT a, sum(b)`.
    """
    places = [""]
    for token in tokens(sql):
        word = token.strip().upper()
        if word == "(":
            places.append("")
        elif word == ")":
            places.pop()
        elif step := _PIVOT_AS_SELECT.get((places[-1], word)):
            token, places[-1] = f" {step[0]} ", step[1]
        yield token


def _objections(node: dict[str, Any]) -> Iterator[Decision]:
    match node:
        # A CTE can hold a DELETE or a COPY.
        case {"type": str(kind)} if kind.endswith("_NODE") and kind not in _READING_NODES:
            yield NOT_ONE_SELECT
        case {"type": "TABLE_FUNCTION", "function": function}:
            if (name := function.get("function_name", "").lower()) not in _TABLE_FUNCTIONS:
                yield Decision("deny", f"the table function {name}() could read a file, run SQL or reach a setting")
        case {"type": "BASE_TABLE" | "SHOW_REF", "qualified_name": {"path": [*schema, name] as path}}:
            if set("".join(path)) & set("./\\:") or (schema and name.lower() in _FILE_SUFFIXES):
                yield Decision("deny", f"{'.'.join(path)} is a file, and only tables and views can be read")
            elif name.lower().startswith("pragma_"):
                yield Decision("deny", f"{name} is a PRAGMA")
        case {"class": "FUNCTION", "function_name": str(name), "is_operator": False}:
            if name.lower() in _ACTING_FUNCTIONS:
                yield Decision("deny", f"{name}() does more than read tables")
            elif name.lower() not in _functions():
                yield Decision("ask", f"{name}() is not a known function")
        case {"class": "PARAMETER"}:
            yield Decision("ask", "it has a parameter, whose value cannot be seen")


def _statements(sql: str) -> list[duckdb.StatementType]:
    # A program written in C would stop reading there.
    if b"\0" in sql.encode():
        raise ValueError("it holds a NUL character")
    with _parser().cursor() as con:
        return [statement.type for statement in con.extract_statements(sql)]


def _nodes(select: str) -> list[dict[str, Any]]:
    """Every node of the tree, however deep."""
    with _parser().cursor() as con:
        [(tree,)] = con.execute("SELECT json_serialize_sql(?)", [select]).fetchall()
    nodes: list[dict[str, Any]] = []

    def keep(node: dict[str, Any]) -> dict[str, Any]:
        nodes.append(node)
        return node

    if (root := json.loads(tree, object_hook=keep))["error"]:
        raise ValueError(root["error_message"])
    return nodes


@cache
def _functions() -> set[str]:
    with _parser().cursor() as con:
        listed = con.execute("SELECT DISTINCT lower(function_name) FROM duckdb_functions()").fetchall()
    return {name for (name,) in listed} | _BINDER_FUNCTIONS


@cache
def _parser() -> duckdb.DuckDBPyConnection:
    """An empty database that can reach nothing."""
    return duckdb.connect(config={"enable_external_access": False, "autoload_known_extensions": False, "threads": 1})
