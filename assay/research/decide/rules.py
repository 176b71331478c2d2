"""The two skeptics' rules. Each names what it measured, and says so when the store cannot tell."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal

from assay.model.sentences import Frozen, Quantity, Sentence, Statement
from assay.research.decide.claims import Product, claims_of, title_compares
from assay.research.decide.moves import Claim, Move
from assay.research.decide.returns import MEASURE, Known, Return, is_lower_bound
from assay.research.dossier import Dossier
from assay.research.wording import cited

Skeptic = Literal["CFO", "compliance"]
Outcome = Literal["killed", "passed", "untested", "objected"]

CLAIM_RULES = {True: "comparative claim", False: "claim beyond the label"}
"""By whether the claim compares."""


class Ruling(Frozen):
    skeptic: Skeptic
    rule: str | None
    """None for a model's argument."""
    outcome: Outcome
    statement: Statement | None = None
    """The operands, or the argument."""
    note: str | None = None
    """What code looked for, where there is nothing to cite."""

    @property
    def label(self) -> str:
        return f"{self.skeptic} rule '{self.rule}'" if self.rule else f"{self.skeptic} skeptic's argument"


@dataclass
class Case:
    """A move, with its arithmetic and everything that was said against it."""

    name: str
    move: Move
    returns: Return
    rulings: list[Ruling] = field(default_factory=list)

    @property
    def fatal(self) -> list[Ruling]:
        return [ruling for ruling in self.rulings if ruling.outcome == "killed"]

    @property
    def is_weighed(self) -> bool:
        return bool(self.fatal) or not self.returns.blanks

    @property
    def value(self) -> float:
        return float("-inf") if self.returns.blanks else self.returns.value.value


Finding = tuple[str, Outcome, Sentence | str]


def tried(dossier: Dossier, company: Known, name: str, move: Move) -> Case:
    case = Case(name, move, Return.of(dossier, move, company))
    findings: dict[Skeptic, Iterator[Finding]] = {
        "CFO": _cfo(dossier, company, case.returns),
        "compliance": _compliance(dossier, move),
    }
    for skeptic, found in findings.items():
        for rule, outcome, why in found:
            said = () if isinstance(why, str) else dossier.gate.admit([why])
            note = why if isinstance(why, str) else None if said else "the gate withheld its operands"
            case.rulings.append(
                Ruling(skeptic=skeptic, rule=rule, outcome=outcome, statement=next(iter(said), None), note=note)
            )
    return case


def _cfo(dossier: Dossier, company: Known, returns: Return) -> Iterator[Finding]:
    if returns.blanks:
        return
    value = returns.value
    text = f"Its {MEASURE} is {value}."
    yield "negative return", "passed" if value.value > 0 else "killed", Sentence(text=text, quantities=(value,))
    if returns.kind == "raise":
        yield "dilution", *_dilution(company, returns)
    elif returns.kind != "license_out":
        yield "cannot be funded", *_funding(dossier, company, returns)


def cash_after(company: Known, returns: Return) -> Known:
    """The liquidity and the runway that a move leaves, as far as they are known."""
    if "liquidity" not in company:
        return {}
    key = {"raise": "amount", "license_out": "upfront"}.get(returns.kind, "cost")
    formula = f"cash {'-' if key == 'cost' else '+'} flow"
    left = Quantity.computed("liquidity left", "USD", formula, cash=company["liquidity"], flow=returns.terms[key])
    burn = company.get("annual_burn")
    if burn and returns.kind == "cut":
        burn = Quantity.computed("burn", "USD", "burn - saving", burn=burn, saving=returns.terms["saving"])
    if not burn or burn.value <= 0 or left.value < 0:
        return {"left": left}
    return {"left": left, "runway": Quantity.computed("runway left", "years", "left / burn", left=left, burn=burn)}


