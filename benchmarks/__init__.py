"""Speed and memory targets, each measured beside its yardstick in one run."""

import os
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from statistics import median
from typing import NamedTuple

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
            start = time.perf_counter()
            contender()
            times.append(time.perf_counter() - start)
    return [median(times) for times in seconds]


def command(*arguments: str) -> Callable[[], object]:
    return lambda: subprocess.run(arguments, check=True, capture_output=True)
