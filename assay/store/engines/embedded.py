"""The default engine: this process, and a pool of others for parsing."""

import os
import signal
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor, as_completed
from contextlib import contextmanager
from multiprocessing import get_context, parent_process
from typing import TYPE_CHECKING

from assay.store.home import Home
from assay.store.parsing import Job, Parsed, parse_file

if TYPE_CHECKING:
    import pandas as pd

Parse = Callable[[list[Job]], Iterator[Parsed]]
Compute = Callable[..., "pd.DataFrame"]

# Starting the workers takes longer than parsing this much.
_WORTH_A_POOL = 6 * 2**20


class Engine:
    """Another engine overrides both methods, and must give the same rows."""

    name = "embedded"

    @contextmanager
    def parser(self, home: Home, workers: int | None) -> Iterator[Parse]:
        """Yields a function that parses files in any order. Its processes start once there is enough for them to do."""
        count, pool = workers or os.cpu_count() or 1, None

        def parse(jobs: list[Job]) -> Iterator[Parsed]:
            nonlocal pool
            if not pool and min(count, len(jobs)) > 1 and sum(job.size for job in jobs) >= _WORTH_A_POOL:
                # Forking would copy DuckDB's threads mid-step.
                pool = ProcessPoolExecutor(count, get_context("spawn"), _end_with_parent)
            return _pooled(pool, home, jobs) if pool else (parse_file(home, job.entries, job.ruling) for job in jobs)

        try:
            yield parse
        finally:
            if pool:
                pool.shutdown(cancel_futures=True)

    def by_company(self, compute: Compute) -> Compute:
        """A function of frames in which no company's rows bear on another's, as this engine runs it."""
        return compute


EMBEDDED = Engine()


def _pooled(pool: ProcessPoolExecutor, home: Home, jobs: list[Job]) -> Iterator[Parsed]:
    # Largest first, so that no core is left alone with a big file.
    largest_first = sorted(jobs, key=lambda job: -job.size)
    # Workers start here and inherit the mask, so that Ctrl-C is this process's alone to answer.
    mask = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        futures = as_completed([pool.submit(parse_file, home, job.entries, job.ruling) for job in largest_first])
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, mask)
    for future in futures:
        yield future.result()


def _end_with_parent() -> None:
    """A worker whose parent was killed would wait for more work for ever."""

    def watch() -> None:
        if parent := parent_process():
            parent.join()
            os._exit(1)

    threading.Thread(target=watch, daemon=True).start()
