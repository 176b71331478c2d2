"""From a question and its filters to the pages that may answer it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from tantivy import Query

from assay.evidence.lookup import find_company
from assay.model.identifiers import name_alias
from assay.search import index
from assay.search.clinical import Clinical
from assay.search.filters import Filters
from assay.search.index import Pages
from assay.search.router import Route, Router
from assay.search.shelf import Company, Shelf, Shelved, pages_of
from assay.search.vocabulary import Vocabulary
from assay.search.words import words
from assay.store.snapshot import Snapshot

_APPROVED = re.compile("A?NDA|BLA")


@dataclass
class Scope:
    """The pages that are ranked together: those of one company or of one drug, where a question compares several."""

    route: Route
    documents: list[Shelved]
    limits: list[Query] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


class Scoper:
    def __init__(self, snapshot: Snapshot, shelf: Shelf, pages: Pages, clinical: Clinical) -> None:
        self._snapshot, self._shelf, self._pages, self._clinical = snapshot, shelf, pages, clinical
        self._everything = list(shelf.documents.values())
        # An unapproved product can be called Constipation or Weight Loss.
        approved = (label for label in shelf.labels if _APPROVED.match(label.row["application"] or ""))
        labelled = sorted({(label.drugs[0], label.drugs[-1]) for label in approved})
        self.vocabulary = Vocabulary(snapshot.home.vocabulary, labelled)
        shelf.add_nicknames(self.vocabulary.nicknames)
        self._router = Router(shelf, self.vocabulary, self._belongs)

    def route(self, question: str, filters: Filters) -> Route:
        route = self._router.route(question)
        if filters.companies:
            given = list(dict.fromkeys(map(self._company, filters.companies)))
            # Any other company in the question is then a word to look for.
            route.runs += [words(str(company))[:1] for company in route.companies if company not in given]
            route.companies = given
        if filters.drugs:
            route.drugs = {self.vocabulary.drug(name, self._clinical.other_names(name)): name for name in filters.drugs}
        route.trials = list(filters.trials) or route.trials
        # A question that is all names, or all small words, still asks for something.
        named = [words(name) for name in (*filters.trials, *route.drugs.values())]
        route.runs = route.runs or named or [(word,) for word in words(question)]
        return route

    def uncovered(self, route: Route) -> list[str]:
        """A note for each company in the question that the store knows, but has no page of."""
        known = (
            self._shelf.unshelved.get(f"ticker:{w}") or self._shelf.unshelved.get(name_alias(w)) for w in route.names
        )
        return [f"the store has no documents of {name}" for name in known if name]

    def scopes(self, route: Route, filters: Filters) -> Iterator[Scope]:
        compared = [{drug: name} for drug, name in route.drugs.items()] if len(route.companies) < 2 else []
        for drugs in compared or [route.drugs]:
            narrow = replace(route, drugs=drugs)
            # Labels seldom name their company.
            labels = [] if filters.companies else [label for label in self._labels(narrow) if not label.company_key]
            for company in route.companies:
                documents = self._shelf.of_company.get(company.key, []) + labels
                yield self._scope(replace(narrow, companies=[company]), filters, documents)
            if not route.companies:
                yield self._scope(narrow, filters, self._everything)

    def _scope(self, route: Route, filters: Filters, documents: list[Shelved]) -> Scope:
        scope = Scope(route, filters.select(documents))
        if len(scope.documents) < len(self._everything) or self._shelf.pages < len(self._pages):
            scope.limits.append(pages_of(scope.documents))
        whose = f"of {route.companies[0]} " if route.companies else ""
        if filters.sections:
            scope.limits.append(index.any_of(filters.in_sections(self._snapshot, scope.documents)))
        labels = self._labels(route)
        drugs = [index.phrase(spelling) for drug in route.drugs for spelling in drug.spellings]
        drugs.append(self._clinical.of_drugs([name for drug in route.drugs for name in drug.spellings.values()]))
        if filters.drugs:
            scope.limits.append(index.any_of([*drugs, pages_of(labels)]))
        if not self._has(Query.all_query(), scope):
            return Scope(route, [], [Query.empty_query()], [f"the store has no page {whose}that meets the filters"])

        scope.limits += [index.phrase(words(said)) for said in route.phrases]
        named = [index.phrase(words(trial)) for trial in route.trials if words(trial)]
        trials = index.any_of([*named, self._clinical.of_trials(route.trials)])
        # What only the router has read is dropped if no page has it.
        for names, mention, insisted in (
            (route.trials, trials, filters.trials),
            (() if filters.drugs else route.drugs.values(), index.any_of([*drugs, pages_of(labels)]), ()),
        ):
            if insisted or (names and self._has(mention, scope)):
                scope.limits.append(mention)
            elif names:
                scope.notes.append(
                    f"no page {whose}that was searched names {' or '.join(names)}, so no hit is about it"
                )
        if labels and not any(route.names_label(label) for label in labels):
            others = ", ".join(sorted({label.drugs[-1] for label in labels}))
            scope.notes.append(
                f"{others} has the same ingredient, but may be another product with other uses and doses"
            )
        return scope

    def _has(self, wanted: Query, scope: Scope) -> bool:
        return bool(self._pages.best(index.within(wanted, scope.limits), 1))

    def _labels(self, route: Route) -> list[Shelved]:
        spellings = {spelling for drug in route.drugs for spelling in drug.spellings}
        return [label for label in self._shelf.labels if spellings and spellings & set(map(words, label.drugs))]

    def _company(self, name: str) -> Company:
        """One that has pages comes first, unless the name is another's ticker."""
        if f"ticker:{name.upper()}" not in self._shelf.unshelved and (company := self._router.company(name)):
            return company
        row = find_company(self._snapshot, name)
        return Company(row["company_key"], row["ticker"], row["company"])

    def _belongs(self, word: str, company: Company) -> bool:
        if not (said := words(word)):
            return False
        own, all_ = (
            self._pages.count(index.within(index.phrase(said), [pages_of(documents)]))
            for documents in (self._shelf.of_company[company.key], self._everything)
        )
        return 2 * own >= all_
