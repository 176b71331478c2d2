"""A page's tables as rows of figures, whether they came as HTML, as a PDF or as plain text."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from assay.model.locator import row_cells
from assay.model.numbers import read_number
from assay.signals.findings.reserves.periods import DATE, YEAR

_FIGURE = re.compile(
    r"""(?:US)?[$€£]?\ *
        (?: (?P<minus>\(\ ?|[-−])? [$€£]?\ * (?P<digits>(?:\d{1,3}(?:,\d{3})+|\d+)(?:\.\d+)?) \ ?\)? | [-–—]{1,3} )
        (?P<percent>\ ?%\)?)? (?:\ ?\((?:\d|[a-z])\)|\*+)?""",
    re.VERBOSE,
)
_CHUNK = re.compile(r"(?:[$€£] *)?\S+(?: (?!\$)\S+)*")
_LEADER = re.compile(r"(?: ?\.){3,}|[-=_]{4,}|</?[A-Z]{1,7}>")
_MARK = re.compile(r" ?\((?:\d|[a-z]|Notes? [^)]{1,20})\),?|\*+|^Less:? ")
_FILLER = re.compile(r"[$€£)%.* ]*|\([a-z]\)|(?i:n/?[am])")
_INTRODUCES = re.compile(r"(?i):$|follow|below|table|summar|consist|compos|compri|component|roll.?forward")
_LONGEST_LABEL = 160


class Cell(NamedTuple):
    column: int
    """Its index in a row with bars. In plain text, where it ends."""
    position: int
    text: str


class Figure(NamedTuple):
    column: int
    position: int
    printed: str
    """The digits alone. Empty for a dash."""
    number: float


@dataclass(frozen=True)
class Row:
    line: str
    label: str
    above: tuple[str, ...]
    """The lines without figures since the last row, such as a year or "Current liabilities:"."""
    figures: tuple[Figure, ...]
    width: int
    """How many cells it has. Zero in plain text."""


@dataclass
class Grid:
    page_no: int
    caption: str
    """The sentence that introduces it. Of tables that follow one another, each has the first one's."""
    head: list[str]
    """The lines between that and the first figures."""
    rows: list[Row] = field(default_factory=list)

    @property
    def heading(self) -> str:
        return " ".join(" ".join(self.head).replace("|", " ").split())

    @property
    def segment(self) -> str | None:
        titles = (re.fullmatch(r"(?i)\W*([a-z][\w &,-]{2,40}) segment\W*", line) for line in self.head)
        return next((title[1] for title in titles if title), None)

    def headings(self, row: Row) -> list[str]:
        """The words over each figure of a row, as far as the lines above are in columns."""
        words: list[list[str]] = [[] for _ in row.figures]
        for line in self.head:
            cells = _cells(line, 0)
            if len(row_cells(line)) != row.width or (not row.width and not line.startswith("    ") and len(cells) < 2):
                continue
            for cell in cells:
                distance, nearest = min((abs(f.column - cell.column), n) for n, f in enumerate(row.figures))
                if distance <= (0 if row.width else 6):
                    words[nearest].append(cell.text)
        return [unmarked(" ".join(each)) for each in words]


def grids(page_no: int, text: str) -> list[Grid]:
    found: list[Grid] = []
    caption, ended, in_sentence = "", True, False
    pending: list[str] = []
    for match in re.finditer(r"(?m)^.*\S.*", text):
        line = match[0].rstrip()
        label, figures = _read(line, match.start())
        if figures:
            if ended or any(map(_is_header, pending)):
                found.append(Grid(page_no, caption if _INTRODUCES.search(caption) else "", pending[-24:]))
            above = [words for each in pending[-3:] if not _is_header(each) and (words := _read(each, 0)[0])]
            if above and (label[:1].islower() or re.fullmatch(YEAR, label)) and not above[-1].endswith(":"):
                label = f"{above.pop()} {label}"
            found[-1].rows.append(Row(line, label, tuple(above), figures, len(row_cells(line))))
            pending, ended, in_sentence = [], False, False
        elif _is_prose(line) or (in_sentence and line.lstrip()[0].islower()):
            words = " ".join(line.replace("|", " ").split())
            caption = re.split(r"(?<=[a-z)\d]\.) (?=[A-Z])", f"{caption} {words}" if in_sentence else words)[-1]
            pending, ended, in_sentence = [], True, not words.endswith((".", ":"))
        else:
            pending.append(line)
            in_sentence = False
    return [replace(grid, rows=_without_marks(grid.rows)) for grid in found]


