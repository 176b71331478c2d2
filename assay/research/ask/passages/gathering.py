"""The pages that may answer a question, read into pieces."""

from collections import defaultdict
from collections.abc import Iterator

from tantivy import Query

from assay.model.locator import Passage
from assay.research.ask.passages.pieces import Piece, Turn, pieces
from assay.research.ask.passages.question import Question, Term
from assay.search import index, lexical
from assay.search.index import Page, PageKey
from assay.search.searcher import Searcher
from assay.search.shelf import Shelved, pages_of
from assay.store.snapshot import Row, Snapshot

_PAGES = 14
_UNPAGED = ("call", "label", "trial record", "paper")
_TURNS = """
    SELECT turn.page_no, turn.speaker, turn.role, turn.affiliation, coalesce(question.text, '') AS asked
    FROM gold.call_turns AS turn LEFT JOIN (FROM gold.call_turns WHERE doc_id = $1) AS question
      ON question.page_no = turn.question_page_no
    WHERE turn.doc_id = $1
"""


def documents_for(searcher: Searcher, question: Question) -> list[Shelved]:
    """What is asked of a company is answered from its own documents, and never from a rival's."""
    shelved = searcher.shelf.documents
    if not question.of("company"):
        return list(shelved.values())
    return [shelved[text_id] for text_id in sorted(set[str]().union(*(term.documents for term in question.subjects)))]


def gather(snapshot: Snapshot, searcher: Searcher, question: Question, hits: list[Row]) -> list[Piece]:
    """Search's hits, and the pages that have the question's subjects and its words or their like."""
    documents = documents_for(searcher, question)
    text_ids = {document.row["doc_id"]: document.text_id for document in documents}
    keys = [PageKey(text_ids[hit["doc_id"]], hit["page_no"]) for hit in hits if hit["doc_id"] in text_ids]
    wanted = defaultdict(set)
    for key in (*keys, *(page.key for page in _pages(searcher, question, documents))):
        wanted[key.text_id].add(key.page_no)
    return [
        piece
        for text_id, numbers in sorted(wanted.items())
        for piece in _read(snapshot, searcher, searcher.shelf.documents[text_id], numbers)
    ]


def _pages(searcher: Searcher, question: Question, documents: list[Shelved]) -> Iterator[Page]:
    def anywhere(term: Term) -> Query:
        return index.any_of([*map(index.phrase, term.spellings), index.among("text_id", term.documents)])

    def one(term: Term) -> Query:
        each = [
            Query.boost_query(index.phrase(spelling), credit**4 / len(spelling))
            for spelling, credit in term.spellings.items()
        ]
        return Query.boost_query(Query.disjunction_max_query(each, 0.1), 0.3 if term.is_slight else 1)

    sought = [one(term) for term in question.terms if term.role != "company"]
    query = index.any_of([*sought, Query.const_score_query(Query.all_query(), 0.01)])
    named = [anywhere(term) for term in question.of("deal", "drug", "trial", "name")]
    own = set[str]().union(*(term.documents for term in question.of("deal", "drug", "trial")))
    newest = sorted((d for d in documents if d.published), key=lambda d: str(d.published))[-3:]
    for among, limits in (
        (documents, named),
        (lexical.Fits(question.route, documents).favoured(), named),
        (newest if question.of("company") else [], named),
        ([document for document in documents if document.text_id in own and not document.superseded], []),
    ):
        found = searcher.pages.best(index.within(query, [pages_of(among), *limits]), _PAGES) if among else []
        yield from (searcher.pages.read(address) for _, address in found)


def _read(snapshot: Snapshot, searcher: Searcher, document: Shelved, numbers: set[int]) -> Iterator[Piece]:
    # A sentence may run over from the page before, or on to the next.
    reach = (0,) if document.kind in _UNPAGED else (-1, 0, 1)
    keys = {str(PageKey(document.text_id, number + step)) for number in numbers for step in reach}
    keys.add(str(PageKey(document.text_id, 1)))
    found = (searcher.pages.read(address) for _, address in searcher.pages.best(index.among("page", keys), len(keys)))
    pages = {page.key.page_no: Passage(f"p{page.key.page_no}", page.printed_page, page.text) for page in found}
    turns = snapshot.rows(_TURNS, [document.row["doc_id"]]) if document.kind == "call" else []
    spoken = {row.pop("page_no"): Turn(**row) for row in turns}
    for run in [{number: pages[number]} for number in sorted(pages)] if document.kind in _UNPAGED else [pages]:
        for piece in pieces(document, run):
            if (number := int(piece.page.part[1:])) in numbers:
                piece.turn, piece.cover = spoken.get(number), pages[1].text if 1 in pages else ""
                yield piece
