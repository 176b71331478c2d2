"""The registry's answer for a name that comes with no identifier: a sponsor, an applicant or a labeler.

A name is compared with the names that the registry holds. Where a namesake is possible, the match is only proposed.
"""

import tomllib
from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from importlib.resources import files
from typing import NamedTuple

from assay.evidence import firms
from assay.evidence.firms import Words, words
from assay.model.derived import Company
from assay.model.identifiers import as_cik, as_ticker

_HEALTH_INDUSTRIES = ("283", "384", "385", "8731")


class Match(NamedTuple):
    company_key: str | None
    method: str
    candidate_key: str | None = None


class Named(NamedTuple):
    """A name that the store has for a company."""

    name: str
    company_key: str
    method: str


class _Member(NamedTuple):
    tickers: list[str]
    whatever_follows: bool


@cache
def _groups() -> dict[Words, _Member]:
    groups = tomllib.loads((files(__package__) / "subsidiaries.toml").read_text("utf-8"))["groups"]
    return {
        words(name): _Member(tickers.split(), name.endswith("*")) for tickers, names in groups.items() for name in names
    }


class Organisations:
    def __init__(self, companies: Iterable[Company], names: Iterable[Named]) -> None:
        """`names` are the companies' own, present and former."""
        self._companies = {company.company_key: company for company in companies}
        self._tickers = {company.ticker: key for key, company in self._companies.items()}
        self._grouped = {ticker for member in _groups().values() for ticker in member.tickers}
        self._overrides: dict[Words, Match] = {}
        self._rejected: set[tuple[Words, str | None]] = set()
        self._owned: dict[Words, Named] = {}
        self._by_core: defaultdict[str, set[tuple[Words, Named]]] = defaultdict(set)
        for each in names:
            self._by_core["".join(firms.core(words(each.name)))].add((words(each.name), each))

    def own(self, subsidiary: Named) -> None:
        """Of two owners, the one that is given later prevails."""
        self._owned[words(subsidiary.name)] = subsidiary

    def override(self, name: str, company: str | None) -> None:
        """A person's word, which also holds for the name in another case or with another legal form."""
        key = company and self._find(company)
        method = "override" if key or not company else f"override to {company}, which is not in the store"
        self._overrides[words(name) or (name,)] = Match(key, method)

    def reject(self, name: str, company_key: str) -> None:
        self._rejected.add((words(name), company_key))

    def _find(self, company: str) -> str | None:
        with suppress(ValueError):
            if key := self._tickers.get(as_ticker(company.removeprefix("ticker:"))):
                return key
        with suppress(ValueError):
            company = as_cik(company)
        return company if company in self._companies else self._infer(company).company_key

    def resolve(self, name: str) -> Match:
        if override := self._overrides.get(words(name) or (name,)):
            return override
        match = self._infer(name)
        rejected = (words(name), match.company_key or match.candidate_key) in self._rejected
        return Match(None, "rejected by a person") if rejected else match

    def _infer(self, name: str) -> Match:
        said = words(name)
        if (parent := firms.stated_parent(name)) and (key := self.resolve(parent).company_key):
            return Match(key, "parent in the name")
        if not said:
            return Match(None, "no company of that name")
        own = self._by_name(said, abbreviated=name.isupper())
        exact = own.company_key and own.method in ("name", "former name")
        if firms.is_institution(name) and not exact:
            return Match(None, "an institution or a person")
        # Price lists keep the ticker of a company that was bought long ago, and EDGAR keeps its CIK.
        if exact and own.company_key and self._standing(own.company_key) == 2:
            return own
        other = self._in_group(said) or self._by_owner(said)
        return (
            own if not other or (own.company_key and other.company_key in (None, own.company_key) and exact) else other
        )

    def _standing(self, key: str) -> int:
        company = self._companies[key]
        return bool(company.cik) + bool(company.ticker)

    def _in_group(self, said: Words) -> Match | None:
        for length in range(len(said), 0, -1):
            member = _groups().get(said[:length])
            if member and (member.whatever_follows or firms.is_generic(said[length:])):
                key = next((self._tickers[ticker] for ticker in member.tickers if ticker in self._tickers), None)
                return Match(key, "Assay's list" if key else "its group is not in the store")
        return None

    def _by_owner(self, said: Words) -> Match | None:
        if not (owner := self._owned.get(said)):
            return None
        if said[1:] and firms.is_distinctive(said):
            return Match(owner.company_key, owner.method)
        return Match(None, f"doubtful: a short name, from {owner.method}", owner.company_key)

    def _by_name(self, said: Words, abbreviated: bool) -> Match:
        found = [
            (self._compare(said, known, each, abbreviated), each)
            for known, each in self._by_core.get("".join(firms.core(said)), ())
        ]
        # The closest name, a present one before a former one, and a company that files and trades before its husk.
        ranked = sorted(
            (likeness[0], each.method != "name", -self._standing(each.company_key), each.company_key, likeness[1])
            for likeness, each in found
            if likeness
        )
        if not ranked:
            return Match(None, "no company of that name")
        *rank, key, method = ranked[0]
        if any(list(other[:3]) == rank and other[3] != key for other in ranked):
            method = "doubtful: several companies have the name"
        return Match(None, method, key) if method.startswith("doubtful") else Match(key, method)

    def _compare(self, said: Words, known: Words, named: Named, abbreviated: bool) -> tuple[int, str] | None:
        """How far apart two names with one core are, and how the match is described."""
        stem = firms.core(said)
        in_health = self._is_in_health(self._companies[named.company_key], known)
        trades = [tuple(w for w in name[len(firms.core(name)) :] if w not in firms.BRANCH) for name in (said, known)]
        if "".join(said) == "".join(known):
            # The FDA's BARR is what is left of a longer name, and need not be the company called Barr.
            if said[1:] or in_health or (firms.is_distinctive(said) and not abbreviated):
                return 0, named.method
            return 3, "doubtful: one word, and the company may be in another industry"
        if trades[0] == trades[1] and (trades[0] or (firms.is_distinctive(stem) and (in_health or stem[1:]))):
            return 1, "name but for a region"
        shorter, longer = sorted(trades, key=len)
        if (
            (in_health or (stem[1:] and not trades[1]))
            and firms.is_distinctive(stem)
            and longer[: len(shorter)] == shorter
        ):
            return 2, "name but for a trade word"
        if firms.is_common(stem) or len("".join(stem)) < 4 or not (in_health or not trades[1]):
            return None
        return 4, "doubtful: a like name"

    def _is_in_health(self, company: Company, name: Words) -> bool:
        if company.ticker in self._grouped:
            return True
        return company.sic.startswith(_HEALTH_INDUSTRIES) if company.sic else firms.sounds_biological(name)
