"""The words that a PDF's page draws, and where."""

import ctypes
import math
import re
import unicodedata
from collections.abc import Iterator

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from assay.parsers import limits
from assay.parsers.pdf.layout import LINE_END_HYPHEN, Span

_WORD = re.compile(rf"[^\s{LINE_END_HYPHEN}]+{LINE_END_HYPHEN}?")
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x1b]")
_UNMAPPED = re.compile(r"[\ue000-\uf8ff\ufffd]")
_BOLD = re.compile(rb"bold|black|heavy|demi", re.I)
_SPELLING = {
    **{code: unicodedata.normalize("NFKC", chr(code)) for code in range(0xFB00, 0xFB07)},  # ligatures
    **dict.fromkeys([*range(0x20), *range(0x7F, 0xA0), *range(0xD800, 0xE000), 0x200B, 0xFEFF, 0xFFFF], ""),
    0xAD: "-",
    # Word draws these from the Symbol and Wingdings fonts, which map to private code points.
    **{0xF000 + code: sign for code, sign in zip(b"\xb7\xa7\xd8\xb3\xa3\xb1\xfe\xa8", "•••≥≤±☒☐", strict=True)},
}


class TextLayer:
    def __init__(self, page: pdfium.PdfTextPage) -> None:
        limits.check_characters(page.count_chars())
        self._page, self._text = page, _characters(page)

    def is_garbled(self) -> bool:
        """A font with no map to Unicode gives the numbers of its glyphs, many of which are control codes."""
        ink = len("".join(self._text.split()))
        controls, unmapped = len(_CONTROL.findall(self._text)), len(_UNMAPPED.findall(self._text))
        return controls > max(3, 0.08 * ink) or unmapped > ink / 2

    def is_invisible(self) -> bool:
        """A scanner's own OCR lays unseen text over the picture."""
        middle = _WORD.search(self._text, len(self._text) // 2)
        drawn = middle and raw.FPDFText_GetTextObject(self._page.raw, middle.start())
        return bool(drawn and raw.FPDFTextObj_GetTextRenderMode(drawn) == raw.FPDF_TEXTRENDERMODE_INVISIBLE)

    def words(self) -> Iterator[Span]:
        """This is the parser's inner loop, so it calls pdfium directly, and only at the two ends of each word."""
        handle, first, last, font = self._page.raw, raw.FS_RECTF(), raw.FS_RECTF(), ctypes.create_string_buffer(128)
        for word in _WORD.finditer(self._text):
            if not (text := word[0].translate(_SPELLING)):
                continue
            start = word.start()
            raw.FPDFText_GetLooseCharBox(handle, start, first)
            raw.FPDFText_GetLooseCharBox(handle, word.end() - 1, last)
            raw.FPDFText_GetFontInfo(handle, start, font, len(font), None)
            # Wide tables are often set sideways.
            match round(raw.FPDFText_GetCharAngle(handle, start) / (math.pi / 2)) % 4:
                case 0:
                    box = first.left, -first.top, last.right, -first.bottom
                case 1:
                    box = -first.top, -first.right, -last.bottom, -first.left
                case 2:
                    box = -first.right, first.bottom, -last.left, first.top
                case _:
                    box = first.bottom, first.left, last.top, first.right
            yield Span(text, *box, bold=bool(_BOLD.search(font.value)))


def _characters(page: pdfium.PdfTextPage) -> str:
    """One character for each of pdfium's indexes. Its own text leaves out those that it cannot print."""
    text: str = page.get_text_range()
    if len(text) != page.count_chars():
        text = "".join(chr(min(raw.FPDFText_GetUnicode(page.raw, n), 0x10FFFF)) for n in range(page.count_chars()))
    return text.replace("\x02", LINE_END_HYPHEN)
