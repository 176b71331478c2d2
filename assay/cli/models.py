"""`assay models`."""


def models() -> None:
    """Placeholder."""
