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

_UNKNOWN = "no company of that name"
_ABSENT = "its group is not in the store"
# One word of this many letters is seldom shared.
_COINED = 7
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
    """name, former name, or `ticker` if only a ticker ties the two. For a subsidiary, its source."""


class _Member(NamedTuple):
    tickers: list[str]
    whatever_follows: bool
    spun_off: bool


@cache
def _groups() -> dict[Words, _Member]:
    listed = tomllib.loads((files(__package__) / "subsidiaries.toml").read_text("utf-8"))
    return {
        words(name): _Member(tickers.split(), name.endswith("*"), tickers in listed["spun_off"])
        for tickers, names in listed["groups"].items()
        for name in names
    }


def _member(said: Words) -> _Member | None:
    for length in range(len(said), 0, -1):
        member = _groups().get(said[:length])
        if member and (member.whatever_follows or firms.is_generic(said[length:])):
            return member
    return None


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
        if stated := firms.stated_parent(name):
            child, parent = _member(words(stated[0])), self.resolve(stated[1])
            # Old records still call a business that has left its parent a subsidiary.
            if child and child.spun_off:
                return self._in_group(child)
            if parent.company_key or parent.method == _ABSENT:
                return parent._replace(method="parent in the name") if parent.company_key else parent
        said = words(name)
        own = self._by_name(said, firms.is_clipped(name))
        exact = own.company_key if own.method in ("name", "former name") else None
        # Price lists keep the ticker of a company that was bought long ago, and EDGAR keeps its CIK.
        if exact and self._standing(exact) == 2:
            return own
        if firms.is_institution(name) and not exact:
            return Match(None, "an institution or a person")
        other = self._in_group(member) if (member := _member(said)) else self._by_owner(said)
        return own if not other or (exact and other.company_key in (None, exact)) else other

    def _standing(self, key: str) -> int:
        company = self._companies[key]
        return bool(company.cik) + bool(company.ticker)

    def _in_group(self, member: _Member) -> Match:
        key = next((self._tickers[ticker] for ticker in member.tickers if ticker in self._tickers), None)
        return Match(key, "Assay's list" if key else _ABSENT)

    def _by_owner(self, said: Words) -> Match | None:
        if not (owner := self._owned.get(said)):
            return None
        if said[1:] and firms.is_distinctive(said):
            return Match(owner.company_key, owner.method)
        return Match(None, f"doubtful: a short name in {owner.method}", owner.company_key)

    def _by_name(self, said: Words, clipped: bool) -> Match:
        # The closest name, a present one before a former one, and a company that files and trades before its husk.
        ranked = sorted(
            (
                (likeness[0], each.method == "former name", -self._standing(each.company_key)),
                each.company_key,
                likeness[1],
            )
            for known, each in self._by_core.get("".join(firms.core(said)), ())
            if said and (likeness := self._compare(said, known, each, clipped))
        )
        if not ranked:
            return Match(None, _UNKNOWN)
        rank, key, method = ranked[0]
        if any(other[0] == rank and other[1] != key for other in ranked):
            method = "doubtful: a name that several companies have"
        return Match(None, method, key) if method.startswith("doubtful") else Match(key, method)

    def _compare(self, said: Words, known: Words, named: Named, clipped: bool) -> tuple[int, str] | None:
        """How far apart two names with one core are, and how the match is described."""
        company, stem = self._companies[named.company_key], firms.core(said)
        same, letters = "".join(said) == "".join(known), len("".join(stem))
        if named.method == "ticker" and firms.core(words(company.company or "")) != firms.core(known):
            return (4, "doubtful: a name that its ticker has had, perhaps with another holder") if same else None
        in_health, distinctive = self._is_in_health(company, known), firms.is_distinctive(stem)
        if same:
            several_words = (stem[1:] or firms.trade(said)) and not firms.is_common(stem)
            if in_health or several_words or (distinctive and not clipped):
                return 0, "former name" if named.method == "former name" else "name"
            return 3, "doubtful: a name that a firm in another industry may share"
        own, theirs = firms.trade(said), firms.trade(known)
        if own == theirs and (
            (in_health and (own or distinctive)) or (distinctive and (stem[1:] or letters >= _COINED))
        ):
            return 1, "name but for a region"
        shorter, longer = sorted([own, theirs], key=len)
        specific = (in_health and letters >= (4 if shorter else 5)) or (distinctive and stem[1:] and not theirs)
        if specific and longer[: len(shorter)] == shorter and not firms.is_common(stem):
            return 2, "name but for a trade word"
        if firms.is_common(stem) or letters < 4 or (theirs and not in_health):
            return None
        return 4, "doubtful: a like name"

    def _is_in_health(self, company: Company, name: Words) -> bool:
        if company.ticker in self._grouped:
            return True
        return company.sic.startswith(_HEALTH_INDUSTRIES) if company.sic else firms.sounds_biological(name)
