"""`assay extract`."""


def extract() -> None:
    """Placeholder."""
