"""What every export writes: the gold views of one snapshot, and the stamp that says which snapshot it was."""

import hashlib
import json
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import pyarrow as pa
from filelock import FileLock

from assay.model.errors import AssayError
from assay.model.settings import Settings
from assay.model.table import Column
from assay.research.exports.origins import Origins
from assay.store import texts
from assay.store.home import Home
from assay.store.snapshot import Snapshot

UNIVERSE = "scored_universe"
# Unknown ownership is not the lowest tier, and a null partition has another name in every engine.
_UNIVERSE = """
    SELECT metrics.*,
        financing.probability AS financing_probability, financing.basis AS financing_basis,
        financing.model_hash AS financing_model_hash,
        acquisition.probability AS acquisition_probability, acquisition.basis AS acquisition_basis,
        acquisition.model_hash AS acquisition_model_hash,
        coalesce(replace(lower(metrics.ownership), '+', '_plus'), 'unknown') AS tier
    FROM gold.semper_maior_metrics AS metrics
    LEFT JOIN gold.scores AS financing
        ON financing.company_key = metrics.company_key AND financing.model = 'financing'
    LEFT JOIN gold.scores AS acquisition
        ON acquisition.company_key = metrics.company_key AND acquisition.model = 'acquisition'
"""
_TIERS = ("core_plus", "core", "peripheral", "unknown")
_TIER = Column("tier", str, False, "The ownership tier's name.", (("value_set", _TIERS),))
_BATCH_ROWS = 2048


@dataclass(frozen=True)
class Written:
    table: str
    rows: int
    location: str
    changed: bool = True
    version: int | None = None
    """Of a Delta table."""


@dataclass(frozen=True)
class GoldTable:
    name: str
    sql: str
    schema: pa.Schema
    """With the description of each declared column as its `comment`."""
    declared: dict[str, Column]
    """The columns that repeat a declared one unchanged."""
    key: list[str]
    """What it shows of the key of the table that gives it most columns. It need not be unique."""

    @property
    def partition_by(self) -> list[str]:
        return ["tier"] if self.name == UNIVERSE else []

    def added_to(self, theirs: Mapping[str, object], ours: Mapping[str, object]) -> list[str]:
        """The columns that a destination lacks. Any other difference of types could break those who read it."""
        differences = [
            f"{name} is {kind} there, and {ours.get(name, 'missing')} here"
            for name, kind in theirs.items()
            if ours.get(name) != kind
        ]
        if differences:
            raise AssayError(
                f"its schema differs: {'; '.join(differences)}. An export only adds columns. "
                "Export to another place, or move that table away"
            )
        return [name for name in ours if name not in theirs]


class Gold:
    def __init__(self, snapshot: Snapshot, chosen: Sequence[str] = ()) -> None:
        self.snapshot = snapshot
        self.synthetic = bool(snapshot.rows("FROM store.snapshots WHERE settings ->> 'demo_clock' IS NOT NULL"))
        views = snapshot.rows("SELECT view_name FROM duckdb_views() WHERE schema_name = 'gold'")
        self._queries = {row["view_name"]: f'SELECT * FROM gold."{row["view_name"]}"' for row in views}
        if "scores" in self._queries:
            self._queries[UNIVERSE] = _UNIVERSE
        self.names = sorted({name.lower().removeprefix("gold.") for name in chosen} or self._queries)
        if unknown := [name for name in self.names if name not in self._queries]:
            raise AssayError(f"there is no table {unknown[0]!r}. Choose from {', '.join(sorted(self._queries))}")
        # A view would pass over a lost text, and a destination would keep the gap until the next snapshot.
        for row in snapshot.rows("SELECT DISTINCT text_id FROM gold.documents"):
            texts.intact(snapshot.home, row["text_id"])
        self._origins = Origins(snapshot)
        # What cannot stream, such as a sort, then spills to disk.
        snapshot.con.execute(f"SET memory_limit = '{Settings.read(snapshot.home.settings).sql.memory_mb}MiB'")

    @cached_property
    def stamp(self) -> dict[str, str]:
        """All that decides the rows. `--known-at published_at --as-of as_of` reads them again."""
        snapshots = self.snapshot.rows(
            "SELECT *, published_at <= ?::TIMESTAMPTZ AS held FROM store.snapshots ORDER BY published_at DESC",
            [self.snapshot.moment],
        )
        if not (held := next((row for row in snapshots if row["held"]), None)):
            raise AssayError(f"this store published nothing before {snapshots[-1]['published_at'].isoformat()}")
        stamp = {
            "as_of": self.snapshot.as_of.isoformat(),
            "published_at": held["published_at"].isoformat(),
            "run_id": held["run_id"],
            "code_hash": held["code_hash"],
            # Even an earlier moment is read through today's views.
            "views_hash": snapshots[0]["code_hash"],
            "settings_hash": held["settings_hash"],
            "synthetic": json.dumps(self.synthetic),
        }
        return {"snapshot": hashlib.sha256(json.dumps(stamp).encode()).hexdigest()[:16]} | stamp

    @property
    def properties(self) -> dict[str, str]:
        """The stamp, for metadata that others write to as well."""
        return {f"assay.{name}": value for name, value in self.stamp.items()}

    def check_may_replace(self, synthetic: str | None) -> None:
        """Given what the destination's stamp says, if it has one."""
        if synthetic is None:
            raise AssayError("Assay did not make this table, and an export would replace its rows. Export elsewhere")
        if synthetic != self.stamp["synthetic"]:
            held = "real data, and this is the demo" if self.synthetic else "the demo, and this store is real"
            raise AssayError(f"the destination holds {held}. Export elsewhere")

    def table(self, name: str) -> GoldTable:
        sql = self._queries[name]
        origins = self._origins.of(sql)
        # A file is passed on without its metadata, so each row says it.
        if self.synthetic and "synthetic" not in self.snapshot.con.sql(sql).columns:
            sql = f"SELECT *, true AS synthetic FROM ({sql})"
        declared = {column: origin.column for column, origin in origins.items()} | (
            {"tier": _TIER} if name == UNIVERSE else {}
        )
        schema = pa.schema(
            field.with_metadata({"comment": declared[field.name].description}) if field.name in declared else field
            for field in self.snapshot.con.sql(sql).limit(0).to_arrow_table().schema
        )
        main = Counter(origin.table for origin in origins.values()).most_common(1)
        key = [column for table, _ in main for column, source in declared.items() if source.name in table.key]
        return GoldTable(name, sql, schema, declared, key)

    def batches(self, sql: str) -> Iterator[pa.RecordBatch]:
        """The connection must run nothing else until the last one."""
        with self.snapshot.con.sql(sql).to_arrow_reader(_BATCH_ROWS) as reader:
            yield from reader


@contextmanager
def exporting(home: Home) -> Iterator[None]:
    """A store's exports take turns, or two of them could each commit the same snapshot. No refresh is held up."""
    with FileLock(home.logs / "exports.lock"):
        yield


def outside_store(home: Home, folder: Path) -> Path:
    root = folder.expanduser().resolve()
    if any(map(root.is_relative_to, (home.inbox, home.theses, home.texts, home.bronze))):
        raise AssayError(f"the store would take in whatever is written to {root}. Choose another folder")
    return root


def missing_extra(extra: str) -> AssayError:
    return AssayError(f"this export needs the `{extra}` extra. In Assay's clone, run: pip install '.[{extra}]'")
