"""How good forecasts were. Each measure is taken on the sample, and then on each resampling of its companies."""

from collections.abc import Iterable

import numpy as np

from assay.signals.scores.features import Array

DRAWS, _SEED = 500, 42


class Resampled:
    """Labelled rows. A company's windows overlap, so its rows are drawn together or the intervals would be too narrow.

    Each measure returns an array: its value, followed by that of each draw. A draw that cannot give one gives NaN.
    """

    def __init__(self, companies: Iterable[str], happened: Array) -> None:
        names, company_of = np.unique(list(companies), return_inverse=True)
        drawn = np.random.default_rng(_SEED).multinomial(len(names), np.full(len(names), 1 / len(names)), DRAWS)
        self._weights = np.vstack([np.ones(len(names)), drawn]).astype(np.float32)[:, company_of]
        self.happened = happened

    def mean(self, values: Array, within: Array | float = 1.0) -> Array:
        """`within` is the share of each row that counts."""
        counted = np.broadcast_to(within, len(values))
        return _over(self._weights @ (values * counted), self._weights @ counted)

    def brier(self, probabilities: Array) -> Array:
        return self.mean((probabilities - self.happened) ** 2)

    def auc(self, scores: Array) -> Array:
        order = np.argsort(scores)
        _, ties = np.unique(scores[order], return_index=True)
        yes, no = (
            np.add.reduceat(self._weights[:, order] * labels[order].astype(np.float32), ties, axis=1).astype(float)
            for labels in (self.happened, 1 - self.happened)
        )
        return _over((yes * (no.cumsum(axis=1) - no / 2)).sum(axis=1), yes.sum(axis=1) * no.sum(axis=1))

    def lift(self, chosen: Array) -> Array:
        return _over(self.mean(self.happened, chosen), self.mean(self.happened))


def _over(top: Array, bottom: Array) -> Array:
    return top / np.where(bottom > 0, bottom, np.nan)


def interval(measured: Array) -> tuple[float | None, float | None, float | None]:
    """The value, and the middle 95% of its draws."""
    if np.isnan(measured[0]) or np.isnan(measured[1:]).all():
        return None, None, None
    low, high = np.nanquantile(measured[1:], [0.025, 0.975])
    return round(float(measured[0]), 4), round(float(low), 4), round(float(high), 4)
