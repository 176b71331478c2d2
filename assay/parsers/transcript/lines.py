"""A transcript's lines, without what its publisher and its printer added."""

import re
from collections import Counter

from assay.parsers.transcript.cues import read_cue

_MARGIN = 5
# Text that is wrapped at all is wrapped within this many characters.
_WRAPPED = 150

_FURNITURE = re.compile(
    r"[\W_]*|(?:page )?\d{1,3}(?: (?:of|/) \d{1,3})?|advertisement|story continues.{0,10}|final"
    r"|(?:final|corrected) transcript(?: [\d-]{10})?|total pages: \d+|\(question and answer\)|"
    r"(?:v\. )?b(?:ear|ull)ish|neutral"
    r"|(?:\d+ )?(?:©|copyright (?:©|\(c\)|\d{4})).*|(?:\d+ )?(?:refinitiv|thomson reuters|lseg)"
    r"(?: streetevents.*| \|.*)?|1-877-factset.*"
    r"|(?:www\.)?(?:spglobal|callstreet)\.com\S*(?: \d+)?|image source:.*|bloomberg transcript|printed on \d.*"
    r"|(?:see also|read (?:more|next|also)|related|sponsored|follow \S+ on)\b(?::| \d+ ).*|page \d+ of \d+.{0,20}"
    r"|follow .{3,60}\((?:nyse|nasdaq)\w*: ?\w+\)|continue reading.{0,30}|to continue reading the q&a.*"
    r"|.{0,40}prohibited without the prior written consent.*|.{0,90}its affiliated companies\.|\{BIO [^}]*\}",
    re.I,
)
# An advert that stands among the speeches. It lasts until somebody speaks again.
ADVERT = re.compile(
    r"\d+ stocks we like better than|should you (?:invest \$[\d,]+|buy stock) in|where to invest \$[\d,]+ right now"
    r"|this article (?:is a transcript|was generated)|more \S+ analysis$|all earnings call transcripts$"
    r"|duration: \d+ minutes|disclaimer(?::?$|:? (?-i:[A-Z]))|definitions$|\d+ authors? in the last"
    r"|copyright policy:|end of q&a$"
    r"|the motley fool (?:has|owns|recommends)|(?:refinitiv|thomson reuters|lseg) reserves the right"
    r"|this transcript (?:may not be|is provided|was (?:produced|generated))|the information herein is based on"
    r"|these materials have been prepared solely|(?:read|view) (?:more current|all earnings)|recommended for you$"
    r"|(?:cautionary (?:note|statement)s? (?:regarding|concerning) )?forward[- ]looking statements:?$"
    r"|(?:important )?additional information and where to find it|comments ?\(\d+\)$",
    re.I,
)
_DECORATION = re.compile(r"^#{1,6} |\*\*|\ufeff|\u200b")
_SPACED_CAPITALS = re.compile(r"(?:[A-Z&] ){6,}[A-Z]")
_GLUED_HEADING = re.compile(r"(?<=[.?!])(?=Question-and-Answer Session\s*$)", re.M)
_STAMP = re.compile(r"^[\[(]?\d\d?:\d\d:\d\d[\])]? ")
_ENDED = re.compile(r"[.?!:\]][\"”’)]?$")


def lines_of(pages: list[str]) -> list[str]:
    sheets = [[_tidy(line) for line in _GLUED_HEADING.sub("\n", page).split("\n")] for page in pages]
    sheets = [[line for line in sheet if not _FURNITURE.fullmatch(line)] for sheet in sheets]
    placed = Counter(place for sheet in sheets for index in range(len(sheet)) for place in _places(sheet, index))

    def is_running(sheet: list[str], index: int) -> bool:
        times = max((placed[place] for place in _places(sheet, index)), default=0)
        if times < max(2, 0.7 * (len(sheets) - 1)):
            return False
        # A few pages can well start with one speaker's name and post.
        return times >= max(4, 0.9 * (len(sheets) - 1)) or not any(map(read_cue, sheet[max(0, index - 1) : index + 1]))

    return [
        line
        for page_no, sheet in enumerate(sheets)
        for index, line in enumerate(sheet)
        # The first page's header is often the only title.
        if (not page_no and index < _MARGIN) or not is_running(sheet, index)
    ]


def _places(sheet: list[str], index: int) -> list[tuple[int, str]]:
    """How far a line is from the top or the foot of its page, if it is in a margin, and its words without a folio."""
    offsets = [offset for offset in (index, index - len(sheet)) if -_MARGIN <= offset < _MARGIN]
    return [(offset, re.sub(r"^\d+ | \d+$", "", sheet[index])) for offset in offsets]


def _tidy(line: str) -> str:
    line = " ".join(_DECORATION.sub("", line).split())
    if line.startswith("| "):
        cells = [cell for cell in line.strip("| ").split(" | ") if cell.strip()]
        # A table that sets the speaker beside the speech.
        is_speech = len(cells) == 2 and (cells[0].endswith(":") or _ENDED.search(cells[1])) and len(cells[1]) > 60
        line = f"{cells[0].rstrip(':')}: {cells[1]}" if is_speech else " ".join(cells)
    return line.replace(" ", "") if _SPACED_CAPITALS.fullmatch(line) else line


def paragraphs(lines: list[str], width: int) -> str:
    """A speech with the lines that a margin or a page's end cut apart joined again."""
    text = above = ""
    for line in (_STAMP.sub("", line) for line in lines):
        is_full = width <= _WRAPPED and len(above) + len(line.partition(" ")[0]) > 0.85 * width
        text += (" " if is_full or not _ENDED.search(above) else "\n") + line
        above = line
    return text.strip()
