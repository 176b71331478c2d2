"""Which documents only a local model may see."""

import re
from collections.abc import Iterable

from assay.model.errors import Unreadable
from assay.model.locator import FILE_ID_LENGTH
from assay.model.metadata import Entry
from assay.parsers import decision, negative, work
from assay.store import bronze
from assay.store.home import Home

_FILE_ID = f"[0-9a-f]{{{FILE_ID_LENGTH}}}"
# A file, a document inside it, or a place in either.
_DOC_ID = re.compile(rf"({_FILE_ID})(?:-\d+)?(?:#\S+)?")
_QUOTING = {work.PARSER.name, decision.PARSER.name, negative.PARSER.name}


def confidential(home: Home, doc_ids: Iterable[str]) -> set[str]:
    """By the ledger as it is now, whatever moment is being read. What the ledger does not know is confidential."""
    latest = {entries[-1].file_id: entries[-1] for entries in bronze.ledger(home).values()}

    def is_marked(entry: Entry) -> bool:
        if entry.metadata.confidential or entry.parser not in _QUOTING:
            return bool(entry.metadata.confidential)
        # A thesis, a memo or an extraction repeats the documents that it cites, which are all older than it.
        try:
            cited = re.findall(rf"\b{_FILE_ID}\b", bronze.get(home, entry.sha256).decode(errors="replace"))
        except Unreadable:
            return True
        return any(is_marked(latest[file_id]) for file_id in latest.keys() & cited)

    def is_cleared(doc_id: str) -> bool:
        named = _DOC_ID.fullmatch(doc_id)
        return bool(named and named[1] in latest and not is_marked(latest[named[1]]))

    return {doc_id for doc_id in doc_ids if not is_cleared(doc_id)}


def marked_files(home: Home) -> list[Entry]:
    return [entries[-1] for entries in bronze.ledger(home).values() if entries[-1].metadata.confidential]
