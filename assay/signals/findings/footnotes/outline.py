"""Where the notes to the statements start and end.

They lie in Item 8, after the signatures or in an exhibit, so they are found by their own shape: a run of headings that
count upward in one style, and whose titles are those of notes.
"""

import re
from collections.abc import Container, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from assay.evidence import margins
from assay.model.locator import row_cells
from assay.signals.findings.footnotes.topics import FIRST_NOTE, is_usual, topics_of
from assay.signals.prose import Pages

_NUMBERED = re.compile(
    r"(?P<word>(?i:note) ?)?(?P<open>\()?(?P<number>\d{1,2}|[A-Z])(?:\.0)?(?P<mark> ?[.:)\-–—]{1,2} ?| )[-–—: ]*"
    r"(?P<title>[A-Z(“\"].*|\d{3}.*)"
)
_BARE_NUMBER = re.compile(r"(?i:note )\w{1,2}[.:]?|\d{1,2}\.")
_RUN_IN = re.compile(r"(?<=[A-Za-z)]{3})(?:[.:] | ?[—–] ?| -{1,2} )(?=(?:[A-Z][a-z]*|[A-Z]+),? (?:\S+ ){0,3}[a-z]{2})")
_CAPITALS = re.compile(r"[A-Z][A-Z ,&’'-]{8,}(?= [A-Z][a-z]+ [a-z])")
_SENTENCE = re.compile(r"\b(?:is|are|was|were|has|have|had|will|shall|[Ii]ncludes?|[Rr]epresents?|[Ww]e|See)\b|\$")
_NO_HEADING = re.compile(r"(?i)\(?\bcont(?:inued|[’']d)\b|(?:[a-z)] |\.\.)(?:F-)?\d{1,3}$")
_NOTES = re.compile(r"(?i)notes to (?:[\w()]+ ){0,5}statements(?: \W?unaudited\W?)?")
_END = re.compile(
    r"(?i)(?:part [IV]+\W+)?item (?:2|9[AB]?|1[0569]) ?[.:\-–— ]+(?:manage|changes|disagree|controls|other|direct"
    r"|exhib|form)"
    r"|(?:\d\. )?management.s discussion and analysis(?: of .{,60})?$|signatures?$|(?:exhibit index|index to exhibits)$"
    r"|exhibit \d+[.\w()]*$|schedule II\b.{,70}$|report of (?:independent|management).{,70}$"
    r"|independent auditor.{1,2} report$|management.s (?:annual )?report on .{,60}$|selected financial data$"
)
_LONGEST_TITLE = 180
_LONGEST_NOTE = 40
"""In pages."""
_MOST_SKIPPED = 2
_FEWEST_USUAL = 3


class Line(NamedTuple):
    page_no: int
    position: int
    text: str
    """With single spaces, and a row without its bars."""
    is_row: bool


class Note(NamedTuple):
    number: str | None
    title: str
    start: int
    """The index of its heading among the lines."""
    stop: int


class _Heading(NamedTuple):
    at: int
    number: str
    title: str
    style: tuple[bool, ...]
    part: int
    """How many headings that end the notes come before it."""

    @property
    def ordinal(self) -> int:
        return int(self.number) if self.number.isdigit() else ord(self.number) - ord("A") + 1


def lines_of(pages: Pages) -> list[Line]:
    found = []
    for page_no in sorted(pages):
        for match in re.finditer(r"(?m)^.*\S.*", pages[page_no].text):
            cells = [cell for cell in row_cells(match[0]) if cell.strip()]
            text = " ".join(" ".join(cells or [match[0]]).strip("| ").split())
            found.append(Line(page_no, match.start(), text, len(cells) > 1))
    return found


def in_margin(line: Line, pages: Pages) -> bool:
    above = pages[line.page_no].text[: line.position].split("\n")
    return sum(bool(each.strip()) for each in above) not in margins.body(pages, line.page_no)


def title_of(text: str) -> str | None:
    """The heading that a line is, or that its paragraph starts with."""
    capitals = _CAPITALS.match(text)
    title = capitals[0] if capitals else _RUN_IN.split(text[: 2 * _LONGEST_TITLE], maxsplit=1)[0].rstrip(".: ")
    return title if len(title) <= _LONGEST_TITLE and not _SENTENCE.search(title) else None


