"""Detectors: plain functions from frames to findings."""

import hashlib
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import pandas as pd

from assay.model.derived import Finding


@dataclass(frozen=True)
class Detector:
    name: str
    inputs: Sequence[str]
    """Relations whose rows, as frames, are the arguments of `find`."""
    find: Callable[..., Iterable[dict[str, Any]]]
    """Yields a finding's fields. In place of `finding_id` it gives `about`: the values that tell it from the others."""
    by: str | None = "company_key"

    def __call__(self, *frames: pd.DataFrame) -> pd.DataFrame:
        findings = [
            Finding(
                detector=self.name,
                finding_id=hashlib.sha256(" ".join(map(str, [self.name, *found.pop("about")])).encode()).hexdigest()[
                    :16
                ],
                **{name: None if pd.isna(value) else value for name, value in found.items()},
            )
            for found in self.find(*frames)
        ]
        return pd.DataFrame([finding.as_row() for finding in findings], columns=list(Finding.model_fields))
