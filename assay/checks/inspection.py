"""What every check is given, and what a check is."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from itertools import islice

import duckdb

from assay.model.checks import CheckResult, Failure
from assay.model.settings import Settings
from assay.model.table import Table
from assay.model.tables import TABLES
from assay.model.time import new_york_date, now
from assay.store.derivation import batches
from assay.store.home import Home

# Stands for the run when a person checks a published snapshot.
AUDIT = "verify"
# A fault in the code fails on every row, and this many show it.
_MOST_BLOCKING_FAILURES = 100
_ROWS_A_LOT = 40_000


@dataclass(frozen=True, eq=False)
class Inspection:
    """A warehouse, and the part of it that is in question."""

    con: duckdb.DuckDBPyConnection
    home: Home
    settings: Settings
    run_id: str
    since: datetime | None = None
    """What was recorded until then has been checked already. None puts everything in question."""
    documented: bool = False
    """Whether to write Data Docs in any case. A run writes them if an expectation fails, or there are none yet."""

    @cached_property
    def companies(self) -> list[str] | None:
        """Those of which a row was written or withdrawn. None for all."""
        if not self.since:
            return None
        aliases = {"company_key": None, "subject": "subject", "cusip": "'cusip:' || cusip"}
        touched = [
            f"SELECT company_key FROM (FROM {table} WHERE recorded_from > $1 OR recorded_to > $1)"
            + (f" JOIN silver.aliases ON alias = {alias}" if alias else "")
            for table in TABLES
            for column, alias in aliases.items()
            if column in table.docs and not (alias and "company_key" in table.docs)
        ]
        keys = self.con.execute(" UNION ".join(touched), [self.since]).fetchall()
        return sorted(key for (key,) in keys if key)

    @cached_property
    def lots(self) -> list[list[str] | None]:
        """Those companies in lots, since a query that joins each one's days to its rows would outgrow the memory."""
        rows = " UNION ALL ".join(f"SELECT company_key FROM {table}" for table in TABLES if "company_key" in table.docs)
        counts = f"SELECT company_key, count(*) FROM ({rows}) WHERE company_key NOT NULL GROUP BY 1 ORDER BY 1"
        sizes = dict(self.con.execute(counts).fetchall())
        wanted = {key: sizes.get(key, 0) for key in (sizes if self.companies is None else self.companies)}
        lots = list(batches(wanted, _ROWS_A_LOT))
        return [*lots] if lots[1:] else [self.companies]

    def fresh(self, table: Table) -> str:
        """The standing rows that are in question, as SQL."""
        since = self.since.isoformat() if self.since else "-infinity"
        return f"(FROM {table} WHERE recorded_to IS NULL AND recorded_from > TIMESTAMPTZ '{since}')"

    def failure(self, check: str, company_key: str | None, place: str, *found: str | None) -> Failure:
        """`found` is what was expected, what was observed and, if there is one, the locator."""
        subject = " ".join(filter(None, [self._names.get(company_key, company_key), place]))
        said = dict(zip(("expected", "observed", "locator"), found, strict=False))
        return Failure.model_validate({"check": check, "company_key": company_key, "subject": subject} | said)

    @cached_property
    def _names(self) -> dict[str | None, str]:
        query = "SELECT company_key, coalesce(ticker, company) FROM silver.companies WHERE recorded_to IS NULL"
        return {key: name for key, name in self.con.execute(query).fetchall() if name}

    @contextmanager
    def variables(self) -> Iterator[None]:
        """Tell dbt's views which companies, day and settings to work with."""
        values = {
            "recomputing": self.companies,
            "as_of": self.settings.demo_clock or new_york_date(now()),
            "settings": self.settings.model_dump_json(),
        }
        for name, value in values.items():
            self.con.execute(f"SET VARIABLE {name} = ?", [value])
        yield
        for name in values:
            self.con.execute(f"RESET VARIABLE {name}")


@dataclass(frozen=True)
class Check:
    name: str
    description: str
    find: Callable[[Inspection], Iterable[Failure]]
    blocking: bool = True
    """Whether a failure is the platform's, and stops publication. Otherwise it is a warning on its subject."""

    @classmethod
    def of(cls, find: Callable[[Inspection], Iterable[Failure]], *, blocking: bool = True) -> "Check":
        return cls(find.__name__, find.__doc__ or "", find, blocking)

    def run(self, inspection: Inspection) -> CheckResult:
        with inspection.variables():
            failures = list(islice(self.find(inspection), _MOST_BLOCKING_FAILURES if self.blocking else None))
        return CheckResult(
            run_id=inspection.run_id,
            check=self.name,
            checked_at=now(),
            blocking=self.blocking,
            companies=inspection.companies,
            failures=failures,
        )
