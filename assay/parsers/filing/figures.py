"""A report's XBRL numbers as figures, each tied to its page and matched to a line item."""

from itertools import groupby
from typing import NamedTuple

from assay.model.errors import Unreadable
from assay.model.locator import Passage, line_at, row_cells
from assay.model.measures import FLOWS, item_of_asset_row, item_of_concept
from assay.model.parsed import Figure
from assay.parsers.draft import Draft
from assay.parsers.filing.pages import Tagged
from assay.parsers.filing.xbrl import Number, Xbrl

_SHARE_CLASS_AXES = ("us-gaap:StatementClassOfStockAxis=", "ifrs-full:ClassesOfShareCapitalAxis=")
_PRODUCT_AXIS = "srt:ProductOrServiceAxis="


class Printed(NamedTuple):
    number: Number
    passage: Passage
    position: int

    @property
    def row_label(self) -> str | None:
        """The label of the table row in which this is a value. A number inside the label itself has none."""
        start, line = line_at(self.passage.text, self.position)
        label = next(filter(None, row_cells(line)), None)
        return label if label and self.position - start > line.index(label) + len(label) else None


def locate(draft: Draft, xbrl: Xbrl, tagged: list[Tagged]) -> list[Printed]:
    """Find each number on the draft's pages. One that no page prints becomes a row of its own."""
    places = {place.element: place for place in tagged}
    found = []
    for serial, element in enumerate(xbrl.numbers, 1):
        if not (number := xbrl.read(element)):
            continue
        if place := places.get(element):
            page = draft.passages[place.page_no - 1]
            # White space inside the tag can precede the print.
            position = page.text.find(number.printed, place.position, place.position + len(number.printed) + 1)
            if position >= 0:
                found.append(Printed(number, page, position))
                continue
        start, end, dimensions = number.context
        about = " | ".join(filter(None, [number.concept, dimensions, f"{start} to {end}" if start else str(end)]))
        row = draft.add_row(serial, f"{about} | {number.printed} {number.unit}")
        found.append(Printed(number, row, len(about) + len(" | ")))
    return found


def add_figures(draft: Draft, numbers: list[Printed]) -> None:
    if not numbers:
        return
    subject, published = draft.subject(), draft.published
    assets = _asset_rows(numbers)
    sole_product = _sole_product(numbers)
    for index, found in enumerate(numbers):
        number = found.number
        start, end, dimensions = number.context
        item, preference = item_of_concept(number.concept)
        if index in assets:
            item, preference = item_of_asset_row(assets[index], number.concept), 0 if item else 1
        elif dimensions and not (
            (item == "shares_outstanding" and dimensions.startswith(_SHARE_CLASS_AXES) and ";" not in dimensions)
            or (item == "revenue" and dimensions == sole_product)
        ):
            item = None
        try:
            draft.cite(
                Figure,
                found.passage,
                found.position,
                number.printed,
                notation=number.notation,
                scale=number.scale,
                sign=number.sign,
                subject=subject,
                concept=number.concept,
                dimensions=dimensions,
                unit=number.unit,
                period_start=start,
                period_end=end,
                decimals=number.decimals,
                item=item if (item in FLOWS) == (start is not None) else None,
                preference=preference,
                on_balance_sheet=index in assets,
                source="filing",
                form=draft.metadata.form,
                accession=draft.metadata.accession,
                valid_from=published,
            )
        except ValueError as error:
            raise Unreadable(f"{number.concept} at {found.passage.part}: {error}") from None


def _asset_rows(numbers: list[Printed]) -> dict[int, str]:
    """The row label of each asset on the balance sheet: the first rows of one page to list cash, then total assets."""
    balances = (
        (index, found, label, item_of_concept(found.number.concept)[0])
        for index, found in enumerate(numbers)
        if not found.number.context.start and not found.number.context.dimensions and (label := found.row_label)
    )
    for _, on_page in groupby(balances, key=lambda balance: balance[1].passage.part):
        assets: dict[int, str] = {}
        has_cash = False
        for is_total, rows in groupby(on_page, key=lambda balance: balance[3] == "total_assets"):
            for index, found, label, _ in rows:
                assets[index] = label
                has_cash |= item_of_asset_row(label, found.number.concept) in ("cash", "cash_and_securities")
            if is_total and has_cash:
                return assets
            if is_total:
                assets = {}
    return {}


def _sole_product(numbers: list[Printed]) -> str | None:
    """A company with one line of revenue may tag it with its product and never state a total."""
    for _, on_page in groupby(numbers, key=lambda found: found.passage.part):
        items = [(item_of_concept(found.number.concept)[0], found) for found in on_page]
        lines = {found.number.context.dimensions for item, found in items if item == "revenue" and found.row_label}
        if lines and any(item == "net_income" for item, _ in items):
            line = lines.pop()
            return line if not lines and line.startswith(_PRODUCT_AXIS) and ";" not in line else None
    return None
