"""A Databricks warehouse that holds statements to the documented limits, and then runs them in DuckDB."""

import json
import re
from collections import defaultdict

import duckdb
import sqlglot
from databricks.sql.exc import ServerOperationError
from sqlglot import exp

MARKERS, BYTES = 255, 1_000_000


class FakeDatabricks:
    def __init__(self):
        self.con = duckdb.connect()
        self.con.execute("ATTACH ':memory:' AS workspace; SET TimeZone = 'UTC'")
        self.properties = defaultdict(dict)
        self.sent, self.changed, self.options, self.answer = [], [], None, []
        # How many times a statement takes effect. It may raise too.
        self.times = lambda sql: 1

    def connect(self, **options):
        self.options = options
        return self

    def cursor(self):
        return self

    def close(self):
        pass

    def fetchall(self):
        return self.answer

    def table(self, name):
        return self.con.sql(f"SELECT * EXCLUDE (_assay_key) FROM workspace.assay.{name}").to_arrow_table()

    def tables(self):
        return {name for (name,) in self.con.execute("SELECT table_name FROM duckdb_tables()").fetchall()}

    def execute(self, sql, parameters=None):
        self.sent.append(sql)
        parameters = parameters or {}
        statement = sqlglot.parse_one(sql.replace("SHOW TBLPROPERTIES", "DESCRIBE EXTENDED"), "databricks")
        markers = [marker.name for marker in statement.find_all(exp.Placeholder)]
        assert len(markers) <= MARKERS and set(markers) == set(parameters)
        assert sum(len(str(value).encode()) for value in parameters.values()) <= BYTES
        assert len(sql.encode()) <= BYTES
        for _ in range(self.times(sql)):
            try:
                self.answer = self._run(statement.copy(), parameters)
            except duckdb.Error as error:
                raise ServerOperationError(str(error)) from None

    def _run(self, statement, parameters):
        name = statement.find(exp.Table).sql("duckdb")
        stated = {
            each.name: each.text("value") for each in statement.find_all(exp.Property) if type(each) is exp.Property
        }
        match statement:
            case exp.Describe() if statement.args.get("style"):
                return list(self.properties[name].items())
            case exp.Describe():
                columns = self.con.execute(f"DESCRIBE {name}").fetchall()
                return [*((column, _spark(kind)) for column, kind, *_ in columns), ("# Partition Information", "")]
            case exp.Alter() if stated:
                self.properties[name] |= stated
                return []
            case exp.Alter():
                for column in statement.find_all(exp.ColumnDef):
                    self.con.execute(f"ALTER TABLE {name} ADD {column.this.sql('duckdb')} {column.kind.sql('duckdb')}")
                return []
            case exp.Create() if statement.kind == "TABLE":
                if statement.find(exp.Table).name not in self.tables():
                    self.properties[name] = stated
                statement.set("properties", None)
                for comment in list(statement.find_all(exp.CommentColumnConstraint)):
                    comment.parent.pop()
            case exp.Merge():
                statement = statement.transform(_in_duckdb)
                source = statement.args["using"].sql("duckdb")
                if self.con.execute(f"SELECT _assay_key FROM {source} GROUP BY ALL HAVING count(*) > 1").fetchall():
                    raise ServerOperationError("DELTA_MULTIPLE_SOURCE_ROW_MATCHING_TARGET_ROW_IN_MERGE")
                self.changed += self.con.execute(statement.sql("duckdb")).fetchone()
                return []
        return self.con.execute(statement.sql("duckdb"), parameters).fetchall()


def _spark(kind):
    return re.sub(r"timestamp\w+", "timestamp", exp.DataType.build(kind, "duckdb").sql("databricks").lower())


def _in_duckdb(node):
    """What sqlglot does not translate."""
    if isinstance(node, exp.Inline):
        text, shape = node.this.this, node.this.expression
        structure = exp.Literal.string(json.dumps(exp.DataType.build(shape.name, "databricks").sql("duckdb")))
        return exp.var(f"unnest(from_json_strict({text.sql()}, {structure.sql('duckdb')}), max_depth := 2)")
    if isinstance(node, exp.Struct):
        return exp.var(f"struct_pack({', '.join(column.name for column in node.find_all(exp.Column))})")
    return node
