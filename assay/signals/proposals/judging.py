"""The one judge of proposals. `assay extract` asks it before it stores any, and the pipeline asks it again."""

import json
from collections.abc import Iterable, Iterator
from functools import cache, cached_property
from typing import Any, NamedTuple

import pandas as pd
from pydantic import ValidationError

from assay.model.extraction import SHAPES, Kind, SaidFigure, SaidResult, SaidTerm, SaidTriple, Status, Verdict
from assay.signals.findings import as_frame
from assay.signals.graph.nodes import Nodes
from assay.signals.proposals.results import Results
from assay.signals.proposals.source import Reading, Refused, Source
from assay.signals.proposals.terms import PARTIES, Terms
from assay.signals.proposals.triples import Triples
from assay.signals.prose import with_pages
from assay.signals.results.profiles import Naming, Profile, profile
from assay.signals.timelines import records, rows_of

NAMING = [
    "staging.stg_trial_profiles",
    *(f"silver.{table}" for table in ("companies", "aliases", "organisations", "drugs", "drug_names")),
]
_LONGEST_NAME = 200


class Case(NamedTuple):
    """A proposal, and a person's last word on it."""

    proposal_id: str
    kind: Kind
    page_no: int
    said: str
    proposed_by: str
    extraction_id: str = ""
    action: str | None = None
    decision_locator: str | None = None
    settled: str | None = None
    settled_quote: str | None = None


class Judge:
    """Its frames are those of `NAMING`."""

    def __init__(self, profiles: pd.DataFrame, *registry: pd.DataFrame) -> None:
        self._profiles, self._registry = profiles, registry

    @cached_property
    def nodes(self) -> Nodes:
        return Nodes(*self._registry)

    @cached_property
    def trials(self) -> dict[str, Profile]:
        return {row.nct_id: profile(row) for row in rows_of(self._profiles)}

    def verdicts(self, source: Source, cases: Iterable[Case]) -> Iterator[Verdict]:
        """Of two proposals for one row the earlier stands. What a person rejected stays out, however it is quoted."""
        hearing = _Hearing(self, source)
        # A deal's other terms rest on its parties.
        for case in sorted(cases, key=lambda case: (_rank(case), case.action != "reject", not case.settled)):
            yield hearing.verdict(case)


def verdicts(
    proposals: pd.DataFrame, sources: pd.DataFrame, pages: pd.DataFrame, *naming: pd.DataFrame
) -> pd.DataFrame:
    judge, found = Judge(*naming), list[Verdict]()
    for document, held in with_pages(sources, pages):
        found += judge.verdicts(Source(document, held), cases_of(proposals[proposals.doc_id == document.doc_id]))
    return as_frame(Verdict, found)


def cases_of(proposals: pd.DataFrame) -> list[Case]:
    """From rows of `stg_proposals`, oldest first."""
    ordered = proposals.sort_values(["proposed_at", "proposal_id"])[list(Case._fields)]
    return [Case(**row) for row in records(ordered)]


def _rank(case: Case) -> int:
    term = json.loads(case.said).get("term", "").lower() if case.kind == "deals" else None
    return list(PARTIES).index(term) if term in PARTIES else len(PARTIES)


class _Hearing:
    def __init__(self, judge: Judge, source: Source) -> None:
        naming = cache(lambda: Naming(source.text, judge.trials.values()))
        self._source, self._terms = source, Terms(source)
        self._triples, self._results = Triples(source, judge.nodes, naming), Results(source, judge.trials, naming)
        self._taken: dict[str, str] = {}
        self._rejected: set[str] = set()

    def verdict(self, case: Case) -> Verdict:
        document = self._source.document
        try:
            reading, locator, quote = self._read(case)
            fields: dict[str, Any] = {"status": self._status(case, reading), "reading": json.dumps(reading.fields)}
            fields |= {"claim": reading.claim, "row_id": reading.row_id}
            fields |= {"locator": locator, "quote": quote} if fields["status"] == "admitted" else {}
        except Refused as refusal:
            fields = {"status": "refused", "reason": str(refusal)}
        return Verdict(
            **{
                name: getattr(case, name) for name in ("proposal_id", "kind", "page_no", "extraction_id", "proposed_by")
            },
            doc_id=document.doc_id,
            valid_from=document.valid_from.date(),
            claim_class="synthetic" if document.claim_class == "synthetic" else "background",
            **fields,
        )

    def _read(self, case: Case) -> tuple[Reading, str | None, str | None]:
        try:
            said = SHAPES[case.kind].model_validate_json(case.settled or case.said)
        except ValidationError:
            raise Refused("it lacks a field") from None
        if any(len(words) > _LONGEST_NAME for words in said.model_dump(exclude={"quote"}).values()):
            raise Refused(f"one of its names runs over {_LONGEST_NAME} characters")
        if isinstance(said, SaidFigure):
            return self._results.pictured(said, case.page_no), case.decision_locator, case.settled_quote
        excerpt = self._source.excerpt(case.page_no, said.model_dump()["quote"])
        match said:
            case SaidTriple():
                reading = self._triples.read(said, excerpt)
            case SaidTerm():
                reading = self._terms.read(said, excerpt)
            case SaidResult():
                reading = self._results.read(said, excerpt)
        return reading, excerpt.locator, excerpt.text

    def _status(self, case: Case, reading: Reading) -> Status:
        if case.action == "reject" or (reading.claim in self._rejected and not case.settled):
            self._rejected.add(reading.claim)
            return "rejected"
        if reading.is_known or self._taken.get(reading.row_id) == reading.claim:
            return "known"
        if case.kind == "figures" and not case.settled:
            return "awaiting"
        if reading.row_id in self._taken:
            raise Refused("an earlier proposal gave it another value")
        self._taken[reading.row_id] = reading.claim
        if reading.fields.get("term") in PARTIES:
            self._terms.parties[reading.fields["term"]] = reading.fields["words"]
        return "admitted"
