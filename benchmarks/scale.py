"""A tenth of the reference size against all of it, and against all of it with ten times the facts."""

import json
import shutil
import subprocess
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import assay
from assay.demo import write_demo
from assay.demo.universe import Company, DemoFile
from assay.store.home import Home, write_file
from assay.watch.inbox import SETTLE_SECONDS
from benchmarks import ASSAY, Result, Usage, command, sector, side_by_side, usage

_REFERENCE = {"documents": 7_000, "pages": 80_000, "facts": 120_000}
_EARLIER = ("--as-of", "2025-06-30")


def run() -> Iterator[Result]:
    companies = sector.companies(sector.REFERENCE)
    with TemporaryDirectory() as folder:
        one, tenth, whole, deep = (Home(Path(folder, name)) for name in ("one", "tenth", "whole", "deep"))
        few = companies[: len(companies) // 10]
        fixed = _import(one, sector.files(companies[:1])).seconds
        small, large = _import(tenth, sector.files(few)), _import(whole, sector.files(companies), _REFERENCE)
        yield Result("Build, against ten builds of a tenth", large.seconds, 10 * small.seconds, "s", 1)
        yield Result(
            "The same, less a build of one company", large.seconds - fixed, 10 * (small.seconds - fixed), "s", 1
        )
        yield Result("Its peak memory", large.gigabytes, 4, "GB", 1)

        small = _import(_copy(tenth, Home(Path(folder, "deep tenth"))), sector.early_years(few))
        large = _import(_copy(whole, deep), sector.early_years(companies), _REFERENCE | {"facts": 1_200_000})
        yield Result("Adding nine times the facts, against ten tenths", large.seconds, 10 * small.seconds, "s", 1)
        yield Result("Its peak memory", large.gigabytes, 4, "GB", 1)

        stores = tenth, whole, deep
        yield from _compared("Refresh with one new filing", [_refresh(home, companies) for home in stores], rounds=3)
        with assay.open(tenth.root, _EARLIER[1]) as reader:
            page = reader.explain(companies[0].ticker, "liquidity")["operands"][0]["locator"]
        for verb in ["screen"], ["screen", "--limit", "50"], ["explain", companies[0].ticker], ["page", page]:
            for dated in (), _EARLIER:
                commands = [command(*ASSAY, *verb, *dated, "--home", str(home.root)) for home in stores]
                named = " ".join([*(verb if verb[0] == "screen" else verb[:1]), *dated[:1]])
                yield from _compared(f"`{named}`", commands, rounds=7)


def _copy(home: Home, to: Home) -> Home:
    shutil.copytree(home.root, to.root)
    return to


def _import(home: Home, files: Iterable[DemoFile], size: dict[str, int] | None = None) -> Usage:
    used = usage(*ASSAY, "import", "--catalog", str(write_demo(home, files)), "--home", str(home.root))
    with assay.open(home.root) as reader:
        [held] = reader.sql(
            """SELECT count(*) AS documents, sum(page_count) AS pages, (SELECT count(*) FROM gold.facts) AS facts
               FROM gold.documents"""
        )
    sizes = {part.name: _megabytes(part) for part in (home.bronze, home.texts, home.index, home.snapshot.parent)}
    print(f"{home.root.name}: {held}, {used}, megabytes {sizes}", file=sys.stderr)
    if size and any(held[name] < 0.97 * wanted for name, wanted in size.items()):
        sys.exit(f"The store is smaller than {size}.")
    return used


def _megabytes(folder: Path) -> int:
    return round(sum(path.stat().st_size for path in folder.rglob("*")) / 1e6)


def _refresh(home: Home, companies: list[Company]) -> Callable[[], object]:
    filings = map(sector.next_report, companies)

    def deliver() -> None:
        filing = next(filings)
        write_file(home.inbox / Path(filing.name).name, filing.text.encode())

    def with_a_filing() -> None:
        done = subprocess.run([*ASSAY, "refresh", "--json", "--home", home.root], check=True, capture_output=True)
        outcome = json.loads(done.stdout)
        if not (outcome["imported"] == 1 and outcome["published"] and outcome["findings"]):
            sys.exit(f"The refresh did not publish its one filing: {outcome}")
        deliver()

    # Each is delivered a turn ahead, as a refresh would wait for a file that is only just written.
    deliver()
    time.sleep(SETTLE_SECONDS)
    return with_a_filing


def _compared(what: str, contenders: list[Callable[[], object]], rounds: int) -> Iterator[Result]:
    tenth, whole, deep = side_by_side(contenders, rounds)
    yield Result(f"{what}, against a tenth", whole, tenth, "s", 1.5)
    yield Result("The same, with ten times the facts", deep, tenth, "s", 1.5)
