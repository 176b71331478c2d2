"""Each name that a source gives to a drug, and the drugs that it stands for."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from typing import Any

import pandas as pd

from assay.evidence import wording
from assay.evidence.candidates import Candidates, Given
from assay.evidence.drugs import listed, spelling
from assay.evidence.formulary import Formulary, Meaning
from assay.model.identifiers import surrogate
from assay.model.identity import Drug, DrugName
from assay.signals.findings import as_frame
from assay.signals.identity.organisations import in_order, rows

_METHODS = {"fda": "the FDA's books", "label": "a label", "medicare": "Medicare's table"}
_UNAPPROVED = ""
_OF_REVENUE = re.compile(
    r"\([^()]*\)|\b(?:alliance|collaboration|royalt(?:y|ies)|revenues?|direct|net|product|sales|total|family|franchise)\b-?",
    re.I,
)
_Said = tuple[str, Meaning | None]


def drug_names(
    mentions: pd.DataFrame, interventions: pd.DataFrame, aliases: pd.DataFrame, overrides: pd.DataFrame
) -> pd.DataFrame:
    products, given = list(rows(mentions)), _given(interventions)
    pairs = sorted(set(zip(aliases.name, aliases.other, strict=True)))
    targets = {said.name: said.target for said in in_order(overrides) if said.kind == "drug"}
    formulary = Formulary()
    _hear_products(formulary, products)
    copies = {row.ingredient for row in products if row.application_type in ("ANDA", "biosimilar") and row.ingredient}
    candidates = Candidates(formulary, (drug for field in copies for drug in formulary.ingredients(field)))
    candidates.hear(given, pairs)
    for name, target in targets.items():
        formulary.override(name, target)

    plain = [*targets, *(name for pair in pairs for name in pair)]
    if products or given or plain:
        plain += [name for generic, others in listed().items() for name in (generic, *others)]
    meanings: dict[str, Meaning] = {}
    for name, meaning in (
        *((name, formulary.get(name)) for name in plain),
        *_of_products(formulary, products),
        *_of_interventions(formulary, candidates, given),
    ):
        if meaning := formulary.get(name) if formulary.is_overridden(name) else meaning:
            meanings.setdefault(name, meaning)
    for drug in {drug for meaning in meanings.values() for drug in meaning.drugs}:
        known = formulary.get(drug)
        meanings[drug] = (
            known if known and known.drugs == {drug} else Meaning(frozenset([drug]), "other", "its own name")
        )
    found = {
        (name, key): DrugName(name=name, spelling=spelling(name), drug_key=key, kind=kind, method=method)
        for name, (named, kind, method) in sorted(meanings.items())
        for key in sorted(map(_key, named))
    }
    return as_frame(DrugName, found.values())


def drugs(names: pd.DataFrame) -> pd.DataFrame:
    """A drug's key is made of its own name, which is among its names in one spelling or several."""
    own = sorted((row for row in rows(names) if row.drug_key == _key(row.spelling)), key=_untidiness, reverse=True)
    return as_frame(Drug, {row.drug_key: Drug(drug_key=row.drug_key, drug=row.name) for row in own}.values())


def _untidiness(row: Any) -> tuple[bool, bool, bool, int, str]:
    """A generic is shown in lower case, and a code with its hyphen."""
    name = row.name
    marked = not re.fullmatch(r"\w(?:.*\w)?", name) or wording.plain(name) != name
    return marked, name.islower() != (row.kind == "generic"), row.kind == "code" and "-" not in name, len(name), name


@cache
def _key(drug: str) -> str:
    return surrogate("drug", spelling(drug))


def _given(interventions: pd.DataFrame) -> list[Given]:
    arms: dict[tuple[str, tuple[str, ...], str], set[str]] = defaultdict(set)
    for row in rows(interventions):
        others = tuple((row.other_names or "").splitlines())
        arms[row.name, others, row.type or ""] |= {f"{row.doc_id} {row.arm_no}"} if row.arm_no else set()
    return [Given(*said, frozenset(arms[said])) for said in sorted(arms)]


def _brand(name: str) -> str:
    """Medicare adds a billing code and an asterisk."""
    return re.sub(r"\([A-Z\d]\d{4}\)|\*", "", name).strip()


def _hear_products(formulary: Formulary, products: list[Any]) -> None:
    # An unapproved product can be called Constipation, and list anything as its ingredient.
    approved = [row for row in products if row.ingredient and row.application_type != _UNAPPROVED]
    for source, method in _METHODS.items():
        said = {(_brand(row.brand or ""), row.ingredient) for row in approved if row.source == source}
        if source == "medicare":
            formulary.learn_listed()
            # Its generic names are cut short, so they count only for a brand that no other source has.
            said = {(brand, field) for brand, field in said if not formulary.read(brand)}
        named = formulary.learn_ingredients((field for _, field in said), method)
        formulary.learn_brands({(brand, named[field]) for brand, field in said}, method)


def _of_products(formulary: Formulary, products: list[Any]) -> Iterator[_Said]:
    ingredients = cache(formulary.ingredients)
    for row in sorted(products, key=lambda row: (row.source, row.brand or "", row.ingredient or "")):
        name = _OF_REVENUE.sub(" ", row.brand) if row.source == "segment" else _brand(row.brand or "")
        brand = formulary.read(name)
        if brand and (row.application_type != _UNAPPROVED or brand.kind == "generic"):
            yield row.brand, brand
        if row.ingredient:
            named = ingredients(row.ingredient)
            if named and all(map(formulary.get, named)):
                exact = formulary.get(row.ingredient)
                yield (
                    row.ingredient,
                    exact if exact and exact.drugs == named else Meaning(named, "other", _METHODS[row.source]),
                )
            elif brand and row.source == "medicare":
                yield row.ingredient, Meaning(brand.drugs, "other", "its brand")


def _of_interventions(formulary: Formulary, candidates: Candidates, given: list[Given]) -> Iterator[_Said]:
    for each in given:
        for name in (each.name, *each.other_names) if each.may_be_drug else ():
            named = formulary.drugs_of(mention for part in candidates.parts(name) for mention in part)
            known = formulary.get(wording.plain(name))
            if named:
                yield name, known if known and known.drugs == named else Meaning(named, "other", "the names in it")