def notes_in(lines: Sequence[Line], pages: Pages, bold: Container[tuple[int, int]]) -> list[Note]:
    ends = [at for at, line in enumerate(lines) if _END.match(line.text) and _is_end(line, pages)]
    starts: Sequence[tuple[int, str | None, str]]
    starts = [heading[:3] for heading in _best_run(list(_numbered(lines, ends)), lines)]
    starts = starts or _unnumbered(lines, ends, bold)
    if not starts:
        return []
    end = next((at for at in ends if at > starts[-1][0]), len(lines))
    while in_margin(lines[end - 1], pages) and end > starts[-1][0] + 1:
        end -= 1
    stops = [*(at for at, *_ in starts[1:]), end]
    return [Note(number, title, at, stop) for (at, number, title), stop in zip(starts, stops, strict=True)]


def _is_end(line: Line, pages: Pages) -> bool:
    # An exhibit's number is at the top of a page, like a running header.
    return not line.text[0].islower() and (line.text.lower().startswith("exhibit") or not in_margin(line, pages))


def _numbered(lines: Sequence[Line], ends: Sequence[int]) -> Iterator[_Heading]:
    for at, (line, below) in enumerate(pairwise(lines)):
        text = f"{line.text} {below.text}" if _BARE_NUMBER.fullmatch(line.text) else line.text
        if not (match := _NUMBERED.match(text)) or (len(text) <= _LONGEST_TITLE and _NO_HEADING.search(text)):
            continue
        title, mark = title_of(match["title"]), match["mark"].strip()
        if match["word"] and not title and match["number"] in "1A" and len(text) > _LONGEST_TITLE:
            title = "Untitled"
        if title and (match["word"] or mark or match["number"].isdigit()):
            style = bool(match["word"]), match["number"].isdigit(), ")" in mark, bool(mark or match["word"])
            yield _Heading(at, match["number"], title, style, sum(end < at for end in ends))


def _best_run(headings: Sequence[_Heading], lines: Sequence[Line]) -> list[_Heading]:
    runs: list[tuple[float, list[_Heading]]] = []
    for heading in headings:
        worth = 1 + 2 * is_usual(heading.title) + heading.style[0]
        options = [(float(worth), [heading])] if heading.ordinal <= 1 + _MOST_SKIPPED else []
        for score, run in runs:
            last = run[-1]
            skipped, pages = heading.ordinal - last.ordinal - 1, lines[heading.at].page_no - lines[last.at].page_no
            # A list of contents has nothing between its entries.
            follows = 0 <= skipped <= _MOST_SKIPPED and pages <= _LONGEST_NOTE and heading.at > last.at + 1
            # A filer may slip into another style for one note.
            slips = heading.style != run[0].style
            if follows and last.part == heading.part and not (slips and (skipped or not _may_slip(heading, run))):
                options.append((score + worth - 1.5 * skipped - 2 * slips, [*run, heading]))
        if options:
            runs.append(max(options, key=lambda option: option[0]))
    likely = [(score, run) for score, run in runs if _are_notes(run, lines)]
    return max(likely, key=lambda option: option[0])[1] if likely else []


def _may_slip(heading: _Heading, run: Sequence[_Heading]) -> bool:
    return (
        heading.style[1:3] == run[-1].style[1:3] == run[0].style[1:3] and heading.style[3] and is_usual(heading.title)
    )


def _are_notes(run: Sequence[_Heading], lines: Sequence[Line]) -> bool:
    usual = sum(is_usual(heading.title) for heading in run)
    announced = any(_NOTES.match(line.text) for line in lines[max(0, run[0].at - 8) : run[0].at])
    opened = any(FIRST_NOTE.search(heading.title) for heading in run[:2])
    return (announced and usual > 0) or (opened and usual >= max(_FEWEST_USUAL, len(run) / 2))


def _unnumbered(
    lines: Sequence[Line], ends: Sequence[int], bold: Container[tuple[int, int]]
) -> list[tuple[int, None, str]]:
    """Without numbers, a note is a heading with a usual title. If the first is in capitals, so are the others."""
    for start, line in enumerate(lines):
        if line.is_row or not _NOTES.fullmatch(line.text):
            continue
        stop = next((at for at in ends if at > start), len(lines))
        titles = [
            (at, None, each.text)
            for at, each in enumerate(lines[start + 1 : stop], start + 1)
            if (each[:2] in bold or each.text.isupper()) and not each.is_row and title_of(each.text) == each.text
        ]
        first = next((title for at, _, title in titles if at < start + 8 and FIRST_NOTE.search(title)), None)
        if first:
            alike = [each for each in titles if each[2].isupper() == first.isupper() and is_usual(each[2])]
            # A heading on the topic of the one before it is a part of that note.
            topics = [None, *(topics_of(title) or title for *_, title in alike)]
            return [each for each, (above, own) in zip(alike, pairwise(topics), strict=True) if above != own]
    return []
