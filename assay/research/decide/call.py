"""One call, as a drugmaker's chief executive would make it. It is never advice on a stock."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Literal

from assay.evidence.lookup import find_company
from assay.evidence.models import Models
from assay.evidence.sentences import Gate
from assay.model.briefs import Brief, Section
from assay.model.errors import AssayError
from assay.model.sentences import Frozen
from assay.model.theses import slug
from assay.research.decide import counsel, memo, reading, signals, starter
from assay.research.decide.moves import FEWEST_MOVES, Plan
from assay.research.decide.returns import Known, company_terms
from assay.research.decide.rules import Case, Ruling, tried
from assay.research.dossier import Dossier
from assay.store import works
from assay.store.snapshot import Snapshot

Status = Literal["started", "incomplete", "too_little_evidence", "decided", "none_survives"]

# The call, and two alternatives to reject.
_FEWEST_WEIGHED = 3


class Weighed(Frozen):
    name: str
    kind: str
    drug: str | None
    outcome: Literal["call", "outranked", "killed", "open"]
    value: float | None
    """Its risk-adjusted net present value in dollars, unless it has blanks."""
    blanks: tuple[str, ...]
    placeholders: tuple[str, ...]
    rulings: tuple[Ruling, ...]


class Decision(Frozen):
    status: Status
    company: str
    brief: Brief
    moves: tuple[Weighed, ...] = ()
    moves_file: str | None = None
    moves_text: str | None = None
    next_step: str | None = None
    memo: str | None = None
    """The `doc_id` of the kept memo."""
    thesis: str | None = None
    """The name of the thesis that has its kill signals."""


def decide(
    snapshot: Snapshot, company: str, author: str, moves: Path | None = None, *, rules_only: bool = False
) -> Decision:
    """Start the company's moves file if there is none. Otherwise rule on its moves, and keep the memo."""
    dossier = Dossier(Gate(snapshot, "decide"), find_company(snapshot, company))
    models = None if rules_only else Models(snapshot)
    path = moves or snapshot.home.moves / f"{slug(dossier.name)}.toml"
    if (is_new := not path.exists()) and not _start(dossier, models, path):
        step = f"too little evidence: nothing in the store suggests a move for {dossier.name}. {_fetch(dossier)}"
        brief = _brief(dossier, "too little evidence to decide", dossier.sections)
        return Decision(status="too_little_evidence", company=dossier.name, brief=brief, next_step=step)
    text = reading.text_of(path)
    plan = _plan(dossier, text, path)
    terms = company_terms(dossier, plan.given)
    cases = [tried(dossier, terms, name, move) for name, move in plan.named().items()]
    if unready := _unready(dossier, cases, path, is_new):
        status, step = unready
        title = "too little evidence to decide" if status == "too_little_evidence" else "the evidence and the moves"
        brief = _brief(dossier, title, memo.on_the_table(dossier, terms, cases))
        weighed = tuple(_weighed(case, None) for case in cases)
        return Decision(
            status=status, company=dossier.name, brief=brief, moves=weighed, moves_file=str(path), next_step=step
        )
    if models:
        counsel.argue(dossier, models, [case for case in cases if case.is_weighed])
    return _decided(dossier, terms, cases, text, author).model_copy(update={"moves_file": str(path)})


def _start(dossier: Dossier, models: Models | None, path: Path) -> bool:
    moves = counsel.proposed(dossier, models) if models else []
    if len(moves) < FEWEST_MOVES:
        taken = {(move.kind, move.drug) for move in moves}
        moves += [move for move in starter.suggested(dossier) if (move.kind, move.drug) not in taken]
    if not moves:
        return False
    text = starter.written(dossier, moves)
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("x", encoding="utf-8") as file:
            file.write(text)
    except OSError as error:
        raise AssayError(f"{path} cannot be started: {error.strerror}") from None
    return True


