"""A run's progress on stderr: a bar in a terminal, and a line for each stage in a log."""

from collections.abc import Iterator
from contextlib import contextmanager

from rich.console import Console
from rich.progress import BarColumn, Progress, TextColumn, TimeElapsedColumn

from assay.model.progress import Reporter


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
    console = Console(stderr=True)
    columns = [
        TextColumn("{task.description}", markup=False),
        BarColumn(),
        TextColumn("{task.fields[count]}"),
        TimeElapsedColumn(),
    ]
    with Progress(*columns, console=console, transient=True, disable=not console.is_terminal) as bar:
        yield _Bar(bar)
