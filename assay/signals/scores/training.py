"""The one training path of every score: a small network in PyTorch, and the logistic regression that it must beat."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd
import torch
from torch import nn

from assay.signals.scores.features import Array, features
from assay.signals.scores.predictor import Layer, Predictor

SEED = 42
_EPOCHS = 100
# The inputs move together, and a company's windows overlap. It is not averaged, so it fades as examples accrue.
_RIDGE = 20.0
_FLATTEST = 0.05
# Scaled by its own spread, an input that hardly varied at first would later swamp the rest.
_NARROWEST = 0.5


def network(examples: pd.DataFrame, inputs: Sequence[str]) -> Predictor:
    blank, values, labels = _prepared(examples, inputs)
    layers = nn.Sequential(
        *(nn.Linear(values.shape[1], 32), nn.ReLU(), nn.Dropout(0.3)),
        *(nn.Linear(32, 16), nn.ReLU(), nn.Dropout(0.3)),
        nn.Linear(16, 1),
    ).double()
    optimiser = torch.optim.Adam(layers.parameters(), lr=0.01, weight_decay=1e-4)
    for _ in range(_EPOCHS):
        optimiser.zero_grad()
        torch.autograd.backward(_loss(layers(values), labels) / len(labels))
        optimiser.step()
    return replace(blank, layers=[_plain(layer) for layer in layers if isinstance(layer, nn.Linear)])


def logistic(examples: pd.DataFrame, inputs: Sequence[str]) -> Predictor:
    blank, values, labels = _prepared(examples, inputs)
    return replace(blank, layers=[_regressed(values, labels, towards=0)])


def calibrated(predictor: Predictor, log_odds: Array, happened: Array) -> Predictor:
    """Platt's scaling, fitted to forecasts and what came of them. With few of those it changes little."""
    [[slope]], [shift] = _regressed(torch.tensor(log_odds)[:, None], torch.tensor(happened), towards=1)
    if slope < _FLATTEST:
        # A record of no skill calls for forecasts near the base rate, and never for a reversed ranking.
        slope, shift = _FLATTEST, shift + (slope - _FLATTEST) * float(log_odds.mean())
    return replace(predictor, slope=slope, shift=shift)


def _prepared(examples: pd.DataFrame, inputs: Sequence[str]) -> tuple[Predictor, torch.Tensor, torch.Tensor]:
    # Sums split over threads differ in their last bits.
    torch.set_num_threads(1)
    torch.manual_seed(SEED)
    values = pd.DataFrame(features(examples, inputs), columns=list(inputs))
    # Nothing can be learned of an input that never varied, so it must not move a later score.
    varied = values.loc[:, values.nunique() > 1]
    values = values.iloc[:, :1].fillna(0) if varied.empty else varied
    blank = Predictor(list(values.columns), values.mean().tolist(), values.std().clip(lower=_NARROWEST).tolist(), [])
    return blank, torch.from_numpy(blank.scaled(examples)), torch.tensor(examples.happened.to_numpy(float))


def _regressed(values: torch.Tensor, labels: torch.Tensor, towards: float) -> Layer:
    layer = nn.Linear(values.shape[1], 1).double()
    nn.init.constant_(layer.weight, towards)
    nn.init.zeros_(layer.bias)
    optimiser = torch.optim.LBFGS(layer.parameters(), max_iter=100, line_search_fn="strong_wolfe")

    def loss() -> torch.Tensor:
        optimiser.zero_grad()
        total = (_loss(layer(values), labels) + _RIDGE / 2 * (layer.weight - towards).square().sum()) / len(labels)
        torch.autograd.backward(total)
        return total

    optimiser.step(loss)  # type: ignore[no-untyped-call]
    return _plain(layer)


def _loss(log_odds: torch.Tensor, labels: torch.Tensor) -> torch.Tensor:
    return nn.functional.binary_cross_entropy_with_logits(log_odds[:, 0], labels, reduction="sum")


def _plain(layer: nn.Linear) -> Layer:
    return np.round(layer.weight.tolist(), 6).tolist(), np.round(layer.bias.tolist(), 6).tolist()
