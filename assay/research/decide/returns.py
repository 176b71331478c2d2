"""Each move's risk-adjusted net present value, against doing nothing. Every step is a quantity that the gate redoes."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from assay.model.sentences import Quantity, Sentence
from assay.research.decide.moves import COMPANY_TERMS, TERMS, Given, Kind, Move, Term
from assay.research.dossier import Dossier
from assay.research.prospects import odds, yearly_sales
from assay.research.success import priors_of, waterfall

YOURS = "given by you"
PLACEHOLDER = "a placeholder, and no estimate for this company"
MEASURE = "risk-adjusted net present value"

Known = dict[str, Quantity]


class Step(NamedTuple):
    name: str
    formula: str
    """Over the move's terms and the steps before it."""
    words: str


_ANNUITY = "(1 - (1 + discount_rate) ** -{}) / discount_rate"
_DEFERRED = "/ (1 + discount_rate) ** years_to_launch"
_SALES = Step(
    "sales in today's money",
    f"peak_sales * share_of_peak * {_ANNUITY.format('years_of_sales')} {_DEFERRED}",
    "{share_of_peak} of {peak_sales} a year for {years_of_sales}, starting in {years_to_launch}, at {discount_rate}",
)
_PAYOFF = "payoff if it works"
_AT_RISK = Step(MEASURE, "chance * payoff - cost", "{chance} of {payoff}, less the cost of {cost}")
_OWN_SALES = {
    "sold": _SALES,
    "payoff": Step(_PAYOFF, "sold * margin", "a margin of {margin} on {sold}"),
    "value": _AT_RISK,
}
_STEPS: dict[Kind, dict[str, Step]] = {
    "trial": _OWN_SALES,
    "launch": _OWN_SALES,
    "license_in": _OWN_SALES
    | {"payoff": Step(_PAYOFF, "sold * (margin - royalty)", "a margin of {margin}, less {royalty}, on {sold}")},
    "license_out": {
        "sold": _SALES,
        "payoff": Step(
            _PAYOFF, f"sold * royalty + milestones {_DEFERRED}", "{royalty} of {sold}, and {milestones} at launch"
        ),
        "value": Step(MEASURE, "upfront + chance * payoff", "{upfront} now, and {chance} of {payoff}"),
    },
    "promote": {
        "payoff": Step(
            _PAYOFF,
            f"sales * uplift * margin * {_ANNUITY.format('years_of_sales')}",
            "a margin of {margin} on {uplift} more than {sales} a year, for {years_of_sales}, at {discount_rate}",
        ),
        "value": _AT_RISK,
    },
    # Cash is worth what is paid for it. What today's holders lose is the discount, now or later.
    "raise": {
        "now": Step("holders' loss now", "amount * discount / (1 - discount)", "raising {amount} at {discount} off"),
        "later": Step(
            "holders' loss if forced",
            "amount * forced_discount / (1 - forced_discount)",
            "raising {amount} at {forced_discount} off",
        ),
        "value": Step(MEASURE, "chance * later - now", "{chance} of {later} avoided, less {now}"),
    },
    "cut": {
        "payoff": Step(
            "savings in today's money",
            f"saving * {_ANNUITY.format('years_of_saving')}",
            "{saving} a year for {years_of_saving}, at {discount_rate}",
        ),
        "value": Step(MEASURE, "payoff - cost - value_lost", "{payoff}, less {cost} of charges and {value_lost} lost"),
    },
}
# The value is linear in each of these, so that its break-even is exact.
_DRIVERS: dict[Kind, tuple[str, ...]] = {
    **dict.fromkeys(("trial", "launch", "license_in"), ("peak_sales", "chance", "cost")),
    "license_out": (),
    "promote": ("uplift", "cost"),
    "raise": ("chance",),
    "cut": ("saving", "value_lost"),
}
_SHIFT = Quantity.assumed("shift", 0.2, "%", "the size of the test of sensitivity", threshold=True)


