"""What Spark's executors run. They see Arrow batches, and nothing of the store."""

import hashlib
import pickle
import traceback
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from pathlib import Path
from typing import Any

import pandas as pd
import pyarrow as pa

from assay.model.errors import AssayError
from assay.store.engines.embedded import Compute
from assay.store.parsing import read

# A result is opaque to Spark, so that it meets the writer's checks as its function returned it, and is not coerced.
OUTCOME = "outcome binary"

Task = Callable[[Iterable[pa.RecordBatch]], Iterator[object]]


def parse(batches: Iterable[pa.RecordBatch]) -> Iterator[object]:
    for batch in batches:
        for file in batch.to_pylist():
            yield read(file["data"], file["retrieved_on"], *pickle.loads(file["ledger"]))


def derive(
    compute: Compute, inputs: list[pa.Schema | pd.DataFrame], batches: Iterable[pa.RecordBatch]
) -> Iterator[object]:
    """An input is a frame that concerns every company, or the schema of the batches' column of that number."""
    if held := list(batches):
        rows = pa.Table.from_batches(held)
        frames = (_frame(rows[f"input_{n}"], it) if isinstance(it, pa.Schema) else it for n, it in enumerate(inputs))
        yield compute(*frames)


def _frame(rows: pa.ChunkedArray, schema: pa.Schema) -> pd.DataFrame:
    """The schema restores pandas' types, even where these companies have no rows, or no nulls."""
    frame: pd.DataFrame = pa.table(rows.drop_null().flatten(), names=schema.names).cast(schema).to_pandas()
    return frame


def run(driver: str, task: Task, batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
    try:
        if driver != release():
            raise AssayError(f"an executor has {release()}, and the driver {driver}. Install the same on both")
        yield from map(_sealed, task(batches))
    except Exception as error:  # noqa: BLE001 (`opened` raises it, where the run treats it as the embedded engine's)
        error.add_note(f"On a Spark executor:\n{traceback.format_exc()}")
        yield _sealed(error)


def _sealed(result: object) -> pa.RecordBatch:
    return pa.record_batch({"outcome": [pickle.dumps(result)]})


def opened(outcome: pa.RecordBatch) -> Any:
    if isinstance(result := pickle.loads(outcome["outcome"][0].as_py()), Exception):
        raise result
    return result


@cache
def release() -> str:
    """What must be the same on every machine. A text's id is the hash of a file that names its pyarrow."""
    root = Path(__file__).parents[2]
    files = sorted(path for part in ("model", "parsers", "signals") for path in (root / part).rglob("*.py"))
    code = hashlib.sha256(b"".join(map(Path.read_bytes, files))).hexdigest()[:12]
    return f"Assay {code} with pyarrow {pa.__version__} and pandas {pd.__version__}"
