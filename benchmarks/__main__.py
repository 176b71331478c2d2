"""Run every benchmark, or those named: `python -m benchmarks parsing`."""

import sys

from tabulate import tabulate

from benchmarks import drift, onboarding, parsing, scale, searching, store, workbench

BENCHMARKS = {
    "parsing": parsing.run,
    "store": store.run,
    "onboarding": onboarding.run,
    "searching": searching.run,
    "drift": drift.run,
    "workbench": workbench.run,
    "scale": scale.run,
}

rows = [
    [
        result.what,
        f"{result.ours:,.4g} {result.unit}",
        f"{result.yardstick:,.4g} {result.unit}",
        f"{result.ours / result.yardstick:.2f}",
        f"{result.at_most:.2f}",
        "met" if result.ours / result.yardstick <= result.at_most else "MISSED",
    ]
    for name in sys.argv[1:] or BENCHMARKS
    for result in BENCHMARKS[name]()
]
print(tabulate(rows, ["Measure", "Assay", "Yardstick", "Ratio", "At most", ""], "github", disable_numparse=True))
sys.exit(any(row[-1] != "met" for row in rows))
