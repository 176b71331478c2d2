"""Detectors: plain functions from frames to findings."""

import hashlib
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import pandas as pd

from assay.model.derived import Finding


def dollars(value: float, unit: str = "USD") -> str:
    amount = f"{abs(value) / 1e6:,.1f}M" if abs(value) >= 1e6 else f"{abs(value):,.0f}"
    return f"{'-' * (value < 0)}{'$' if unit == 'USD' else unit + ' '}{amount}"


@dataclass(frozen=True)
class Detector:
    name: str
    inputs: Sequence[str]
    """Relations whose rows, as frames, are the arguments of `find`."""
    find: Callable[..., Iterable[dict[str, Any]]]
    """Yields a finding's fields. In place of `finding_id` it gives `about`: the values that tell it from the others."""
    by: str | None = "company_key"
    watched: Sequence[str] = ()

    def __call__(self, *frames: pd.DataFrame) -> pd.DataFrame:
        rows = [self._finding(**found).as_row() for found in self.find(*frames)]
        return pd.DataFrame(rows, columns=list(Finding.model_fields))

    def _finding(self, about: Iterable[Any], **fields: Any) -> Finding:
        identity = hashlib.sha256(" ".join(map(str, [self.name, *about])).encode()).hexdigest()[:16]
        stated = {name: None if pd.isna(value) else value for name, value in fields.items()}
        return Finding(detector=self.name, finding_id=identity, **stated)
