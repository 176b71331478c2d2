"""Run every benchmark, or those named: `python -m benchmarks parsing`."""

import compileall
import sys

from tabulate import tabulate

import assay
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

# As in an install, and like the yardsticks, even where Python is told to write no bytecode.
compileall.compile_dir(assay.__path__[0], quiet=1)
rows = []
for name in sys.argv[1:] or BENCHMARKS:
    for result in BENCHMARKS[name]():
        ratio = result.ours / result.yardstick
        measured = [f"{value:,.4g} {result.unit}" for value in (result.ours, result.yardstick)]
        verdict = "met" if ratio <= result.at_most else "MISSED"
        rows.append([result.what, *measured, f"{ratio:.2f}", f"{result.at_most:.2f}", verdict])
        # Some take half an hour, and one that fails should not lose the figures before it.
        print(*rows[-1], sep=" | ", file=sys.stderr)
print(tabulate(rows, ["Measure", "Assay", "Yardstick", "Ratio", "At most", ""], "github", disable_numparse=True))
sys.exit(any(row[-1] != "met" for row in rows))
