"""A run's progress on stderr: a bar in a terminal, and a line for each stage in a log."""

import io
import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stderr

from rich.console import Console
from rich.progress import BarColumn, Progress, TextColumn, TimeElapsedColumn

from assay.model.progress import Reporter
from assay.store.faults import is_full_disk


class _Bar(Reporter):
    def __init__(self, bar: Progress) -> None:
        self._bar, self._stage = bar, "Starting"
        self._task = bar.add_task(self._stage, total=None, count="")

    def progress(self, stage: str, done: int = 0, total: int | None = None) -> None:
        if stage != self._stage:
            self._bar.remove_task(self._task)
            self._stage, self._task = stage, self._bar.add_task(stage, total=total, count="")
            if self._bar.disable:
                self._bar.console.print(f"{stage} ({total})" if total else stage, markup=False)
        self._bar.update(self._task, completed=done, count=f"{done}/{total}" if total else "")


@contextmanager
def progress_bar() -> Iterator[Reporter]:
    console = Console(file=sys.stderr)
    columns = [
        TextColumn("{task.description}", markup=False),
        BarColumn(),
        TextColumn("{task.fields[count]}"),
        TimeElapsedColumn(),
    ]
    bar = Progress(*columns, console=console, transient=True, redirect_stderr=False, disable=not console.is_terminal)
    with _asides_held_back(), bar:
        yield _Bar(bar)


@contextmanager
def _asides_held_back() -> Iterator[None]:
    """What libraries print comes after the bar. On a full disk it is each SQL statement that Dagster could not run."""
    asides = io.StringIO()
    try:
        with redirect_stderr(asides):
            yield
    finally:
        if not ((error := sys.exception()) and is_full_disk(error)):
            sys.stderr.write(asides.getvalue())
