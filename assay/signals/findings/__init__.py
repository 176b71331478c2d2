"""Detectors: plain functions from frames to findings."""

import hashlib
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from datetime import date
from typing import Any

import pandas as pd

from assay.model.derived import Finding
from assay.model.sentences import Quantity, Source, Workings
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
    """Yields a finding's fields. In place of `finding_id` it gives `about`: the values that tell it from the others.

    `unit` is that of its values, and `workings` the other sources, quantities and dates that its summary rests on.
    """
    by: str | None = "company_key"
    watched: Sequence[str] = ()
    tables: Sequence[Derivation] = ()
    """What it first extracts from documents, in order. These are recomputed only for a document that changed."""

    def __call__(self, *frames: pd.DataFrame) -> pd.DataFrame:
        return as_frame(Finding, (self._finding(**found) for found in self.find(*frames)))

    def _finding(self, about: Iterable[Any], unit: str = "USD", workings: Iterable[Any] = (), **fields: Any) -> Finding:
        identity = hashlib.sha256(" ".join(map(str, [self.name, *about])).encode()).hexdigest()[:16]
        stated = {name: None if pd.isna(value) else value for name, value in fields.items()}
        grounds = [*_values(stated, "%" if unit == "pure" else unit), *workings]
        shown = Workings(
            sources=tuple(each for each in grounds if isinstance(each, Source)),
            quantities=tuple(each for each in grounds if isinstance(each, Quantity)),
            dates=tuple(date(each.year, each.month, each.day) for each in grounds if isinstance(each, date)),
        )
        return Finding(
            detector=self.name, finding_id=identity, workings=shown.model_dump_json(exclude_defaults=True), **stated
        )


def _values(finding: dict[str, Any], unit: str) -> list[Quantity]:
    """Its values before and after, and the change. One with a formula is its detector's to work out."""
    values = []
    for side, name in (("before_", "before"), ("", "after")):
        value, terms, locator, quote = (finding.get(side + field) for field in ("value", "terms", "locator", "quote"))
        if value is None or finding.get("formula"):
            continue
        if terms:
            values.append(Quantity.summed(name, value, unit, terms))
        elif locator:
            values.append(Quantity.read(name, value, unit, locator, quote))
    return [values[1].growth(values[0])] if values[1:] and values[0].value else values
