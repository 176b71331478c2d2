"""Each organisation that a source names, and its company."""

from collections.abc import Iterator
from datetime import date
from typing import Any

import pandas as pd

from assay.evidence.firms import subsidiaries
from assay.evidence.organisations import Named, Organisations
from assay.model.derived import Company
from assay.model.identifiers import name_alias
from assay.model.identity import Organisation
from assay.signals.findings import as_frame


def organisations(
    parties: pd.DataFrame,
    companies: pd.DataFrame,
    identities: pd.DataFrame,
    aliases: pd.DataFrame,
    deal_terms: pd.DataFrame,
    overrides: pd.DataFrame,
    exhibits: pd.DataFrame,
) -> pd.DataFrame:
    if parties.empty:
        return as_frame(Organisation, [])
    registry = Organisations((Company(**row._asdict()) for row in rows(companies)), _names(identities, aliases))
    for _, owned in sorted([*_listed(exhibits), *_bought(deal_terms, registry)]):
        registry.own(owned)
    for said in in_order(overrides):
        if said.kind == "company":
            registry.override(said.name, said.target)
        elif said.kind == "not company":
            registry.reject(said.name, said.target)
    found = (Organisation(name=name, **registry.resolve(name)._asdict()) for name in sorted(parties.name))
    return as_frame(Organisation, found)


def rows(frame: pd.DataFrame) -> Iterator[Any]:
    """With None for whatever is missing."""
    return frame.astype(object).where(frame.notna(), None).itertuples(index=False)


def in_order(overrides: pd.DataFrame) -> list[Any]:
    """Oldest first, and within a file from the top."""
    return sorted(rows(overrides), key=lambda said: (said.retrieved_at, len(said.locator), said.locator))


def _names(identities: pd.DataFrame, aliases: pd.DataFrame) -> Iterator[Named]:
    """An alias has lost its spaces, so the words come from the statements that it was made of."""
    names = pd.DataFrame({"name": identities.name.dropna().unique()}, dtype=object)
    for row in rows(names.assign(alias=names.name.map(name_alias).astype(object)).merge(aliases.astype(object))):
        yield Named(row.name, row.company_key, "former name" if row.secondary else "name")


def _listed(exhibits: pd.DataFrame) -> Iterator[tuple[date, Named]]:
    for page in rows(exhibits):
        for name in subsidiaries(page.text):
            yield page.valid_from, Named(name, page.company_key, "Exhibit 21")


def _bought(deal_terms: pd.DataFrame, registry: Organisations) -> Iterator[tuple[date, Named]]:
    """An agreement alone proves nothing, nor does the purchase of a licence or of a part."""
    for _, terms in deal_terms.groupby("doc_id"):
        said = dict(zip(terms.term, terms.words, strict=True))
        whole = said.get("structure") not in (None, "licence", "assets") and "is_partial" not in said
        if whole and said.get("status") == "completed" and {"target", "acquirer"} <= said.keys():
            if buyer := registry.resolve(said["acquirer"]).company_key:
                yield terms.valid_from.max(), Named(said["target"], buyer, "completed deal")
