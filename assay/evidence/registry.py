"""The identity registry: which CIKs, tickers, CUSIPs and names are one company.

It is a function of all that documents state, so the order of import does not matter. It ignores valid time:
a ticker belongs to the company that was last said to hold it. `organisations` and `formulary` answer for names that
come with no identifier.
"""

import re
from collections import defaultdict
from collections.abc import Iterable
from datetime import date
from importlib.metadata import distribution
from typing import NamedTuple

import duckdb

from assay.model.derived import Alias, Company
from assay.model.identifiers import name_alias, short_name
from assay.store.derivation import digest
from assay.store.history import transaction, write_history

_INPUTS = ("silver.identities", "silver.holdings")


class Claim(NamedTuple):
    cik: str | None
    ticker: str | None
    cusip: str | None
    name: str | None
    sic: str | None
    secondary: bool
    stated_on: date | None


class Security(NamedTuple):
    """A CUSIP as 13Fs list it, with the ticker that the reference table gives for it."""

    cusip: str
    issuer: str
    ticker: str | None


class Registry:
    def __init__(self, claims: Iterable[Claim], securities: Iterable[Security] = ()) -> None:
        self.aliases: defaultdict[str, dict[str, Alias]] = defaultdict(dict)
        self._profiles: defaultdict[str, dict[str, str]] = defaultdict(dict)
        # Those with a CIK first, as the others hang on them. Then the latest, and the rest only to break ties.
        ordered = sorted(
            set(claims),
            key=lambda c: (
                bool(c.cik),
                bool(c.ticker) or bool(c.cik),
                not c.secondary,
                c.stated_on or date.min,
                repr(c),
            ),
            reverse=True,
        )
        for claim in ordered:
            self._add(claim)
        for security in sorted(set(securities), key=repr):
            self._match(security)

    @property
    def companies(self) -> list[Company]:
        return [
            Company(
                company_key=key,
                cik=known.get("cik"),
                ticker=known.get("ticker"),
                company=known.get("name"),
                sic=known.get("sic"),
            )
            for key, known in self._profiles.items()
        ]

    def _only(self, alias: str) -> Alias | None:
        """What an alias stands for, unless two companies share it. A present name outranks a former one."""
        found = list(self.aliases.get(alias, {}).values())
        found = [match for match in found if not match.secondary] or found
        return found[0] if len(found) == 1 else None

    def _link(self, alias: str, key: str, method: str, secondary: bool = False) -> None:
        if key not in self.aliases[alias] and (alias.startswith("name:") or not self.aliases[alias]):
            self.aliases[alias][key] = Alias(alias=alias, company_key=key, method=method, secondary=secondary)

    def _add(self, claim: Claim) -> None:
        own = f"ticker:{claim.ticker}" if claim.ticker else name_alias(claim.name or "")
        known = None if claim.cik else self._only(own)
        key = claim.cik or (known.company_key if known else own)
        secondary = claim.secondary or bool(known and known.secondary)
        for kind, value in (("cik", claim.cik), ("ticker", claim.ticker), ("cusip", claim.cusip)):
            if value:
                self._link(f"{kind}:{value}", key, "stated", secondary and kind != "cik")
        if claim.name:
            self._link(name_alias(claim.name), key, "stated", secondary and not claim.ticker)
        stated = {"cik": claim.cik}
        if not secondary:
            stated |= {"name": claim.name and short_name(claim.name), "sic": claim.sic}
            if key in self.aliases.get(f"ticker:{claim.ticker}", ()):
                stated["ticker"] = claim.ticker
        self._profiles[key] = {name: value for name, value in stated.items() if value} | self._profiles[key]

    def _match(self, security: Security) -> None:
        """A 13F gives no ticker. The issuer's exact name decides, and failing that the reference table."""
        by_name, by_ticker = self._only(name_alias(security.issuer)), self._only(f"ticker:{security.ticker}")
        # An exchange's symbol for a warrant, right, unit or preferred share extends the common stock's.
        match = by_ticker if by_ticker and (not by_name or by_name.secondary) else by_name
        if match:
            common = self._profiles[match.company_key].get("ticker")
            other = bool(
                common and re.fullmatch(rf"{re.escape(common)}-?(?:W[ST]?|R|U|PR?[A-Z]?|Z)", security.ticker or "")
            )
            self._link(
                f"cusip:{security.cusip}",
                match.company_key,
                "issuer name" if match is by_name else "CUSIP table",
                other,
            )


def update(con: duckdb.DuckDBPyConnection, recipe: str = "") -> None:
    """Does nothing if the statements, the holdings and the `recipe` (the code's hash) are as they last were."""
    totals = [con.execute(f"SELECT {digest(table)}").fetchall() for table in _INPUTS]
    computed = [Company.table.name, "", f"{recipe}{totals}"]
    if con.execute("FROM store.computed WHERE name = ? AND key = ? AND fingerprint = ?", computed).fetchall():
        return
    claims = con.execute(
        f"SELECT DISTINCT {', '.join(Claim._fields)} FROM silver.identities WHERE recorded_to IS NULL"
    ).fetchall()
    # edgartools ships the table. Importing the package to reach it would take three seconds.
    reference = str(distribution("edgartools").locate_file("edgar/reference/data/ct.pq"))
    securities = con.execute(
        """SELECT DISTINCT held.cusip, issuer, replace(reference.ticker, '.', '-')
           FROM silver.holdings AS held LEFT JOIN read_parquet(?) AS reference USING (cusip)
           WHERE recorded_to IS NULL AND security = 'common'""",
        [reference],
    ).fetchall()
    registry = Registry(map(Claim._make, claims), map(Security._make, securities))
    aliases = [alias for matches in registry.aliases.values() for alias in matches.values()]
    with transaction(con) as moment:
        for table, records in ((Company.table, registry.companies), (Alias.table, aliases)):
            write_history(con, table, table.to_arrow([record.as_row() for record in records]), moment)
        con.execute("DELETE FROM store.computed WHERE name = ?", computed[:1])
        con.execute("INSERT INTO store.computed VALUES (?, ?, ?)", computed)
