"""A 10-K to pages and facts, beside the two best open parsers."""

from collections.abc import Iterator
from datetime import date
from functools import partial

from assay.model.metadata import Metadata
from assay.parsers import registry
from assay.parsers.content import Content
from assay.parsers.draft import Source
from benchmarks import Result, corpus, side_by_side


def _assay(data: bytes) -> object:
    content = Content(data)
    return registry.parse(registry.recognise(content), Source(content, "0" * 16, Metadata(), date.today()))


def run() -> Iterator[Result]:
    import sec2md
    from edgar.documents import parse_html

    reports = [
        data for path in sorted(corpus().glob("sec/filings/*/*_10-K_*.htm")) if b"<ix:" in (data := path.read_bytes())
    ]
    parsers = [
        _assay,
        lambda data: sec2md.convert_to_markdown(data.decode(), return_pages=True),
        lambda data: parse_html(data.decode()).text(),
    ]
    times = [side_by_side([partial(parser, data) for parser in parsers], rounds=3) for data in reports]
    megabytes = sum(map(len, reports)) / 1e6
    ours, by_sec2md, by_edgartools = (sum(column) / megabytes for column in zip(*times, strict=True))
    yield Result(f"Parse {len(reports)} 10-Ks, against sec2md", ours, by_sec2md, "s/MB", 1 / 3)
    yield Result(f"Parse {len(reports)} 10-Ks, against edgartools", ours, by_edgartools, "s/MB", 1 / 7)
