"""The companies and drugs that a store follows: its `watchlist.toml`, which a person may edit."""

import tomllib
from datetime import date
from typing import Annotated, Self

from filelock import FileLock
from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, StringConstraints

from assay.evidence.drugs import spelling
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

    def is_held_as(self, held: "Company") -> bool:
        return held.cik == self.cik


class Drug(_Strict):
    name: str
    set_id: Annotated[str, StringConstraints(pattern=r"^\s*[\w-]+\s*$", to_lower=True)] | None = None
    """None for a candidate, which has no label."""
    generic: str | None = None
    rival_of: str | None = None
    """The name of the drug that it competes with."""

    def is_held_as(self, held: "Drug") -> bool:
        """A candidate's entry becomes that of its label, once it has one."""
        if held.set_id:
            return held.set_id == self.set_id
        return spelling(held.name) in (spelling(self.name), spelling(self.generic or self.name))

    def is_news_to(self, drugs: "tuple[Drug, ...]") -> bool:
        return not any(
            self.is_held_as(held) and held.set_id == self.set_id and self.rival_of in (None, held.rival_of)
            for held in drugs
        )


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
            added = Watchlist(
                companies=tuple({c.cik: c for c in self.companies if c.since < since.get(c.cik, date.max)}.values()),
                drugs=tuple({d.set_id or spelling(d.name): d for d in self.drugs if d.is_news_to(held.drugs)}.values()),
            )
            document = tomlkit.parse(_text(home))
            for table in ("companies", "drugs"):
                for entry in getattr(added, table):
                    rows = document.setdefault(table, tomlkit.aot())
                    same, written = (
                        list(map(entry.is_held_as, getattr(held, table))),
                        entry.model_dump(exclude_none=True),
                    )
                    if any(same):
                        rows[same.index(True)].update(written)
                    else:
                        rows.append(written)
            if added:
                write_file(home.watchlist, tomlkit.dumps(document).encode())
        return added


def _text(home: Home) -> str:
    return home.watchlist.read_text("utf-8-sig") if home.watchlist.exists() else _PREAMBLE
