"""The Databricks SQL that brings one table up to a snapshot."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass

import pyarrow as pa

from assay.model.errors import AssayError
from assay.research.exports.tables import Gold, GoldTable

KEY = "_assay_key"
# A statement may bind 255 values and 1 MB. A marker for each cell would send ten rows at a time, so rows go as JSON.
PART_BYTES = 900_000

_TYPES = {
    pa.string(): "string",
    pa.int32(): "int",
    pa.int64(): "bigint",
    pa.float64(): "double",
    pa.bool_(): "boolean",
    pa.date32(): "date",
    pa.timestamp("us", "UTC"): "timestamp",
}


def identifier(*parts: str) -> str:
    return ".".join("`" + part.replace("`", "``") + "`" for part in parts)


def literal(text: str) -> str:
    """Databricks escapes with a backslash, reads two quotes as two strings, and substitutes `${name}`."""
    return "'" + text.replace("\\", "\\\\").replace("'", "\\'").replace("${", "$\\{") + "'"


@dataclass(frozen=True)
class Statements:
    gold: Gold
    table: GoldTable
    catalog: str
    schema: str

    @property
    def target(self) -> str:
        return identifier(self.catalog, self.schema, self.table.name)

    @property
    def stage(self) -> str:
        return identifier(self.catalog, self.schema, f"_stage_{self.table.name}_{self.gold.stamp['snapshot']}")

    @property
    def types(self) -> dict[str, str]:
        return {KEY: "string"} | {field.name: _type(field.type) for field in self.table.schema}

    def create(self) -> str:
        partition = "".join(f"PARTITIONED BY ({identifier(name)})\n" for name in self.table.partition_by)
        marks = _properties({"assay.synthetic": self.gold.stamp["synthetic"]})
        return f"CREATE TABLE IF NOT EXISTS {self.target} {self._columns(self.types)} USING DELTA\n{partition}{marks}"

    def add(self, columns: Iterable[str]) -> str:
        return f"ALTER TABLE {self.target} ADD COLUMNS {self._columns(columns)}"

    def create_stage(self) -> str:
        return f"CREATE OR REPLACE TABLE {self.stage} (batch int, part int, payload string) USING DELTA"

    def insert(self) -> str:
        return f"INSERT INTO {self.stage} VALUES (:batch, :part, :payload)"

    def count(self) -> str:
        return f"SELECT count(DISTINCT batch, part) FROM {self.stage}"

    def staged(self) -> str:
        """An insert that was retried may have landed twice, and MERGE would insert both copies of a key."""
        shape = ", ".join(f"{identifier(name)}: {kind}" for name, kind in self.types.items())
        whole = "array_join(transform(array_sort(collect_list(struct(part, payload))), piece -> piece.payload), '')"
        return (
            f"  SELECT inline(from_json(payload, {literal(f'array<struct<{shape}>>')}, map('mode', 'FAILFAST')))\n"
            f"  FROM (\n    SELECT {whole} AS payload\n"
            f"    FROM (SELECT DISTINCT batch, part, payload FROM {self.stage}) AS parts GROUP BY batch\n  ) AS batches"
        )

    def merge(self) -> str:
        key, *values = names = list(map(identifier, self.types))
        return (
            f"MERGE INTO {self.target} AS t USING (\n{self.staged()}\n) AS s ON t.{key} = s.{key}\n"
            f"WHEN MATCHED AND NOT ({' AND '.join(f't.{name} <=> s.{name}' for name in values)})\n"
            f"  THEN UPDATE SET {', '.join(f'{name} = s.{name}' for name in values)}\n"
            f"WHEN NOT MATCHED THEN INSERT ({', '.join(names)})\n"
            f"  VALUES ({', '.join(f's.{name}' for name in names)})\n"
            "WHEN NOT MATCHED BY SOURCE THEN DELETE"
        )

    def stamp(self) -> str:
        return f"ALTER TABLE {self.target} SET {_properties(self.gold.properties)}"

    def rows(self) -> Iterator[str]:
        """As JSON. Rows that share a key are numbered, so that MERGE sees each key once and no row is lost."""
        key = ", ".join(f'shown."{name}"' for name in self.table.key or self.table.schema.names)
        sql = f"""
            SELECT to_json(keyed) FROM (
                SELECT digest || '-' || row_number() OVER (PARTITION BY digest ORDER BY hash(shown)) AS {KEY}, shown.*
                FROM (SELECT md5(json_array({key})) AS digest, shown FROM ({self.table.sql}) AS shown)
            ) AS keyed
        """
        for batch in self.gold.batches(sql):
            yield from batch.column(0).to_pylist()

    def _columns(self, names: Iterable[str]) -> str:
        docs = {name: f" COMMENT {literal(column.description)}" for name, column in self.table.declared.items()}
        docs[KEY] = " NOT NULL COMMENT 'What an export matches rows on.'"
        types = self.types
        return "(\n" + ",\n".join(f"  {identifier(name)} {types[name]}{docs.get(name, '')}" for name in names) + "\n)"


def batched(rows: Iterable[str]) -> Iterator[list[str]]:
    """As many rows as fit one statement, and at least one."""
    batch: list[str] = []
    size = 1
    for row in rows:
        if size + (length := len(row.encode()) + 1) > PART_BYTES and batch:
            yield batch
            batch, size = [], 1
        batch.append(row)
        size += length
    if batch:
        yield batch


def parts(batch: list[str]) -> Iterator[str]:
    """Its JSON, cut between characters. One section of a 10-K can be too long for a statement."""
    rest = f"[{','.join(batch)}]".encode()
    while rest:
        yield (part := rest[:PART_BYTES].decode(errors="ignore"))
        rest = rest[len(part.encode()) :]


def _type(kind: pa.DataType) -> str:
    if pa.types.is_list(kind):
        return f"array<{_type(kind.value_type)}>"
    if kind not in _TYPES:
        raise AssayError(f"a column of type {kind} cannot be sent to Databricks")
    return _TYPES[kind]


def _properties(values: Mapping[str, str]) -> str:
    return f"TBLPROPERTIES ({', '.join(f'{literal(name)} = {literal(value)}' for name, value in values.items())})"