def company_terms(dossier: Dossier, given: Mapping[str, Given]) -> Known:
    cited = {key: dossier.metrics[key] for key in COMPANY_TERMS if key in dossier.metrics}
    return _resolved(COMPANY_TERMS, given, cited)


def _resolved(terms: Mapping[str, Term], given: Mapping[str, Given], found: Known) -> Known:
    """The file's number comes first, then the store's, then a placeholder. A term with none of them is left out."""
    known = {}
    for key, term in terms.items():
        if key in given:
            whose = PLACEHOLDER if given[key].is_placeholder else YOURS
            known[key] = Quantity.assumed(term.name, given[key].value, term.unit, whose)
        elif key in found:
            known[key] = found[key].model_copy(update={"name": term.name})
        elif term.placeholder is not None:
            known[key] = Quantity.assumed(term.name, term.placeholder, term.unit, PLACEHOLDER)
    return known


def from_the_store(dossier: Dossier, move: Move, company: Known) -> Known:
    """The terms that cited facts and base rates settle."""
    if move.kind == "raise":
        return _shortfall(dossier, company)
    if move.kind == "promote":
        # A line that several brands share overstates each.
        sales = [yearly_sales(row) for row in dossier.about(dossier.brands, move.drug) if not row["shared_line"]]
        return {"sales": sales[0]} if sales and sales[0] else {}
    if move.kind == "cut":
        return {}
    programs = dossier.about(dossier.programs, move.drug)
    stage = "filing" if move.on_approval else move.stage
    if programs and stage in (None, programs[0]["stage"]):
        return {"chance": odds(programs[0])}
    if stage:
        is_oncology = any(row["oncology"] for row in programs)
        return {"chance": odds(waterfall(priors_of(dossier.snapshot), stage, oncology=is_oncology))}
    if move.kind == "launch" and dossier.about(dossier.brands, move.drug):
        return {"chance": Quantity.assumed("chance", 1, "%", "certain, as the drug is approved")}
    return {}


def _shortfall(dossier: Dossier, company: Known) -> Known:
    if not {"liquidity", "annual_burn"} <= company.keys() or is_lower_bound(dossier, company):
        return {}
    years = dossier.snapshot.settings["runway_years"]
    target = Quantity.assumed("target runway", years, "years", "the Danger Zone's threshold")
    amount = Quantity.computed(
        "amount", "USD", "burn * target - cash", burn=company["annual_burn"], target=target, cash=company["liquidity"]
    )
    return {"amount": amount} if amount.value > 0 else {}


def is_lower_bound(dossier: Dossier, company: Known) -> bool:
    return bool(dossier.screen.get("liquidity_lower_bound")) and not company["liquidity"].reason


