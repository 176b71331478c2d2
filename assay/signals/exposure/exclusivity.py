"""When each brand loses its protection, by the books that had been published on each day."""

import re
from collections.abc import Iterable, Iterator
from datetime import date
from functools import lru_cache
from typing import Any

import pandas as pd

from assay.model.exposure import Exclusivity
from assay.signals.exposure.books import Books
from assay.signals.exposure.common import Fields, bare, brand_key, grouped, timeline
from assay.signals.exposure.protection import Cover, End, biologic_cover, drug_cover, last, years_after
from assay.signals.findings import as_frame
from assay.signals.timelines import rows_of

_YEARS_TO_SELECTION = {"NDA": 7, "BLA": 11}
_COPY = {"NDA": "generic", "BLA": "biosimilar"}
_UNPROTECTED = {
    "NDA": "no patent or barring exclusivity is listed",
    "BLA": "unknown: no twelve years can be counted for it, and its patents are not counted",
}
_BETWEEN_BRANDS = re.compile(r",|(?<=[a-z]{3})/(?=[A-Z])")
_NO_DRUGS: frozenset[str] = frozenset()


def exclusivity(products: pd.DataFrame, protections: pd.DataFrame, names: pd.DataFrame) -> pd.DataFrame:
    books, named = Books(products, protections), rows_of(names)
    by_name = grouped((row for row in named if row.drug_key), lambda row: row.name)
    drugs = {name: frozenset(row.drug_key for row in rows) for name, rows in by_name.items()}
    companies = {row.name: row.company_key for row in named if row.company_key}
    states = ((day, Market(books, day, drugs, companies).brands()) for day in books.days)
    return as_frame(Exclusivity, timeline(Exclusivity, states))


def _earliest(products: Iterable[Any]) -> Any | None:
    return min(
        (row for row in products if row.approved_on), key=lambda row: (row.approved_on, row.locator), default=None
    )


@lru_cache(maxsize=65_536)
def _squeezed(text: str | None) -> str:
    return re.sub(r"\s", "", text or "").casefold()


def _formulation(product: Any) -> tuple[str, ...]:
    """A generic has its brand's ingredients, form and strength. Without the last, Revatio's would be Viagra's."""
    return _squeezed(product.ingredient), _squeezed(product.dosage_form), _squeezed(product.strength)


def _brand_names(product: Any) -> list[str]:
    """The Purple Book lists several in a cell. A product that is sold under its ingredient's name has none."""
    names = (
        _BETWEEN_BRANDS.split(product.brand or "")
        if product.book == "purple"
        else [(product.brand or "").removesuffix(" KIT")]
    )
    generic = brand_key(product.ingredient).split()
    return [bare(name) for name in names if (key := brand_key(name)) and key.split()[0] not in generic]


