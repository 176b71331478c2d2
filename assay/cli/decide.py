"""`assay decide`."""


def decide() -> None:
    """Placeholder."""
