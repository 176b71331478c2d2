"""`assay review`."""


def review() -> None:
    """Placeholder."""
