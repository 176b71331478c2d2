"""A person's word on a proposal: a figure's value needs it, and any other can be rejected."""

import json
import re
from contextlib import suppress

from assay.model.decisions import Decision
from assay.model.errors import AssayError, Outdated
from assay.model.extraction import SaidFigure
from assay.research.extraction.documents import Documents
from assay.store.snapshot import Row, Snapshot

_NUMBER = re.compile(r"[-−–]?\d+(?:\.\d+)?")


def proposal(snapshot: Snapshot, proposal_id: str) -> Row | None:
    with suppress(Outdated):
        return next(iter(snapshot.rows("FROM staging.stg_proposals WHERE proposal_id = ?", [proposal_id])), None)
    return None


def picture(snapshot: Snapshot, proposal_id: str) -> bytes:
    """The page as the model saw it."""
    if not (found := proposal(snapshot, proposal_id)) or found["kind"] != "figures":
        raise AssayError(f"{proposal_id} is no value from a figure. `assay audit` lists those that wait")
    return Documents(snapshot).picture(found["doc_id"], found["page_no"])


def settled(snapshot: Snapshot, found: Row, asked: Decision) -> Decision:
    """The decision, with all that it vouches for. The value then cites it, since no page prints that number."""
    if asked.action == "reject":
        return asked
    if found["kind"] != "figures" or asked.action == "release":
        can = "accept, correct or reject" if found["kind"] == "figures" else "only reject"
        raise AssayError(f"cannot {asked.action} {asked.target}, which a model proposed. You can {can} it")
    if unknown := asked.fields.keys() - SaidFigure.model_fields.keys():
        raise AssayError(f"a figure's value has no {min(unknown)}. It has {', '.join(SaidFigure.model_fields)}")
    said = json.loads(found["settled"] or found["said"]) | asked.fields
    if asked.value:
        # A bare number keeps the unit.
        is_bare = _NUMBER.fullmatch(asked.value)
        said["printed"] = _NUMBER.sub(asked.value, said.get("printed", ""), count=1) if is_bare else asked.value
    said["page"] = f"{found['doc_id']}#p{found['page_no']}"

    documents = Documents(snapshot)
    source = documents.source(documents.named(found["doc_id"])[0])
    cases = documents.cases(found["doc_id"])
    others = [case for case in cases if case.proposal_id != asked.target]
    tried = [case._replace(action=asked.action, settled=json.dumps(said)) for case in cases if case not in others]
    for verdict in documents.judge().verdicts(source, others + tried):
        if verdict.proposal_id == asked.target and verdict.status != "admitted":
            raise AssayError(f"{asked.target} would stay out: {verdict.reason or 'it is known'}. Nothing was recorded")
    return asked.model_copy(update={"figure": said})
