"""`assay ask`."""


def ask() -> None:
    """Placeholder."""
