"""Which declared column each column of a view repeats unchanged. Only such a column keeps its declared limits."""

import logging
from collections import Counter, defaultdict
from dataclasses import replace
from typing import NamedTuple

import sqlglot
from sqlglot import exp
from sqlglot.optimizer import Scope, build_scope
from sqlglot.optimizer.qualify import qualify
from sqlglot.schema import MappingSchema

from assay.model.table import Column, Table
from assay.model.tables import TABLES
from assay.store.snapshot import Snapshot

# Stored text lies in files, which have no declaration.
_STORED_TEXT = "SELECT NULL AS doc_id, NULL AS part, NULL AS printed_page, NULL AS text, NULL AS filename"


class Origin(NamedTuple):
    table: Table
    column: Column
    """Nullable too if an outer join can leave it empty."""


class Origins:
    """Read from the snapshot's own SQL, since a name proves nothing: `kind` has other choices in every table."""

    def __init__(self, snapshot: Snapshot) -> None:
        columns: dict[str, dict[str, dict[str, str]]] = defaultdict(lambda: defaultdict(dict))
        listed = "SELECT schema_name, table_name, column_name FROM duckdb_columns() ORDER BY column_index"
        for schema, table, column in snapshot.con.execute(listed).fetchall():
            columns[schema][table][column] = "unknown"
        self._schema = MappingSchema(dict(columns), dialect="duckdb")
        views = "SELECT schema_name || '.' || view_name, sql FROM duckdb_views() WHERE NOT internal"
        self._views: dict[str, str] = dict(snapshot.con.execute(views).fetchall())
        self._known = {str(table): {c.name: Origin(table, c) for c in table.columns} for table in TABLES}

    def of(self, sql: str) -> dict[str, Origin]:
        try:
            parsed = sqlglot.parse_one(sql, "duckdb")
            query = _plain(parsed.expression if isinstance(parsed, exp.Create) else parsed)
            scope = build_scope(qualify(query, "duckdb", schema=self._schema, validate_qualify_columns=False))
        except sqlglot.errors.SqlglotError as error:
            # SQL that only DuckDB can read costs a view its constraints, and never its rows.
            logging.getLogger(__name__).warning("no constraints could be derived for %.50s: %s", sql, error)
            return {}
        return self._selected(scope) if scope else {}

    def _selected(self, scope: Scope) -> dict[str, Origin]:
        select = scope.expression
        if isinstance(select, exp.Union):
            return self._united(select, *scope.set_operation_scopes)
        # A subtotal has nulls.
        if not isinstance(select, exp.Select) or select.find(exp.Rollup, exp.Cube, exp.GroupingSets):
            return {}
        sources = {alias: self._offered(source) for alias, (_, source) in scope.selected_sources.items()}
        joins = select.args.get("joins") or []
        optional = {join.alias_or_name for join in joins if join.side == "LEFT"}
        if any(join.side in ("RIGHT", "FULL") or join.parent is not select for join in scope.find_all(exp.Join)):
            optional = set(sources)

        def origin(value: exp.Expr) -> Origin | None:
            # As which `JOIN ... USING` is spelt out.
            if isinstance(value, exp.Coalesce):
                return first if (first := origin(value.this)) and not first.column.nullable else None
            if not isinstance(value, exp.Column) or not (found := sources.get(value.table, {}).get(value.name)):
                return None
            return found._replace(column=replace(found.column, nullable=True)) if value.table in optional else found

        return {each.alias_or_name: found for each in select.selects if (found := origin(each.unalias()))}

    def _united(self, union: exp.Union, first: Scope, second: Scope) -> dict[str, Origin]:
        """A column keeps what both branches declare alike."""
        others = self._selected(second)
        if not union.args.get("by_name"):
            theirs = dict(zip(union.left.named_selects, union.right.named_selects, strict=False))
            unique = {name for name, uses in Counter(union.right.named_selects).items() if uses == 1}
            others = {name: others[other] for name, other in theirs.items() if other in unique and other in others}
        return {
            name: Origin(table, replace(column, nullable=column.nullable or others[name].column.nullable))
            for name, (table, column) in self._selected(first).items()
            if name in others and others[name].column.limits == column.limits
        }

    def _offered(self, source: exp.Expr | Scope) -> dict[str, Origin]:
        if isinstance(source, Scope):
            return self._selected(source)
        name = f"{source.text('db')}.{source.name}"
        if name not in self._known and name in self._views:
            self._known[name] = self.of(self._views[name])
        return self._known.get(name, {})


def _plain(query: exp.Expr) -> exp.Expr:
    """DuckDB prints `FROM ((a JOIN b) JOIN c)`, in which sqlglot would see no joins."""
    for select in list(query.find_all(exp.Select)):
        while (source := select.args.get("from_")) and _is_bracketed_join(source.this):
            first = source.this.this
            select.set("joins", [*(first.args.pop("joins", None) or []), *(select.args.get("joins") or [])])
            source.set("this", first)
    for files in list(query.find_all(exp.ReadParquet)):
        if files.parent:
            files.parent.replace(sqlglot.parse_one(_STORED_TEXT, into=exp.Select).subquery("stored"))
    return query


def _is_bracketed_join(source: exp.Expr) -> bool:
    return isinstance(source, exp.Subquery) and not source.alias and isinstance(source.this, exp.Table | exp.Subquery)
