"""The acquisition score: a small network trained on labels drawn from illustrative priors.

It has seen no real outcome and can only repeat those priors, which is why its basis is `synthetic`. It trains on a
population of its own, so no document in a store, earlier or later, changes the model.
"""

import hashlib
import io
from functools import cache
from pathlib import Path

import numpy as np
import numpy.typing as npt
import pandas as pd
import torch
from torch import nn

from assay.signals.timelines import as_intervals
from assay.store.home import write_file

SEED = 42
PRIORS_BY_TIER = (0.05, 0.15, 0.35)
FEATURES = ["cash_runway_years", "burn_to_cap_ratio", "below_cash", "specialist_count", "market_cap"]

_POPULATION = 6000
_EPOCHS = 100
# The cap on runway, which also stands for a company that generates cash.
_ENDLESS_YEARS = 10.0

Matrix = npt.NDArray[np.float64]


def _features(metrics: pd.DataFrame) -> Matrix:
    runway, burn_to_cap, below_cash, specialists, cap = metrics[FEATURES].astype(float).to_numpy().T
    return np.column_stack(
        [
            np.nan_to_num(runway, nan=_ENDLESS_YEARS).clip(0, _ENDLESS_YEARS),
            burn_to_cap.clip(0, 3),
            below_cash,
            specialists.clip(0, 8),
            np.log(cap.clip(1e6, 1e11)),
        ]
    )


def _training_data(core_plus_holders: int) -> tuple[Matrix, Matrix]:
    random = np.random.default_rng(SEED)
    cap = random.lognormal(20, 1.8, _POPULATION)
    liquidity = cap * random.lognormal(-1, 0.9, _POPULATION)
    runway = random.lognormal(0.9, 0.9, _POPULATION)
    specialists = np.where(random.random(_POPULATION) < 0.4, 0, random.poisson(3, _POPULATION).clip(1, 8))
    population = dict(zip(FEATURES, [runway, liquidity / runway / cap, cap < liquidity, specialists, cap], strict=True))
    priors = np.take(PRIORS_BY_TIER, np.digitize(specialists, [1, core_plus_holders]))
    return _features(pd.DataFrame(population)), (random.random(_POPULATION) < priors).astype(float)


class Model:
    def __init__(self, core_plus_holders: int, weights: Path | None = None) -> None:
        """Train the network, or load what the same training left in `weights`."""
        features, labels = _training_data(core_plus_holders)
        self._mean, self._spread = features.mean(axis=0), features.std(axis=0)
        # Sums split over threads differ in their last bits.
        torch.set_num_threads(1)
        torch.manual_seed(SEED)
        self.network = nn.Sequential(
            *(nn.Linear(5, 32), nn.ReLU(), nn.Dropout(0.3)),
            *(nn.Linear(32, 16), nn.ReLU(), nn.Dropout(0.3)),
            *(nn.Linear(16, 1), nn.Sigmoid()),
        ).double()
        if weights and weights.exists():
            self.network.load_state_dict(torch.load(weights))
        else:
            self._train(self._scaled(features), torch.from_numpy(labels))
            if weights:
                # Through memory, because torch's own writer does not say why a write failed.
                torch.save(self.network.state_dict(), saved := io.BytesIO())
                write_file(weights, saved.getvalue())
        self.network.eval()
        parameters = b"".join(parameter.detach().numpy().tobytes() for parameter in self.network.parameters())
        self.hash = hashlib.sha256(parameters).hexdigest()
        self.training_data_hash = hashlib.sha256(features.tobytes() + labels.tobytes()).hexdigest()

    def _train(self, inputs: torch.Tensor, targets: torch.Tensor) -> None:
        optimiser = torch.optim.Adam(self.network.parameters(), lr=0.01, weight_decay=1e-4)
        for _ in range(_EPOCHS):
            optimiser.zero_grad()
            torch.autograd.backward(nn.functional.binary_cross_entropy(self.network(inputs).squeeze(1), targets))
            optimiser.step()

    def _scaled(self, features: Matrix) -> torch.Tensor:
        return torch.from_numpy((features - self._mean) / self._spread)

    def predict(self, metrics: pd.DataFrame) -> Matrix:
        with torch.no_grad():
            probabilities: Matrix = self.network(self._scaled(_features(metrics))).squeeze(1).numpy()
        return probabilities.round(3)


trained = cache(Model)


def scores(metrics: pd.DataFrame, model: Model) -> pd.DataFrame:
    complete = metrics[FEATURES[1:]].notna().all(axis=1)
    probability = pd.Series(model.predict(metrics[complete]), index=metrics.index[complete])
    steps = pd.DataFrame({"company_key": metrics.company_key, "day": metrics.valid_from, "probability": probability})
    return (
        as_intervals(steps)
        .dropna(subset="probability")
        .assign(
            model="acquisition", basis="synthetic", model_hash=model.hash, training_data_hash=model.training_data_hash
        )
    )
