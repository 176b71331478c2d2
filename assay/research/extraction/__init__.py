"""`assay extract`: a model reads the pages that promise most, and what the pages bear out is kept in bronze."""

import json
from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from typing import Any

from pydantic import BaseModel

from assay.evidence import quotes
from assay.evidence.models import Exhibit, ModelFailed, Models
from assay.evidence.sentences import Gate
from assay.model.errors import AssayError, Unreadable
from assay.model.extraction import Extraction, Kind, Offer, Verdict
from assay.model.progress import Reporter
from assay.model.sentences import Sentence, Statement, Withheld
from assay.research.extraction.documents import NEWEST, Documents, fitting, is_doc_id
from assay.research.extraction.pages import Stretch, stretches
from assay.research.extraction.tasks import REPLIES, ROLES, TASKS
from assay.signals.proposals.judging import Case
from assay.signals.proposals.source import Source
from assay.signals.results.order import identities
from assay.store import works
from assay.store.snapshot import Snapshot

_BY_RULES = """
    WITH wanted AS (SELECT unnest(?::VARCHAR[]) AS doc_id),
    read AS (
        SELECT 'triples' AS kind, locator, proposed_by FROM gold.triples WHERE subject_kind <> 'evidence'
        UNION ALL SELECT 'deals', locator, proposed_by FROM gold.deal_terms
        UNION ALL SELECT 'results', locator, proposed_by FROM gold.evidence
    )
    SELECT kind, count(*) AS n FROM read
    WHERE proposed_by IS NULL AND split_part(locator, '#', 1) IN (FROM wanted) GROUP BY kind"""


class Page(BaseModel):
    kind: Kind
    locator: str
    answered: bool


class Admitted(BaseModel):
    proposal_id: str
    kind: Kind
    claim: str
    proposed_by: str
    claim_class: str
    source: Statement


class Outcome(BaseModel):
    by_rules: dict[str, int]
    """What the rules read of these documents, with no model."""
    pages: list[Page] = []
    admitted: list[Admitted] = []
    awaiting: list[str] = []
    """The ids of the figures' values. What they are is shown only in the queue."""
    known: int = 0
    """Proposals that the store had already, or that a person had rejected."""
    withheld: dict[str, int] = {}
    """How many failed, for each reason. The error log has them."""
    extractions: list[str] = []
    """The documents that were added to bronze."""
    warnings: list[str] = []


def extract(
    snapshot: Snapshot,
    names: Sequence[str],
    kinds: Sequence[Kind] = (),
    page_nos: Collection[int] = (),
    limit: int = 10,
    dry_run: bool = False,
    reporter: Reporter | None = None,
) -> Outcome:
    """At most `limit` pages are read for each kind. The next run of the pipeline publishes what is kept."""
    run = _Run(snapshot, names)
    if page_nos and (len(names) > 1 or not is_doc_id(names[0])):
        raise AssayError("pages can be chosen of only one document. Give its doc_id")
    # Few stores have a vision model, and none needs telling so each time.
    unasked = {"figures"} if not run.models.name("vision") else set()
    chosen = [
        stretch
        for kind in dict.fromkeys(kinds) or [kind for kind in ROLES if kind not in unasked]
        for stretch in run.choose(kind, page_nos, limit, is_asked=bool(kinds))
    ]
    for stretch in (reporter or Reporter()).track("Asking", chosen, len(chosen)):
        run.ask(stretch)
    run.judge(dry_run)
    return run.outcome


