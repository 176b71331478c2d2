"""Each company's scores through time, each by the fit that stood on its day."""

from typing import Any

import pandas as pd

from assay.signals.scores.features import steps_of
from assay.signals.scores.predictor import Predictor
from assay.signals.timelines import STEP, as_intervals, latest, rows_of

_NEEDED = ["burn_to_cap_ratio", "market_cap"]


def scores(metrics: pd.DataFrame, past_years: pd.DataFrame, cards: pd.DataFrame) -> pd.DataFrame:
    steps = steps_of(metrics, past_years)
    timelines = []
    for model, fits in cards.groupby("model"):
        refitted = steps[["company_key"]].drop_duplicates().merge(fits.valid_from.rename("day"), how="cross")
        days = latest(pd.concat([steps[STEP], refitted]).drop_duplicates(), steps)
        scored = pd.concat(_scored(days, fit) for fit in rows_of(fits))
        timelines.append(as_intervals(days[STEP].join(scored)).dropna(subset="probability").assign(model=model))
    return pd.concat(timelines)


def _scored(days: pd.DataFrame, fit: Any) -> pd.DataFrame:
    predictor = Predictor.load(fit.candidates)[fit.served]
    # Priors say nothing of a company whose inputs are unknown. Real outcomes include such companies.
    needed = set(predictor.inputs) - {"cash_runway_years"} if fit.basis == "synthetic" else _NEEDED
    standing = days.day.between(fit.valid_from, fit.valid_to or pd.Timestamp.max, inclusive="left")
    days = days[standing].dropna(subset=list(needed))
    template = "{" + ", ".join(f'"{name}": %.2f' for name in predictor.inputs) + "}"
    return pd.DataFrame(
        {
            "probability": predictor.probabilities(days).round(3),
            "drivers": [template % tuple(row) for row in (predictor.drivers(days).round(2) + 0).tolist()],
            **{name: getattr(fit, name) for name in ("basis", "model_hash", "training_data_hash")},
        },
        index=days.index,
    )
