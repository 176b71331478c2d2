"""Keep a derived table in step with its inputs, recomputing only the companies whose inputs changed."""

import hashlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import duckdb

from assay.model.table import Table
from assay.store.history import Scope, transaction, write_history

if TYPE_CHECKING:
    import pandas as pd

# Bounds the memory of one pass.
_COMPANIES_AT_ONCE = 400


@dataclass(frozen=True)
class Derivation:
    table: Table
    inputs: Sequence[str]
    """Relations whose rows, as frames, are the arguments of `compute`."""
    compute: Callable[..., "pd.DataFrame"]
    recipe: str
    """Whatever else decides the result: the code's hash and the settings."""
    watched: Sequence[str] = ()
    """Relations to compare in place of the inputs, where those are costly views of them."""

    def update(self, con: duckdb.DuckDBPyConnection) -> int:
        """Returns the number of companies recomputed. A table that is not by company counts as one."""
        current = self._fingerprints(con)
        stored = dict(
            con.execute(
                "SELECT company_key, fingerprint FROM store.computed WHERE name = ?", [self.table.name]
            ).fetchall()
        )
        stale = sorted(key for key in current.keys() | stored.keys() if current.get(key) != stored.get(key))
        for start in range(0, len(stale), _COMPANIES_AT_ONCE):
            keys = stale[start : start + _COMPANIES_AT_ONCE]
            con.execute("SET VARIABLE companies = ?", [keys])
            rows = self.compute(*(con.execute(self._select(con, relation)).df() for relation in self.inputs))
            with transaction(con) as moment:
                write_history(con, self.table, rows, moment, Scope("company_key", keys) if self._by_company else None)
                con.execute("DELETE FROM store.computed WHERE name = ? AND company_key IN ?", [self.table.name, keys])
                if kept := [key for key in keys if key in current]:
                    con.execute(
                        "INSERT INTO store.computed SELECT ?, unnest(?), unnest(?)",
                        [self.table.name, kept, [current[key] for key in kept]],
                    )
        con.execute("RESET VARIABLE companies")
        return len(stale)

    @property
    def _by_company(self) -> bool:
        return self.table.key[0] == "company_key"

    def _select(self, con: duckdb.DuckDBPyConnection, relation: str) -> str:
        keyed = self._by_company and _has_company_key(con, relation)
        scope = "WHERE company_key IN (SELECT unnest(getvariable('companies')))" if keyed else ""
        return f"FROM {standing(relation)} {scope}"

    def _fingerprints(self, con: duckdb.DuckDBPyConnection) -> dict[str, str]:
        shared, own = [self.recipe], {} if self._by_company else {"": ""}
        for relation in self.watched or self.inputs:
            keyed = self._by_company and _has_company_key(con, relation)
            key = "company_key" if keyed else "''"
            for company_key, total in con.execute(
                f"SELECT {key}, sum(hash(t)) FROM {standing(relation)} t GROUP BY 1"
            ).fetchall():
                if keyed:
                    own[company_key] = own.get(company_key, "") + f"{relation}{total}"
                else:
                    shared.append(f"{relation}{total}")
        return {key: hashlib.sha256(f"{shared}{parts}".encode()).hexdigest()[:24] for key, parts in own.items()}


def standing(relation: str) -> str:
    """What the store now believes. Staging views are already limited to that."""
    if relation.startswith("silver."):
        return f"(SELECT * EXCLUDE (recorded_from, recorded_to) FROM {relation} WHERE recorded_to IS NULL)"
    return relation


def _has_company_key(con: duckdb.DuckDBPyConnection, relation: str) -> bool:
    return any(name == "company_key" for name, *_ in con.execute(f"DESCRIBE {relation}").fetchall())
