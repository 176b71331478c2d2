"""`assay guard`: the SQL guard as a hook for coding agents."""

from collections.abc import Callable

COMMANDS: list[Callable[..., None]] = []
