"""The pages that may answer a question, read into pieces."""

import re
from collections import defaultdict
from collections.abc import Iterator

from tantivy import Query

from assay.model.locator import Passage
from assay.research.ask.passages.pieces import Piece, Turn, pieces
from assay.research.ask.passages.question import Question
from assay.research.ask.passages.terms import Term
from assay.search import index, lexical
from assay.search.index import Page, PageKey
from assay.search.searcher import Searcher
from assay.search.shelf import Shelved, pages_of
from assay.store.snapshot import Row

_PAGES, _PAGES_TO_COUNT, _RECORDS = 14, 60, 2
_UNPAGED = ("call", "label", "trial record", "paper")


def documents_for(searcher: Searcher, question: Question) -> list[Shelved]:
    """What is asked of a company is answered from its own documents, and never from a rival's."""
    shelved = searcher.shelf.documents
    if not question.of("company"):
        return list(shelved.values())
    return [shelved[text_id] for text_id in sorted(set[str]().union(*(term.documents for term in question.subjects)))]


def gather(searcher: Searcher, question: Question, hits: list[Row]) -> list[Piece]:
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
        for piece in _read(searcher, searcher.shelf.documents[text_id], numbers)
    ]


def _pages(searcher: Searcher, question: Question, documents: list[Shelved]) -> Iterator[Page]:
    def anywhere(term: Term) -> Query:
        return index.any_of([*map(index.phrase, term.spellings), index.among("text_id", term.documents)])

    def one(term: Term) -> Query:
        # A rare spelling must not outweigh the usual one.
        usual = min(map(searcher.pages.rarity, term.spellings))
        each = [
            Query.boost_query(
                index.phrase(spelling), credit**2 * (usual / searcher.pages.rarity(spelling)) ** 0.7 / len(spelling)
            )
            for spelling, credit in term.spellings.items()
        ]
        return Query.boost_query(Query.disjunction_max_query(each, 0.1), 0.3 if term.is_slight else 1)

    sought = [one(term) for term in question.terms if term.role != "company"]
    query = index.any_of([*sought, Query.const_score_query(Query.all_query(), 0.01)])
    named = [anywhere(term) for term in question.of("deal", "drug", "trial", "name")]
    own = set[str]().union(*(term.documents for term in question.of("deal", "drug", "trial")))
    # A record names its sponsor and drugs on its first page, and its results on others.
    covers = index.among("page", [str(PageKey(d.text_id, 1)) for d in documents if d.kind == "trial record"])
    if drugs := list(map(anywhere, question.of("drug"))):
        records = searcher.pages.best(index.within(query, [covers, *drugs]), _RECORDS)
        own |= {searcher.pages.read(address).key.text_id for _, address in records}
    newest = sorted((d for d in documents if d.published), key=lambda d: str(d.published))[-3:]
    for among, limits in (
        (documents, named),
        (lexical.Fits(question.route, documents).favoured(), named),
        (newest if question.of("company") else [], named),
        ([document for document in documents if document.text_id in own and not document.superseded], []),
    ):
        wanted = index.within(query, [pages_of(among), *limits])
        found = searcher.pages.best(wanted, _PAGES_TO_COUNT if question.counted else _PAGES) if among else []
        pages = [searcher.pages.read(address) for _, address in found]
        yield from sorted(pages, key=lambda page: not _counts(page, question.counted))[:_PAGES]


def _counts(page: Page, things: Term | None) -> bool:
    """The page that counts the employees is seldom the one that mentions them most."""
    names = "|".join(re.escape(spelling[0].removesuffix("i")) for spelling in things.spellings) if things else ""
    return bool(names and re.search(rf"(?i)\d (?:[a-z-]+ ){{0,2}}(?:{names})", page.text))


def _read(searcher: Searcher, document: Shelved, numbers: set[int]) -> Iterator[Piece]:
    doc_id, is_paged = document.row["doc_id"], document.kind not in _UNPAGED
    turns = {n: turn for n in numbers if document.kind == "call" and (turn := searcher.turns.get(f"{doc_id}#p{n}"))}
    # A sentence may run over from the page before, or on to the next.
    near = {number + step for number in numbers for step in ((-1, 0, 1) if is_paged else (0,))}
    wanted = {1, *near, *(turn["question_page_no"] or 1 for turn in turns.values())}
    keys = [str(PageKey(document.text_id, number)) for number in wanted]
    found = (searcher.pages.read(address) for _, address in searcher.pages.best(index.among("page", keys), len(keys)))
    pages = {page.key.page_no: Passage(f"p{page.key.page_no}", page.printed_page, page.text) for page in found}
    texts = {number: page.text for number, page in pages.items()}
    own = {number: pages[number] for number in sorted(near & pages.keys())}
    for run in [own] if is_paged else [{number: page} for number, page in own.items()]:
        for piece in pieces(document, run):
            if (number := int(piece.page.part[1:])) in numbers:
                piece.cover = texts.get(1, "")
                if turn := turns.get(number):
                    asked = texts.get(turn["question_page_no"], "")
                    piece.turn = Turn(turn["speaker"], turn["role"], turn["affiliation"], asked)
                yield piece
