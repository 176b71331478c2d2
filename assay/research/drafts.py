"""Whether a kept report is still a draft. A person decides that in the one queue."""

from assay.model.briefs import Brief
from assay.model.reports import Approval, Report
from assay.model.works import Work
from assay.store.rulings import Rulings

_ID_LENGTH = 10


def id_of(work: Work) -> str:
    return work.doc_id[:_ID_LENGTH]


def as_report(work: Work, brief: Brief, rulings: Rulings) -> Report:
    decision = next(reversed(rulings.decisions.get(id_of(work), [])), None)
    return Report(
        report_id=id_of(work),
        status="draft" if not decision else "approved" if decision.action == "accept" else "rejected",
        decision=decision and Approval(**decision.model_dump(include=set(Approval.model_fields))),
        author=work.author,
        made_at=work.made_at,
        brief=brief,
    )
