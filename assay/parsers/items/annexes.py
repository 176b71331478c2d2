"""What is printed after a report's Items, or in an EX-13, and is known only by the titles on its pages."""

import re
from collections import Counter
from collections.abc import Iterator

from assay.model.locator import line_at
from assay.parsers.items.forms import ANNUAL, DISCUSSION, SELECTED_DATA, Form, Item, letters
from assay.parsers.items.report import Mark, Report, spans

# How a title starts, once only its letters are left.
_TITLES = {
    "statements": (
        r"(?:indexto(?:the)?)?(?:audited|unaudited)?(?:condensed)?(?:consolidated|combined)?financialstatements"
        r"(?:$|index|and|for|asof|years?ended)|reports?ofindependent|independent(?:auditor|accountant)s?report"
        r"|(?:condensed)?(?:consolidated|combined)(?:balancesheet|statements?(?:of|$)|incomestatement)|balancesheets?$"
        r"|statements?of(?:consolidated)?(?:earnings|income|operations|financialposition)$"
        r"|notesto(?:the)?(?:unaudited)?(?:condensed|consolidated|financial)"
    ),
    "discussion": r"managements?discussion|financialreview",
    "selected": r"selected(?:consolidated)?financialdata",
    "exhibits": r"(?:indexto|indexof|listof)exhibits$|exhibits?index$",
    "other": r"(?:share|stock)(?:holder|owner)information$|corporateinformation$",
}
_TITLE = re.compile("|".join(f"(?P<{kind}>{pattern})" for kind, pattern in _TITLES.items()))
_EXHIBIT = re.compile(r"E(?:xhibit|XHIBIT) +\(?\d[\w.()]*")
_LISTED = re.compile(r"(?:\.\.|[ |])(?:F-\d+|\d{1,3})$")
_SIGNATURES = re.compile(
    r"\n[ |]*S ?(?i:i ?g ?n ?a ?t ?u ?r ?e ?s?)[ |.]*\n(?=(?is:.{0,300}?(?:duly|undersigned|pursuant|accordance)))"
)
_LONGEST_TITLE = 120
# Longer than any printed page, so its breaks are not marked and a title may stand anywhere on it.
_UNBROKEN = 20_000
# An Item this short only says where its content is.
_REFERRAL = 4_000
_FEWEST_STATEMENTS = 3


def signature_marks(report: Report, after: int) -> list[Mark]:
    return [Mark(match.start() + 1) for match in _SIGNATURES.finditer(report.text, after)]


def annex_marks(report: Report, form: Form, marks: list[Mark], headings: list[tuple[int, int]]) -> list[Mark]:
    """Give titled pages to the Items that only refer to them. `headings` are page numbers and positions."""
    headed = sorted(mark for mark in marks if mark.items)
    exhibits = next((mark for mark in headed if mark.items[0].title.startswith("Exhibits")), None)
    back = (exhibits or max(headed, default=Mark(0))).start
    signed = min((mark.start for mark in signature_marks(report, back)), default=len(report.text))
    statements = form.item(form.statements)
    owners: dict[str, tuple[Item, ...]] = {"statements": (statements,), "other": ()}
    if form is ANNUAL:
        owners |= {"discussion": (Item("7", DISCUSSION),), "selected": (Item("6", SELECTED_DATA),)}

    found: list[Mark] = []
    ends: list[Mark] = []
    for start, kind in _titles(report, back, headings):
        if kind == "exhibits":
            ends.append(Mark(start, exhibits.items if exhibits and start < signed else ()))
        elif kind in owners:
            (found if owners[kind] else ends).append(Mark(start, owners[kind]))
    # An Item that is printed in its place keeps to it: what follows the exhibits is then a schedule, or another firm's.
    in_place, in_all = _lengths(report, marks), _lengths(report, marks + found + ends)
    found = [mark for mark in found if in_all[mark.items[0].number] > 2 * in_place[mark.items[0].number]]

    if headed and in_all[statements.number] < _REFERRAL:
        # Not at the back, so perhaps under another Item's heading, or before the first.
        front = next((mark.start for mark in headed if mark.items[0] == ANNUAL.item("7")), 0)
        within = [
            Mark(start, (statements,)) for start, kind in _titles(report, front, headings) if kind == "statements"
        ]
        if len(within) >= _FEWEST_STATEMENTS:
            found += within
    return found + ends


def _lengths(report: Report, marks: list[Mark]) -> Counter[str]:
    lengths = Counter[str]()
    for item, start, end in spans(marks, len(report.text)):
        lengths[item.number] += end - start
    return lengths


def _titles(report: Report, after: int, headings: list[tuple[int, int]]) -> Iterator[tuple[int, str]]:
    for page in range(max(report.page_at(after), 0), len(report.pages)):
        start, (_, folio, text) = report.starts[page], report.pages[page]
        if start > after:
            if title := _page_title(report.top(page)):
                yield start + title[0], title[1]
            elif folio == "F-1":
                yield start, "statements"
        if len(text) > _UNBROKEN:
            for position in (position for page_no, position in headings if page_no == page + 1):
                if start + position > after and (kind := _kind(line_at(text, position)[1])):
                    yield start + position, kind


def _page_title(top: list[str]) -> tuple[int, str] | None:
    position = 0
    for line, below in zip(top, [*top[1:], ""], strict=False):
        # A narrow column breaks a title in two.
        if kind := _kind(line) or (len(line) < 20 and line.isupper() and _kind(f"{line} {below}")):
            # The company's name may stand above the title.
            return (position if position > _LONGEST_TITLE else 0), kind
        position += len(line) + 1
    return (0, "other") if any(_EXHIBIT.fullmatch(line.strip(" |")) for line in top) else None


def _kind(line: str) -> str | None:
    # Plain text sets the company's name beside the title.
    line = line.strip(" |").partition("    ")[0]
    if len(line) > _LONGEST_TITLE or not line[:1].isupper() or line.endswith((".", ",")):
        return None
    title = _TITLE.match(letters(line))
    return title.lastgroup if title and not _LISTED.search(line) else None
