"""The memory that importing the corpus takes, and the time that reading it takes."""

import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import suppress
from tempfile import TemporaryDirectory

import psutil

import assay
from benchmarks import ASSAY, Result, command, corpus, side_by_side


def _peak_gigabytes(arguments: list[str]) -> float:
    """Of the command and all of its children together."""
    process, peak = psutil.Popen(arguments, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL), 0
    while process.poll() is None:
        with suppress(psutil.NoSuchProcess):
            peak = max(peak, sum(member.memory_info().rss for member in [process, *process.children(recursive=True)]))
        time.sleep(0.05)
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, arguments)
    return peak / 1e9


def run() -> Iterator[Result]:
    with TemporaryDirectory() as home:
        catalogs = [f"--catalog={corpus()}/catalogs/{name}.csv" for name in ("screen", "filings", "hard")]
        yield Result(
            "Peak memory of the import", _peak_gigabytes([*ASSAY, "import", *catalogs, "--home", home]), 2, "GB", 1
        )

        with assay.open(home) as reader:
            [page] = reader.sql("SELECT min(locator) AS locator FROM gold.financials WHERE claim_class = 'verified'")
        verbs = [
            ["screen"],
            ["facts", "VRTX"],
            ["explain", "RYTM"],
            ["page", page["locator"]],
            ["sql", "FROM gold.scores"],
        ]
        commands = [command(*ASSAY, *verb, "--as-of", "2026-01-05", "--home", home) for verb in verbs]
        yardstick, *times = side_by_side([command(sys.executable, "-c", "import duckdb, pandas"), *commands], rounds=7)
        for verb, seconds in zip(verbs, times, strict=True):
            yield Result(f"`assay {verb[0]}`, against importing duckdb and pandas", seconds, yardstick, "s", 2)
