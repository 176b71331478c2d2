"""The names under which the services may know a watched company or drug."""

from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress

import duckdb

from assay.evidence.drugs import is_code, listed, spelling
from assay.model.identifiers import short_name
from assay.sources.extra import words
from assay.store.home import Home
from assay.store.snapshot import Snapshot
from assay.watch.watchlist import Company, Drug

_NAMES = (
    "SELECT cik AS owner, name FROM silver.identities WHERE recorded_to IS NULL AND cik NOT NULL AND name NOT NULL",
    "SELECT company_key AS owner, name FROM silver.organisations WHERE recorded_to IS NULL AND company_key NOT NULL",
    "SELECT set_id AS owner, generic AS name FROM gold.labels WHERE generic NOT NULL",
    # The name of a combination stands for several drugs, and takes the names of none.
    """WITH names AS (FROM silver.drug_names WHERE recorded_to IS NULL),
            sole AS (SELECT spelling, min(drug_key) AS drug_key FROM names WHERE kind <> 'other'
                     GROUP BY spelling HAVING count(DISTINCT drug_key) = 1)
       SELECT sole.spelling AS owner, name FROM sole JOIN names USING (drug_key)
       WHERE kind IN ('generic', 'code') AND names.spelling IN (SELECT spelling FROM sole)""",
)


class Known:
    """What the registry knew at its last snapshot, so a name that one pass brings is asked for by the next."""

    def __init__(self, home: Home) -> None:
        self._names: defaultdict[str, set[str]] = defaultdict(set)
        for generic, others in listed().items():
            for name in (generic, *others):
                self._names[spelling(name)] |= {generic, *filter(is_code, others)}
        if home.snapshot.exists():
            with Snapshot(home) as snapshot:
                for query in _NAMES:
                    with suppress(duckdb.CatalogException):  # An earlier release published it.
                        for row in snapshot.rows(f"SELECT DISTINCT * FROM ({query})"):
                            self._names[row["owner"]].add(row["name"])

    def of_company(self, company: Company) -> list[str]:
        """Its own name first, then its former names and subsidiaries."""
        return _distinct(map(short_name, [company.name, *sorted(self._names.get(company.cik, ()))]))

    def of_drug(self, drug: Drug, *, codes: bool = True) -> list[str]:
        """The watched name first, then its generic name and its codes."""
        others = {name for owner in (spelling(drug.name), drug.set_id or "") for name in self._names.get(owner, ())}
        others = {name if is_code(name) else name.lower() for name in others | {drug.generic or drug.name}}
        return _distinct([drug.name, *sorted(name for name in others if codes or not is_code(name))])


def _distinct(names: Iterable[str]) -> list[str]:
    first: dict[str, str] = {}
    for name in names:
        first.setdefault(words(name), name)
    return [name for spelled, name in first.items() if spelled.strip()]
