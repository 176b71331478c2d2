"""Keep a derived table in step with its inputs, recomputing only the companies whose inputs changed."""

import hashlib
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import nullcontext, suppress
from dataclasses import dataclass
from itertools import chain
from typing import TYPE_CHECKING, Any

import duckdb

from assay.model.checks import SHAPE, Blocked, Failure
from assay.model.derived import Unread
from assay.model.table import Table
from assay.store import texts
from assay.store.history import transaction, write_history

if TYPE_CHECKING:
    import pandas as pd

# These bound the memory of one pass.
_KEYS_AT_ONCE, _ROWS_AT_ONCE = 200, 60_000
_FAULTS = (ArithmeticError, AttributeError, LookupError, StopIteration, TypeError, ValueError)
_LONGEST_ERROR = 200


@dataclass(frozen=True)
class Derivation:
    table: Table
    inputs: Sequence[str]
    """Relations whose rows, as frames, are the arguments of `compute`.

    Once any has a `text_id` column, those after it see only the texts that are so named.
    """
    compute: Callable[..., "pd.DataFrame"]
    recipe: str = ""
    """Whatever else decides the result: the code's hash and the settings."""
    by: str | None = "company_key"
    """The column whose values can be recomputed apart. An input that lacks it concerns them all."""
    watched: Sequence[str] = ()
    """Relations to compare in place of the inputs, where those are costly views of them."""
    detector: str | None = None
    """Where several derivations fill one table, the value of its `detector` column that marks this one's rows."""

    extracts_for: str | None = None
    """The detector for which it reads documents, if it does. One that it fails on is set aside, and stops no other."""

    @property
    def name(self) -> str:
        return f"{self.detector} {self.table.name}" if self.detector else self.table.name

    def update(self, con: duckdb.DuckDBPyConnection) -> int:
        """Returns how many companies (or other values of `by`) were recomputed. With no `by`, the whole is one."""
        current, sizes = self._fingerprints(con)
        stored = dict(con.execute("SELECT key, fingerprint FROM store.computed WHERE name = ?", [self.name]).fetchall())
        stale = sorted(key for key in current.keys() | stored.keys() if current.get(key) != stored.get(key))
        for keys in batches({key: sizes[key] for key in stale}, _ROWS_AT_ONCE, _KEYS_AT_ONCE):
            # Staging views read the variable too, so that they do no work for other companies.
            con.execute("SET VARIABLE recomputing = ?", [keys])
            rows, unread = self._rows(con, keys)
            con.execute("RESET VARIABLE recomputing")
            scope = ({self.by: keys} if self.by else {}) | ({"detector": [self.detector]} if self.detector else {})
            with transaction(con) as moment:
                write_history(con, self.table, rows, moment, scope)
                if self.extracts_for:
                    of_these = {"table_name": [self.table.name], "doc_id": keys}
                    write_history(con, Unread.table, Unread.table.to_arrow(unread), moment, of_these)
                con.execute("DELETE FROM store.computed WHERE name = ? AND key IN ?", [self.name, keys])
                if kept := [key for key in keys if key in current]:
                    fingerprints = [self.name, kept, [current[key] for key in kept]]
                    con.execute("INSERT INTO store.computed SELECT ?, unnest(?), unnest(?)", fingerprints)
        return len(stale)

    def _rows(self, con: duckdb.DuckDBPyConnection, keys: list[str]) -> tuple["pd.DataFrame", list[tuple[Any, ...]]]:
        frames = self._frames(con)
        try:
            return self._extracted(frames, keys) if self.extracts_for else (self.compute(*frames), [])
        except _FAULTS as error:
            # The fault may lie in an input that no check has seen yet, so the next run trusts none of them.
            con.execute("DELETE FROM store.computed WHERE name <> 'dbt'")
            failure = Failure(check=SHAPE, subject=self.name, expected="rows", observed=f"the error {error!r}")
            raise Blocked([failure]) from error

    def _extracted(self, frames: list["pd.DataFrame"], keys: list[str]) -> tuple["pd.DataFrame", list[tuple[Any, ...]]]:
        def of(doc_ids: list[str]) -> "pd.DataFrame":
            return self.compute(
                *(frame[frame.doc_id.isin(doc_ids)] if "doc_id" in frame else frame for frame in frames)
            )

        with suppress(*_FAULTS):
            return self.compute(*frames), []
        errors = {}
        for doc_id in keys:
            try:
                of([doc_id])
            except _FAULTS as error:
                errors[doc_id] = self.extracts_for, self.table.name, doc_id, repr(error)[:_LONGEST_ERROR]
        return of([doc_id for doc_id in keys if doc_id not in errors]), list(errors.values())

    def _frames(self, con: duckdb.DuckDBPyConnection) -> list["pd.DataFrame"]:
        frames: list[pd.DataFrame] = []
        keyed, scope = self._keyed(con), f"WHERE {self.by} IN (SELECT unnest(getvariable('recomputing')))"
        for relation in self.inputs:
            named = [frame.text_id.dropna() for frame in frames if "text_id" in frame]
            with texts.only(con, chain(*named)) if named else nullcontext():
                frames.append(con.execute(f"FROM {standing(relation)} {scope * (relation in keyed)}").df())
        return frames

    def _keyed(self, con: duckdb.DuckDBPyConnection) -> set[str]:
        """The relations that have the column `by`."""
        query = "SELECT schema_name || '.' || table_name FROM duckdb_columns() WHERE column_name = ?"
        return {relation for (relation,) in con.execute(query, [self.by]).fetchall()}

    def _fingerprints(self, con: duckdb.DuckDBPyConnection) -> tuple[dict[str, str], Counter[str]]:
        """Each key's fingerprint, and how many rows it has."""
        sizes: Counter[str] = Counter()
        shared, own = [self.recipe], {} if self.by else {"": ""}
        keyed = self._keyed(con)
        for relation in self.watched or self.inputs:
            key = self.by if relation in keyed else "NULL"
            for value, rows, total in con.execute(f"SELECT {key}, count(*), {digest(relation)} GROUP BY 1").fetchall():
                if value is None:
                    shared.append(f"{relation}{total}")
                else:
                    own[value] = own.get(value, "") + f"{relation}{total}"
                    sizes[value] += rows
        common = str(shared)
        return {key: hashlib.sha256((common + parts).encode()).hexdigest()[:24] for key, parts in own.items()}, sizes


def batches(sizes: Mapping[str, int], most_rows: int, most_keys: int | None = None) -> Iterator[list[str]]:
    """Keys, in lots that are small enough to work on at once. `sizes` has the rows of each."""
    batch: list[str] = []
    rows = 0
    for key, size in sizes.items():
        if len(batch) == most_keys or (batch and rows + size > most_rows):
            yield batch
            batch, rows = [], 0
        batch.append(key)
        rows += size
    if batch:
        yield batch


def digest(relation: str) -> str:
    """SQL for a sum that changes with a relation's rows. A stored row never changes, so its moment stands for it."""
    if relation.startswith("silver."):
        return f"sum(hash(recorded_from)) FROM {relation} WHERE recorded_to IS NULL"
    return f"sum(hash(t)) FROM {relation} t"


def standing(relation: str) -> str:
    """What the store now believes. Staging views are already limited to that."""
    if relation.startswith("silver."):
        return f"(SELECT * EXCLUDE (recorded_from, recorded_to) FROM {relation} WHERE recorded_to IS NULL)"
    return relation
