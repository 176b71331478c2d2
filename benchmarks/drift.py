"""Drift between two 10-Ks, beside the time that it takes to parse them."""

import json
from collections import defaultdict
from collections.abc import Iterator
from datetime import date
from functools import partial
from itertools import pairwise
from typing import Any

import pandas as pd

from assay.model.metadata import Metadata
from assay.model.parsed import Heading, ItemSpan
from assay.parsers import registry
from assay.parsers.content import Content
from assay.parsers.draft import Draft, Source
from assay.signals.findings.drift import news, rows, similarity, topics, words
from benchmarks import Result, corpus, side_by_side


def _parse(*files: bytes) -> list[Draft]:
    drafts = []
    for number, content in enumerate(map(Content, files)):
        source = Source(content, f"{number:016}", Metadata(), date.today())
        drafts.append(next(iter(registry.parse(registry.recognise(content), source))))
        drafts[-1].close("text")
    return drafts


def _staged(drafts: list[Draft]) -> tuple[pd.DataFrame, pd.DataFrame]:
    """What `stg_comparisons` and `stg_compared_pages` would hold."""
    members, pages = [], []
    for name, draft in zip(("old", "new"), drafts, strict=True):
        spans: defaultdict[int, list[Any]] = defaultdict(list)
        headings: defaultdict[int, list[int]] = defaultdict(list)
        for span in ItemSpan.table.to_arrow(draft.rows[ItemSpan.table.name]).to_pylist():
            spans[span["page_no"]].append([span["item"], span["position"], span["length"]])
        for heading in Heading.table.to_arrow(draft.rows[Heading.table.name]).to_pylist():
            headings[heading["page_no"]].append(heading["position"])
        end = pd.Timestamp(str(draft.metadata.period))
        members.append((name, name, end, end + pd.Timedelta(days=60)))
        pages += [
            (name, number, page.printed_page, page.text, json.dumps(spans[number]), json.dumps(headings[number]))
            for number, page in enumerate((page for page in draft.passages if page.part[0] == "p"), 1)
        ]
    shared: dict[str, str | bool] = {
        "doc_id": "new",
        "company_key": "",
        "form": "10-K",
        "annual": True,
        "claim_class": "verified",
    }
    return (
        pd.DataFrame(members, columns=["report_id", "source_id", "period_end", "valid_from"]).assign(**shared),
        pd.DataFrame(pages, columns=["source_id", "page_no", "printed_page", "text", "spans", "headings"]),
    )


def _drift(members: pd.DataFrame, pages: pd.DataFrame) -> object:
    # No round may profit from the one before.
    for cached in (words.telling, words.spelling, topics.mentions):
        cached.cache_clear()
    return similarity.similarities(members, pages), list(news.find(rows.drift(members, pages)))


def run() -> Iterator[Result]:
    for old, new in pairwise(sorted(corpus().glob("sec/filings/*/*_10-K_*.htm"))):
        years = [int(path.name.split("_")[2][:4]) for path in (old, new)]
        if old.parent == new.parent and years[1] - years[0] == 1:
            files = old.read_bytes(), new.read_bytes()
            ours, parsing = side_by_side([partial(_drift, *_staged(_parse(*files))), partial(_parse, *files)], rounds=3)
            yield Result(f"Drift between two 10-Ks of {new.parent.name}, against their parsing", ours, parsing, "s", 2)
