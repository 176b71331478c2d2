"""What a report's pages call the XBRL members of its segments and products."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from rapidfuzz.fuzz import partial_ratio

from assay.model.locator import row_cells
from assay.signals.prose import Pages

_MARKS = re.compile(r"\((?:\w{1,2}(?:, ?\w{1,2})*|Notes? [^)]*)\)|[®™©*†‡¹²³⁴-⁹]|(?<=[a-z])TM\b")
_REGION = (
    r"U\.? ?S\.?A?|United States(?: of America)?|domestic|international|int[’']l|foreign|worldwide|WW|global|ROW"
    r"|rest of (?:the )?world|ex-U\.?S\.?|outside(?: of)?|non|other countries|europe|japan|exports"
)
_MEASURE = (
    r"(?:sub)?totals?|net|gross|revenues?|sales|segments?|reportable|operating|operations|adjusted|income|earnings"
    r"|profits?|loss(?:es)?|margin|EBITD?A?|before|provision|pre|tax(?:es)?|external|customers?|consolidated|contracts"
)
_HEADER = r"dollars|amounts|[mb]illions|thousands|fiscal|years?|three|six|nine|months|quarter|ended|unaudited|continued"
_FILLER = re.compile(rf"(?i)(?<!\w)(?:{_REGION}|{_MEASURE}|{_HEADER}|the|and|of|for|from|to|in|on|by|with)(?!\w)")
_TOTAL = re.compile(r"(?i)^(?:sub)?total\b\W*|\W+total$")
_TRAILER = re.compile(rf"(?i) ?[-–—,:] ?(?:{_REGION})$| segment(?: sales| revenues?)?$")
_SENTENCE_WORDS = 12
_LONGEST_NAME = 120


class Path(NamedTuple):
    """A line's members, from the broadest."""

    segment: str = ""
    group: str = ""
    product: str = ""

    @property
    def leaf(self) -> str:
        return self.product or self.group or self.segment


class Tag(NamedTuple):
    path: Path
    region: str
    figure: Any


class Name(NamedTuple):
    label: str
    printed: bool
    subtotal: bool = False


def spelled(member: str) -> str:
    """`acme:AnimalHealthMember` is Animal Health."""
    return re.sub(r"(?<=[a-z])(?=[A-Z\d])|(?<=[A-Z]{2})(?=[A-Z][a-z]{2})", " ", member)


def telling_words(label: str) -> frozenset[str]:
    """Those that tell one line from another. A region, a total or the name of a measure has none."""
    return frozenset(re.findall(r"\w*[^\W\d]\w*", _FILLER.sub(" ", _MARKS.sub(" ", label)).casefold()))


@dataclass
class Naming:
    """The tables of one report, read from top to bottom."""

    votes: dict[Path, Counter[str]] = field(default_factory=lambda: defaultdict(Counter))
    quotes: dict[str, str] = field(default_factory=dict)
    """The rows of each figure that stands in a table."""

    def read(self, pages: Pages, tags: Sequence[Tag]) -> None:
        # The last row with a name, and whose it proved to be. It also names rows such as "Worldwide" beneath it.
        above, owner = "", None
        since: list[Any] = []
        headers: list[list[str]] = []
        for line, start, in_line in _lines(pages, tags):
            if not (cells := row_cells(line)):
                headers, since = [], []
                # A table runs on over a page's margins, but not over a sentence or a gap.
                above = above if 0 < len(line.split()) < _SENTENCE_WORDS else ""
                continue
            label = next(filter(None, cells), "")
            is_name = bool(telling_words(label)) and len(label) < _LONGEST_NAME
            if not in_line:
                headers.append(cells)
                if is_name and cells[0]:
                    above, owner, since = "" if any(cells[1:]) else label, None, []
                since = [*since, line] if since or label == above else []
                continue
            # What varies along the row is named by the columns.
            levels = zip(*(tag.path for tag in in_line), strict=True)
            shared = Path(*(members[0] if len(set(members)) == 1 else "" for members in levels))
            # A row for one region may be named for that, and then says nothing of the product.
            if _resembles(label, shared.leaf) or (is_name and not all(tag.region for tag in in_line)):
                above, owner, since = label, None, []
            if owner not in (None, shared):
                above, since = "", []
            owner, since = shared, [*since, line] if above else [line]
            if above and shared.leaf:
                self.votes[shared][above] += 1
            for tag in in_line:
                self.quotes[tag.figure.figure_id] = " ".join(since)
                column = line.count("|", 0, tag.figure.position - start) - 1
                if tag.path != shared:
                    heads = (row[column] for row in headers if column < len(row))
                    self.votes[tag.path].update(head for head in heads if _resembles(head, tag.path.leaf))

    def name(self, path: Path) -> Name:
        votes = self.votes.get(path) or sum((v for p, v in self.votes.items() if p.leaf == path.leaf), Counter[str]())
        if not votes:
            return Name(spelled(path.leaf), printed=False)
        best = min(votes, key=lambda label: (not _resembles(label, path.leaf), label.isupper(), -votes[label], label))
        label = _TRAILER.sub("", _TOTAL.sub("", " ".join(_MARKS.sub(" ", best).split()).strip(":")))
        return Name(label or best, printed=True, subtotal=all(_TOTAL.search(each) for each in votes))


def _lines(pages: Pages, tags: Sequence[Tag]) -> Iterator[tuple[str, int, list[Tag]]]:
    """Each line of the pages that have tags, with where it starts and the tags that are its values."""
    on_page = defaultdict(list)
    for tag in tags:
        on_page[tag.figure.page_no].append(tag)
    for page_no in sorted(on_page.keys() & pages.keys()):
        yield "(next page)" if page_no - 1 in on_page else "", 0, []
        for match in re.finditer(r".+", pages[page_no].text):
            values = range(match.start() + match[0].find(" | "), match.end())
            yield match[0], match.start(), [tag for tag in on_page[page_no] if tag.figure.position in values]


def _resembles(label: str, member: str) -> bool:
    if not telling_words(label):
        # A segment can be a region.
        return bool(member) and re.sub(r"\W", "", label).casefold() == member.casefold().removesuffix("segment")
    letters = re.sub(r"\W", "", _FILLER.sub("", _MARKS.sub("", label))).casefold()
    return len(label) < _LONGEST_NAME and partial_ratio(letters, member.casefold()) >= 80
