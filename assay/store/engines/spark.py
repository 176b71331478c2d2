"""The Spark engine. Inputs and results pass as Parquet through one folder, which is all that executors share."""

import pickle
import re
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from functools import cached_property, partial
from itertools import islice
from typing import TYPE_CHECKING, Any

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from assay.model.errors import AssayError
from assay.model.settings import Settings
from assay.store.engines import tasks
from assay.store.engines.embedded import EMBEDDED, Compute, Engine, Parse
from assay.store.engines.session import is_submitted, session
from assay.store.home import Home, scratch
from assay.store.parsing import Job, Parsed, fetch, keep

if TYPE_CHECKING:
    from pyspark.sql import SparkSession

_KEY = "company_key"
# One task's files bound the memory on both sides, and one round's the shared folder and what an interruption loses.
_TASK_BYTES = 8 * 2**20
_ROUND_TASKS_PER_CORE = 8
_CONF = {
    # One task for each staged file.
    "spark.sql.files.maxPartitionBytes": "1g",
    "spark.sql.files.openCostInBytes": "1g",
    # A day has no zone, and must not move with the machine's. Spark would also refuse a mistyped year before 1582.
    "spark.sql.session.timeZone": "UTC",
    "spark.sql.parquet.inferTimestampNTZ.enabled": "true",
    "spark.sql.parquet.datetimeRebaseModeInRead": "CORRECTED",
}


@contextmanager
def chosen(home: Home, settings: Settings) -> Iterator[Engine]:
    """The engine of one run."""
    with ExitStack() as run:
        yield Spark(home, settings.workers, run) if settings.engine == "spark" or is_submitted() else EMBEDDED


class Spark(Engine):
    name = "spark"

    def __init__(self, home: Home, cores: int | None, run: ExitStack) -> None:
        self._home, self._local_cores, self._run = home, cores, run

    @cached_property
    def _session(self) -> "SparkSession":
        """Started by the first step that has work."""
        spark = self._run.enter_context(session(self._local_cores, self._home.logs / "spark.log"))
        for name, value in _CONF.items():
            spark.conf.set(name, value)
        return spark

    @property
    def _cores(self) -> int:
        return self._session.sparkContext.defaultParallelism

    @contextmanager
    def parser(self, home: Home, workers: int | None) -> Iterator[Parse]:
        yield self._parse

    def by_company(self, compute: Compute) -> Compute:
        return partial(self._derive, compute)

    def _parse(self, jobs: list[Job]) -> Iterator[Parsed]:
        if not jobs:
            return
        shares = _shares(jobs, min(_TASK_BYTES, sum(job.size for job in jobs) // self._cores))
        while batch := list(islice(shares, _ROUND_TASKS_PER_CORE * self._cores)):
            yield from (keep(self._home, *result) for result in self._map(tasks.parse, map(self._files, batch)))

    def _files(self, jobs: list[Job]) -> pa.Table:
        data, days = zip(*(fetch(self._home, job.entries) for job in jobs), strict=True)
        ledger = [pickle.dumps((job.entries, job.ruling)) for job in jobs]
        return pa.table({"data": data, "retrieved_on": days, "ledger": ledger})

    def _derive(self, compute: Compute, *frames: pd.DataFrame) -> pd.DataFrame:
        keyed = {n: _typed(frame) for n, frame in enumerate(frames) if _KEY in frame}
        if not (keys := sorted({key for n in keyed for key in frames[n][_KEY].unique()})):
            return compute(*frames)
        # A call costs about as much for a hundred companies as for one, so each core gets one group of them.
        count = min(self._cores, len(keys))
        groups = (_group(keyed, keys[start::count]) for start in range(count))
        inputs = [keyed[n].schema if n in keyed else frame for n, frame in enumerate(frames)]
        results: Iterator[pd.DataFrame] = self._map(partial(tasks.derive, compute, inputs), groups)
        # As objects, since a column that is all null in one group has another type there.
        return pd.concat([rows.astype(object) for rows in results], ignore_index=True)

    def _map(self, task: tasks.Task, shares: Iterable[pa.Table]) -> Iterator[Any]:
        """Run a task on each table, and yield the results one by one."""
        spark = self._session
        from py4j.protocol import Py4JError
        from pyspark.errors import PySparkException

        try:
            with scratch(self._home.cache / "spark") as folder:
                (inputs := folder / "inputs").mkdir()
                for n, rows in enumerate(shares):
                    # Spark never divides a row group, so a task sees all of a company's rows, in their order.
                    pq.write_table(rows, inputs / f"{n}.parquet", row_group_size=len(rows), write_statistics=False)
                # It takes every path that it reads for a pattern.
                staged = spark.read.parquet("file://" + re.sub(r"[\\*?\[\]{}]", r"\\\g<0>", str(inputs)))
                outcomes = staged.mapInArrow(partial(tasks.run, tasks.release(), task), tasks.OUTCOME)
                # To collect them would hold them all at once, and Spark's iterator runs one task at a time.
                outcomes.write.parquet(f"file://{folder}/results")
                for path in sorted(folder.glob("results/*.parquet")):
                    with pq.ParquetFile(path) as results:
                        yield from (tasks.opened(batch) for batch in results.iter_batches(batch_size=1))
        except (Py4JError, PySparkException, ConnectionError) as error:
            said = [line.strip() for line in str(error).splitlines() if line.strip()]
            # Python's traceback ends with its cause, and Java's begins with it.
            cause = said[-1:] if "Traceback (most recent call last):" in said else said[:2]
            raise AssayError(f"Spark failed, and `assay refresh` resumes: {' '.join(cause)}") from error


def _shares(jobs: list[Job], limit: int) -> Iterator[list[Job]]:
    """The files of each task. Largest first, so that a round's tasks take about as long as each other."""
    share, size = [], 0
    for job in sorted(jobs, key=lambda job: -job.size):
        share.append(job)
        if (size := size + job.size) >= limit:
            yield share
            share, size = [], 0
    if share:
        yield share


def _typed(frame: pd.DataFrame) -> pa.Table:
    """A column of text that is empty, or all null, does not show its type."""
    rows = pa.Table.from_pandas(frame, preserve_index=False)
    fields = [field.with_type(pa.string()) if pa.types.is_null(field.type) else field for field in rows.schema]
    return rows.cast(pa.schema(fields, rows.schema.metadata))


def _group(inputs: dict[int, pa.Table], keys: list[str]) -> pa.Table:
    """Some companies' rows, with a column for each input. A join would lose those that have only some of them."""
    parts = []
    for n, rows in inputs.items():
        own = rows.filter(pc.field(_KEY).isin(keys))
        columns = [column.combine_chunks() for column in own.columns]
        parts.append(pa.table({f"input_{n}": pa.StructArray.from_arrays(columns, own.column_names)}))
    return pa.concat_tables(parts, promote_options="default")
