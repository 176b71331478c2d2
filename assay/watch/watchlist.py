"""The companies and drugs that a store follows: its `watchlist.toml`, which a person may edit."""

import tomllib
from datetime import date
from typing import Annotated, Self

from filelock import FileLock
from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, StringConstraints

from assay.model.errors import AssayError
from assay.model.identifiers import as_cik, as_ticker
from assay.model.metadata import complaint
from assay.store.home import Home, write_file

_PREAMBLE = "# What this store follows. Remove an entry to stop fetching for it: what was fetched stays.\n"


class _Strict(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", str_strip_whitespace=True)


class Company(_Strict):
    cik: Annotated[str, BeforeValidator(as_cik)]
    ticker: Annotated[str, AfterValidator(as_ticker)] | None = None
    name: str
    since: date
    """The first day whose reports and prices are wanted."""

    def __str__(self) -> str:
        return self.ticker or f"CIK {self.cik}"


class Drug(_Strict):
    name: str
    set_id: Annotated[str, StringConstraints(pattern=r"^\s*[\w-]+\s*$", to_lower=True)]
    rival_of: str | None = None
    """The name of the drug that it competes with."""


class Watchlist(_Strict):
    companies: tuple[Company, ...] = ()
    drugs: tuple[Drug, ...] = ()

    def __bool__(self) -> bool:
        return bool(self.companies or self.drugs)

    @classmethod
    def read(cls, home: Home) -> Self:
        try:
            return cls.model_validate(tomllib.loads(_text(home)))
        except ValueError as error:
            raise AssayError(f"{home.watchlist}: {complaint(error)}") from None

    def add_to(self, home: Home) -> "Watchlist":
        """Merge these into the store's list, and return the ones that changed it. A person's comments stay."""
        import tomlkit

        home.create()
        with FileLock(home.root / "watchlist.lock"):
            held = Watchlist.read(home)
            since = {company.cik: company.since for company in held.companies}
            rival_of = {drug.set_id: drug.rival_of for drug in held.drugs}
            added = Watchlist(
                companies=tuple({c.cik: c for c in self.companies if c.since < since.get(c.cik, date.max)}.values()),
                drugs=tuple(
                    {
                        drug.set_id: drug
                        for drug in self.drugs
                        if drug.set_id not in rival_of or drug.rival_of not in (None, rival_of[drug.set_id])
                    }.values()
                ),
            )
            document = tomlkit.parse(_text(home))
            for table, key in (("companies", "cik"), ("drugs", "set_id")):
                places = [getattr(entry, key) for entry in getattr(held, table)]
                for entry in added.model_dump(exclude_none=True)[table]:
                    rows = document.setdefault(table, tomlkit.aot())
                    if entry[key] in places:
                        rows[places.index(entry[key])].update(entry)
                    else:
                        rows.append(entry)
            if added:
                write_file(home.watchlist, tomlkit.dumps(document).encode())
        return added


def _text(home: Home) -> str:
    return home.watchlist.read_text("utf-8-sig") if home.watchlist.exists() else _PREAMBLE
