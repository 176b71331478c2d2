"""Rows as JSON, CSV or a table. Data goes to stdout, and everything else to stderr."""

import json
import re
import sys
from collections.abc import Callable, Iterable, Sequence
from typing import Any

import typer
from tabulate import tabulate

from assay.model.plain import plain
from assay.research.spreadsheets import write_csv
from assay.store.snapshot import Row


def warn(message: str, kind: str = "note") -> None:
    print(f"{kind}: {harmless(message)}", file=sys.stderr)


def print_rows(rows: list[Row], json: bool, csv: bool, table: Callable[[list[Row]], None]) -> None:
    if json and csv:
        raise typer.BadParameter("choose one of --json and --csv")
    (print_json if json else print_csv if csv else table)(rows)


def print_json(value: Any) -> None:
    print(json.dumps(plain(value), indent=2))


def print_csv(rows: list[Row]) -> None:
    write_csv(rows, sys.stdout)


def print_table(headers: Sequence[str], rows: Iterable[Sequence[object]], numeric: Iterable[str] = ()) -> None:
    cells = [[harmless("" if cell is None else str(cell)) for cell in row] for row in rows]
    align = ["right" if header in numeric else "left" for header in headers] if cells else None
    print(tabulate(cells, headers, disable_numparse=True, colalign=align))


def harmless(text: str) -> str:
    """Text from outside must not drive the terminal."""
    return re.sub(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]", " ", text)


def millions(dollars: float | None) -> str:
    return "?" if dollars is None else f"{dollars / 1e6:,.1f}"
