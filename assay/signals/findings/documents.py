"""A new document is news in itself, and its form says how much."""

import re
from collections.abc import Iterator
from typing import Any

import pandas as pd

from assay.signals.findings import Detector
from assay.signals.timelines import rows_of

_ROUTINE = 0.15
_FORMS = {
    r"SC (TO-T|14D9|13E3).*": ("a takeover filing", 0.85),
    r"(DEF|PRE)M14[AC]": ("a merger proxy", 0.85),
    r"(25|15)(-.*)?": ("a delisting or deregistration", 0.7),
    r"NT .*": ("notice of a late report", 0.6),
    r"(10-[KQ]|[24]0-F)/A": ("an amended report", 0.35),
    r"10-KT?|[24]0-F": ("the annual report", 0.3),
    r"10-QT?": ("the quarterly report", 0.25),
    r"CALL": ("a transcript", 0.25),
}
_EVENTS = {
    "1.01": ("a material agreement", 0.4),
    "1.02": ("the end of a material agreement", 0.5),
    "1.03": ("bankruptcy", 1.0),
    "2.01": ("a completed acquisition or disposal", 0.5),
    "2.02": ("results", 0.25),
    "2.03": ("new debt", 0.35),
    "2.04": ("a default", 0.8),
    "2.05": ("restructuring", 0.55),
    "2.06": ("an impairment", 0.5),
    "3.01": ("a listing warning", 0.6),
    "3.02": ("an unregistered sale of shares", 0.4),
    "4.01": ("a change of auditor", 0.5),
    "4.02": ("earlier financial statements are unreliable", 0.9),
    "5.01": ("a change in control", 0.8),
    "5.02": ("a change of directors or officers", 0.3),
}


def new_documents(documents: pd.DataFrame) -> Iterator[dict[str, Any]]:
    """Each filing or call once, however many files it came in, ranked by its form and by an 8-K's items."""
    for document in rows_of(documents):
        form = document.form or "document"
        meanings = [meaning for pattern, meaning in _FORMS.items() if re.fullmatch(pattern, form)]
        meanings += [_EVENTS[item] for item in (document.items or "").split(",") if item in _EVENTS]
        meanings.sort(key=lambda meaning: -meaning[1])
        period = f" for {document.fiscal_period}" if document.fiscal_period and not form.startswith("8-K") else ""
        what = f"{form.replace('CALL', 'call')}{period}{': ' * bool(meanings)}{', '.join(what for what, _ in meanings)}"
        undated = document.date_basis == "imported"
        yield {
            "about": (document.company_key, document.accession or document.doc_id),
            "company_key": document.company_key,
            "doc_id": document.doc_id,
            "kind": "new_document",
            "summary": f"Imported an undated {what}." if undated else f"New {what}.",
            "locator": document.locator,
            "materiality": meanings[0][1] if meanings and not undated else _ROUTINE,
            "claim_class": "synthetic" if document.synthetic else "verified",
            "valid_from": document.valid_from,
        }


DETECTOR = Detector("documents", ["staging.stg_documents"], new_documents, by="doc_id")
