"""The search index."""

import dagster as dg

from assay.model.progress import Reporter
from assay.search import index

from ..resources import Store
from .describe import listing

_COLUMNS = {
    "page": "The page's text id and number.",
    "printed_page": "The number that the page prints.",
    "statement": "The primary financial statement that it holds, if any.",
    "text": "Its words.",
}


@dg.asset(deps=["documents"], group_name="search", kinds={"file"})
def search_index(store: Store, reporter: dg.ResourceParam[Reporter]) -> dg.MaterializeResult[None]:
    """The words of every page, for BM25. It takes new documents only, and a snapshot decides which can be seen."""
    added = index.update(store.con, store.home, reporter)
    pages = index.Pages(store.home)
    rows = ([p.key, p.printed_page, ", ".join(p.statements), p.text] for p in pages.sample(5))
    return dg.MaterializeResult(metadata=listing(_COLUMNS, len(pages), rows) | {"indexed": added})
