"""What a chief executive can do, and what must be assumed to price it."""

import re
from string import ascii_uppercase
from typing import Literal, NamedTuple

from pydantic import Field

from assay.model.sentences import Frozen, Sentence, Source
from assay.model.success import Stage

Kind = Literal["trial", "launch", "promote", "license_out", "license_in", "raise", "cut"]
Unit = Literal["USD", "%", "years"]

FEWEST_MOVES, MOST_MOVES = 4, 12


class Term(NamedTuple):
    name: str
    unit: Unit
    meaning: str
    placeholder: float | None = None
    """A round number that is no estimate for any company. No amount of money has one."""


_COST = Term("cost", "USD", "what it takes, all counted as spent today")
_PEAK = Term("peak sales", "USD", "net sales in the best year")
_MARGIN = Term("margin", "%", "the share of sales that is left after costs and tax", 0.4)
_ROYALTY = Term("royalty", "%", "the share of sales that goes to the licensor", 0.12)
_ON_THE_MARKET = {
    "chance": Term("chance", "%", "the chance of reaching the market"),
    "years_to_launch": Term("time to launch", "years", "from today to the first sale", 5),
    "years_of_sales": Term("time on the market", "years", "from launch to the loss of exclusivity", 10),
    "share_of_peak": Term("share of peak", "%", "an average year's sales, as a share of the best", 0.6),
}
_FOR_ITSELF = {"peak_sales": _PEAK, "margin": _MARGIN, **_ON_THE_MARKET}

TERMS: dict[Kind, dict[str, Term]] = {
    "trial": {"cost": _COST._replace(meaning="all trials and filings from here to launch"), **_FOR_ITSELF},
    "launch": {"cost": _COST._replace(meaning="the launch's own spending"), **_FOR_ITSELF}
    | {"years_to_launch": _ON_THE_MARKET["years_to_launch"]._replace(placeholder=0.5)},
    "promote": {
        "cost": _COST._replace(meaning="the whole campaign"),
        "uplift": Term("uplift", "%", "the rise in sales if it works"),
        "sales": Term("yearly sales", "USD", "the brand's net sales in a year"),
        "margin": _MARGIN,
        "chance": Term("chance", "%", "the chance that it works", 0.5),
        "years_of_sales": Term("duration", "years", "how long the rise lasts", 3),
    },
    "license_out": {
        "upfront": Term("upfront payment", "USD", "what the partner pays on signing"),
        "milestones": Term("milestones", "USD", "what it pays later, counted at launch"),
        "peak_sales": _PEAK,
        "royalty": _ROYALTY,
        **_ON_THE_MARKET,
    },
    "license_in": {
        "cost": _COST._replace(meaning="the upfront payment, milestones and development"),
        **_FOR_ITSELF,
        "royalty": _ROYALTY,
    },
    "raise": {
        "amount": Term("amount", "USD", "the proceeds of the new shares"),
        "chance": Term("chance of a forced raise", "%", "the chance that waiting forces the same raise on worse terms"),
        "discount": Term("discount today", "%", "the offering's discount and fees today", 0.1),
        "forced_discount": Term("discount if forced", "%", "the discount and fees of a forced raise", 0.4),
    },
    "cut": {
        "saving": Term("yearly saving", "USD", "the spending that stops, in a year"),
        "cost": _COST._replace(meaning="severance and other one-time charges"),
        "value_lost": Term("value lost", "USD", "today's value of the work that stops"),
        "years_of_saving": Term("duration", "years", "how long the spending would have gone on", 2),
    },
}
COMPANY_TERMS = {
    "liquidity": Term("liquidity", "USD", "cash and marketable securities"),
    "annual_burn": Term("annual burn", "USD", "cash that operations use in a year, or 0 if they generate it"),
    "market_cap": Term("market cap", "USD", "the value of all shares"),
    "discount_rate": Term("discount rate", "%", "the yearly cost of capital", 0.1),
    "min_runway": Term("least runway", "years", "no move may leave less", 1),
    "max_dilution": Term("most dilution", "%", "new holders may own no more of the company", 0.2),
}


class Given(Frozen):
    """A number in the moves file."""

    value: float
    is_placeholder: bool = False


class Claim(Frozen):
    text: str
    versus: str | None = None


class Move(Frozen):
    title: str
    kind: Kind
    drug: str | None = None
    stage: Stage | None = None
    """The stage whose base rate applies, where it is not the program's own."""
    indication: str | None = None
    on_approval: bool = False
    """A launch that waits for a decision of the FDA."""
    rivals: tuple[str, ...] = ()
    claims: tuple[Claim, ...] = ()
    must_hold: tuple[str, ...] = ()
    """Thesis conditions. The breach of one is a kill signal."""
    evidence: tuple[Source, ...] = ()
    proposed_by: str | None = None
    """The language model whose words the title is."""
    given: dict[str, Given] = Field(default_factory=dict)

    @property
    def is_commercial(self) -> bool:
        return self.kind in ("launch", "promote")

    def sentence(self, label: str | None = None) -> Sentence:
        if self.proposed_by:
            return Sentence(
                text=self.title, sources=self.evidence, nature="opinion", model=self.proposed_by, label=label
            )
        return own_words(self.title, label)


class Plan(Frozen):
    """What a moves file says."""

    company: str
    given: dict[str, Given] = Field(default_factory=dict)
    moves: tuple[Move, ...] = ()

    def named(self) -> dict[str, Move]:
        return {f"Move {letter}": move for letter, move in zip(ascii_uppercase, self.moves, strict=False)}


def own_words(text: str, label: str | None) -> Sentence:
    """Double quotation marks would claim that a page says it."""
    return Sentence(text=re.sub('["“”„«»]', "'", text), nature="assumption", label=label)
