"""Pages whose text cannot be taken as it stands."""

from typing import Literal

Condition = Literal["ocr", "blank", "scanned", "illegible", "garbled", "damaged"]

_REMEDY = "to read it, install the `ocr` extra and Tesseract's English model"
_GAPS: dict[Condition, str] = {
    "blank": "blank",
    "scanned": f"a picture; {_REMEDY}",
    "illegible": "a picture in which OCR found no text",
    "garbled": f"its font does not say which letters it draws; {_REMEDY}",
    "damaged": "damaged",
}


def describe(condition: Condition, page_nos: list[int]) -> str:
    """Such as "no readable text on pages 2-4, 9 (blank)"."""
    pages = set(page_nos)
    firsts, lasts = (sorted(n for n in pages if n + step not in pages) for step in (-1, 1))
    runs = ", ".join(str(a) if a == b else f"{a}-{b}" for a, b in zip(firsts, lasts, strict=True))
    where = f"page{'s' * (len(pages) > 1)} {runs}"
    if condition == "ocr":
        return f"text from OCR on {where}, which can misread a digit"
    return f"no readable text on {where} ({_GAPS[condition]})"
