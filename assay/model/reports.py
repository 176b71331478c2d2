"""A report: the one payload from which each of its forms is rendered."""

from datetime import datetime
from typing import Literal

from assay.model.briefs import Brief
from assay.model.sentences import Frozen

Form = Literal["note", "memo", "dispatch", "html", "infographic"]


class Approval(Frozen):
    who: str
    decided_at: datetime
    reason: str


class Report(Frozen):
    report_id: str
    """It stands for these very sentences. A report that says anything else has another."""
    status: Literal["draft", "approved", "rejected"]
    decision: Approval | None
    author: str
    made_at: datetime
    brief: Brief
