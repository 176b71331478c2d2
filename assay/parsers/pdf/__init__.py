"""A PDF: a report, a label, a poster or slides. Its n-th page is page n, even if it is blank."""

import threading
from collections.abc import Iterator
from contextlib import closing
from itertools import accumulate

import pypdfium2 as pdfium

from assay.model.errors import Unreadable
from assay.parsers import filing
from assay.parsers.draft import Draft, Parser, Source
from assay.parsers.filing.pages import Page
from assay.parsers.pdf.layout import Line, lay_out
from assay.parsers.pdf.spelling import Spelling
from assay.parsers.pdf.words import drawn_words

# pdfium is not thread-safe, even across documents.
_PDFIUM = threading.Lock()


def _parse(source: Source) -> Iterator[Draft]:
    try:
        with _PDFIUM, pdfium.PdfDocument(source.content.data) as pdf:
            sheets = [_read_page(pdf, index) for index in range(len(pdf))]
    except pdfium.PdfiumError as error:
        raise Unreadable(f"truncated or damaged PDF: {error}") from None
    yield filing.read_pages(source, list(_pages(sheets)))


def _read_page(pdf: pdfium.PdfDocument, index: int) -> list[Line]:
    with closing(pdf[index]) as page:
        return lay_out(drawn_words(page.get_textpage()))


def _pages(sheets: list[list[Line]]) -> Iterator[Page]:
    spelling = Spelling(line.text for lines in sheets for line in lines)
    for lines in sheets:
        texts = [spelling.mend(line.text) for line in lines]
        starts = accumulate((len(text) + 1 for text in texts), initial=0)
        yield Page("\n".join(texts), [start for start, line in zip(starts, lines, strict=False) if line.heading])


PARSER = Parser("pdf", f"1.{filing.VERSION}", lambda content: content.is_pdf, _parse)
