"""The documents that a model may be asked about, and what the judge needs of the store."""

import re
from collections.abc import Iterable, Sequence
from typing import Any

import pandas as pd

from assay.evidence.lookup import find_company
from assay.model.errors import AssayError
from assay.model.extraction import Kind
from assay.model.locator import FILE_ID_LENGTH
from assay.parsers import pdf
from assay.signals.proposals import SOURCES
from assay.signals.proposals.judging import NAMING, Case, Judge, cases_of
from assay.signals.proposals.source import Source
from assay.signals.timelines import rows_of
from assay.store import bronze, texts
from assay.store.derivation import standing
from assay.store.snapshot import Snapshot

NEWEST = 20
"""How many of a company's documents are looked through for each kind."""

_DOC_ID = re.compile(rf"[0-9a-f]{{{FILE_ID_LENGTH}}}(?:-\d+)?")


class Documents:
    """It reads the views that the pipeline reads, so that both judge alike."""

    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot
        self._sources: dict[str, Source] = {}

    def named(self, name: str) -> list[Any]:
        """A document with its exhibits, or a company's documents, newest first."""
        if not is_doc_id(name := name.strip()):
            key = find_company(self._snapshot, name)["company_key"]
            return rows_of(self._frame(f"FROM {SOURCES} WHERE company_key = ? ORDER BY valid_from DESC, doc_id", key))
        query = f"FROM {SOURCES} WHERE $1 IN (doc_id, split_part(doc_id, '-', 1)) ORDER BY len(doc_id), doc_id"
        if found := rows_of(self._frame(query, name.lower())):
            return found
        for held in self._snapshot.rows("SELECT kind FROM gold.documents WHERE doc_id = ?", [name.lower()]):
            raise AssayError(f"{name} is of the kind {held['kind']}, which only its parser reads")
        raise AssayError(f"no document {name} is in this store")

    def source(self, document: Any) -> Source:
        if document.doc_id not in self._sources:
            pages = {int(page.part[1:]): page for page in texts.pages(self._snapshot.home, document.text_id)}
            self._sources[document.doc_id] = Source(document, pages)
        return self._sources[document.doc_id]

    def judge(self) -> Judge:
        return Judge(*(self._frame(f"FROM {standing(relation)}") for relation in NAMING))

    def cases(self, doc_id: str) -> list[Case]:
        return cases_of(self._frame("FROM staging.stg_proposals WHERE doc_id = ?", doc_id))

    def picture(self, doc_id: str, page_no: int) -> bytes:
        [file] = self._snapshot.rows("SELECT sha256 FROM gold.documents WHERE doc_id = ?", [doc_id])
        return pdf.picture(bronze.get(self._snapshot.home, file["sha256"]), page_no)

    def _frame(self, query: str, *parameters: str) -> pd.DataFrame:
        # Only `rows` tells that an earlier release published the store.
        self._snapshot.rows(f"DESCRIBE {query}", parameters)
        return self._snapshot.con.execute(query, list(parameters)).df()


def is_doc_id(name: str) -> bool:
    return bool(_DOC_ID.fullmatch(name.strip().lower()))


def fitting(kind: Kind, documents: Iterable[Any]) -> Sequence[Any]:
    """Those from which that kind can be admitted."""
    tests = {
        "triples": lambda document: True,
        "deals": lambda document: document.deal_id,
        "results": lambda document: document.reports_results,
        "figures": lambda document: document.is_pdf and document.reports_results,
    }
    return list(filter(tests[kind], documents))
