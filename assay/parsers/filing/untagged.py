"""The assets on a balance sheet that has no XBRL, as in PDFs and in HTML reports before 2019.

Nothing tells which cell is which, so a sheet is taken only if its current assets add up to their printed total.
"""

import re
from collections.abc import Iterator
from datetime import date

from dateutil import parser as dates

from assay.model.locator import Passage, row_cells
from assay.model.measures import item_of_asset_row
from assay.model.numbers import read_number
from assay.parsers.filing.figures import Printed
from assay.parsers.filing.xbrl import Context, Number

_TITLE = re.compile(
    r"^.{0,60}?\b(?:balance sheets?|statements? of financial (?:position|condition))\b(?!.{100})", re.I | re.M
)
_SCALE = re.compile(r"(?:\bin |\(|^|\$ ?)(thousands|millions|billions)", re.I | re.M)
_SCALES = {"thousands": 3, "millions": 6, "billions": 9}
_ANY_SCALE = re.compile(r"thousands|millions|billions|(?<![\d,.])000(?![\d,])|\bMM\b", re.I)
_OTHER_CURRENCY = re.compile(r"[€£¥]|\b(?:canadian|australian|euros?|francs|RMB|CHF|DKK|C\$|A\$)", re.I)
_LOOSE_FIGURE = re.compile(r"^(?!\|)(?:.*\d[\d,]* \$?)?\d[\d,.]*$", re.M)

_Row = tuple[int, list[str]]


def untagged_assets(pages: list[Passage], period_end: date) -> list[Printed]:
    """The current period's column of the first balance sheet. A later one is a guarantor's or a partner's."""
    for page in pages:
        if "total assets" in page.text.casefold() and (title := _TITLE.search(page.text)):
            rows = list(_rows(page.text, title.start()))
            labels = [cells[0].casefold() for _, cells in rows]
            first = next((n for n, label in enumerate(labels) if item_of_asset_row(label) == "cash"), len(labels))
            if {"total current assets", "total assets"} <= set(labels[first:]):
                return _read(page, title.start(), rows[: labels.index("total assets", first) + 1], first, period_end)
    return []


def _read(page: Passage, start: int, rows: list[_Row], first: int, period_end: date) -> list[Printed]:
    labels = [cells[0].casefold() for _, cells in rows]
    heading = page.text[start : rows[first][0]]
    column = _current_column([cells for _, cells in rows[:first] if len(cells) == len(rows[first][1])], period_end)
    if column is None or _OTHER_CURRENCY.search(heading) or "$" not in "".join(rows[first][1]):
        return []
    # In a PDF, a row can come apart or lose its place in the columns.
    if len({len(cells) for _, cells in rows[first:]}) > 1 or _LOOSE_FIGURE.search(
        page.text, rows[first][0], rows[-1][0]
    ):
        return []
    stated = _SCALE.search(heading)
    if "total current assets" not in labels[first:] or (not stated and _ANY_SCALE.search(page.text)):
        return []
    # "(Shares in thousands)" says nothing of dollars.
    if stated and re.search(r"shares?(?: \w+){0,2} $", heading[: stated.start()], re.I):
        return []
    scale = _SCALES[stated[1].lower()] if stated else 0
    subtotal = labels.index("total current assets", first)
    found, amounts = [], {}
    for n in range(first, len(rows)):
        line_start, cells = rows[n]
        if column < len(cells) and (match := re.fullmatch(r"\$? ?(\d[\d,]*(?:\.\d+)?)", cells[column])):
            amounts[n] = read_number(match[1])
            concept = "us-gaap:Assets" if labels[n] == "total assets" else f"untagged:{cells[0]}"
            number = Number(concept, Context(None, period_end, ""), "USD", match[1], "dot", scale, 1, None)
            position = line_start + len("| ") + sum(len(cell) + len(" | ") for cell in cells[:column]) + match.start(1)
            found.append(Printed(number, page, position))
    current = [amount for n, amount in amounts.items() if n < subtotal]
    # Each row may be rounded by half a unit.
    return found if subtotal in amounts and abs(sum(current) - amounts[subtotal]) <= len(current) / 2 else []


def _rows(text: str, start: int) -> Iterator[_Row]:
    for line in re.compile(r".+").finditer(text, start):
        if cells := row_cells(line[0]):
            yield line.start(), cells


def _current_column(headers: list[list[str]], period_end: date) -> int | None:
    """The column with the latest date, if that is the report's own. A header may give only the fiscal year."""
    dated = {}
    for column in range(1, max(map(len, headers), default=0)):
        header = " ".join(cells[column] for cells in headers if column < len(cells))
        if match := re.search(r"(?:[A-Z][a-z]+\.? \d\d?,? )?\b(?:19|20)\d\d\b", header):
            try:
                dated[column] = dates.parse(match[0], default=dates.parse(str(period_end))).date()
            except ValueError:
                return None
    latest = max(dated, key=dated.__getitem__, default=None)
    if latest is None or len(dated) < 2 or list(dated.values()).count(dated[latest]) > 1:
        return None
    early_january = period_end.month == 1 and dated[latest].year == period_end.year - 1
    return latest if dated[latest] == period_end or early_january else None
