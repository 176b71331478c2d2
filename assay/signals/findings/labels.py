"""New labels, and clinical changes to those already held."""

from collections.abc import Iterator
from typing import Any

import pandas as pd

from assay.model import loinc
from assay.model.sentences import Source
from assay.signals.findings import Detector
from assay.signals.timelines import records

_FIRST_VERSION = 0.1
# The smallest change keeps this share of its section's weight, since one word can be a new contraindication.
_SMALLEST_CHANGE = 0.8
_LARGE_CHANGE_WORDS = 60
# A repackager copies, often late, what the holder has already published.
_REPACKAGED = 0.5

Row = dict[str, Any]


def _find(versions: pd.DataFrame, changes: pd.DataFrame) -> Iterator[Row]:
    """The first version held of each drug label, and each section whose clinical text has changed since."""
    for first in records(versions.sort_values("version").drop_duplicates("set_id")):
        yield _of_label(first) | {
            "about": [first["set_id"]],
            "kind": "new_document",
            "summary": f"{_title(first)} is the first version held of this label.",
            "locator": f"{first['doc_id']}#p1" if first["page_count"] else None,
            "materiality": _FIRST_VERSION,
        }
    labels = {label["doc_id"]: label for label in records(versions)}
    for change in records(changes[changes.clinical]):
        label = labels[change["new_doc_id"]]
        # What is no longer there can only be cited where it was.
        cited = "before_" if change["change"] == "removed" else ""
        yield _of_label(label) | {
            "about": [change["set_id"], change["new_version"], change["loinc"]],
            "kind": "label_change",
            "summary": f"{_title(label)}: {_what_happened(change)}.",
            "before": change["before_quote"] or ("No such section" if change["change"] == "added" else "Not stated"),
            "after": change["quote"] or ("No such section" if cited else "No longer stated"),
            # The summary names a section by its number.
            "workings": [Source(locator=place) for place in (change["before_locator"], change["locator"]) if place],
            "before_locator": change["before_locator"],
            "before_quote": change["before_quote"],
            "locator": change[f"{cited}locator"],
            "quote": change[f"{cited}quote"],
            "materiality": _materiality(change, label),
        }


def _of_label(label: Row) -> Row:
    return {name: label[name] for name in ("company_key", "set_id", "doc_id", "valid_from", "claim_class")} | {
        "drug": label["brand"] or label["generic"]
    }


def _title(label: Row) -> str:
    repackager = f" (repackaged by {label['labeler'] or 'an unnamed firm'})" * (label["role"] == "repackager")
    return f"{label['brand'] or label['generic'] or label['set_id']} label v{label['version']}{repackager}"


def _what_happened(change: Row) -> str:
    if change["change"] != "reworded":
        return f"{change['section']} {change['change']} since v{change['old_version']}"
    where = f", most in {change['subsection']}" if change["subsection"] else ""
    return f"{change['section']} changed since v{change['old_version']}{where}"


def _materiality(change: Row, label: Row) -> float:
    size = min(1, (change["words_added"] + change["words_removed"]) / _LARGE_CHANGE_WORDS)
    weight = loinc.kind_of(change["loinc"]).weight * (_REPACKAGED if label["role"] == "repackager" else 1)
    return float(round(weight * (_SMALLEST_CHANGE + (1 - _SMALLEST_CHANGE) * size), 2))


DETECTOR = Detector("labels", ["silver.label_versions", "silver.label_changes"], _find, by="set_id")
