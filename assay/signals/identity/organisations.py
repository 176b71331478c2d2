"""Each organisation that a source names, and its company."""

from collections import defaultdict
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
    stated = identities.dropna(subset="name")
    alias_of = {name: name_alias(name) for name in stated.name.unique()}
    filed = {(alias_of[name], cik) for name, cik in zip(stated.name, stated.cik, strict=True)}
    holders = defaultdict(list)
    for row in rows(aliases):
        holders[row.alias].append(row)
    for name, alias in alias_of.items():
        for holder in holders[alias]:
            method = "former name" if holder.secondary else "name"
            yield Named(name, holder.company_key, method if (alias, holder.company_key) in filed else "ticker")


def _listed(exhibits: pd.DataFrame) -> Iterator[tuple[date, Named]]:
    for page in rows(exhibits):
        for name in subsidiaries(page.text):
            yield page.valid_from, Named(name, page.company_key, "Exhibit 21")


def _bought(deal_terms: pd.DataFrame, registry: Organisations) -> Iterator[tuple[date, Named]]:
    """An agreement alone proves nothing, nor does the purchase of a licence or of a part."""
    for _, terms in deal_terms.groupby("doc_id"):
        said = dict(zip(terms.term, terms.words, strict=True))
        whole = said.get("structure") not in (None, "licence", "assets") and "is_partial" not in said
        closed = whole and said.get("status") == "completed" and {"target", "acquirer"} <= said.keys()
        if closed and (buyer := registry.resolve(said["acquirer"]).company_key):
            yield terms.valid_from.max(), Named(said["target"], buyer, "completed deal")
