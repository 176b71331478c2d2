"""A Delta table for each gold table. A snapshot is one commit to each, which replaces its rows and keeps the old."""

import hashlib
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any
from urllib.parse import unquote

import pyarrow as pa

from assay.model.errors import AssayError
from assay.model.table import Column
from assay.research.exports.tables import Gold, GoldTable, Written, exporting, missing_extra, outside_store
from assay.store.home import Home

try:
    from deltalake import CommitProperties, DeltaTable, Schema, WriterProperties, write_deltalake
    from deltalake.exceptions import DeltaError
except ImportError:
    raise missing_extra("delta") from None

_CONSTRAINT = "delta.constraints."
_OURS = "assay_"
# By default Delta forgets the versions that are 30 days old.
_KEEP_HISTORY = {"delta.enableExpiredLogCleanup": "false"}
# They change no row, so the table still holds the snapshot that was written before them.
_UPKEEP = ("OPTIMIZE", "VACUUM", "ADD CONSTRAINT", "DROP CONSTRAINT", "SET TBLPROPERTIES")
# A writer holds a row group in memory, and by default that is a million rows.
_FILES = WriterProperties(compression="ZSTD", max_row_group_size=16_384)


def export(gold: Gold, uri: str, say: Callable[[str], object]) -> list[Written]:
    root, written = _root(gold.snapshot.home, uri), []
    with exporting(gold.snapshot.home):
        for name in gold.names:
            say(name)
            table, location = gold.table(name), f"{root}/{name}"
            try:
                written.append(_write(gold, table, location))
            # delta-rs raises the base class for some failures of storage.
            except Exception as error:
                # What follows is a page-wide preview of rows.
                raise AssayError(f"{location}: {str(error).partition('Preview of')[0].strip()}") from error
    return written


def _root(home: Home, uri: str) -> str:
    if not uri.strip():
        raise AssayError("give a folder or a URI for the Delta tables")
    if "://" not in uri:
        return _folder(home, uri)
    if re.search(r"\?|://[^/]*:[^/]*@", uri):
        raise AssayError("a URI is printed and logged, so it may hold no password or query. Use the environment")
    if uri.startswith("file://"):
        return _folder(home, unquote(uri.removeprefix("file://").removeprefix("localhost")))
    return _usable(uri.rstrip("/"))


def _folder(home: Home, path: str) -> str:
    return _usable(str(outside_store(home, Path(path))))


def _usable(root: str) -> str:
    """At these delta-rs panics, or loses its own files."""
    if found := re.search(r"[][|\\]|%[0-9A-Fa-f]{2}", root):
        raise AssayError(f"delta-rs cannot write where the path has {found[0]} in it, as {root} does")
    return root


def _write(gold: Gold, table: GoldTable, location: str) -> Written:
    target = DeltaTable(location) if DeltaTable.is_deltatable(location) else _create(gold, table, location)
    gold.check_may_replace(next((c["assay.synthetic"] for c in target.history() if "assay.synthetic" in c), None))
    added = table.added_to(_types(target.schema()), _types(Schema.from_arrow(table.schema)))
    rules = dict(_constraints(table))
    for name in sorted(_in_force(target) - rules.keys()):
        target.alter.drop_constraint(name)
    if changed := bool(added) or _last_write(target).get("assay.snapshot") != gold.stamp["snapshot"]:
        # A rule on a new column, or one that the old rows break, has to wait for the new rows.
        with suppress(DeltaError):
            _constrain(target, rules)
        write_deltalake(
            target,
            pa.RecordBatchReader.from_batches(table.schema, gold.batches(table.sql)),
            mode="overwrite",
            schema_mode="merge" if added else None,
            writer_properties=_FILES,
            commit_properties=CommitProperties(custom_metadata=gold.properties),
        )
    _constrain(target, rules)
    return Written(table.name, target.count(), location, changed, target.version())


def _create(gold: Gold, table: GoldTable, location: str) -> DeltaTable:
    """Empty, because a constraint can only be added to a table that exists, and should hold for its first rows."""
    return DeltaTable.create(
        location,
        table.schema,
        partition_by=table.partition_by or None,
        name=table.name,
        configuration=_KEEP_HISTORY,
        commit_properties=CommitProperties(custom_metadata={"assay.synthetic": gold.stamp["synthetic"]}),
    )


def _in_force(target: DeltaTable) -> set[str]:
    """Assay's own. Anyone else's constraints stay."""
    settings = target.metadata().configuration
    return {name.removeprefix(_CONSTRAINT) for name in settings if name.startswith(_CONSTRAINT + _OURS)}


def _constrain(target: DeltaTable, rules: dict[str, str]) -> None:
    if lacking := rules.keys() - _in_force(target):
        target.alter.add_constraint({name: rules[name] for name in lacking})


def _last_write(target: DeltaTable) -> dict[str, Any]:
    return next((commit for commit in target.history() if not commit.get("operation", "").startswith(_UPKEEP)), {})


def _types(schema: Schema) -> dict[str, str]:
    def spelt(kind: Any) -> str:
        return f"array<{spelt(kind.element_type)}>" if kind.type == "array" else str(kind.type)

    return {field.name: spelt(field.type) for field in schema.fields}


def _constraints(table: GoldTable) -> Iterator[tuple[str, str]]:
    """delta-rs respells a rule when it stores it, so the name says which rule it is."""
    for name, column in table.declared.items():
        if rule := _rule(f"`{name}`", column):
            yield f"{_OURS}{name}_{hashlib.sha256(rule.encode()).hexdigest()[:6]}", rule


def _rule(name: str, column: Column) -> str:
    limits, terms = dict(column.limits), []
    if "value_set" in limits:
        terms.append(f"{name} IN ({', '.join(map(_literal, limits['value_set']))})")
    if "min_value" in limits:
        terms.append(f"{name} {'>' if limits.get('strict_min') else '>='} {limits['min_value']}")
    if "max_value" in limits:
        terms.append(f"{name} <= {limits['max_value']}")
    if not column.nullable:
        return " AND ".join([f"{name} IS NOT NULL", *terms])
    # Unlike SQL, Delta refuses a row for which a rule is null.
    return f"{name} IS NULL OR ({' AND '.join(terms)})" if terms else ""


def _literal(value: object) -> str:
    return "'" + value.replace("'", "''") + "'" if isinstance(value, str) else str(value)
