"""Failures that a person can act on. Anything else that is raised is a bug."""


class AssayError(Exception):
    """Assay refused, and the message says why."""


class Unreadable(AssayError):
    """A file cannot be read as any supported format."""


class Unverified(AssayError):
    """A value is not what its source says."""


class Outdated(AssayError):
    """An earlier release published the snapshot, which lacks a table or a view."""
