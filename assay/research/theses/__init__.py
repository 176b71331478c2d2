"""Theses: files that a person edits, the versions kept of them, and what has befallen their claims."""

from assay.research.theses.versions import save

__all__ = ["save"]