class Market:
    """The approved products of one day."""

    def __init__(self, books: Books, day: date, drugs: dict[str, frozenset[str]], companies: dict[str, str]) -> None:
        self.drugs, self.companies = drugs, companies
        self.protections = books.protections(day)
        self.patents_listed_on = next((row.valid_from for row in books.patents.on(day)), None)
        by_type = grouped(books.products(day), lambda row: row.application_type)
        self.lists_copies = {"NDA": "ANDA" in by_type, "BLA": bool(books.purple.on(day))}
        self.generics = grouped(by_type.get("ANDA", []), _formulation)
        self.biosimilars = grouped(by_type.get("biosimilar", []), lambda row: brand_key(row.reference_brand or ""))
        self.originals = [*by_type.get("NDA", []), *self._new_biologics(by_type.get("BLA", []))]
        self.moieties = grouped(self.originals, self._moiety)

    def _drugs(self, product: Any) -> frozenset[str]:
        return self.drugs.get(product.ingredient, _NO_DRUGS)

    def _holder(self, product: Any) -> str:
        """The books shorten a holder's name in different ways."""
        return self.companies.get(product.applicant) or brand_key(product.applicant or "").partition(" ")[0]

    def _moiety(self, product: Any) -> tuple[Any, ...]:
        return self._drugs(product), product.application_type, self._holder(product)

    def _new_biologics(self, licensed: list[Any]) -> Iterator[Any]:
        """Drugs@FDA calls a biosimilar a BLA too, so there a molecule's later holders are left out."""
        for alike in grouped(licensed, self._drugs).values():
            first = _earliest(alike) or alike[0]
            yield from (row for row in alike if row.book == "purple" or self._holder(row) == self._holder(first))

    def brands(self) -> Iterator[Fields]:
        named = [(name, row) for row in self.originals if self._drugs(row) for name in _brand_names(row)]
        for key, listed in grouped(named, lambda pair: brand_key(pair[0])).items():
            # A name can pass to another drug. It stands for the one that is still sold, and then for the newer.
            _, newest = max(listed, key=lambda pair: (pair[1].discontinued is False, pair[1].approved_on or date.min))
            products = [row for _, row in listed if self._moiety(row)[:2] == self._moiety(newest)[:2]]
            fields = self._brand(key, products, newest) | {"brand": listed[0][0].upper(), "brand_key": key}
            if fields["locator"]:
                yield from (fields | {"drug_key": drug_key} for drug_key in self._drugs(newest))

    def _brand(self, key: str, products: list[Any], newest: Any) -> Fields:
        kind, first = newest.application_type, _earliest(products)
        sold = [row for row in products if not row.discontinued]
        approved_on = first and first.approved_on
        moiety = _earliest([*self.moieties[self._moiety(newest)], *products])
        if kind == "BLA":
            cover = biologic_cover(products, moiety)
            # A biosimilar names Enbrel, and copies the Enbrel Mini of the same licence too.
            numbers = {row.application_no for row in products}
            licensed = (row for row in self.moieties[self._moiety(newest)] if row.application_no in numbers)
            names = {key, *(brand_key(name) for row in licensed for name in _brand_names(row))}
            copies = [row for name in names for row in self.biosimilars.get(name, [])]
        else:
            cover = drug_cover(self._listed(sold or products), approved_on)
            copies = [row for alike in set(map(_formulation, products)) for row in self.generics.get(alike, [])]
            # An older generic of the same formulation copied some other brand.
            copies = [row for row in copies if (row.approved_on or date.max) >= (approved_on or date.min)]
        copy = _earliest(copies)
        loss, basis = self._loss(cover, copy, kind, approved_on)
        ends = {
            "first_substance_expiry": min(cover.substance, key=lambda end: end[:2], default=None),
            "substance_expiry": last(cover.substance),
            "patent_expiry": last(cover.patents),
            "exclusivity_expiry": last(cover.exclusivities),
        }
        rows = [loss and loss.row, first, newest, moiety, copy, *(end.row for end in ends.values() if end)]
        cited = {row.locator: row.claim_class for row in rows if row and row.locator}
        return {name: end and end.day for name, end in ends.items()} | {
            "company_key": self.companies.get(newest.applicant),
            "applicant": newest.applicant,
            "ingredient": newest.ingredient,
            "application_type": kind,
            "approved_on": approved_on,
            "discontinued": not sold,
            "loe_date": loss and loss.day,
            "loe_basis": basis,
            "copies": len({row.application_no for row in copies}) if self.lists_copies[kind] else None,
            "first_copy_on": copy and copy.approved_on,
            "negotiable_from": moiety and years_after(moiety.approved_on, _YEARS_TO_SELECTION[kind]),
            "locator": next(iter(cited), None),
            "locators": " ".join(cited),
            "claim_class": "synthetic" if "synthetic" in cited.values() else "background",
        }

    def _listed(self, products: list[Any]) -> list[Any]:
        """One application can hold two brands. Drugs@FDA's products stand for the whole of theirs."""
        return [
            row
            for number, own in grouped(products, lambda row: row.application_no).items()
            for row in self.protections.get(number, [])
            if any(product.product_no in (None, row.product_no) for product in own)
        ]

    def _loss(self, cover: Cover, copy: Any | None, kind: str, approved_on: date | None) -> tuple[End | None, str]:
        """A copy can be approved years before a settlement lets it be sold, so it brings no date forward."""
        listed_on = self.patents_listed_on
        if kind == "NDA" and not (cover.patents or (listed_on and listed_on > (approved_on or date.min))):
            return None, "unknown: the store has no list of the Orange Book's patents from after its approval"
        if copy and (not cover.loss or cover.loss.day <= copy.approved_on):
            basis = f"first {_COPY[kind]} approved, which may have been launched later"
            return End(copy.approved_on, basis, copy), basis
        if not cover.loss:
            return None, _UNPROTECTED[kind]
        return cover.loss, cover.loss.basis + (f"; a {_COPY[kind]} was approved on {copy.approved_on}" if copy else "")