def _without_marks(rows: list[Row]) -> list[Row]:
    """A footnote's "(2)" in a cell of its own looks like a figure, but its column is mostly empty and has no other."""
    columns: dict[int, list[Figure]] = {}
    for figure in (figure for row in rows for figure in row.figures):
        columns.setdefault(figure.column, []).append(figure)
    marks = {n for n, held in columns.items() if 2 * len(held) < len(rows) and all(-9 <= f.number < 0 for f in held)}
    kept = (
        replace(row, figures=tuple(f for f in row.figures if not row.width or f.column not in marks)) for row in rows
    )
    return [row for row in kept if row.figures] or rows


def aligned(rows: Sequence[Row]) -> list[list[Figure | None]]:
    """The rows' figures under one another. A row with blank cells is placed by those of the fullest."""
    fullest = max(rows, key=lambda row: len(row.figures))
    slack = 0 if fullest.width else 2
    return [
        list(row.figures)
        if len(row.figures) == len(fullest.figures)
        else [next((f for f in row.figures if abs(f.column - top.column) <= slack), None) for top in fullest.figures]
        for row in rows
    ]


def adds_up(parts: Sequence[float], total: Figure) -> bool:
    """Each part may be rounded by half of the last digit."""
    last_digit = 10.0 ** -len(total.printed.partition(".")[2])
    return abs(sum(parts) - total.number) <= last_digit * (len(parts) + 1) / 2


def unmarked(label: str) -> str:
    """Without footnote marks."""
    return " ".join(_MARK.sub("", label).split()).strip(" ,.")


def _cells(line: str, start: int) -> list[Cell]:
    line = _LEADER.sub(lambda leader: " " * len(leader[0]), line)
    if not (texts := row_cells(line)):
        return [Cell(chunk.end(), start + chunk.start(), chunk[0]) for chunk in _CHUNK.finditer(line)]
    cells, position = [], start + len("| ")
    for column, text in enumerate(texts):
        if text.strip():
            cells.append(Cell(column, position + len(text) - len(text.lstrip()), text.strip()))
        position += len(text) + len(" | ")
    return cells


def _read(line: str, start: int) -> tuple[str, tuple[Figure, ...]]:
    """A line's label, and its figures if nothing else follows that. Percentages are passed over."""
    cells = _cells(line, start) if len(line) < 3 * _LONGEST_LABEL else []
    if not cells:
        return "", ()
    first = cells[0].text
    has_label = not _FIGURE.fullmatch(first) or bool(re.fullmatch(YEAR, first))
    label, rest = (unmarked(first), cells[1:]) if has_label else ("", cells)
    matches = [(cell, _FIGURE.fullmatch(cell.text)) for cell in rest if not _FILLER.fullmatch(cell.text)]
    is_heading = all(re.fullmatch(rf"{YEAR}(?: ?\(\w\))?", cell.text) for cell, _ in matches)
    is_stray = not has_label and all(re.fullmatch(r"\(\d\)|\d{1,3}", cell.text) for cell in cells) and len(cells) == 1
    # A PDF can set a heading's footnote mark on the line of "(in millions)".
    is_mark = len(matches) == 1 and label.startswith("(")
    if is_heading or is_stray or is_mark or not all(match for _, match in matches):
        return label, ()
    return label, tuple(_figures(matches))


def _figures(cells: Sequence[tuple[Cell, re.Match[str] | None]]) -> Iterator[Figure]:
    for cell, match in cells:
        if match and not match["percent"]:
            digits = match["digits"] or ""
            # Longer than any amount is an account or a telephone number.
            number = read_number(digits) if 0 < len(digits) < 20 else 0.0
            position = cell.position + max(0, match.start("digits"))
            yield Figure(cell.column, position, digits if number else "", -number if match["minus"] else number)


def _is_header(line: str) -> bool:
    """Whether it has words or years over the figures' columns."""
    cells = [cell for cell in _cells(line, 0) if re.search(r"[^\W\d]{2}|" + YEAR, cell.text)]
    return len(cells) > 1


def _is_prose(line: str) -> bool:
    cells = [cell for cell in row_cells(line) if cell] or re.split(r" {3,}", line.strip())
    if len(cells) > 1:
        return False
    text, count = cells[0], len(cells[0].split())
    is_title = (text.startswith("(") and text.endswith(")")) or len(DATE.findall(text)) * 5 > count
    return "follow" in text or (count > (7 if text.endswith((".", ":")) else 11) and not is_title)
