"""The words in a picture of a page, by Tesseract. It is optional: the `ocr` extra, and its English model."""

import os
import sys
from importlib.util import find_spec
from pathlib import Path

import pypdfium2 as pdfium

from assay.parsers.content import printable
from assay.parsers.pdf.layout import LINE_END_HYPHEN, Span

_DOTS_PER_POINT = 300 / 72
_LONGEST_SIDE = 6000
_MILLISECONDS = 120_000
# Tesseract finds "words" in photographs and charts too, but has little confidence in them.
_LEAST_CONFIDENCE = 50


def _models() -> Path | None:
    """Where Debian, conda, Homebrew and others put the English model."""
    prefixes = [sys.prefix, "/usr", "/usr/local", "/opt/homebrew"]
    shares = ["tessdata", "tesseract/tessdata", "tesseract-ocr/5/tessdata", "tesseract-ocr/4.00/tessdata"]
    folders = [Path(named)] if (named := os.environ.get("TESSDATA_PREFIX")) else []
    folders += [Path(prefix, "share", share) for prefix in prefixes for share in shares]
    return next((folder for folder in folders if (folder / "eng.traineddata").is_file()), None)


MODELS = _models() if find_spec("tesserocr") else None
"""None unless OCR is installed."""


def pictured_words(page: pdfium.PdfPage) -> list[Span]:
    import tesserocr

    # A poster is several feet wide.
    scale = min(_DOTS_PER_POINT, _LONGEST_SIDE / max(page.get_size()))
    picture = page.render(scale=scale, grayscale=True)
    words = []
    with tesserocr.PyTessBaseAPI(path=str(MODELS)) as engine:
        engine.SetVariable("debug_file", os.devnull)
        engine.SetImageBytes(bytes(picture.buffer), picture.width, picture.height, picture.n_channels, picture.stride)
        if not engine.Recognize(_MILLISECONDS) or engine.MeanTextConf() < _LEAST_CONFIDENCE:
            return []
        word, line = tesserocr.RIL.WORD, tesserocr.RIL.TEXTLINE
        for found in tesserocr.iterate_level(engine.GetIterator(), word):
            if not found.Empty(word) and (text := printable(found.GetUTF8Text(word)).strip()):
                (left, _, right, _), (_, top, _, bottom) = found.BoundingBox(word), found.BoundingBox(line)
                if text.endswith("-") and text[-2:-1].isalpha() and found.IsAtFinalElement(line, word):
                    text = text[:-1] + LINE_END_HYPHEN
                # These boxes hug the ink, while a font's leave room around it.
                room = (bottom - top) / 8
                words.append(Span(text, left, top - room, right, bottom + room))
    return words
