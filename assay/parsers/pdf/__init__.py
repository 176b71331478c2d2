"""A PDF: a report, a label, a poster or slides. Its n-th page is page n, even if it is blank."""

import re
import threading
from collections.abc import Iterator
from contextlib import closing
from itertools import accumulate
from statistics import median
from typing import NamedTuple

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from assay.model.errors import Unreadable
from assay.model.pages import Condition
from assay.parsers import filing, limits
from assay.parsers.content import one_line
from assay.parsers.draft import Draft, Parser, Source
from assay.parsers.filing.pages import Page
from assay.parsers.pdf import ocr, png
from assay.parsers.pdf.layout import Line, lay_out
from assay.parsers.pdf.spelling import Spelling
from assay.parsers.pdf.words import TextLayer

# pdfium is not thread-safe, even across documents.
_PDFIUM = threading.Lock()
_TRAILER_BYTES = 4096
_LABEL = re.compile(r"[\w .-]{0,10}\d|[ivxlc]+", re.I)
# A scan may carry a stamp or a page number as real text.
_STAMP_WORDS = 20
_THUMBNAIL_SIDE = 400
_PICTURE_SIDE = 1600
_TITLE_LENGTHS = range(8, 200)


class _Sheet(NamedTuple):
    lines: list[Line]
    condition: Condition | None = None


def _parse(source: Source) -> Iterator[Draft]:
    with _PDFIUM, closing(_open(source.content.data)) as pdf:
        limits.check_pages(len(pdf))
        sheets = [_read_page(pdf, index) for index in range(len(pdf))]
        labels = _labels(pdf)
    if all(sheet.condition == "damaged" for sheet in sheets):
        raise Unreadable("damaged PDF: none of its pages can be read")
    spelling = Spelling(line.text for sheet in sheets for line in sheet.lines)
    pages = [_page(sheet.lines, spelling) for sheet in sheets]
    conditions = {page_no: sheet.condition for page_no, sheet in enumerate(sheets, 1) if sheet.condition}
    draft = filing.read_pages(source, pages, labels=labels, conditions=conditions)
    draft.title = draft.title or spelling.mend(_title(sheets[0].lines)) or None
    yield draft


def picture(data: bytes, page_no: int) -> bytes:
    """A page as a PNG."""
    with _PDFIUM, closing(_open(data)) as pdf:
        try:
            with closing(pdf[page_no - 1]) as page:
                drawn = page.render(scale=_PICTURE_SIDE / max(page.get_size()), rev_byteorder=True, prefer_bgrx=False)
                return png.encode(drawn.to_numpy()[:, :, :3].tobytes(), drawn.width, drawn.height)
        except pdfium.PdfiumError:
            raise Unreadable(f"damaged PDF: page {page_no} cannot be drawn") from None


def _open(data: bytes) -> pdfium.PdfDocument:
    # pdfium would salvage the first pages, and say nothing of the rest.
    if b"%%EOF" not in data.rstrip(b"\0 \r\n")[-_TRAILER_BYTES:]:
        raise Unreadable("truncated PDF: it has no closing %%EOF")
    try:
        return pdfium.PdfDocument(data)
    except pdfium.PdfiumError as error:
        if error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY):
            raise Unreadable("encrypted PDF: save a copy that needs no password") from None
        raise Unreadable("damaged PDF: its pages cannot be found") from None


def _read_page(pdf: pdfium.PdfDocument, index: int) -> _Sheet:
    try:
        with closing(pdf[index]) as page:
            return _read(page)
    except pdfium.PdfiumError:
        return _Sheet([], "damaged")


def _read(page: pdfium.PdfPage) -> _Sheet:
    layer = TextLayer(page.get_textpage())
    garbled = layer.is_garbled()
    words = [] if garbled else list(layer.words())
    count, lines = len(words), lay_out(words)
    if count > _STAMP_WORDS or (count and not _is_picture(page)):
        return _Sheet(lines, "ocr" if layer.is_invisible() else None)
    if not (garbled or count) and _is_blank(page):
        return _Sheet([], "blank")
    if not ocr.MODELS:
        return _Sheet(lines, "garbled" if garbled else "scanned")
    # A slide's title over a photograph is better taken from the text itself.
    if len(pictured := ocr.pictured_words(page)) > 2 * count:
        return _Sheet(lay_out(pictured), "ocr")
    return _Sheet(lines, "illegible" if not count else "ocr" if layer.is_invisible() else None)


def _is_blank(page: pdfium.PdfPage) -> bool:
    """An empty page may still draw a white box, so this looks at a thumbnail."""
    thumbnail = page.render(scale=_THUMBNAIL_SIDE / max(page.get_size()), grayscale=True)
    return len(set(bytes(thumbnail.buffer))) == 1


def _is_picture(page: pdfium.PdfPage) -> bool:
    bounds = (image.get_bounds() for image in page.get_objects([raw.FPDF_PAGEOBJ_IMAGE]))
    covered = sum((right - left) * (top - bottom) for left, bottom, right, top in bounds)
    return bool(covered > page.get_width() * page.get_height() / 2)


def _labels(pdf: pdfium.PdfDocument) -> dict[int, str]:
    """Many programs label pages 1, 2, 3 whatever the pages print, so only other labels are real."""
    labels = {index + 1: one_line(pdf.get_page_label(index)) for index in range(len(pdf))}
    numbered = {page_no: label for page_no, label in labels.items() if _LABEL.fullmatch(label)}
    return {} if all(re.sub(r"^\w+ ", "", label) == str(n) for n, label in numbered.items()) else numbered


def _page(lines: list[Line], spelling: Spelling) -> Page:
    texts = [spelling.mend(line.text) for line in lines]
    starts = accumulate((len(text) + 1 for text in texts), initial=0)
    return Page("\n".join(texts), [start for start, line in zip(starts, lines, strict=False) if line.heading])


def _title(cover: list[Line]) -> str:
    """The largest type on the first page, if it stands out. A PDF's own title field is mostly a file name."""
    sizes = [line.size for line in cover if line.size and len(line.text) > 3]
    if not sizes or max(sizes) < 1.2 * min(median(sizes), *sizes[-1:]):
        return ""
    title = " ".join(line.text for line in cover if 0.95 * max(sizes) < line.size <= max(sizes))
    return title if len(title) in _TITLE_LENGTHS else ""


# Installing OCR changes the version, so that scans are read again.
PARSER = Parser("pdf", f"1.{filing.VERSION}{'+ocr' if ocr.MODELS else ''}", lambda content: content.is_pdf, _parse)
