"""Speed and memory targets, each measured beside its yardstick in one run."""

import gc
import os
import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from statistics import median
from typing import NamedTuple

import psutil

ASSAY = [sys.executable, "-m", "assay"]


class Result(NamedTuple):
    what: str
    ours: float
    yardstick: float
    unit: str
    at_most: float
    """The target for ours over the yardstick."""


def corpus() -> Path:
    if not os.environ.get("ASSAY_SHARED"):
        sys.exit("Set ASSAY_SHARED to the folder that holds corpus/ and keys/.")
    return Path(os.environ["ASSAY_SHARED"], "corpus")


def side_by_side(contenders: list[Callable[[], object]], rounds: int) -> list[float]:
    """Each one's median seconds. They take turns, so that a busy moment slows all alike."""
    seconds: list[list[float]] = [[] for _ in contenders]
    for _ in range(rounds):
        for times, contender in zip(seconds, contenders, strict=True):
            gc.collect()  # Or one would pay for another's garbage.
            start = time.perf_counter()
            contender()
            times.append(time.perf_counter() - start)
    return [median(times) for times in seconds]


def command(*arguments: str) -> Callable[[], object]:
    return lambda: subprocess.run(arguments, check=True, capture_output=True)


class Usage(NamedTuple):
    seconds: float
    gigabytes: float
    """The most that a command and all of its children held at once."""


def usage(*arguments: str) -> Usage:
    start, peak = time.perf_counter(), 0
    process = psutil.Popen(list(arguments), stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    while process.poll() is None:
        with suppress(psutil.NoSuchProcess):
            peak = max(peak, sum(member.memory_info().rss for member in [process, *process.children(recursive=True)]))
        time.sleep(0.1)
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, arguments)
    return Usage(time.perf_counter() - start, peak / 1e9)
