"""The names under which the services may know a watched company or drug."""

import tomllib
from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from importlib.resources import files

import duckdb

from assay.evidence import firms
from assay.evidence.drugs import is_code, listed, spelling
from assay.model.errors import AssayError, Outdated
from assay.model.identifiers import short_name
from assay.sources.extra import words
from assay.store import texts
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
_SUBSIDIARIES = """
    SELECT company_key, arg_max(text_id, published_at) AS text_id FROM gold.documents
    WHERE form LIKE 'EX-21%' AND company_key NOT NULL GROUP BY ALL
"""


class Known:
    """What the registry knew at its last snapshot, so a name that one pass brings is asked for by the next."""

    def __init__(self, home: Home) -> None:
        self._names: defaultdict[str, set[str]] = defaultdict(set)
        self._groups: dict[str | None, list[str]] = {}
        groups = tomllib.loads((files("assay.evidence") / "subsidiaries.toml").read_text("utf-8"))["groups"]
        for tickers, names in groups.items():
            self._groups |= dict.fromkeys(tickers.split(), names)
        for generic, others in listed().items():
            for name in (generic, *others):
                self._names[spelling(name)] |= {generic, *filter(is_code, others)}
        if home.snapshot.exists():
            with Snapshot(home) as snapshot:
                for query in _NAMES:
                    with suppress(Outdated, duckdb.BinderException):  # An earlier release published it.
                        for row in snapshot.rows(f"SELECT DISTINCT * FROM ({query})"):
                            self._names[row["owner"]].add(row["name"])
                for row in snapshot.rows(_SUBSIDIARIES):
                    self._names[row["company_key"]] |= _subsidiaries(home, row["text_id"])

    def of_company(self, company: Company) -> list[str]:
        """Its names, former names and subsidiaries, but for those that a search for a shorter one finds."""
        known = [*self._groups.get(company.ticker, []), company.name, *sorted(self._names.get(company.cik, ()))]
        kept: list[str] = []
        for name in sorted(_distinct(map(short_name, known)), key=len):
            if not any(names_the_firm(name, shorter) and words(shorter) in words(name) for shorter in kept):
                kept.append(name)
        return kept

    def of_drug(self, drug: Drug, *, codes: bool = True) -> list[str]:
        """The watched name first, then its generic name and its codes."""
        others = {name for owner in (spelling(drug.name), drug.set_id or "") for name in self._names.get(owner, ())}
        others = {name if is_code(name) else name.lower() for name in others | {drug.generic or drug.name}}
        return _distinct([drug.name, *sorted(name for name in others if codes or not is_code(name))])


def names_the_firm(sponsor: str, name: str) -> bool:
    """Whether a sponsor is that name with at most a trade or a region added. A final * allows anything."""
    known, said = firms.words(name), firms.words(sponsor)
    if known and said[: len(known)] == known and (name.endswith("*") or firms.is_generic(said[len(known) :])):
        return True
    _, parent = firms.stated_parent(sponsor) or (None, None)
    return bool(parent and names_the_firm(parent, name))


def _subsidiaries(home: Home, text_id: str) -> set[str]:
    found: set[str] = set()
    with suppress(AssayError, OSError):  # The next run restores a lost text.
        for page in texts.pages(home, text_id):
            found |= firms.subsidiaries(page.text)
    return {name for name in found if firms.is_distinctive(firms.words(name))}


def _distinct(names: Iterable[str]) -> list[str]:
    first: dict[str, str] = {}
    for name in names:
        first.setdefault(words(name), name)
    return [name for spelled, name in first.items() if spelled.strip()]
