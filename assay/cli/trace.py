"""`assay audit trace` and `assay audit verify`."""

from collections.abc import Callable

COMMANDS: list[Callable[..., None]] = []
