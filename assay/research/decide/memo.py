"""The two briefs: the evidence while moves are still unpriced, and the memo once they are ruled on."""

from collections.abc import Iterable, Iterator, Sequence

from assay.model.briefs import Section
from assay.model.sentences import Quantity, Sentence, Statement
from assay.research.decide.claims import Product
from assay.research.decide.moves import own_words
from assay.research.decide.returns import MEASURE, PLACEHOLDER, YOURS, Known, Return, is_lower_bound
from assay.research.decide.rules import CLAIM_RULES, Case, Ruling, cash_after
from assay.research.decide.signals import Signal
from assay.research.dossier import Dossier

_IN_FULL = 2
_THE_MEASURE = (
    f"of the moves that no skeptic kills, the call is the one with the highest {MEASURE} against doing nothing"
)


def on_the_table(dossier: Dossier, company: Known, cases: Sequence[Case]) -> Iterator[Section]:
    yield from dossier.sections
    yield dossier.gate.section("Room to spend", _room(dossier, company))
    for case in cases:
        hurdle = case.returns.hurdle() if case.returns.blanks else _valued(case.returns)
        said = dossier.gate.admit([_titled(dossier, case), *filter(None, [hurdle])])
        blanks = [f"to fill in: {', '.join(case.returns.blanks)}"] if case.returns.blanks else []
        yield _with_rulings(case.name, said, case.fatal, blanks)
    yield from _claims_maps(dossier, cases, None)


def memo(
    dossier: Dossier, company: Known, call: Case | None, others: Sequence[Case], signals: Sequence[Signal]
) -> Iterator[Section]:
    """`others` are in the order in which to tell of them."""
    gate, weighed = dossier.gate, [case for case in others if case.is_weighed]
    if call:
        said = [_titled(dossier, call, call.name), _valued(call.returns), *_lead(call, weighed)]
        yield gate.section("The call", said, layout="prose", notes=(_THE_MEASURE,))
        yield gate.section("Budget", _budget(dossier, company, call.returns), layout="table")
        yield gate.section("Assumptions", call.returns.assumptions(), layout="table")
        yield gate.section("Return", call.returns.arithmetic(), layout="table")
        yield Section(heading="Deciding evidence", statements=_evidence(dossier, call))
        yield _with_rulings("What the skeptics tried against it", (), call.rulings)
    else:
        yield Section(
            heading="No call", notes=("a skeptic killed every move that was weighed, so none is recommended",)
        )
    for n, case in enumerate(weighed):
        said = [_titled(dossier, case), *([] if case.fatal or not call else [_outranked(case, call)])]
        is_valued = case.returns.blanks or any(ruling.rule == "negative return" for ruling in case.fatal)
        said += [_valued(case.returns)] if case.fatal and not is_valued else []
        said += [_basis(case.returns)] if not case.returns.blanks else []
        heading = f"{'Rejected alternative' if n < _IN_FULL else 'Also rejected'}: {case.name}"
        yield _with_rulings(heading, gate.admit(said), case.fatal)
    if unpriced := [case for case in others if not case.is_weighed]:
        notes = tuple(f"{case.name} lacks {', '.join(case.returns.blanks)}" for case in unpriced)
        yield gate.section("Not weighed", [_titled(dossier, case, case.name) for case in unpriced], notes=notes)
    yield gate.section("Kill signals", (own_words(f"{s.text}. Must hold: {s.condition}", None) for s in signals))
    yield from _claims_maps(dossier, [*filter(None, [call]), *others], call)
    given = {key: term for key, term in company.items() if term.reason and key != "discount_rate"}
    yield Section(heading="Position", statements=(*dossier.position, *gate.admit(Return("cut", given).assumptions())))


def cautions(call: Case, others: Sequence[Case]) -> Iterator[str]:
    """What a reader must know before trusting the call."""
    if placeholders := call.returns.placeholders:
        yield f"the call's value rests on placeholders that nobody has estimated: {', '.join(placeholders)}"
    for ruling in call.rulings:
        if ruling.outcome == "untested":
            yield f"the {ruling.label} could not be tested on the call: {ruling.note}"
    for case in others:
        if case.value > call.value and not any(ruling.rule for ruling in case.fatal):
            yield f"{case.name} is worth more, and only a model's argument killed it. --rules-only decides without one"
        elif case.value > call.value and all(ruling.rule in CLAIM_RULES.values() for ruling in case.fatal):
            yield f"{case.name} is worth more, and only its claims killed it. Without them it would be the better call"
    if unpriced := [case.name for case in others if not case.is_weighed]:
        yield f"not weighed, for their blanks: {', '.join(unpriced)}"


def _titled(dossier: Dossier, case: Case, label: str | None = None) -> Sentence:
    """A person's move is shown even if its evidence fails, which a rule then says."""
    if case.move.proposed_by:
        return case.move.sentence(label)
    sources = tuple(filter(dossier.quoting, case.move.evidence))
    return case.move.sentence(label).model_copy(update={"sources": sources})


