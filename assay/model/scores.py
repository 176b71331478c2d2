"""What happened to companies, the models that learn from it, and their scores."""

from datetime import date
from typing import Literal, NamedTuple

from pydantic import Field

from assay.model.derived import OfCompany
from assay.model.locator import ClaimClass
from assay.model.parsed import Dated, FromDocument

OutcomeName = Literal["diluted", "acquired"]
ModelName = Literal["financing", "acquisition"]
Basis = Literal["synthetic", "real"]

OUTCOME_OF: dict[ModelName, OutcomeName] = {"financing": "diluted", "acquisition": "acquired"}
DILUTION = 0.2
# The simple rules that a model is held against, and the column of each.
YARDSTICKS = {"burn_to_cap": "burn_to_cap_ratio", "danger_zone": "danger_zone"}
SYNTHETIC_INPUTS: dict[ModelName, list[str]] = {
    "financing": ["cash_runway_years", "burn_to_cap_ratio", "market_cap"],
    "acquisition": ["cash_runway_years", "burn_to_cap_ratio", "below_cash", "specialist_count", "market_cap"],
}
# Inputs that a model sees as a share of the market cap.
OVER_CAP = {"ttm_burn_to_cap_ratio": "ttm_burn", "net_loss_to_cap_ratio": "annual_net_loss"}


class Enough(NamedTuple):
    """What it takes to train a model, or to test one."""

    examples: int
    companies: int

    def __str__(self) -> str:
        return f"{self.examples} company-quarters, with {self.companies} companies on each side of the outcome"


ENOUGH = Enough(200, 20)


class OwnDeal(Dated, FromDocument, table="own_deals", key="locator"):
    """A person's table of acquisitions. A row is valid from the last date that it gives."""

    subject: str
    """The alias of the target."""
    announced_on: date | None
    """The day on which the deal became public."""
    closed_on: date | None
    """The day on which it was completed. Null while it is pending."""
    locator: str
    """The row that says it."""


class PastYear(Dated, OfCompany, table="past_years", key="company_key"):
    """What the models are shown beside the metrics: the last year's growth in shares, net loss and revenue."""

    share_growth: float | None
    """The share count's rise over the year to the latest, as a fraction, splits excluded."""
    annual_net_loss: float | None
    """Four times the mean of the last four quarters, or of those that are known, in dollars. Negative for a profit."""
    annual_revenue: float | None
    """Revenue at the same yearly rate, in dollars. Null if none is reported."""
    growth_terms: str | None
    """The figures of the two share counts, and those that show any split between them."""
    net_loss_terms: str | None
    """The figures that add up to those quarters' net income."""
    revenue_terms: str | None
    """The figures that add up to those quarters' revenue."""


class Outcome(Dated, OfCompany, table="outcomes", key="company_key outcome observed_on"):
    """What became of a company in the 12 months after a quarter's end. A window has no row until it has closed."""

    outcome: OutcomeName
    """diluted (shares up by 20% or more, splits excluded) or acquired."""
    observed_on: date
    """The quarter's end. The metrics in this row are as they were known on that day."""
    window_end: date
    """The last day of the 12 months."""
    happened: bool | None
    """The label. Null where the documents do not settle it."""
    reason: str
    """What settles it, or why nothing does."""
    share_rise: float | None
    """The most by which the share count rose within the window, as a fraction."""
    terms: str | None
    """The figures on which the label rests."""
    before_locator: str | None
    """The share count at the start, or the offer."""
    locator: str | None
    """The highest share count, the delisting, or a report from after the window."""
    claim_class: ClaimClass
    """The weakest class among its inputs."""
    danger_zone: bool | None
    """Whether the company was in the Danger Zone."""
    liquidity: float | None
    """Its cash and securities, in dollars."""
    market_cap: float | None
    """Its market cap, in dollars."""
    cash_runway_years: float | None
    """Its runway."""
    burn_to_cap_ratio: float | None
    """Its annual burn over its market cap."""
    ttm_burn: float | None
    """Its operating cash outflow over four quarters, in dollars."""
    below_cash: bool | None
    """Whether its market cap was below its liquidity."""
    specialist_count: int | None
    """The specialists that held it."""
    share_growth: float | None
    """How far its share count had risen over the year before."""
    annual_net_loss: float | None
    """Its net loss at a yearly rate, in dollars."""
    annual_revenue: float | None
    """Its revenue at a yearly rate, in dollars."""


class ModelCard(Dated, table="model_cards", key="model"):
    """Each fit of each model, valid from the day on which it could have been made."""

    model: ModelName
    """financing (the chance of being diluted) or acquisition (of being acquired), within 12 months."""
    basis: Basis
    """What it learned from: real outcomes, or labels drawn from illustrative priors (`synthetic`)."""
    served: Literal["network", "logistic"]
    """The candidate that gives the scores: the network, or the logistic baseline."""
    reason: str
    """Why that one."""
    calibration: str
    """What its probabilities were fitted to."""
    examples: int
    """The labelled company-quarters that it was trained on."""
    events: int
    """Those of them in which the outcome happened."""
    last_observed_on: date | None = None
    """The latest quarter's end among them."""
    tested: int = 0
    """The company-quarters that earlier fits had scored, and whose outcomes were known by this one."""
    network_auc: float | None = None
    """The network's AUC on those."""
    logistic_auc: float | None = None
    """The baseline's AUC on those."""
    network_brier: float | None = None
    """The network's Brier score on those."""
    logistic_brier: float | None = None
    """The baseline's Brier score on those."""
    model_hash: str
    """The SHA-256 of the served weights."""
    training_data_hash: str
    """The SHA-256 of the training features and labels."""
    candidates: str
    """The weights of the network, the baseline and the yardsticks, as JSON."""


class Score(Dated, OfCompany, table="scores", key="company_key model"):
    """Model probabilities. A company that lacks an input which its model needs has no row."""

    model: str
    """financing (the chance of being diluted) or acquisition (of being acquired), within 12 months."""
    probability: float = Field(ge=0, le=1)
    """The model's output, from 0 to 1."""
    basis: Basis
    """What the model learned from: real outcomes, or labels drawn from illustrative priors (`synthetic`)."""
    model_hash: str
    """The SHA-256 of the weights."""
    training_data_hash: str
    """The SHA-256 of the training features and labels."""
    drivers: str | None = None
    """What each input adds to the log-odds, against that input's average in training, as JSON."""
