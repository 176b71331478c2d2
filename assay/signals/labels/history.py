"""The table of label changes: each version against the one held before it."""

from itertools import pairwise
from typing import Any

import pandas as pd

from assay.model.derived import LabelChange
from assay.signals.labels.changes import changes
from assay.signals.labels.text import Label
from assay.signals.timelines import records


def label_changes(versions: pd.DataFrame, sections: pd.DataFrame) -> pd.DataFrame:
    of_document = dict(list(sections.groupby("doc_id")))

    def label(version: dict[str, Any]) -> Label:
        rows = records(of_document.get(version["doc_id"], sections[:0]))
        return Label.of(version, rows, {row["page_no"]: row["text"] for row in rows if not row["depth"]})

    rows = [
        LabelChange(
            set_id=set_id,
            old_version=old["version"],
            new_version=new["version"],
            old_doc_id=old["doc_id"],
            new_doc_id=new["doc_id"],
            valid_from=new["valid_from"],
            **change.described(),
        ).as_row()
        for set_id, history in versions.sort_values("version").groupby("set_id")
        for old, new in pairwise(records(history))
        for change in changes(label(old), label(new))
    ]
    return pd.DataFrame(rows, columns=list(LabelChange.model_fields))
