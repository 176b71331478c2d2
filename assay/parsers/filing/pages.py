"""HTML or plain text to physical pages, keeping the place of every heading and tagged number."""

import re
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import accumulate
from typing import NamedTuple

from lxml import etree

from assay.model.errors import Unreadable
from assay.parsers.content import printable, refuse_entities
from assay.parsers.filing.tables import Cell, table_lines

# Marks that ride along in the text until a page is finished. Lone surrogates, which no document can hold.
_NUMBER, _NUMBER_END, _HEADING = "\ud800", "\ud801", "\ud802"
_MARKS = re.compile(f"{_NUMBER}(\\d+){_NUMBER_END}|{_HEADING}")

_HEADING_TAGS = frozenset({"h1", "h2", "h3", "h4", "h5", "h6"})
_BLOCK_TAGS = _HEADING_TAGS | {"p", "div", "br", "hr", "li", "ul", "ol", "dl", "dt", "dd", "table", "tr", "center"}
_BLOCK_TAGS |= {"blockquote", "caption", "pre", "section", "article", "header", "footer"}
_BOLD_TAGS = _HEADING_TAGS | {"b", "strong"}
_UNPRINTED_TAGS = frozenset({"head", "title", "script", "style", "ix:header", etree.Comment, etree.PI})
_LONGEST_HEADING = 200

# Filing agents marked pages with a comment before they used CSS.
_BREAK_COMMENT = re.compile(r"\s*(?:PAGE ?BREAK|ZEQ\.=|Field: Page;)", re.I)
_ITEM_LINE = re.compile(r"(?:item\s+\d{1,2}[a-c]?|part\s+[ivx]+)\s*(?:[.:—–-]|$)", re.I)
_CLOSING = re.compile(r"</(?:html|body)\s*>", re.I)


@dataclass
class Page:
    text: str
    headings: list[int] = field(default_factory=list)
    """Where each heading starts."""


class Tagged(NamedTuple):
    """An `ix:nonFraction` element and where its text starts."""

    element: etree._Element
    page_no: int
    position: int


class Style(NamedTuple):
    break_before: bool = False
    break_after: bool = False
    bold: bool | None = None
    hidden: bool = False
    spaced: bool = False


@lru_cache(maxsize=8192)
def _style(css: str) -> Style:
    css = css.lower().replace(" ", "")
    weight = re.search(r"font-weight:(\w+)|font:[^;]*(bold)", css)
    return Style(
        break_before=bool(re.search(r"break-before:(?:always|page|left|right)", css)),
        break_after=bool(re.search(r"break-after:(?:always|page|left|right)", css)),
        bold=(weight[1] or weight[2]) in ("bold", "bolder", "600", "700", "800", "900") if weight else None,
        hidden="display:none" in css,
        # Bullets and item numbers are often set off from their text by padding alone.
        spaced=bool(re.search(r"padding-left:[1-9]|display:inline-(?:block|flex)", css)),
    )


def parse_html(markup: str) -> etree._Element:
    refuse_entities(markup)
    if re.search(r"<html[\s>]", markup[:8192], re.I) and not _CLOSING.search(markup, max(0, len(markup) - 8192)):
        raise Unreadable("truncated HTML: it has no closing </html>")
    # libxml2 drops whatever follows a closing tag, and old filings are several HTML files run together.
    parser = etree.HTMLParser(encoding="utf-8", huge_tree=True, collect_ids=False)
    root = etree.fromstring(_CLOSING.sub("", markup).encode(), parser)
    if root is None:
        raise Unreadable("the HTML is empty")
    if any(error.type_name == "ERR_RESOURCE_LIMIT" for error in parser.error_log):
        raise Unreadable("the HTML is nested too deeply to be read whole")
    return root


def html_pages(root: etree._Element) -> tuple[list[Page], list[Tagged]]:
    walk = _Walk()
    walk.read(root)
    if len(walk.pages) == 1 and (markers := _older_breaks(root)):
        for marker in markers:
            marker.addprevious(etree.Element("hr", style="page-break-after:always"))
        walk = _Walk()
        walk.read(root)
    pages, tagged = [], []
    for page_no, lines in enumerate(walk.pages, 1):
        pieces, headings = _MARKS.split(printable("\n".join(lines))), []
        texts, numbers = pieces[::2], pieces[1::2]
        for before, position, number in zip(texts, accumulate(map(len, texts)), numbers, strict=False):
            if number:
                tagged.append(Tagged(walk.numbers[int(number)], page_no, position))
            elif position == 0 or before.endswith("\n"):
                headings.append(position)
        pages.append(Page("".join(texts), headings))
    return pages, tagged


def _older_breaks(root: etree._Element) -> list[etree._Element]:
    """Where pages end in a document with no CSS breaks: at an agent's comments or, failing those, at full rules."""
    comments = [comment for comment in root.iter(etree.Comment) if _BREAK_COMMENT.match(comment.text or "")]
    return comments or root.xpath("//hr[not(ancestor::table)][not(@width) or @width='100%']")


