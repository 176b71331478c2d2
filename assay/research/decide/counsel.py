"""What language models add: a strategist's moves and two skeptics' arguments. All of it is gated as opinion."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from pydantic import BaseModel, Field

from assay.evidence import quotes
from assay.evidence.gate import read
from assay.evidence.models import Exhibit, ModelFailed, Models
from assay.model.locator import Locator
from assay.model.sentences import Sentence, Source, Statement
from assay.parsers.content import one_line
from assay.research.decide.moves import Kind, Move
from assay.research.decide.rules import Case, Outcome, Ruling, Skeptic
from assay.research.dossier import Dossier

_MOST_PROPOSED, _MOST_ARGUMENTS, _OPENING = 8, 2, 600
_CITING = """Cite with an exhibit's label as the locator, and words copied exactly from it as the quote. The exhibits
Summary and Moves cannot be cited. State no number or name that your quotes do not. Never advise anyone on a stock."""
_STRATEGIST = f"""You advise the chief executive of the drugmaker in the exhibits. Propose from four to six different
moves that the company itself could make, each in one specific sentence, and each with its evidence. The kinds are:
trial (fund a drug's development), launch, promote (a marketed drug), license_out, license_in, raise (equity) and cut
(spending). Give no cost, sales figure or probability: a person supplies those. {_CITING}"""
_SKEPTICS: dict[Skeptic, str] = {
    "CFO": "its cash, its returns, its dilution and the assumptions behind them",
    "compliance": "approval, the label, comparative claims, safety and the strength of the evidence",
}
_SKEPTIC = f"""You are a drugmaker's {{}} skeptic. Try to kill each move in the exhibit called Moves, on {{}}.
Give your best argument against each in one or two sentences, which do not repeat the move's name. Call an argument
fatal only if its evidence alone should stop the move. Leave out a move that you cannot cite anything against.
{_CITING}"""


class Cited(BaseModel):
    locator: str
    quote: str = Field(min_length=1, max_length=2000)


class Proposal(BaseModel):
    title: str = Field(max_length=400)
    kind: Kind
    drug: str | None = None
    indication: str | None = Field(None, description="For a launch or a promotion, in the words of one of its quotes")
    on_approval: bool = Field(False, description="True for a launch that waits for the FDA's decision")
    evidence: list[Cited] = Field(max_length=6)


class Proposals(BaseModel):
    moves: list[Proposal]


class Argument(BaseModel):
    move: str = Field(description="Such as Move A")
    argument: str = Field(max_length=800)
    fatal: bool
    evidence: list[Cited] = Field(max_length=6)


class Arguments(BaseModel):
    arguments: list[Argument]


def proposed(dossier: Dossier, models: Models) -> list[Move]:
    """The strategist's moves that pass the gate. They have no numbers: those are set out for a person as any move's."""
    if not (model := models.name("synthesise")) or not (statements := dossier.statements()):
        return []
    try:
        reply = models.propose("synthesise", _STRATEGIST, _exhibits(dossier, statements), Proposals)
    except ModelFailed as failure:
        dossier.warnings.append(f"the strategist gave no moves: {failure}")
        return []
    moves: dict[tuple[str, str | None], Move] = {}
    for proposal in reply.moves[:_MOST_PROPOSED]:
        if (move := _move(dossier, proposal, model)) and dossier.gate.admit([move.sentence()]):
            moves.setdefault((move.kind, move.drug), move)
    if dropped := len(reply.moves) - len(moves):
        dossier.warnings.append(
            f"{dropped} of the strategist's moves were dropped: unverified, repeated, of no known drug, or stock advice"
        )
    return list(moves.values())


def _move(dossier: Dossier, proposal: Proposal, model: str) -> Move | None:
    """The drug takes the store's name, so that no word of the model's reaches a note or a heading."""
    known = dossier.about([*dossier.programs, *dossier.brands, *dossier.catalysts], proposal.drug)
    drug = (known[0].get("brand") or known[0]["drug"]) if known else None
    is_quoted = any(quotes.stands_in(proposal.indication or "", cited.quote) for cited in proposal.evidence)
    if proposal.kind in ("trial", "launch", "promote", "license_out") and not drug:
        return None
    return Move(
        title=one_line(proposal.title),
        kind=proposal.kind,
        drug=drug,
        indication=one_line(proposal.indication or "") if is_quoted else None,
        on_approval=proposal.on_approval and proposal.kind == "launch",
        evidence=_sources(proposal.evidence),
        proposed_by=model,
    )


def argue(dossier: Dossier, models: Models, cases: Sequence[Case]) -> None:
    """Add each skeptic's arguments to the cases. An argument can kill a move, and nothing can lift a rule's verdict."""
    if not (model := models.name("judge")):
        return
    operands = [ruling.statement for case in cases for ruling in case.rulings if ruling.statement]
    cited = [said for case in cases for source in case.move.evidence for said in dossier.quoting(source)]
    exhibits = _exhibits(dossier, [*cited, *operands, *dossier.statements()])
    exhibits.append(Exhibit("Moves", "\n\n".join(map(_described, cases)), exhibits[0].doc_ids))
    for skeptic, concern in _SKEPTICS.items():
        try:
            reply = models.propose("judge", _SKEPTIC.format(skeptic, concern), exhibits, Arguments)
        except ModelFailed as failure:
            dossier.warnings.append(f"the {skeptic} skeptic gave no arguments, and only its rules apply: {failure}")
            continue
        for case in cases:
            against = [each for each in reply.arguments if each.move.strip().title() in (case.name, case.name[-1])]
            for argument in against[:_MOST_ARGUMENTS]:
                sources = _sources(argument.evidence)
                sentence = Sentence(text=one_line(argument.argument), sources=sources, nature="opinion", model=model)
                for said in dossier.gate.admit([sentence]):
                    outcome: Outcome = "killed" if argument.fatal else "objected"
                    case.rulings.append(Ruling(skeptic=skeptic, rule=None, outcome=outcome, statement=said))


def _described(case: Case) -> str:
    terms = "; ".join(f"{term.name} {term}" for term in case.returns.terms.values())
    rulings = [f"{r.label}, {r.outcome}: {r.statement.text if r.statement else r.note}" for r in case.rulings]
    claims = [f"Claim: {claim.text}" for claim in case.move.claims]
    return "\n".join([f"{case.name} ({case.move.kind}): {case.move.title}", f"Assumed: {terms}", *claims, *rulings])


def _sources(evidence: Iterable[Cited]) -> tuple[Source, ...]:
    return tuple(Source(locator=cited.locator.strip(), quote=one_line(cited.quote)) for cited in evidence)


def _exhibits(dossier: Dossier, statements: Sequence[Statement]) -> list[Exhibit]:
    """What Assay says, and the words of each page that it cites, which are all that a model can quote."""
    pages: defaultdict[str, dict[str, None]] = defaultdict(dict)
    for citation in dict.fromkeys(citation for statement in statements for citation in statement.citations):
        words = citation.quote or read(dossier.snapshot, Locator.parse(citation.locator))[1].text[:_OPENING]
        pages[citation.locator][words] = None
    quotable = [Exhibit(place, "\n".join(words), (Locator.parse(place).doc_id,)) for place, words in pages.items()]
    summary = "\n".join(dict.fromkeys(f"{said.text} [{' '.join(said.locators)}]" for said in statements))
    return [Exhibit("Summary", summary, tuple(sorted({each.doc_ids[0] for each in quotable}))), *quotable]
