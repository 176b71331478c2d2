"""Frames whose rows hold for a stretch of valid time, and steps: frames that say what holds from each `day` on."""

from collections import defaultdict, namedtuple
from functools import cache
from typing import Any

import pandas as pd

STEP = ["company_key", "day"]


def rows_of(frame: pd.DataFrame) -> list[Any]:
    """A frame's rows as named tuples, with None for whatever is missing."""
    values = frame.astype(object).to_numpy(copy=True)
    values[pd.isna(values)] = None
    return list(map(_row_type(*frame.columns)._make, values.tolist()))


def rows_by(frame: pd.DataFrame, column: str) -> defaultdict[Any, list[Any]]:
    """Its rows under each value of a column, in their order."""
    found = defaultdict(list)
    for row in rows_of(frame):
        found[getattr(row, column)].append(row)
    return found


@cache
def _row_type(*columns: str) -> Any:
    """To make a class takes far longer than to read a document's few rows."""
    return namedtuple("Row", columns, rename=True)


def records(frame: pd.DataFrame) -> list[dict[str, Any]]:
    return [row._asdict() for row in rows_of(frame)]


def turning_days(rows: pd.DataFrame) -> pd.DataFrame:
    """The days on which any of a company's rows starts or stops being valid."""
    ends = [rows[["company_key", column]].set_axis(STEP, axis=1) for column in ("valid_from", "valid_to")]
    return pd.concat(ends).dropna().drop_duplicates()


def valid_on(days: pd.DataFrame, rows: pd.DataFrame) -> pd.DataFrame:
    """Each day joined to the company's rows that were valid on it."""
    joined = days.merge(rows, on="company_key")
    return joined[(joined.valid_from <= joined.day) & ~(joined.valid_to <= joined.day)]


def latest(days: pd.DataFrame, steps: pd.DataFrame) -> pd.DataFrame:
    """Each day joined to the company's last step on or before it."""
    left, right = (
        frame.astype({"day": "datetime64[us]", "company_key": object}).sort_values("day") for frame in (days, steps)
    )
    return pd.merge_asof(left, right, on="day", by="company_key")


def as_intervals(steps: pd.DataFrame) -> pd.DataFrame:
    """Steps as half-open intervals. A step that changes nothing is dropped."""
    steps = steps.sort_values(STEP, ignore_index=True)
    state = pd.util.hash_pandas_object(steps.drop(columns="day"), index=False).astype("UInt64")
    changes = steps[state.ne(state.shift()).fillna(True)].rename(columns={"day": "valid_from"})
    return changes.assign(valid_to=changes.groupby("company_key").valid_from.shift(-1))