def text_pages(text: str) -> list[Page]:
    """Pages of a plain-text filing, whose only markup is EDGAR's <PAGE> and table tags."""
    pages = []
    for sheet in re.split(r"<PAGE>[ \t]*\d*|\f", printable(text), flags=re.I):
        untagged = re.sub(r"</?(?:TABLE|CAPTION|S|C|FN)>", "", sheet, flags=re.I)
        page = "\n".join(line.rstrip() for line in untagged.split("\n") if line.strip())
        if page:
            lines = re.finditer(r"\S.*", page)
            pages.append(Page(page, [line.start() for line in lines if _is_plain_heading(line[0])]))
    return pages


def _is_plain_heading(line: str) -> bool:
    return bool(_ITEM_LINE.match(line)) or (line.isupper() and "   " not in line)


class _Walk:
    """One pass over the tree, in reading order. It is iterative because old filings never close their <font> tags."""

    def __init__(self) -> None:
        self.pages: list[list[str]] = []
        self.numbers: list[etree._Element] = []
        self._lines: list[str] = []
        self._words: list[str] = []
        self._all_bold = True
        self._has_image = False
        self._rows: list[list[Cell]] | None = None
        """The rows so far of the table being read as a grid."""

    def read(self, root: etree._Element) -> None:
        words, plain = self._words, Style()
        element, bold = root, False
        parents: list[tuple[etree._Element, str, Style, bool]] = []
        while element is not None:
            tag, text, has_children = element.tag, element.text, len(element)
            style, was_bold = plain, bold
            # A third of a filing's elements are empty spacer cells, whose style cannot matter.
            if text or has_children or tag != "td":
                if css := element.get("style"):
                    style = _style(css)
                if style.hidden or tag in _UNPRINTED_TAGS:
                    tag, style, text, has_children = "", plain, None, 0
                bold = (bold or tag in _BOLD_TAGS) if style.bold is None else style.bold
                if style.break_before:
                    self._end_page()
                if tag == "span" or tag == "font":
                    if style.spaced:
                        words.append(" ")
                elif tag in _BLOCK_TAGS:
                    self._start_block(tag, element)
                elif tag == "img":
                    self._has_image = True
                elif tag.endswith(":nonfraction"):
                    words.append(f"{_NUMBER}{len(self.numbers)}{_NUMBER_END}")
                    self.numbers.append(element)
                if text:
                    self._add_words(text, bold)
                if has_children:
                    parents.append((element, tag, style, was_bold))
                    element = element[0]
                    continue
            # The element ends, and with it each parent of which it is the last.
            while True:
                bold = was_bold
                if tag == "td" or tag == "th":
                    self._end_cell(element)
                elif tag in _BLOCK_TAGS:
                    self._end_block(tag)
                elif style.spaced:
                    words.append(" ")
                if style.break_after:
                    self._end_page()
                if tail := element.tail:
                    self._add_words(tail, bold)
                element = element.getnext() if parents else None
                if element is not None or not parents:
                    break
                element, tag, style, was_bold = parents.pop()
        self._end_page()

    def _add_words(self, text: str, bold: bool) -> None:
        self._words.append(text)
        if not bold and self._all_bold and not text.isspace():
            self._all_bold = False

    def _start_block(self, tag: str, element: etree._Element) -> None:
        self._end_line()
        if tag == "tr" and self._rows is not None:
            self._rows.append([])
        elif tag == "table" and element.find(".//table") is None:
            # A table that holds others only lays out the page.
            self._rows = [[]]

    def _end_block(self, tag: str) -> None:
        if tag == "table" and self._rows is not None:
            self._end_rows()
            self._rows = None
        elif tag == "pre" and self._rows is None:
            self._lines += [line.rstrip() for line in "".join(self._words).split("\n") if line.strip()]
            self._take_words()
        self._end_line()

    def _take_words(self) -> tuple[str, bool]:
        text, bold = " ".join("".join(self._words).replace("\u200b", "").split()), self._all_bold
        self._words.clear()
        self._all_bold = True
        return text, bold

    def _end_line(self) -> None:
        if not self._words:
            return
        if self._rows is not None:
            self._words.append(" ")
        else:
            self._add_line(*self._take_words())

    def _add_line(self, text: str, bold: bool) -> None:
        if text:
            heading = len(text) <= _LONGEST_HEADING and (bold or _ITEM_LINE.match(text)) and text[0] != "|"
            self._lines.append(_HEADING + text if heading else text)

    def _end_cell(self, element: etree._Element) -> None:
        if self._rows is None:
            self._words.append(" ")
        else:
            text, bold = self._take_words() if self._words else ("", True)
            self._rows[-1].append((text, bold, element.get("colspan"), element.get("rowspan")))

    def _end_rows(self) -> None:
        if self._rows:
            for line in table_lines(self._rows):
                self._add_line(*line)
            self._rows = [[]]

    def _end_page(self) -> None:
        self._end_rows()
        self._add_line(*self._take_words())
        # Two breaks in a row print no page.
        if self._lines or self._has_image:
            self.pages.append(self._lines)
            self._lines, self._has_image = [], False
