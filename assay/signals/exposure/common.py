"""Names and timelines, as all three tables need them."""

import re
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable
from datetime import date
from functools import lru_cache
from typing import Any, TypeVar

import pandas as pd

from assay.model.table import Record
from assay.signals.timelines import rows_of

T = TypeVar("T")
K = TypeVar("K", bound=Hashable)
Fields = dict[str, Any]


def bare(name: str) -> str:
    """Without asterisks, marks and asides, such as "(COPACKAGED)" or a billing code."""
    return " ".join(re.sub(r"\([^()]*\)|[*®™]", " ", name).split())


@lru_cache(maxsize=65_536)
def brand_key(name: str) -> str:
    return " ".join(re.findall(r"[^\W_]+", bare(name).casefold()))


def dated_rows(frame: pd.DataFrame) -> list[Any]:
    """Rows whose days are dates, which compare many times faster than timestamps."""
    return rows_of(frame.assign(**{str(name): frame[name].dt.date for name in frame.select_dtypes("datetime")}))


def grouped(rows: Iterable[T], key: Callable[[T], K]) -> dict[K, list[T]]:
    groups = defaultdict(list)
    for row in rows:
        groups[key(row)].append(row)
    return dict(groups)


def timeline(kind: type[Record], states: Iterable[tuple[date, Iterable[Fields]]]) -> list[Record]:
    """From all the rows that hold on each day, in order of days, to intervals."""
    closed: list[Fields] = []
    held: dict[tuple[Any, ...], tuple[date, Fields]] = {}
    for day, rows in states:
        now = {tuple(row[name] for name in kind.table.key): row for row in rows}
        for key in [key for key, (_, row) in held.items() if now.get(key) != row]:
            since, row = held.pop(key)
            closed.append(row | {"valid_from": since, "valid_to": day})
        held = {key: held.get(key, (day, row)) for key, row in now.items()}
    return [kind(**row) for row in closed + [row | {"valid_from": day} for day, row in held.values()]]
