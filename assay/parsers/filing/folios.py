"""The page numbers that a document prints."""

import re
from collections.abc import Iterator
from typing import NamedTuple

_FOLIO = r"(?:(?P<series>[A-Z]{1,3}(?:-\d)?|Annex [A-Z]) ?[-–‑] ?)?(?P<number>\d{1,3}|[ivx]{1,6})"
_ALONE = re.compile(rf"[-–—(\[ ]*(?:(?:Page|PAGE) )?{_FOLIO}(?: of \d+)?[-–—)\]. ]*")
# In a running footer: "2023 Annual Report 17", or "17 | Form 10-K".
_AT_AN_END = [re.compile(rf"{_FOLIO} \D.*"), re.compile(rf".*? {_FOLIO}")]
_ROMAN = [
    tens + ones for tens in ("", "x", "xx") for ones in ("", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix")
]
_EDGE_LINES = 3
_LONGEST_FOOTER = 120
_NEIGHBOURS = (-3, -2, -1, 1, 2, 3)


class _Folio(NamedTuple):
    printed: str
    run: tuple[str, bool, int]
    """The series, and the distance from the physical page number. Pages numbered in sequence share it."""
    alone: bool
    last_line: bool


def printed_pages(pages: list[str]) -> list[str | None]:
    """Each page's printed number, or None where it prints none.

    Tables and footnotes end in small numbers too. So a number counts if nearby pages continue its sequence, or if it
    stands alone on the last line.
    """
    found = [list(_candidates(text, index)) for index, text in enumerate(pages)]
    runs = [{folio.run for folio in folios} for folios in found]
    printed: list[str | None] = []
    for index, folios in enumerate(found):
        nearby = [runs[index + step] for step in _NEIGHBOURS if 0 <= index + step < len(pages)]
        support = {
            folio: sum(folio.run in other for other in nearby) + folio.alone * (1 + folio.last_line) for folio in folios
        }
        best = max(folios, key=support.__getitem__, default=None)
        printed.append(best.printed if best and support[best] >= 2 else None)
    return printed


def _candidates(text: str, index: int) -> Iterator[_Folio]:
    footer, header = text.rsplit("\n", _EDGE_LINES)[-_EDGE_LINES:], text.split("\n", _EDGE_LINES)[:_EDGE_LINES]
    for place, edge in enumerate(footer[::-1] + header):
        line = " ".join(edge.replace("|", " ").split(maxsplit=_LONGEST_FOOTER // 2))
        if len(line) > _LONGEST_FOOTER:
            continue
        alone = _ALONE.fullmatch(line)
        for match in [alone] if alone else filter(None, (pattern.fullmatch(line) for pattern in _AT_AN_END)):
            series, number = match["series"] or "", match["number"]
            if number.isdigit() or number in _ROMAN:
                count = int(number) if number.isdigit() else _ROMAN.index(number)
                run = (series, number.isdigit(), count - index)
                yield _Folio(f"{series}-{number}" if series else number, run, bool(alone), place == 0)
