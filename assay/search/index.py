"""The word index of every page. Like the texts it only grows, and a snapshot decides which of its pages can be seen."""

import math
from collections.abc import Collection, Iterable
from typing import NamedTuple

import duckdb
import tantivy
from tantivy import Occur, Query

from assay.evidence.stems import ANALYZER
from assay.model.errors import AssayError
from assay.model.progress import Reporter
from assay.search.statements import statements_on
from assay.search.words import Words
from assay.store import texts
from assay.store.home import Home

# Raise it when what is indexed changes. The next run builds a new index from the texts.
_VERSION = "1"
_LONGEST_FOLIO = 6
_HEAP_BYTES = 128 * 2**20


def _schema() -> tantivy.Schema:
    schema = tantivy.SchemaBuilder()
    for name in ("page", "text_id", "statement"):
        schema.add_text_field(name, stored=name != "text_id", tokenizer_name="raw", index_option="basic")
    schema.add_text_field("printed_page", stored=True, tokenizer_name="raw", index_option="basic")
    schema.add_text_field("text", stored=True, tokenizer_name="words")
    return schema.build()


SCHEMA = _schema()


class PageKey(NamedTuple):
    text_id: str
    page_no: int

    def __str__(self) -> str:
        return f"{self.text_id}#p{self.page_no}"


class Page(NamedTuple):
    key: PageKey
    printed_page: str | None
    text: str
    statements: list[str]


def _open(home: Home) -> tantivy.Index:
    index = tantivy.Index(SCHEMA, str(home.index / _VERSION))
    index.register_tokenizer("words", ANALYZER)
    return index


def missing(con: duckdb.DuckDBPyConnection, home: Home) -> list[str]:
    """The texts with pages that the index lacks, those that only --known-at reaches included."""
    wanted = con.execute("SELECT DISTINCT text_id FROM silver.documents WHERE page_count > 0 ORDER BY 1").fetchall()
    held = _open(home).searcher() if (home.index / _VERSION / "meta.json").exists() else None
    lacking = (text_id for (text_id,) in wanted if not (held and held.doc_freq("text_id", text_id)))
    return [text_id for text_id in lacking if texts.path_of(home, text_id).exists()]


def update(con: duckdb.DuckDBPyConnection, home: Home, reporter: Reporter) -> int:
    """Add the missing texts, all or none. Returns how many pages they had."""
    (home.index / _VERSION).mkdir(parents=True, exist_ok=True)
    index, added = _open(home), 0
    if wanted := missing(con, home):
        writer = index.writer(_HEAP_BYTES)
        for text_id in reporter.track("Indexing", wanted, len(wanted)):
            for part, printed_page, text in texts.pages(home, text_id):
                page = {"page": str(PageKey(text_id, int(part[1:]))), "text_id": text_id}
                # A label's page goes by its section's name, which its text need not repeat.
                said = [text, printed_page] if printed_page and len(printed_page) > _LONGEST_FOLIO else [text]
                extra = {"printed_page": [printed_page] if printed_page else [], "statement": statements_on(text)}
                writer.add_document(tantivy.Document(**page, **extra, text=said))
                added += 1
        writer.commit()
        writer.wait_merging_threads()
    return added


class Pages:
    """The index, as it was when it was opened."""

    def __init__(self, home: Home) -> None:
        if not (home.index / _VERSION / "meta.json").exists():
            raise AssayError("the search index is missing. `assay refresh` builds it")
        self._searcher = _open(home).searcher()

    def __len__(self) -> int:
        return self._searcher.num_docs

    def frequency(self, word: str, field: str = "text") -> int:
        return self._searcher.doc_freq(field, word)

    def rarity(self, spelling: Words) -> float:
        """The inverse document frequency of its rarest word."""
        return math.log(2 + len(self) / (1 + min(map(self.frequency, spelling))))

    def count(self, query: Query) -> int:
        return int(self._searcher.search(query, 1).count)  # type: ignore[attr-defined]  # tantivy's stubs omit it

    def best(self, query: Query, limit: int) -> list[tuple[float, tantivy.DocAddress]]:
        return self._searcher.search(query, limit, count=False).hits

    def sample(self, count: int) -> list[Page]:
        return [self.read(address) for _, address in self.best(Query.all_query(), count)]

    def read(self, address: tantivy.DocAddress) -> Page:
        stored = self._searcher.doc(address)
        text_id, _, page_no = stored["page"][0].partition("#p")
        key = PageKey(text_id, int(page_no))
        return Page(key, stored.get_first("printed_page"), stored["text"][0], stored["statement"])

    def of(self, text_id: str) -> list[Page]:
        found = self.best(among("text_id", [text_id]), self.frequency(text_id, "text_id") or 1)
        return [self.read(address) for _, address in found]


def phrase(spelling: Words) -> Query:
    if len(spelling) == 1:
        return Query.term_query(SCHEMA, "text", spelling[0], "freq")
    return Query.phrase_query(SCHEMA, "text", list(spelling))


def among(field: str, values: Collection[str]) -> Query:
    return Query.term_set_query(SCHEMA, field, list(values))


def any_of(queries: Iterable[Query]) -> Query:
    return Query.boolean_query([(Occur.Should, query) for query in queries])


def within(query: Query, limits: Iterable[Query]) -> Query:
    """The same scores, for the pages that meet every limit."""
    required = [(Occur.Must, Query.const_score_query(limit, 0.0)) for limit in limits]
    return Query.boolean_query([(Occur.Must, query), *required]) if required else query
