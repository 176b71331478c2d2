"""Each model's fits through time. A fit sees only the windows that had closed before its day.

Its forecasts for the next quarter enter a record, which, once their outcomes are known, calibrates later fits and
decides between the network and the baseline.
"""

import hashlib
from collections.abc import Iterator
from datetime import date
from functools import cache
from typing import Any

import numpy as np
import pandas as pd

from assay.model.scores import ENOUGH, OUTCOME_OF, OVER_CAP, SYNTHETIC_INPUTS, YARDSTICKS, ModelCard, ModelName
from assay.signals.scores import priors, training
from assay.signals.scores.features import features
from assay.signals.scores.predictor import Predictor, sigmoid
from assay.signals.scores.skill import Resampled

_FINANCES = ["cash_runway_years", "burn_to_cap_ratio", *OVER_CAP, "market_cap", "annual_revenue", "share_growth"]
INPUTS = {"financing": _FINANCES, "acquisition": [*_FINANCES, "below_cash", "specialist_count"]}
_RIVALS = {"network": training.network, "logistic": training.logistic}
# The share of resamplings in which the network must have the higher AUC.
_CONVINCING = 0.95
_ALWAYS = date(1900, 1, 1)


def model_cards(examples: pd.DataFrame, fit_days: pd.DataFrame, core_plus_holders: int) -> pd.DataFrame:
    examples = examples.sort_values(["observed_on", "company_key"], ignore_index=True)
    cards = pd.DataFrame(
        card.model_dump()
        for model, outcome in OUTCOME_OF.items()
        for card in (
            _on_priors(model, core_plus_holders),
            *_on_outcomes(model, examples[examples.outcome == outcome], fit_days.day[fit_days.outcome == outcome]),
        )
    )
    return cards.assign(valid_to=cards.groupby("model").valid_from.shift(-1))


@cache
def _on_priors(model: ModelName, core_plus_holders: int) -> ModelCard:
    population, inputs = priors.population(model, core_plus_holders), SYNTHETIC_INPUTS[model]
    return _card(
        population,
        {"network": training.network(population, inputs)},
        model=model,
        valid_from=_ALWAYS,
        basis="synthetic",
        served="network",
        reason=f"too few outcomes are known: training takes {ENOUGH}",
        calibration="illustrative priors, and no real outcome",
    )


def _on_outcomes(model: ModelName, examples: pd.DataFrame, days: pd.Series) -> Iterator[ModelCard]:
    record = examples.assign(happened=examples.happened.astype(float), network=np.nan, logistic=np.nan)
    for day in sorted(days):
        if not _is_enough(known := record[record.valid_from < day]):
            continue
        fitted = {name: train(known, INPUTS[model]) for name, train in _RIVALS.items()}
        ahead = record.observed_on >= day
        for name, predictor in fitted.items():
            record.loc[ahead, name] = predictor.log_odds(record[ahead])
        tested = known.dropna(subset=list(_RIVALS))
        if _is_enough(tested):
            happened = tested.happened.to_numpy()
            fitted = {name: training.calibrated(fitted[name], tested[name].to_numpy(), happened) for name in fitted}
        fitted |= {name: training.logistic(known, [column]) for name, column in YARDSTICKS.items()}
        facts = {"model": model, "valid_from": day.date(), "last_observed_on": known.observed_on.max().date()}
        yield _card(known, fitted, basis="real", **facts, **_contest(tested))


def _is_enough(examples: pd.DataFrame) -> bool:
    """One event labels four quarters of its company, so companies are counted too."""
    companies = examples.groupby("happened").company_key.nunique()
    return len(examples) >= ENOUGH.examples and len(companies) == 2 and companies.min() >= ENOUGH.companies


def _contest(tested: pd.DataFrame) -> dict[str, Any]:
    if not _is_enough(tested):
        return {
            "served": "logistic",
            "reason": "the baseline serves, as too few forecasts have come due to test the network against it",
            "calibration": "its training outcomes, as too few forecasts have come due",
            "tested": len(tested),
        }
    sample = Resampled(tested.company_key, tested.happened.to_numpy())
    auc = {name: sample.auc(tested[name].to_numpy()) for name in _RIVALS}
    brier = {name: sample.brier(sigmoid(tested[name].to_numpy()))[0] for name in _RIVALS}
    wins = float(np.mean(auc["network"][1:] > auc["logistic"][1:]))
    promoted = wins >= _CONVINCING and brier["network"] <= brier["logistic"]
    return {
        "served": "network" if promoted else "logistic",
        "reason": (
            "the network beat the baseline" if promoted else "the baseline serves, as the network did not beat it"
        )
        + f" out of time: its AUC was higher in {wins:.0%} of resamplings, of {_CONVINCING:.0%} needed, "
        + f"and its Brier score was {'no worse' if brier['network'] <= brier['logistic'] else 'worse'}",
        "calibration": "the outcomes of earlier fits' forecasts",
        "tested": len(tested),
        **{f"{name}_auc": round(auc[name][0], 4) for name in _RIVALS},
        **{f"{name}_brier": round(brier[name], 4) for name in _RIVALS},
    }


def _card(examples: pd.DataFrame, candidates: dict[str, Predictor], **facts: Any) -> ModelCard:
    served = candidates[facts["served"]]
    data = features(examples, served.inputs).tobytes() + examples.happened.to_numpy(bool).tobytes()
    return ModelCard(
        examples=len(examples),
        events=int(examples.happened.sum()),
        model_hash=served.hash,
        training_data_hash=hashlib.sha256(data).hexdigest(),
        candidates=Predictor.dump(candidates),
        **facts,
    )
