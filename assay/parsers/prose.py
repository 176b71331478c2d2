"""Markdown and plain text: notes, transcripts and reports with no markup."""

import re
import textwrap
from collections.abc import Iterator

from assay.model.pages import Condition
from assay.parsers import filing, limits
from assay.parsers.content import Content, printable
from assay.parsers.draft import Draft, Parser, Source
from assay.parsers.filing.pages import Page, text_pages

# About a printed page. Changing these moves the locators of every text that has no page breaks.
_SHORTEST_PAGE, _FULL_PAGE, _LONGEST_PAGE = 800, 3000, 4500
_BREAKS = ("\n\n", "\n", ". ", " ")

_PAGE_TAG = re.compile(r"<PAGE>", re.I)
# A code fence is matched so that its comments are not taken for headings.
_HEADING = re.compile(r"^```[\s\S]*?^```|^#{1,6} +(?P<marked>\S.*)|^(?P<underlined>\w.*)\n={3,} *$", re.M)
_TABLE_RULE = re.compile(r"^\| ?:?-{3}", re.M)
_SENTENCE = re.compile(r"^[^|#\n]{40,}$", re.M)
_WORD = re.compile(r"\W*[^\W\d_]+(?:[-'’][^\W\d_]+)*\W*")
_FEWEST_WORDS = 5
_WORDS_IN_A_CELL = 4
_SERVICE_REPLY = re.compile(
    r"\W*(?:error|[45]\d\d|too many requests|access denied|forbidden|unauthori[sz]ed)\b.*", re.I
)


def is_prose(content: Content) -> bool:
    """Words, and not a table, data or markup that no other parser could read."""
    head = content.head
    if content.first_tag not in ("", "page") or content.json is not None or _SERVICE_REPLY.fullmatch(head.strip()):
        return False
    if "\0" in head or len(printable(head)) < 0.98 * len(head):
        return False
    tokens = [token for token in head.split() if any(map(str.isalnum, token))]
    words = sum(bool(_WORD.fullmatch(token)) for token in tokens)
    return words >= max(_FEWEST_WORDS, len(tokens) / 3) and not _is_table(head)


def is_memo(content: Content) -> bool:
    """Markdown with headings and sentences, whose table only looks like one of prices or facts."""
    head = content.head
    return bool(_TABLE_RULE.search(head) and _headings(head) and _SENTENCE.search(head) and is_prose(content))


def _is_table(text: str) -> bool:
    lines = [line.strip() for line in text.split("\n") if line.strip()]

    def rows(separator: str) -> int:
        split = (line.split(separator) for line in lines if separator in line and not line.endswith("."))
        return sum(len(" ".join(cells).split()) <= _WORDS_IN_A_CELL * len(cells) for cells in split)

    # Markdown draws tables with bars, so those make a table only of a file that has nothing else.
    return len(lines) > 1 and (rows("|") == len(lines) or max(map(rows, ",;\t")) > 0.6 * len(lines))


def _parse(source: Source) -> Iterator[Draft]:
    text = printable(source.content.text)
    limits.check_pages(len(text) // _LONGEST_PAGE)
    if _PAGE_TAG.search(text):
        pages, paged = text_pages(text), True
    else:
        sheets = text.strip("\f\n").split("\f")
        paged = len(sheets) > 1
        limits.check_pages(len(sheets))
        pages = [_page(sheet) for sheet in (sheets if paged else _cut(sheets[0]))]
    blank: dict[int, Condition] = {page_no: "blank" for page_no, page in enumerate(pages, 1) if not page.text}
    draft = filing.read_pages(source, pages, paged=paged, conditions=blank)
    if not draft.title and (first := _HEADING.match(pages[0].text)) and first.lastgroup:
        draft.title = textwrap.shorten(first[first.lastgroup], 200, placeholder="…")
    yield draft


def _page(sheet: str) -> Page:
    [page] = text_pages(sheet) or [Page("")]
    return Page(page.text, list(_headings(page.text).values()) or page.headings)


def _headings(text: str) -> dict[int, int]:
    """Where each Markdown heading's line starts, and where its words do."""
    return {match.start(): match.start(match.lastgroup) for match in _HEADING.finditer(text) if match.lastgroup}


def _cut(text: str) -> Iterator[str]:
    """Pages for a text that has none. Each ends at a heading, or else a paragraph, a line, a sentence or a word."""
    headings, start = list(_headings(text)), 0
    while start < len(text):
        earliest, full, latest = start + _SHORTEST_PAGE, start + _FULL_PAGE, start + _LONGEST_PAGE
        end = next((heading for heading in headings if earliest <= heading <= latest), None)
        if end is None and latest < len(text):
            breaks = ((text.rfind(mark, earliest, full), text.find(mark, full, latest)) for mark in _BREAKS)
            end = next((at + 1 for pair in breaks for at in pair if at > 0), latest)
        if (sheet := text[start:end]).strip():
            yield sheet.lstrip(" ")
        start = end or len(text)


PARSER = Parser("text", f"1.{filing.VERSION}", is_prose, _parse)
