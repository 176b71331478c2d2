"""The memory that importing the corpus takes, and the time that reading it takes."""

import sys
from collections.abc import Iterator
from tempfile import TemporaryDirectory

import assay
from benchmarks import ASSAY, Result, command, corpus, side_by_side, usage


def run() -> Iterator[Result]:
    with TemporaryDirectory() as home:
        catalogs = [f"--catalog={corpus()}/catalogs/{name}.csv" for name in ("screen", "filings", "hard")]
        imported = usage(*ASSAY, "import", *catalogs, "--home", home)
        yield Result("Peak memory of the import", imported.gigabytes, 2, "GB", 1)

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
