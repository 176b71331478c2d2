"""What Assay would say, and what it rests on. Nobody sees a `Sentence` until the gate has made it a `Statement`."""

import ast
import threading
from collections.abc import Iterable, Iterator
from datetime import date
from functools import lru_cache
from typing import Literal, Self

from pydantic import BaseModel, ConfigDict
from simpleeval import SimpleEval

from assay.model.locator import ClaimClass
from assay.model.numbers import dollars

Nature = Literal["fact", "opinion", "assumption"]
FUNCTIONS = {"abs": abs, "max": max, "min": min}
_PARSING = threading.Lock()


class Frozen(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, use_attribute_docstrings=True)


class Source(Frozen):
    locator: str
    quote: str | None = None
    """Words that stand there. With a quote, only its numbers count as cited, and not the whole page's."""


class Quantity(Frozen):
    """A number and its one origin. Make it with one of the class methods."""

    name: str
    value: float
    unit: str = ""
    """A currency code, `%` for a fraction, or a word such as `years`."""
    source: Source | None = None
    terms: str | None = None
    members: tuple[str, ...] | None = None
    tally: str | None = None
    between: tuple[date, date] | None = None
    reason: str | None = None
    threshold: bool = False
    """An assumption that only tests other numbers, and so does not weaken them."""
    formula: str | None = None
    operands: dict[str, "Quantity"] = {}

    @classmethod
    def read(cls, name: str, value: float, unit: str, locator: str, quote: str | None = None) -> Self:
        """Printed on a page or a row."""
        return cls(name=name, value=value, unit=unit, source=Source(locator=locator, quote=quote))

    @classmethod
    def summed(cls, name: str, value: float, unit: str, terms: str) -> Self:
        """The sum of stored figures, as the `terms` columns list them."""
        return cls(name=name, value=value, unit=unit, terms=terms)

    @classmethod
    def counted(cls, name: str, members: Iterable[str]) -> Self:
        """How many there are of some things, each of which is named."""
        listed = tuple(members)
        return cls(name=name, value=len(listed), members=listed)

    @classmethod
    def tallied(cls, name: str, value: int, view: str) -> Self:
        """A count that a gold view holds, such as a phrase's mentions. No page prints it."""
        return cls(name=name, value=value, tally=view)

    @classmethod
    def span(cls, start: date, end: date, unit: Literal["days", "months"] = "months") -> Self:
        between = date(start.year, start.month, start.day), date(end.year, end.month, end.day)
        return cls(name=f"{unit} from {start:%F} to {end:%F}", value=length(between, unit), unit=unit, between=between)

    @classmethod
    def assumed(cls, name: str, value: float, unit: str, reason: str, *, threshold: bool = False) -> Self:
        """`reason` says whose assumption it is, and why."""
        return cls(name=name, value=value, unit=unit, reason=reason, threshold=threshold)

    @classmethod
    def computed(cls, name: str, unit: str, formula: str, /, **operands: "Quantity") -> Self:
        """A formula is arithmetic on its operands' names, with `abs`, `max` and `min`."""
        return cls(name=name, value=evaluate(formula, operands), unit=unit, formula=formula, operands=operands)

    def growth(self, before: "Quantity") -> "Quantity":
        return self.computed(f"growth of {self.name}", "%", "after / before - 1", after=self, before=before)

    def share(self, whole: "Quantity") -> "Quantity":
        return self.computed(f"{self.name} over {whole.name}", "%", "part / whole", part=self, whole=whole)

    def parts(self) -> Iterator["Quantity"]:
        """Itself, and all that it was computed from."""
        yield self
        for operand in self.operands.values():
            yield from operand.parts()

    @property
    def is_money(self) -> bool:
        return len(self.unit) == 3 and self.unit.isupper()

    def __str__(self) -> str:
        if self.unit == "%":
            return f"{self.value:,.1%}".replace(".0%", "%")
        if self.is_money:
            has_cents = abs(self.value) < 1000 and self.value % 1
            return dollars(self.value, self.unit, cents=bool(has_cents))
        decimals = 0 if not self.value % 1 or abs(self.value) >= 100 else 1 if abs(self.value) >= 10 else 2
        unit = self.unit.removesuffix("s") if self.value == 1 else self.unit
        return f"{self.value:,.{decimals}f} {unit}".strip()


def evaluate(formula: str, operands: dict[str, Quantity]) -> float:
    names = {name: operand.value for name, operand in operands.items()}
    return float(SimpleEval(functions=FUNCTIONS, names=names).eval(formula, _parsed(formula)))


@lru_cache(maxsize=4096)
def _parsed(formula: str) -> ast.AST:
    """Python 3.11 keeps one count of depth for all threads, and raises SystemError if two parse at once."""
    with _PARSING:
        tree: ast.AST = SimpleEval.parse(formula)
    return tree


def length(between: tuple[date, date], unit: str) -> float:
    return (between[1] - between[0]).days / (365.25 / 12 if unit == "months" else 1)


class Workings(Frozen):
    """What a sentence rests on."""

    sources: tuple[Source, ...] = ()
    quantities: tuple[Quantity, ...] = ()
    dates: tuple[date, ...] = ()
    """Days that code worked out from the sources, such as the end of "2H 2026". A model has none."""


class Sentence(Workings):
    text: str
    """Words in double quotation marks are a quote, and must stand at one of its sources."""
    nature: Nature = "fact"
    """A fact needs a locator. So does an opinion, which is a model's reading of facts. An assumption is a person's."""
    label: str | None = None
    """Code's heading for it: what it is about, or its date."""
    model: str | None = None
    """The language model that worded it."""
    claim_class: ClaimClass = "verified"
    """The gate weakens this to the weakest class among its inputs."""

    @classmethod
    def quoting(cls, locator: str, quote: str, lead: str = "", label: str | None = None) -> Self:
        text = f"{lead} “{' '.join(quote.split())}”".lstrip()
        return cls(text=text, sources=(Source(locator=locator, quote=quote),), label=label)


class Citation(Frozen):
    locator: str
    citation: str
    url: str | None
    published_at: date | None
    quote: str | None
    """The cited words, or the line of the cited number."""


class Statement(Sentence):
    """A sentence that has passed the gate."""

    locators: tuple[str, ...]
    citations: tuple[Citation, ...]


class Withheld(Frozen):
    """One line of the error log."""

    claim: str
    reason: str
    source: str | None = None
    page_says: str | None = None
    model: str | None = None
