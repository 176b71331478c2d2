"""Search at 80,000 pages, beside SQLite's FTS5 on the same pages and questions."""

import math
import re
import sqlite3
import time
from collections.abc import Callable, Iterator
from datetime import date
from itertools import cycle, islice
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import assay
from assay.evidence import registry as identities
from assay.model.locator import Passage
from assay.model.metadata import Metadata
from assay.model.parsed import Document, File, Identity
from assay.model.progress import Reporter
from assay.model.table import Record
from assay.model.time import now
from assay.parsers import registry
from assay.parsers.content import Content
from assay.parsers.draft import Source
from assay.platform.dbt_project import DbtProject
from assay.platform.resources import Store
from assay.search import index
from assay.search.evals import golden
from assay.store import texts, warehouse
from assay.store.history import transaction, write_history
from assay.store.home import Home
from benchmarks import ASSAY, Result, command, corpus, side_by_side

_PAGES, _DOCUMENTS, _COMPANIES = 80_000, 6_667, 700
_WITH_MODELS = 5
_BEST_TEN = "SELECT rowid, snippet(pages, 0, '', '', '', 60) FROM pages WHERE pages MATCH ? ORDER BY rank LIMIT 10"


def _real_pages() -> list[str]:
    contents = (Content(path.read_bytes()) for path in sorted(corpus().glob("sec/filings/*/*_10-[KQ]_*.htm")))
    drafts = (registry.parse(registry.recognise(c), Source(c, "0" * 16, Metadata(), date.today())) for c in contents)
    return [passage.text for [draft] in drafts for passage in draft.passages if passage.part[0] == "p"]


def _build(home: Home, pages: list[str]) -> None:
    """The pages belong to companies that no question names, so every search ranks all of them."""
    DbtProject.of(home)
    rows: dict[type[Record], list[Record]] = {File: [], Document: [], Identity: []}
    size = math.ceil(_PAGES / _DOCUMENTS)
    for number, start in enumerate(range(0, len(pages), size)):
        doc_id, ticker, day = f"{number:016x}", f"ZZ{number % _COMPANIES}", date(2016 + number % 10, 3, 1)
        own = [Passage(f"p{n}", str(n), text) for n, text in enumerate(pages[start : start + size], 1)]
        stated = {"doc_id": doc_id, "subject": f"ticker:{ticker}", "kind": "filing", "form": "10-K", "valid_from": day}
        stated |= {"text_id": texts.put(home, doc_id, own), "page_count": len(own), "date_basis": "stated"}
        stated |= {"sha256": doc_id, "name": doc_id, "retrieved_at": now(), "parser": "html", "parser_version": ""}
        stated |= {"ticker": ticker, "synthetic": False, "secondary": False, "ruling": ""}
        for kind, records in rows.items():
            records.append(kind.model_validate({name: stated.get(name) for name in kind.model_fields}))
    with Store.at(home).writing() as store:
        with transaction(store.con) as moment:
            for kind, records in rows.items():
                write_history(store.con, kind.table, kind.table.to_arrow([r.as_row() for r in records]), moment)
        identities.update(store.con)
        index.update(store.con, home, Reporter())
        warehouse.publish(store.con, home, store.settings, "benchmark", "")


def _median_ms(ask: Callable[[str], object], questions: list[str]) -> float:
    def seconds(question: str) -> float:
        start = time.perf_counter()
        ask(question)
        return time.perf_counter() - start

    return 1000 * median(map(seconds, questions))


def run() -> Iterator[Result]:
    pages = list(islice(cycle(_real_pages()), _PAGES))
    questions = [question.text for question in golden.read("biotech").questions.values()]
    with TemporaryDirectory() as folder:
        _build(home := Home(Path(folder, "store")), pages)
        fts = sqlite3.connect(Path(folder, "fts.sqlite"))
        fts.execute("CREATE VIRTUAL TABLE pages USING fts5(text, tokenize = porter)")
        with fts:
            fts.executemany("INSERT INTO pages VALUES (?)", zip(pages))
            fts.execute("INSERT INTO pages (pages) VALUES ('optimize')")

        def by_fts(question: str) -> object:
            any_word = " OR ".join(f'"{word}"' for word in re.findall(r"\w+", question))
            return fts.execute(_BEST_TEN, [any_word]).fetchall()

        with assay.open(home.root) as reader:
            ours, theirs = (
                _median_ms(ask, questions) for ask in (lambda q: reader.search_pages(q, lexical=True), by_fts)
            )
            yield Result(f"Lexical search of {len(pages):,} pages, against FTS5", ours, theirs, "ms", 0.1)
            reader.search_pages("load the models")
            for cache in ("cold", "warm"):
                hybrid = _median_ms(reader.search_pages, questions[:_WITH_MODELS])
                yield Result(f"With both models and a {cache} cache of embeddings", hybrid, theirs, "ms", math.inf)
        search = [*ASSAY, "search", questions[-1], "--home", str(home.root)]
        whole, lexical = side_by_side([command(*search), command(*search, "--lexical")], rounds=1)
        yield Result("`assay search` from a cold start, against `--lexical`", whole, lexical, "s", math.inf)
