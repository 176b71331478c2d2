"""Which documents only a local model may see."""

from collections.abc import Iterable

from assay.model.locator import FILE_ID_LENGTH
from assay.store import bronze
from assay.store.home import Home


def confidential(home: Home, doc_ids: Iterable[str]) -> set[str]:
    """By the ledger as it is now, whatever moment is being read. What the ledger does not know is confidential."""
    cleared = {entries[-1].file_id for entries in bronze.ledger(home).values() if not entries[-1].metadata.confidential}
    return {doc_id for doc_id in doc_ids if doc_id[:FILE_ID_LENGTH] not in cleared}
