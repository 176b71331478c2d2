"""What the agencies' tables have in common."""

import re
from collections.abc import Callable, Iterator
from datetime import date
from functools import lru_cache, partial
from typing import Any

from assay.model.errors import Unreadable
from assay.model.parsed import FromDocument
from assay.parsers.content import Content
from assay.parsers.draft import Draft, Parser, Source
from assay.parsers.sheet import Layout, Row, Sheet, read_rows
from assay.parsers.sieve import Claim

VERSION = "1"
# Only the agencies write these. Other text is not opened as a table, which a transcript might not survive.
_HEADERS = re.compile(r"appl[_ ]?no|bla[_ ]?number|brnd[_ ]?name|lookup|(?:status|code)id", re.I)
_STRAY_QUOTE = re.compile(r'"(?<=[\t~]")(?=[^"\n]*$)', re.M)


def has_header(layout: Layout, content: Content) -> bool:
    if content.head and not _names_a_header(content.head):
        return False
    is_delimited = content.head and content.json is None
    return bool(layout.sheets(Content(content.head.encode()) if is_delimited else content))


@lru_cache(maxsize=1)
def _names_a_header(head: str) -> bool:
    """Each layout asks this of every file."""
    return bool(_HEADERS.search(head))


def _without_stray_quotes(content: Content) -> Content:
    """The FDA quotes no cell, so a note that opens with a quote would take the following rows into itself."""
    if content.head and content.json is None and _STRAY_QUOTE.search(content.text):
        return Content(_STRAY_QUOTE.sub("", content.text).encode())
    return content


def parser(layout: Layout, title: str, read: Callable[[Draft, list[Sheet]], None]) -> Parser:
    def parse(source: Source) -> Iterator[Draft]:
        draft = Draft(source, layout.name)
        read(draft, layout.sheets(_without_stray_quotes(source.content)))
        if not draft.outcomes.keys() - {"skipped"}:
            raise Unreadable(f"it has the header of the {title}, but no row with a value")
        draft.title = f"{title} of {draft.stated_on}" if draft.stated_on else title
        yield draft

    return Parser(layout.name, VERSION, partial(has_header, layout), parse)


def each_row(kind: type[FromDocument], read: Callable[[Draft, Row], None]) -> Callable[[Draft, list[Sheet]], None]:
    return lambda draft, sheets: read_rows(draft, sheets, kind, lambda row: read(draft, row))


def add_once(draft: Draft, table: type[FromDocument], /, **fields: Any) -> None:
    """A row that differs from an earlier one only in what is not kept, such as a patented use, is a duplicate."""
    claim = Claim(tuple(fields.values()), "row", None)
    claim_class = "synthetic" if draft.synthetic else "background"
    draft.add(table, claim, valid_from=draft.published, locator=draft.row_locator(), claim_class=claim_class, **fields)


def padded(row: Row, column: str, digits: int) -> str:
    """A spreadsheet drops the leading zeros."""
    text = row.need(column)
    if not (text.isascii() and text.isdigit() and len(text) <= digits):
        raise ValueError(f"{column} {text!r} is not a number of up to {digits} digits")
    return text.zfill(digits)


def strength(text: str | None) -> str | None:
    """Without the FDA's remark, between asterisks, on why a product was discontinued."""
    return (text or "").partition("*")[0].strip() or None


def optional_date(row: Row, column: str) -> date | None:
    """Words such as "Date TBD" are no date."""
    return row.date(column) if any(map(str.isdigit, row.text(column) or "")) else None
