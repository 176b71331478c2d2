"""Theses: files that a person edits, the versions kept of them, and what has befallen their claims."""

from assay.research.theses.appraisal import flags
from assay.research.theses.status import brief, history, listing, of_company
from assay.research.theses.versions import pick_up, save

__all__ = ["brief", "flags", "history", "listing", "of_company", "pick_up", "save"]
