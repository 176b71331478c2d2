"""Synonyms, drug names and what evidences what: Assay's own files, and a store's `vocabulary.toml`."""

import tomllib
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from importlib.resources import files
from pathlib import Path

from pydantic import BaseModel, ConfigDict

from assay.evidence import drugs
from assay.model.errors import AssayError
from assay.model.metadata import complaint
from assay.search.words import Words, words


class Entries(BaseModel):
    """One vocabulary file."""

    model_config = ConfigDict(extra="forbid")

    synonyms: dict[str, list[str]] = {}
    drugs: dict[str, list[str]] = {}
    companies: dict[str, list[str]] = {}
    evidenced_by: dict[str, list[str]] = {}
    unlike: dict[str, list[str]] = {}
    statements: dict[str, list[str]] = {}
    ignored: list[str] = []
    abbreviations: list[str] = []


@dataclass(eq=False)
class Concept:
    name: str
    spellings: dict[Words, str] = field(default_factory=dict)
    is_drug: bool = False
    evidence: list["Concept"] = field(default_factory=list)
    unlike: list["Concept"] = field(default_factory=list)
    statement: str | None = None
    """The financial statement that it is, or is a line of."""


class Vocabulary:
    def __init__(self, own: Path, labelled: Iterable[tuple[str, str]] = ()) -> None:
        """`labelled` is the generic and brand name of each label in the store."""
        self.concepts: dict[Words, Concept] = {}
        self.ignored: set[str] = set()
        self.abbreviations: set[str] = set()
        self.nicknames: defaultdict[str, list[str]] = defaultdict(list)
        self._add(Entries(drugs=drugs.listed()))
        shipped = sorted((path for path in files(__name__).iterdir() if path.name.endswith(".toml")), key=str)
        for path in [*shipped, own]:
            try:
                self._add(Entries.model_validate(tomllib.loads(path.read_text("utf-8-sig")) if path.is_file() else {}))
            except ValueError as error:
                raise AssayError(f"{path}: {complaint(error)}") from None
        for generic, brand in labelled:
            self._concept(generic, brand).is_drug = True

    def drug(self, name: str, others: Iterable[str] = ()) -> Concept:
        """With its other names, if it is known, or else with the `others` that the store has for it."""
        if not (spelling := words(name)):
            raise AssayError(f"{name!r} is not the name of a drug")
        spellings = {spelling: name} | {words(other): other for other in others if words(other)}
        return self.concepts.get(spelling) or Concept(name, spellings, is_drug=True)

    def _add(self, entries: Entries) -> None:
        for name, others in entries.synonyms.items():
            self._concept(name, *others)
        for name, others in entries.drugs.items():
            self._concept(name, *others).is_drug = True
        for name, evidence in entries.evidenced_by.items():
            self._concept(name).evidence += map(self._concept, evidence)
        for name, others in entries.unlike.items():
            self._concept(name).unlike += map(self._concept, others)
        for statement, lines in entries.statements.items():
            for line in (statement, *lines):
                self._concept(line).statement = statement
        for company, nicknames in entries.companies.items():
            self.nicknames[company] += nicknames
        self.ignored.update(" ".join(entries.ignored).lower().split())
        self.abbreviations.update(entries.abbreviations)

    def _concept(self, *names: str) -> Concept:
        """The concept that already has one of these names, or a new one. It gains the rest."""
        spelled = {words(name): name for name in names if words(name)}
        concept = next((self.concepts[each] for each in spelled if each in self.concepts), Concept(names[0]))
        for spelling, name in spelled.items():
            concept.spellings.setdefault(spelling, name)
            self.concepts.setdefault(spelling, concept)
        return concept