def _funding(dossier: Dossier, company: Known, returns: Return) -> tuple[Outcome, Sentence | str]:
    if not (after := cash_after(company, returns)):
        return "untested", "the store has no current liquidity. Give `liquidity` in the moves file"
    cost, cash, least = returns.terms["cost"], company["liquidity"], company["min_runway"]
    text = f"Spending {cost} out of {cash} leaves {after['left']}"
    if runway := after.get("runway"):
        # A cut that lengthens a short runway is not what left it short.
        is_longer = returns.kind == "cut" and runway.value * company["annual_burn"].value > cash.value
        is_short = runway.value < least.value and not is_longer
        text += f", which lasts {runway} against a floor of {least}"
    elif not (is_short := after["left"].value < 0) and "annual_burn" not in company:
        return "untested", "the store has no current burn. Give `annual_burn` in the moves file"
    if is_short and is_lower_bound(dossier, company):
        return "untested", "it fails on a liquidity that is only a lower bound. Give `liquidity` in the moves file"
    quantities = (*after.values(), *[least] * bool(runway))
    return "killed" if is_short else "passed", Sentence(text=f"{text}.", quantities=quantities)


def _dilution(company: Known, returns: Return) -> tuple[Outcome, Sentence | str]:
    if not (cap := company.get("market_cap")):
        return "untested", "the store has no current market cap. Give `market_cap` in the moves file"
    amount, most = returns.terms["amount"], company["max_dilution"]
    formula = "amount / (amount + cap * (1 - discount))"
    share = Quantity.computed("dilution", "%", formula, amount=amount, cap=cap, discount=returns.terms["discount"])
    text = f"Raising {amount} on a market cap of {cap} gives new holders {share}, against a limit of {most}."
    return "killed" if share.value > most.value else "passed", Sentence(text=text, quantities=(share, most))


def _compliance(dossier: Dossier, move: Move) -> Iterator[Finding]:
    yield "unverified evidence", *_evidence(dossier, move)
    if not move.drug or not (move.is_commercial or move.claims):
        return
    product = Product.of(dossier, move.drug)
    if move.is_commercial:
        yield "not approved", *_approval(dossier, product, move)
    if move.is_commercial and product.is_approved and not move.on_approval:
        yield "off label", *_on_label(product, move)
    in_title = move.is_commercial and move.proposed_by and title_compares(move)
    for n, claim in enumerate((*claims_of(move), *[Claim(text=move.title)] * bool(in_title)), 1):
        standing, reason = product.verdict(claim)
        outcomes: dict[str, Outcome] = {"barred": "killed", "unknown": "untested"}
        rule = CLAIM_RULES[bool(product.compares(claim))]
        which = f"claim {n}" if n <= len(move.claims) else "the claim in its title"
        yield rule, outcomes.get(standing, "passed"), f"{which} is {standing}: {reason}"


def _evidence(dossier: Dossier, move: Move) -> tuple[Outcome, str]:
    if not move.evidence:
        return "killed", "it cites nothing. Give it `evidence`"
    for n, source in enumerate(move.evidence, 1):
        if not dossier.gate.admit([cited(source)]):
            return "killed", f"its evidence {n}, at {source.locator}, failed the gate. `assay audit withheld` says why"
    if move.proposed_by and not dossier.gate.admit([move.sentence()]):
        return "killed", "the model's wording failed the gate. Delete `proposed_by` to make it your own"
    return "passed", "each citation was read again"


def _approval(dossier: Dossier, product: Product, move: Move) -> tuple[Outcome, Sentence | str]:
    if move.on_approval and move.kind == "launch":
        if pending := [row for row in dossier.about(dossier.catalysts, move.drug) if row["event_type"] == "pdufa"]:
            return "passed", pending[-1]["said"]
        return "killed", "it waits for approval, and the store shows no FDA goal date for the drug"
    if product.is_approved:
        return "passed", "the FDA's books, a label or a filing show the drug as marketed"
    return "killed", "none of the FDA's books, labels and programs in the store shows the drug as approved"


def _on_label(product: Product, move: Move) -> tuple[Outcome, Sentence | str]:
    if not product.label:
        return "untested", "the store has no label of the drug"
    if not move.indication:
        return "untested", "the move names no `indication` to hold to the label"
    if source := product.support(move.indication):
        return "passed", Sentence.quoting(source.locator, source.quote or "", "The label says:")
    return "killed", "no indication on the label has the words of the move's `indication`"
