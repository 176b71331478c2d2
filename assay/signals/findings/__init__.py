"""Detectors: plain functions from frames to findings."""

import hashlib
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import pandas as pd

from assay.model.derived import Finding
from assay.model.table import Record
from assay.store.derivation import Derivation


def as_frame(kind: type[Record], found: Iterable[Record]) -> pd.DataFrame:
    return pd.DataFrame([record.as_row() for record in found], columns=list(kind.model_fields))


@dataclass(frozen=True)
class Detector:
    name: str
    inputs: Sequence[str]
    """Relations whose rows, as frames, are the arguments of `find`."""
    find: Callable[..., Iterable[dict[str, Any]]]
    """Yields a finding's fields. In place of `finding_id` it gives `about`: the values that tell it from the others."""
    by: str | None = "company_key"
    watched: Sequence[str] = ()
    tables: Sequence[Derivation] = ()
    """What it first extracts from documents, in order. These are recomputed only for a document that changed."""

    def __call__(self, *frames: pd.DataFrame) -> pd.DataFrame:
        return as_frame(Finding, (self._finding(**found) for found in self.find(*frames)))

    def _finding(self, about: Iterable[Any], **fields: Any) -> Finding:
        identity = hashlib.sha256(" ".join(map(str, [self.name, *about])).encode()).hexdigest()[:16]
        stated = {name: None if pd.isna(value) else value for name, value in fields.items()}
        return Finding(detector=self.name, finding_id=identity, **stated)
