"""The node that each name in a source stands for."""

from collections import defaultdict
from functools import cache

import pandas as pd

from assay.evidence.drugs import spelling
from assay.evidence.indications import named, plain
from assay.model.graph import Node
from assay.model.identifiers import name_alias, short_name
from assay.signals.timelines import rows_of


class Nodes:
    """Companies and drugs, as the identity registry resolves them."""

    def __init__(
        self,
        companies: pd.DataFrame,
        aliases: pd.DataFrame,
        organisations: pd.DataFrame,
        drugs: pd.DataFrame,
        drug_names: pd.DataFrame,
    ) -> None:
        self._companies = {row.company_key: row.company or row.ticker for row in rows_of(companies)}
        self._organisations = {row.name: row.company_key for row in rows_of(organisations)}
        self._drugs = {row.drug_key: row.drug for row in rows_of(drugs)}
        self._aliases: defaultdict[str, set[str]] = defaultdict(set)
        for row in rows_of(aliases):
            self._aliases[row.alias].add(row.company_key)
        for name, company_key in self._organisations.items():
            if company_key:
                self._aliases[name_alias(name)].add(company_key)
        self._ingredients: defaultdict[str, list[Node]] = defaultdict(list)
        self._spelled: defaultdict[str, set[Node]] = defaultdict(set)
        for row in rows_of(drug_names):
            self._spelled[spelling(row.name)].add(self.drug(row.drug_key))
            self._ingredients[row.name].append(self.drug(row.drug_key))

    def name_drugs(self, programs: pd.DataFrame) -> None:
        """A candidate that only filings name is in no list of drugs."""
        self._drugs = {row.drug_key: row.drug for row in rows_of(programs) if row.drug} | self._drugs

    def company(self, company_key: str) -> Node:
        return Node("company", company_key, self._companies.get(company_key) or company_key)

    def organisation(self, name: str) -> Node:
        """One that resolves to no company is still a node, by its name."""
        # The registry has not judged the parties to deals. Only an exact name resolves one.
        keys = {self._organisations[name]} if name in self._organisations else self._aliases[name_alias(name)]
        if len(keys) == 1 and (company_key := next(iter(keys))):
            return self.company(company_key)
        letters = name_alias(name).removeprefix("name:")
        return Node("company", letters and f"unresolved-{letters}", short_name(name))

    def drug(self, drug_key: str) -> Node:
        return Node("drug", drug_key, self._drugs.get(drug_key, drug_key))

    def ingredients(self, name: str) -> list[Node]:
        return self._ingredients[name]

    def spelled(self, name: str) -> list[Node]:
        """The drugs of a name in any case or punctuation. A combination has several."""
        return sorted(self._spelled.get(spelling(name), ()))


@cache
def indications(condition: str) -> list[Node]:
    """The diseases in a registry's condition, by the names that `assay compare` gives them."""
    diseases = [name for name in named(condition) if name != "healthy volunteers"]
    return [Node("indication", plain(name).replace(" ", "-"), name) for name in diseases]


def target(name: str) -> Node:
    return Node("target", spelling(name), name)
