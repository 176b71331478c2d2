"""Scores, the outcomes that they learn from, and how they have done."""

from datetime import date
from typing import Annotated, get_args

from pydantic import Field

from assay.model.backtest import Backtested
from assay.model.scores import ModelCard, Outcome, OutcomeName, Score
from assay.research import scores as research
from assay.web.api.answering import Call, Found, operation
from assay.web.api.operations.companies import on_metrics
from assay.web.api.parameters import Asked, OfCompanies, Several, among
from assay.web.api.shapes import Cited, OfCompany, Shape, with_columns

_CARD = " ".join(name for name in ModelCard.model_fields if name not in ("valid_from", "valid_to", "candidates"))


class Driver(Shape):
    input: str
    """The input's name."""
    effect: float
    """What it adds to the log-odds, against its average in training."""


@with_columns(Score, "model probability basis model_hash training_data_hash")
class Scored(OfCompany):
    """A model's probability. Its citations are those of the company's metrics, and `explain` gives every input's."""

    drivers: list[Driver]
    """The model's inputs, the strongest first."""


@operation(Scored)
def scores(call: Call, asked: OfCompanies) -> Found:
    """Model probabilities, the highest first.

    A company with an unknown input has no row, and its `reason` in `screen` says why.
    """
    return Found(on_metrics(call.snapshot, research.scores(call.snapshot, asked.company)))


@with_columns(Outcome, "outcome observed_on window_end happened reason share_rise")
class Window(OfCompany):
    """What became of a company in the 12 months after a quarter's end."""

    published_at: date
    """The day on which the world could know it."""


class OfOutcomes(Asked):
    outcome: Annotated[list[str], among(get_args(OutcomeName)), Several] = Field([])
    """Only diluted, or only acquired."""


class OfWindows(OfOutcomes, OfCompanies):
    pass


@operation(Window)
def outcomes(call: Call, asked: OfWindows) -> Found:
    """Whether companies were diluted or acquired within 12 months. A window that is still open has no row."""
    rows = research.outcomes(call.snapshot, asked.company, asked.outcome)
    return Found([row | {"uncited_reason": row["reason"]} for row in rows])


@with_columns(ModelCard, _CARD)
class Fit(Cited):
    """One fit of a model."""

    fitted_on: date | None
    """The day on which it could have been made. Null for the fit to priors."""
    current: bool
    """Whether it gives the day's scores."""


@operation(Fit)
def model_cards(call: Call, asked: Asked) -> Found:
    """Each fit of each score's model, the latest first: what it learned from, and why it serves."""
    said = {"uncited_reason": "it rests on every label in `outcomes` that was known by its day"}
    cards = research.model_cards(call.snapshot)
    return Found([card | said | {"claim_class": research.CLASS_OF[card["basis"]]} for card in cards])


class Performance(Cited, Backtested):
    """How one model's forecasts of one outcome did."""


@operation(Performance)
def backtest(call: Call, asked: OfOutcomes) -> Found:
    """Each quarter's forecasts, by the fit that stood then, against what happened and against simpler rules."""
    said = {"uncited_reason": "it measures the labels of `outcomes`, each of which is cited there"}
    return Found([row | said for row in call.reader.backtest(asked.outcome)])