def _plan(dossier: Dossier, text: str, path: Path) -> Plan:
    plan = reading.read(text, str(path), dossier.company["ticker"])
    if find_company(dossier.snapshot, plan.company)["company_key"] != dossier.company["company_key"]:
        raise AssayError(f"{path} has the moves of {plan.company}, not of {dossier.name}")
    for name, move in plan.named().items():
        if move.drug and not dossier.drug(move.drug).keys and not dossier.about(dossier.brands, move.drug):
            dossier.warnings.append(f"the store knows no drug called {move.drug}, which {name} names")
        goals = [row for row in dossier.about(dossier.catalysts, move.drug) if row["event_type"] == "pdufa"]
        if move.on_approval and goals and goals[-1]["latest_date"] < dossier.snapshot.as_of:
            dossier.warnings.append(f"the FDA's goal date for {name} has passed, with no word of the outcome")
    return plan


def _fetch(dossier: Dossier) -> str:
    return f"`assay add {dossier.name}` fetches its filings and trials"


def _unready(dossier: Dossier, cases: Sequence[Case], path: Path, is_new: bool) -> tuple[Status, str] | None:
    if (cited := sum(bool(case.move.evidence) for case in cases)) < FEWEST_MOVES:
        return "too_little_evidence", (
            f"too little evidence: a call needs {FEWEST_MOVES} cited moves, and {path} has {cited}. "
            f"Add your own, or delete it after {_fetch(dossier)}"
        )
    weighed, priced = sum(case.is_weighed for case in cases), sum(not case.returns.blanks for case in cases)
    if not is_new and weighed >= _FEWEST_WEIGHED and (priced or weighed == len(cases)):
        return None
    step = f'fill in the "" of at least {_FEWEST_WEIGHED} moves in {path}, and run this again for the memo'
    return "started" if is_new else "incomplete", step


def _decided(dossier: Dossier, terms: Known, cases: Sequence[Case], text: str, author: str) -> Decision:
    ranked = sorted(cases, key=lambda case: -case.value)
    call = next((case for case in ranked if case.is_weighed and not case.fatal), None)
    others = [case for case in ranked if case is not call]
    watched = signals.signals(dossier, terms, call) if call else []
    dossier.warnings += memo.cautions(call, others) if call else []
    decision = Decision(
        status="decided" if call else "none_survives",
        company=dossier.name,
        brief=_brief(dossier, "decision memo", memo.memo(dossier, terms, call, others, watched)),
        moves=tuple(_weighed(case, call) for case in cases),
        moves_text=text,
    )
    name = slug(dossier.name)
    kept = works.latest(dossier.snapshot, "memo").get(name)
    if not kept or kept.body != decision.model_dump(mode="json"):
        kept = works.keep(dossier.snapshot, "memo", name, decision, author)
    thesis = signals.watch(dossier, call, watched, kept.doc_id, author) if call else None
    return decision.model_copy(update={"memo": kept.doc_id, "thesis": thesis})


def _weighed(case: Case, call: Case | None) -> Weighed:
    is_outranked = call and case.is_weighed
    return Weighed(
        name=case.name,
        kind=case.move.kind,
        drug=case.move.drug,
        outcome="call" if case is call else "killed" if case.fatal else "outranked" if is_outranked else "open",
        value=None if case.returns.blanks else case.value,
        blanks=tuple(case.returns.blanks),
        placeholders=tuple(case.returns.placeholders),
        rulings=tuple(case.rulings),
    )


def _brief(dossier: Dossier, title: str, sections: Iterable[Section]) -> Brief:
    shown = tuple(section for section in sections if section.statements or section.notes)
    return Brief(
        kind="memo",
        title=f"{dossier.name}: {title}",
        as_of=dossier.snapshot.as_of,
        known_at=dossier.snapshot.known_at,
        sections=shown,
        warnings=tuple(dossier.warnings),
        withheld=len(dossier.gate.withheld),
    )