def _valued(returns: Return) -> Sentence:
    return Sentence(text=f"Its {MEASURE} is {returns.value}.", quantities=(returns.value,))


def _gap(call: Case, other: Case) -> Quantity:
    return Quantity.computed("lead", "USD", "call - other", call=call.returns.value, other=other.returns.value)


def _lead(call: Case, others: Sequence[Case]) -> Iterator[Sentence]:
    for second in [case for case in others if not case.fatal][:1]:
        gap = _gap(call, second)
        text = (
            f"It leads {second.name} by {gap}."
            if gap.value
            else f"It ties with {second.name}, which is later in the file."
        )
        yield Sentence(text=text, quantities=(gap,))


def _outranked(case: Case, call: Case) -> Sentence:
    text = f"Its {MEASURE} is {case.returns.value}, against the call's {call.returns.value}."
    return Sentence(text=text, quantities=(_gap(call, case),), label="Outranked" if case.value < call.value else "Tied")


def _basis(returns: Return) -> Sentence:
    """A rejected move's assumptions in one line, each still with its owner."""
    groups: dict[str, list[str]] = {}
    for term in returns.terms.values():
        whose = {YOURS: "Yours", PLACEHOLDER: "Placeholders", None: "From cited figures"}.get(term.reason, "Base rate")
        groups.setdefault(whose, []).append(f"{term.name} {term}")
    text = " ".join(f"{whose}: {', '.join(terms)}." for whose, terms in groups.items())
    return Sentence(text=text, quantities=tuple(returns.terms.values()))


def _room(dossier: Dossier, company: Known) -> Iterator[Sentence]:
    if not {"liquidity", "annual_burn"} <= company.keys() or is_lower_bound(dossier, company):
        return
    cash, burn, least = company["liquidity"], company["annual_burn"], company["min_runway"]
    room = Quantity.computed("room", "USD", "cash - burn * least", cash=cash, burn=burn, least=least)
    text = f"A move can spend up to {room} and leave a runway of {least}."
    yield Sentence(text=text if room.value > 0 else f"The runway is already under {least}.", quantities=(room,))


def _budget(dossier: Dossier, company: Known, returns: Return) -> Iterator[Sentence]:
    for key, label in (("cost", "Spend"), ("amount", "Raise"), ("upfront", "Receive on signing")):
        if sum_ := returns.terms.get(key):
            text = f"{sum_}: {sum_.reason or 'computed from cited figures'}."
            yield Sentence(text=text, quantities=(sum_,), label=label)
    if after := cash_after(company, returns):
        bound = "At least " * is_lower_bound(dossier, company)
        text = f"{bound}{after['left']}, from {company['liquidity']}."
        yield Sentence(text=text, quantities=(after["left"],), label="Liquidity afterwards")
        if runway := after.get("runway"):
            yield Sentence(text=f"{bound}{runway}.", quantities=(runway,), label="Runway afterwards")


def _evidence(dossier: Dossier, case: Case) -> tuple[Statement, ...]:
    """What Assay makes of each source, and then the source's own words unless that already has them."""
    told: dict[str, Statement] = {}
    for source in case.move.evidence:
        readings = dossier.telling(source)
        is_told = bool(readings) and (not source.quote or any("“" in said.text for said in readings))
        told |= {said.text: said for said in (*readings, *([] if is_told else dossier.quoting(source)))}
    return tuple(told.values())


def _with_rulings(
    heading: str, statements: Iterable[Statement], rulings: Sequence[Ruling], notes: Sequence[str] = ()
) -> Section:
    verdicts = {"killed": "Killed by the", "passed": "Passed the", "untested": "Untested by the", "objected": "The"}
    labelled = [(f"{verdicts[ruling.outcome]} {ruling.label}", ruling) for ruling in rulings]
    measured = [ruling.statement.model_copy(update={"label": label}) for label, ruling in labelled if ruling.statement]
    noted = [f"{label}: {ruling.note}" for label, ruling in labelled if ruling.note]
    return Section(heading=heading, statements=(*statements, *measured), notes=(*noted, *notes))


def _claims_maps(dossier: Dossier, cases: Sequence[Case], call: Case | None) -> Iterator[Section]:
    """For the call's drug, and for each that a move would sell or speak of."""
    products: dict[frozenset[str] | str, tuple[str, list[Case]]] = {}
    for case in cases:
        if (drug := case.move.drug) and (case is call or case.move.is_commercial or case.move.claims):
            # Two brands of one drug have two labels.
            brands = dossier.about(dossier.brands, drug)
            products.setdefault(brands[0]["brand"] if brands else drug.lower(), (drug, []))[1].append(case)
    for drug, its in products.values():
        yield Product.of(dossier, drug).map([case.move for case in its])
    if call and not products:
        yield Section(
            heading="Promotional claims map", notes=("no move sells or speaks of a drug: no claim is cleared",)
        )
