"""A trained model, as plain weights. Scoring needs no PyTorch, which takes seconds to import."""

import hashlib
import json
from dataclasses import asdict, dataclass
from typing import Self

import numpy as np
import pandas as pd

from assay.signals.scores.features import Array, features

Layer = tuple[list[list[float]], list[float]]


@dataclass(frozen=True)
class Predictor:
    inputs: list[str]
    means: list[float]
    spreads: list[float]
    layers: list[Layer]
    """Each one's weights and biases, with a ReLU between them. A logistic regression has one."""
    slope: float = 1
    shift: float = 0
    """With `slope`, the calibration of its log-odds."""

    @classmethod
    def load(cls, candidates: str) -> dict[str, Self]:
        return {name: cls(**fields) for name, fields in json.loads(candidates).items()}

    @staticmethod
    def dump(candidates: "dict[str, Predictor]") -> str:
        return json.dumps({name: asdict(predictor) for name, predictor in candidates.items()})

    @property
    def hash(self) -> str:
        return hashlib.sha256(json.dumps(asdict(self)).encode()).hexdigest()

    def scaled(self, rows: pd.DataFrame) -> Array:
        """An input that is unknown is put at its average, where it moves the score neither way."""
        return np.nan_to_num((features(rows, self.inputs) - self.means) / self.spreads)

    def log_odds(self, rows: pd.DataFrame) -> Array:
        return self._forward(self.scaled(rows))

    def probabilities(self, rows: pd.DataFrame) -> Array:
        return sigmoid(self.log_odds(rows))

    def drivers(self, rows: pd.DataFrame) -> Array:
        """For each row and input, how much lower the log-odds would be with that input at its average."""
        scaled = self.scaled(rows)
        without = [self._forward(scaled * keep) for keep in 1 - np.eye(len(self.inputs))]
        return self._forward(scaled)[:, None] - np.column_stack(without)

    def _forward(self, values: Array) -> Array:
        for depth, (weights, biases) in enumerate(self.layers):
            values = (values.clip(min=0) if depth else values) @ np.transpose(weights) + biases
        return self.slope * values[:, 0] + self.shift


def sigmoid(log_odds: Array) -> Array:
    return np.exp(-np.logaddexp(0, -log_odds))
