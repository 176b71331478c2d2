"""A Parquet or CSV file for each table, and a manifest that says which snapshot each is of."""

import hashlib
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path
from typing import Literal

import pyarrow.parquet as pq
from pydantic import TypeAdapter, ValidationError

from assay.model.errors import AssayError
from assay.research.exports.tables import Gold, GoldTable, Written, exporting, outside_store
from assay.research.spreadsheets import write_lines
from assay.store.home import replacing

# Spark and Arrow pass over a file whose name begins so.
MANIFEST = "_assay.json"
_MANIFEST = TypeAdapter(dict[str, dict[str, str | int]])


def export(gold: Gold, folder: Path, kind: Literal["parquet", "csv"], say: Callable[[str], object]) -> list[Written]:
    """Nothing is replaced until all is written, so a failure does not leave a mixture of two snapshots."""
    root, written = outside_store(gold.snapshot.home, folder), []
    with exporting(gold.snapshot.home), ExitStack() as renames:
        manifest = _read(root / MANIFEST)
        for entry in manifest.values():
            gold.check_may_replace(str(entry.get("synthetic")))
        # The first in is the last to be renamed.
        listing = renames.enter_context(replacing(root / MANIFEST))
        for name in gold.names:
            say(name)
            partial = renames.enter_context(replacing(path := root / f"{name}.{kind}"))
            rows = (_parquet if kind == "parquet" else _csv)(gold, gold.table(name), partial)
            with partial.open("rb") as file:
                sha256 = hashlib.file_digest(file, "sha256").hexdigest()
            manifest[path.name] = {"rows": rows, "sha256": sha256, **gold.stamp}
            written.append(Written(name, rows, str(path)))
        listing.write_bytes(_MANIFEST.dump_json(manifest, indent=2))
    return written


def _read(path: Path) -> dict[str, dict[str, str | int]]:
    try:
        return _MANIFEST.validate_json(path.read_bytes()) if path.exists() else {}
    except ValidationError:
        raise AssayError(f"{path} is damaged. Delete it, and export again") from None


def _parquet(gold: Gold, table: GoldTable, path: Path) -> int:
    rows = 0
    with pq.ParquetWriter(path, table.schema.with_metadata(gold.properties), compression="zstd") as writer:
        for batch in gold.batches(table.sql):
            writer.write_batch(batch)
            rows += batch.num_rows
    return rows


def _csv(gold: Gold, table: GoldTable, path: Path) -> int:
    rows = 0
    with path.open("w", encoding="utf-8", newline="") as file:
        write_lines([table.schema.names], file)
        for batch in gold.batches(table.sql):
            write_lines(zip(*(column.to_pylist() for column in batch.columns), strict=True), file)
            rows += batch.num_rows
    return rows
