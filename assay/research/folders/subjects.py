"""Which companies and drugs get a folder."""

from collections.abc import Sequence
from typing import Literal, NamedTuple, Self

from assay.evidence.drugs import spelling
from assay.evidence.lookup import find_company, find_drugs
from assay.model.errors import AssayError
from assay.model.identifiers import name_alias
from assay.model.sentences import Frozen
from assay.research.folders.holdings import Holdings
from assay.store.snapshot import Snapshot


class Subject(NamedTuple):
    kind: Literal["companies", "drugs"]
    key: str
    title: str
    handle: str
    """What its folder is first named after."""
    names: list[str]
    aliases: frozenset[str]
    """Its `names`, and any that it had before."""


class Selection(Frozen):
    """With neither, all that deserve a folder."""

    companies: tuple[str, ...] = ()
    drugs: tuple[str, ...] = ()

    @classmethod
    def of(cls, snapshot: Snapshot, companies: Sequence[str], drugs: Sequence[str]) -> Self:
        """A CIK outlasts a ticker and a name."""
        lasting = (find_company(snapshot, company)["cik"] or company for company in companies)
        for drug in drugs:
            _drug_keys(snapshot, drug)
        return cls(companies=tuple(lasting), drugs=tuple(drugs))


def chosen(held: Holdings, selection: Selection) -> list[Subject]:
    companies = {key for key in held.companies if _is_followed(held, key)}
    drugs = {key for key in held.drugs if _is_told_of(held, key)}
    if selection.companies or selection.drugs:
        companies = {find_company(held.snapshot, name)["company_key"] for name in selection.companies}
        drugs &= {row["drug_key"] for key in companies for row in held.programs[key]}
        drugs |= {key for name in selection.drugs for key in _drug_keys(held.snapshot, name)}
    subjects = [*(_company(held, key) for key in companies), *(_drug(held, key) for key in drugs)]
    return sorted(subjects, key=lambda subject: (subject.kind, subject.handle.lower(), subject.key))


def _drug_keys(snapshot: Snapshot, name: str) -> list[str]:
    """A drug that only a company's filings name is in no registry of names."""
    try:
        found = find_drugs(snapshot, name)
    except AssayError:
        if not (found := snapshot.rows("SELECT drug_key FROM gold.dim_program WHERE lower(drug) = lower(?)", [name])):
            raise
    return [row["drug_key"] for row in found]


def _is_followed(held: Holdings, key: str) -> bool:
    """A line in a 13F or in the FDA's books is too little."""
    return any(view.get(key) for view in (held.filings, held.quarters, held.sponsored))


def _is_told_of(held: Holdings, key: str) -> bool:
    """A line in the FDA's books, or an arm of a study with no company, mechanism or result, is too little."""
    tested = (row for row in held.compared.get(key, ()) if row["role"] == "tested")
    return (
        any(row["basis"] != "application" for row in held.programs.get(key, ()))
        or any(row["is_brand"] for row in held.sales.get(key, ()))
        or any(row["company_key"] for row in held.labels.get(key, ()))
        or any(row["evidence_id"] or row["mechanism"] or row["company_key"] for row in tested)
    )


def _company(held: Holdings, key: str) -> Subject:
    name, ticker = held.name(key), held.companies[key]["ticker"]
    names = [name_alias(name), *[f"ticker:{ticker}"] * bool(ticker)]
    title = f"{name} ({ticker})" if ticker and ticker != name else name
    aliases = frozenset([*names, *(row["alias"] for row in held.aliases[key])])
    return Subject("companies", key, title, ticker or name, names, aliases)


def _drug(held: Holdings, key: str) -> Subject:
    names = [spelling(name := held.drugs[key])]
    brands = dict.fromkeys(
        row["label"] for row in held.sales[key] if row["is_brand"] and spelling(row["label"]) not in names
    )
    title = f"{name} ({', '.join(brands)})" if brands else name
    return Subject("drugs", key, title, name, names, frozenset([*names, *(r["spelling"] for r in held.spellings[key])]))
