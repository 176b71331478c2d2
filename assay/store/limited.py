"""Run one query within limits on time, memory, temporary files and the size of its result."""

import math
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from typing import Any

import duckdb

from assay.model.errors import AssayError
from assay.model.settings import SqlLimits

LIMITS: dict[str, Callable[[SqlLimits], object]] = {
    "memory_limit": lambda limits: f"{limits.memory_mb}MiB",
    "max_temp_directory_size": lambda limits: f"{limits.spill_mb}MiB",
    "max_execution_time": lambda limits: math.ceil(limits.seconds * 1000),
}
"""The engine's settings, which a locked connection must leave open."""


def run_limited(con: duckdb.DuckDBPyConnection, sql: str, limits: SqlLimits) -> list[dict[str, Any]]:
    # DuckDB does not look for signals while it works, so this thread stays free to hear Ctrl-C.
    with ThreadPoolExecutor(1) as pool:
        running = pool.submit(_run, con, sql, limits)
        try:
            while not running.done():
                wait([running], timeout=0.1)
        finally:
            while not running.done():
                con.interrupt()
                wait([running], timeout=0.1)
    return running.result()


def column_names(result: duckdb.DuckDBPyConnection) -> list[str]:
    names: list[str] = []
    for name, *_ in result.description or ():
        # `SELECT a.ticker, b.ticker` must not lose a column.
        names.append(f"{name}_{len(names) + 1}" if name in names else name)
    return names


def _run(con: duckdb.DuckDBPyConnection, sql: str, limits: SqlLimits) -> list[dict[str, Any]]:
    try:
        for name, value in LIMITS.items():
            con.execute(f"SET {name} = '{value(limits)}'")
        return list(_bounded(con.execute(sql), limits))
    except duckdb.OutOfMemoryException:
        room = f"{limits.memory_mb:,} MB of memory and {limits.spill_mb:,} MB of temporary files"
        raise _over(room, "memory_mb or spill_mb") from None
    except duckdb.InterruptException:
        raise _over(f"{limits.seconds:g} seconds", "seconds") from None
    except duckdb.Error as error:
        raise AssayError(str(error)) from None
    finally:
        con.abort()
        for name in reversed(LIMITS):
            con.execute(f"RESET {name}")


def _bounded(result: duckdb.DuckDBPyConnection, limits: SqlLimits) -> Iterator[dict[str, Any]]:
    """A result that is too large is refused whole, as a part of it would pass for the answer."""
    names, count, size = column_names(result), 0, 0
    while batch := result.fetchmany(256):
        count, size = count + len(batch), size + len(repr(batch))
        if count > limits.result_rows:
            raise _over(f"{limits.result_rows:,} rows", "result_rows")
        if size > limits.result_mb * 2**20:
            raise _over(f"{limits.result_mb:,} MB of results", "result_mb")
        yield from (dict(zip(names, row, strict=True)) for row in batch)


def _over(limit: str, setting: str) -> AssayError:
    return AssayError(f"stopped at the limit of {limit}. Narrow the query, or raise sql.{setting} in assay.toml")
