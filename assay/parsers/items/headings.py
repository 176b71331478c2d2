"""Which of the lines that name an Item are its heading: those of the best sequence in the form's order."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from assay.parsers.items.forms import Form, Item, letters
from assay.parsers.items.report import LONGEST_HEADER, Mark, Report

# 7, 7A, 16.A., 1(a), 9A(T), or "1 0." where the layout splits it.
_NUMBER = r"\d(?:\d| \d(?=\.))?(?!\d)(?:[A-K](?![a-z])|[. ]{1,2}[A-K](?=[.:])|\([A-C]\)(?!\s*\())?(?: ?\(?T\b\)?)?"
_AND = r"\.?(?: *(?:,|&|and\b|through\b|to\b|[-–/]))+ *(?:items? +)?"
_MENTION = re.compile(
    rf"\n[ |]*(?=[IiPp])(?i:(?:part +[IV]+\b[^\n\d]{{0,30}}?)?i ?t ?e ?m ?s?[ .|\n]*"
    rf"(?P<numbers>{_NUMBER}(?:{_AND}{_NUMBER})*))(?P<rest>.*)"
)
_PART = re.compile(r"\W*P ?A ?R ?T +[IV]+\b.{0,40}", re.I)
_PUNCTUATION = " |.:-–—"
# Where lines wrap, a cross-reference can start one. The line before it then stops in mid-sentence.
_UNFINISHED = re.compile(r"(?:[,“]|\b(?:in|[Ss]ee|and|or|under|to|of|the|with|also|our|entitled|within))$")
_CONTINUES = re.compile(r"\s*(?:[,;)”\"(]|\.\d|(?:of|in|and|to|for|is|above|below)\b)")
_CITING = re.compile(r"[”\"]|\b(?:of|in) (?:this|our)\b")
_REPEATED = re.compile(r"\bcont(?:inued|['’]?d)\b", re.I)
_ENTRY_LENGTH = 1500
_SHORT_TITLE = 40

# A line scores for naming an Item and for its title, and each doubt leaves it a fraction of that.
# Only a line with a title and no doubt is believed out of the form's order.
_NAMED, _TITLED, _DOUBT, _EMPTY = 2.0, 4.0, 0.4, 0.5


class Mention(NamedTuple):
    """A line that starts by naming Items."""

    start: int
    numbers: list[str]
    rest: str
    """What follows the numbers on that line."""
    below: list[str]
    """The next lines, as far as the next mention."""

    @property
    def title(self) -> str:
        return self.rest.strip(_PUNCTUATION) or "".join(self.below[:1]).strip(_PUNCTUATION)


class _Candidate(NamedTuple):
    mark: Mark
    place: int
    score: float


def mentions(report: Report, form: Form) -> list[Mention]:
    found, text = [], report.text
    for match, following in pairwise([*_MENTION.finditer(text), None]):
        if match and (numbers := _numbers(match["numbers"], form)):
            end = following.start() if following else len(text)
            below = text[match.end() + 1 : min(end, match.end() + _ENTRY_LENGTH)].splitlines()
            found.append(_with_letter(Mention(match.start() + 1, numbers, match["rest"], below), form))
    return found


def _with_letter(line: Mention, form: Form) -> Mention:
    """Only the title tells "Item 1 A Risk Factors" from "Item 1 B usiness"."""
    lettered = line.numbers[0] + line.title[:1]
    if line.title and any(form.titled(number, line.title[1:]) for number in form.numbered(lettered)):
        return line._replace(numbers=[lettered])
    return line


def _numbers(printed: str, form: Form) -> list[str]:
    numbers = []
    for number in re.findall(_NUMBER, f"{printed}.", re.I):
        squeezed = re.sub(r"[\W_T]", "", number.upper())
        # "14(a)" is a paragraph of Item 14.
        numbers.append(squeezed if form.numbered(squeezed) or "(" not in number else squeezed[:-1])
    if len(numbers) == 2 and all(map(str.isdigit, numbers)) and re.search(r"through|to|[-–]", printed, re.I):
        numbers = [str(number) for number in range(int(numbers[0]), int(numbers[1]) + 1)] or numbers[:1]
    return [number for number in numbers if form.numbered(number)]


def readings(mention: Mention, form: Form) -> Iterator[tuple[tuple[Item, ...], bool]]:
    """The Items that a line may mean, and whether its title says so. In a 10-Q the title tells the Part."""
    first, *others = mention.numbers
    titled = {number: form.titled(number, mention.title) for number in form.numbered(first)}
    for number, item in titled.items():
        if item or not any(titled.values()):
            part = number.removesuffix(first)
            rest = (form.item(part + other) for other in others if part + other in form.titles)
            yield (item or form.item(number), *rest), bool(item)


def heading_marks(report: Report, form: Form, lines: list[Mention]) -> list[Mark]:
    candidates = [
        _Candidate(Mark(line.start, items), form.order[items[0].number], (_NAMED + _TITLED * titled) * belief)
        for line, following in pairwise([*lines, None])
        if line and (belief := _belief(report, form, line, following))
        for items, titled in readings(line, form)
        if titled or belief > _DOUBT
    ]
    marks = _best_sequence(candidates)
    placed = {item.number for mark in marks for item in mark.items}
    for mark, _, score in candidates:
        if score == _NAMED + _TITLED and mark.items[0].number not in placed:
            placed.add(mark.items[0].number)
            marks.append(mark)
    # A Part's heading ends the Item before it.
    above = ((mark.start, report.line_before(mark.start)) for mark in marks)
    return marks + [Mark(start - len(line) - 1) for start, line in above if _PART.fullmatch(line)]


def _belief(report: Report, form: Form, line: Mention, following: Mention | None) -> float:
    """How much a line looks like a heading, from 0 to 1."""
    if _CONTINUES.match(line.rest) or _UNFINISHED.search(report.line_before(line.start)[-20:]):
        return 0
    doubts = _is_prose(line, form) + _is_running_header(report, line, following)
    # Contents with no page numbers have nothing under their entries.
    is_empty = all(_PART.fullmatch(text) or not letters(text[:80]) for text in line.below)
    return _DOUBT**doubts * (_EMPTY if is_empty else 1)


def _is_prose(line: Mention, form: Form) -> bool:
    """Whether a sentence carries on from the title. One that starts after a full stop follows a run-in heading."""
    clause = re.split(r"[.:|](?: |$)", line.rest.lstrip(_PUNCTUATION)[:200], maxsplit=1)[0]
    strays = [word for word in re.findall(r"\b[a-z]{3,}", clause) if word not in form.words]
    return (len(strays) > 1 and len(clause) > _SHORT_TITLE) or bool(_CITING.search(clause))


def _is_running_header(report: Report, line: Mention, following: Mention | None) -> bool:
    """Whether it says that it repeats, or tops the page on which its Item starts further down."""
    page = report.page_at(line.start)
    return bool(_REPEATED.search(line.rest)) or (
        following is not None
        and following.numbers == line.numbers
        and report.page_at(following.start) == page
        and line.start - report.starts[page] < LONGEST_HEADER
        and letters(following.title)[:8] == letters(line.title)[:8]
    )


def _best_sequence(candidates: list[_Candidate]) -> list[Mark]:
    """The heaviest chain that ascends in both the text and the form. Of equals the earlier wins, so repeats lose."""
    best: dict[int, tuple[float, list[Mark]]] = {}
    for mark, place, score in candidates:
        before = (chain for p, chain in best.items() if p < place and chain[1][-1].start < mark.start)
        weight, marks = max(before, key=lambda chain: chain[0], default=(0.0, []))
        if place not in best or weight + score > best[place][0]:
            best[place] = weight + score, [*marks, mark]
    return max(best.values(), key=lambda chain: chain[0], default=(0.0, []))[1]