@dataclass
class Return:
    kind: Kind
    terms: Known
    """The move's own, and the discount rate."""

    @classmethod
    def of(cls, dossier: Dossier, move: Move, company: Known) -> "Return":
        terms = _resolved(TERMS[move.kind], move.given, from_the_store(dossier, move, company))
        return cls(move.kind, terms | ({} if move.kind == "raise" else {"discount_rate": company["discount_rate"]}))

    @property
    def blanks(self) -> list[str]:
        return [key for key in TERMS[self.kind] if key not in self.terms]

    @property
    def placeholders(self) -> list[str]:
        return [key for key, quantity in self.terms.items() if quantity.reason == PLACEHOLDER]

    @cached_property
    def steps(self) -> Known:
        steps: Known = {}
        for key, (name, formula, _) in _STEPS[self.kind].items():
            operands = {word: (self.terms | steps)[word] for word in re.findall(r"[a-z_]+", formula)}
            steps[key] = Quantity.computed(name, "USD", formula, **operands)
        return steps

    @property
    def value(self) -> Quantity:
        return self.steps["value"]

    def with_(self, **terms: Quantity) -> "Return":
        return Return(self.kind, self.terms | terms)

    def break_even(self, key: str) -> Quantity | None:
        """What one term must be, with the others as they are, for the value to be nil."""
        term = self.terms[key]
        without = self.with_(**{key: Quantity.assumed(term.name, 0, term.unit, "nil, to find the break-even")}).value
        if without.value == self.value.value:
            return None
        formula = "term * without / (without - value)"
        even = Quantity.computed(
            f"break-even {term.name}", term.unit, formula, term=term, without=without, value=self.value
        )
        return even if even.value > 0 and (term.unit != "%" or even.value <= 1) else None

    def hurdle(self) -> Sentence | None:
        """What one would have to believe, which can be said before any sum of money is known."""
        keys = {"raise": ("amount", "chance"), "promote": ("cost", "uplift")}.get(self.kind, ("cost", "peak_sales"))
        if self.kind in ("cut", "license_out") or not set(self.blanks) <= set(keys):
            return None
        scale, driver = keys
        unit = Quantity.assumed("unit of spending", 1e7 if self.kind == "promote" else 1e8, "USD", "a unit to scale")
        trial = Quantity.assumed(driver, 1, TERMS[self.kind][driver].unit, "a start for the break-even")
        terms = {scale: self.terms.get(scale, unit), driver: trial}
        if not (even := self.with_(**terms).break_even(driver)):
            return None
        spent = f"{'each ' * (scale not in self.terms)}{terms[scale]}"
        text = {
            "chance": f"Raising now pays if the chance of a forced raise later is above {even}.",
            "uplift": f"To repay {spent}, sales must rise by {even}.",
            "peak_sales": f"To repay {spent}, peak sales must reach {even}.",
        }[driver]
        return Sentence(text=text, quantities=(terms[scale], even), label="Break-even, on the file's other terms")

    def assumptions(self) -> Iterator[Sentence]:
        for quantity in self.terms.values():
            label = quantity.name.capitalize()
            if quantity.reason:
                text = f"{quantity}: {quantity.reason}."
                yield Sentence(text=text, quantities=(quantity,), nature="assumption", label=label)
            else:
                operands = ", ".join(f"{operand.name} of {operand}" for operand in quantity.operands.values())
                text = f"{quantity}: computed from {operands}." if operands else f"{quantity}: as reported."
                yield Sentence(text=text, quantities=(quantity,), label=label)

    def arithmetic(self) -> Iterator[Sentence]:
        for key, step in self.steps.items():
            text = f"{step}, from {_STEPS[self.kind][key].words.format(**step.operands)}."
            yield Sentence(text=text, quantities=(step,), label=step.name.capitalize())
        if evens := [(self.terms[key], even) for key in _DRIVERS[self.kind] if (even := self.break_even(key))]:
            each = ", or ".join(f"{term.name} of {even} (assumed: {term})" for term, even in evens)
            yield Sentence(
                text=f"The value is nil at {each}.", quantities=tuple(e for _, e in evens), label="Break-even"
            )
        yield self._sensitivity()

    def _sensitivity(self) -> Sentence:
        worst = {}
        for key, term in self.terms.items():
            shifts = (
                Quantity.computed(term.name, term.unit, f"term * (1 {sign} shift)", term=term, shift=_SHIFT)
                for sign in "+-"
            )
            values = (self.with_(**{key: each}).value for each in shifts if each.unit != "%" or each.value < 1)
            worst[term.name] = min(values, key=lambda value: value.value)
        least = min(worst.values(), key=lambda value: value.value)
        # Terms that multiply one another tie.
        *others, last = (name for name, value in worst.items() if round(value.value) == round(least.value))
        names = f"any one of {', '.join(others)} and {last}" if others else last
        text = f"An adverse change of {_SHIFT} in {names} hurts most, and leaves {least}."
        return Sentence(text=text, quantities=(_SHIFT, least), label="Sensitivity")
