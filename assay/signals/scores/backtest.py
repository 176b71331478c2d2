"""The forecasts that each day's fit made, held against what happened and against simpler ones."""

from typing import Any

import numpy as np
import pandas as pd

from assay.model.scores import YARDSTICKS
from assay.signals.scores.features import Array
from assay.signals.scores.predictor import Predictor
from assay.signals.scores.skill import Resampled, interval
from assay.signals.timelines import rows_of

MODELS = ("served", "network", "logistic", *YARDSTICKS)
_TOP, _BINS = 0.1, 5


def forecasts(labelled: pd.DataFrame, fits: pd.DataFrame) -> pd.DataFrame:
    """The labelled rows that a fit on real outcomes could score on their day, with each model's probability."""
    fits = fits.sort_values("valid_from", ignore_index=True)
    standing = fits.valid_from.searchsorted(labelled.observed_on, side="right") - 1
    parts = []
    for place, fit in enumerate(rows_of(fits)):
        if fit.basis == "real" and len(rows := labelled[standing == place]):
            made = {name: each.probabilities(rows) for name, each in Predictor.load(fit.candidates).items()}
            parts.append(rows.assign(**{f"p_{name}": p for name, p in (made | {"served": made[fit.served]}).items()}))
    return pd.concat(parts) if parts else labelled[:0]


def measured(scored: pd.DataFrame) -> dict[str, dict[str, Any]]:
    """Each model's measures, all on the rows with a firm verdict, and on the same resamplings."""
    made = scored.dropna(subset="danger_zone")
    # A company that generates cash is an easy forecast, and one whose verdict is only possible a hard one.
    subsets = {
        "burning cash": made[made.burn_to_cap_ratio > 0],
        "with no firm verdict": scored[scored.danger_zone.isna()],
    }
    sample = Resampled(made.company_key, made.happened.to_numpy(float))
    ranks = {name: _rank(made, name) for name in MODELS}
    aucs = {name: sample.auc(np.asarray(rank)) for name, rank in ranks.items()}
    results = {}
    for name, rank in ranks.items():
        probabilities = made[f"p_{name}"].to_numpy()
        bins = _bins(probabilities)
        gaps = [sample.mean((probabilities - sample.happened) * within) for within in bins]
        results[name] = {
            **_bounded("auc", aucs[name]),
            **_bounded("auc_over_burn_to_cap", aucs[name] - aucs["burn_to_cap"]),
            **_bounded("brier", sample.brier(probabilities)),
            **_bounded("calibration_error", np.abs(gaps).sum(axis=0)),
            **_bounded("lift", sample.lift(_top(rank, made.observed_on))),
            "calibration": [
                _bounded("observed", sample.mean(sample.happened, within))
                | {"rows": int(within.sum()), "forecast": round(float(probabilities[within > 0].mean()), 4)}
                for within in bins
            ],
            "quarters": [{"observed_on": day} | _ranking(rows, name) for day, rows in made.groupby("observed_on")],
            "subsets": [{"subset": subset} | _ranking(rows, name) for subset, rows in subsets.items() if len(rows)],
        }
    return results


def _rank(rows: pd.DataFrame, model: str) -> pd.Series:
    """A yardstick ranks by its own value, as an analyst would sort by it. Its fit only makes that a probability."""
    return rows[YARDSTICKS.get(model, f"p_{model}")].astype("Float64").fillna(0).astype(float)


def _ranking(rows: pd.DataFrame, model: str) -> dict[str, Any]:
    auc = Resampled(rows.company_key, rows.happened.to_numpy(float)).auc(np.asarray(_rank(rows, model)))
    return {"rows": len(rows), "events": int(rows.happened.sum())} | _bounded("auc", auc)


def _bounded(name: str, measure: Array) -> dict[str, Any]:
    return dict(zip((name, f"{name}_low", f"{name}_high"), interval(measure), strict=True))


def _bins(probabilities: Array) -> list[Array]:
    """Which rows are in each fifth of the forecasts. Equal forecasts stay together."""
    places = np.digitize(probabilities, np.quantile(probabilities, np.arange(1, _BINS) / _BINS))
    return [(places == place).astype(float) for place in np.unique(places)]


def _top(rank: pd.Series, days: pd.Series) -> Array:
    """The share of each row that is in its day's top tenth. Ties at the edge share what room is left."""
    by_day = rank.groupby(days)
    above, through = by_day.rank("min", ascending=False) - 1, by_day.rank("max", ascending=False)
    return ((_TOP * by_day.transform("size") - above) / (through - above)).clip(0, 1).to_numpy()