class _Run:
    def __init__(self, snapshot: Snapshot, names: Sequence[str]) -> None:
        self._snapshot, self._documents = snapshot, Documents(snapshot)
        self.models, self._gate = Models(snapshot), Gate(snapshot, "extract")
        self._named = {name: self._documents.named(name) for name in names}
        self._offered: defaultdict[str, dict[str, Offer]] = defaultdict(dict)
        self._sources: dict[str, Source] = {}
        counts = snapshot.rows(_BY_RULES, [[each.doc_id for named in self._named.values() for each in named]])
        by_rules = dict.fromkeys(["triples", "deals", "results"], 0) | {row["kind"]: row["n"] for row in counts}
        self.outcome = Outcome(by_rules=by_rules)

    def _warn(self, warning: str) -> None:
        self.outcome.warnings += [warning] if warning not in self.outcome.warnings else []

    def choose(self, kind: Kind, page_nos: Collection[int], limit: int, is_asked: bool) -> list[Stretch]:
        chosen: dict[str, Any] = {}
        for name, named in self._named.items():
            if page_nos and (missing := set(page_nos) - self._documents.source(named[0]).pages.keys()):
                raise AssayError(f"{name} has no page {min(missing)}")
            fit = fitting(kind, named[:1] if page_nos else named)
            if is_asked and not fit:
                self._warn(f"{name} has no document of a form that is read for {kind}")
            if not is_doc_id(name) and fit[NEWEST:]:
                self._warn(
                    f"only the newest {NEWEST} documents of {name} were searched. Name an older one by its doc_id"
                )
            chosen |= {each.doc_id: each for each in (fit if is_doc_id(name) else fit[:NEWEST])}
        if self.models.name(ROLES[kind]) and (barred := self.models.barred(ROLES[kind], chosen)):
            self._warn(f"the {ROLES[kind]} model is not local, so it was not shown {', '.join(sorted(barred))}")
            chosen = {doc_id: each for doc_id, each in chosen.items() if doc_id not in barred}
        # A quarterly report repeats whole pages of the last.
        found: dict[str, Stretch] = {}
        for document in chosen.values():
            for stretch in stretches(kind, self._documents.source(document), page_nos):
                found.setdefault(stretch.locator if kind == "figures" else stretch.text, stretch)
        ranked = sorted(found.values(), key=lambda stretch: -stretch.promise)
        if ranked[limit:] and self.models.name(ROLES[kind]):
            self._warn(f"{len(ranked) - limit:,} more pages may have {kind}. --limit reads more")
        return ranked[:limit]

    def ask(self, stretch: Stretch) -> None:
        kind, doc_id = stretch.kind, stretch.source.document.doc_id
        self.outcome.pages.append(page := Page(kind=kind, locator=stretch.locator, answered=False))
        try:
            is_drawn = kind == "figures" and self.models.name("vision")
            image = self._documents.picture(doc_id, stretch.page_no) if is_drawn else None
            exhibits = [
                Exhibit("the document's opening", stretch.source.text[:1000], (doc_id,)),
                Exhibit("page", stretch.text, (doc_id,), image),
            ]
            reply = self.models.propose(ROLES[kind], TASKS[kind], exhibits, REPLIES[kind])
        except (ModelFailed, Unreadable) as failure:
            self._warn(str(failure))
            return
        page.answered, self._sources[doc_id] = True, stretch.source
        for said in reply.said():
            offer = Offer(kind=kind, page_no=stretch.page_no, said=said.model_dump())
            self._offered[doc_id][offer.id_in(doc_id)] = offer

    def judge(self, dry_run: bool) -> None:
        judge = self._documents.judge()
        # Bronze may be ahead of the snapshot.
        stored = (Extraction.model_validate(work.body) for work in works.versions(self._snapshot.home, "extraction"))
        held = {offer.id_in(each.source_id) for each in stored for offer in each.offers}
        for doc_id, offered in self._offered.items():
            new = {proposal_id: offer for proposal_id, offer in offered.items() if proposal_id not in held}
            self.outcome.known += len(offered) - len(new)
            cases = [case for case in self._documents.cases(doc_id) if case.proposal_id not in new]
            cases += [
                Case(proposal_id, offer.kind, offer.page_no, json.dumps(offer.said), self._model(offer.kind))
                for proposal_id, offer in new.items()
            ]
            kept: defaultdict[str, list[Offer]] = defaultdict(list)
            for verdict in judge.verdicts(self._sources[doc_id], cases):
                if (offer := new.get(verdict.proposal_id)) and self._keeps(verdict, offer):
                    kept[verdict.proposed_by].append(offer)
            for model, offers in () if dry_run else kept.items():
                body = Extraction(source_id=doc_id, offers=tuple(offers))
                self.outcome.extractions.append(works.keep(self._snapshot, "extraction", doc_id, body, model).doc_id)
        self.outcome.withheld = dict(Counter(each.reason for each in self._gate.withheld).most_common())

    def _model(self, kind: Kind) -> str:
        return self.models.name(ROLES[kind]) or ""

    def _keeps(self, verdict: Verdict, offer: Offer) -> bool:
        if verdict.status == "refused":
            self._withhold(verdict, offer)
            return False
        if verdict.status in ("known", "rejected") or self._is_read(verdict):
            self.outcome.known += 1
            return False
        if verdict.status == "awaiting":
            self.outcome.awaiting.append(verdict.proposal_id)
            return True
        passed = self._gate.admit([Sentence.quoting(verdict.locator or "", verdict.quote or "")])
        shown = verdict.model_dump(include=set(Admitted.model_fields))
        self.outcome.admitted += [Admitted(**shown, source=statement) for statement in passed]
        return bool(passed)

    def _is_read(self, verdict: Verdict) -> bool:
        """Whether the store had the edge by the day of this document, or the rules read the result in it."""
        if verdict.kind == "triples":
            query = "FROM gold.triples WHERE triple_id = ? AND published_at <= ?"
            return bool(self._snapshot.rows(query, [verdict.row_id, verdict.valid_from]))
        if verdict.kind == "deals":
            return False
        own = identities(json.loads(verdict.reading or "") | {"doc_id": verdict.doc_id, "locator": verdict.locator})
        read = self._snapshot.rows("FROM gold.evidence WHERE doc_id = ? AND proposed_by IS NULL", [verdict.doc_id])
        return any(own & identities(row) for row in read)

    def _withhold(self, verdict: Verdict, offer: Offer) -> None:
        page = self._sources[verdict.doc_id].page(offer.page_no)
        withheld = Withheld(
            claim=" | ".join(f"{name}: {words[:600]}" for name, words in offer.said.items() if words),
            reason=verdict.reason or "",
            source=f"{verdict.doc_id}#p{offer.page_no}",
            page_says=quotes.nearest(offer.said.get("quote", ""), page) or " ".join(page.split())[:300],
            model=verdict.proposed_by,
        )
        self._gate.withhold(withheld)
