"""A report's XBRL numbers as figures, each tied to its page and matched to a line item."""

from dataclasses import dataclass
from itertools import groupby
from typing import NamedTuple

from assay.model.locator import Passage, line_at, row_cells
from assay.model.measures import FLOWS, item_of_asset_row, item_of_concept
from assay.model.parsed import Figure
from assay.parsers.draft import Draft
from assay.parsers.filing.pages import Tagged
from assay.parsers.filing.xbrl import Number, Xbrl, as_tagged
from assay.parsers.sieve import RawRow, Skip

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


@dataclass(slots=True, kw_only=True)
class Tag(RawRow):
    """One number of a report. It has neither a place nor a fault if it is nil."""

    found: Printed | None = None
    fault: str | None = None

    def worded(self) -> str:
        return self.wording or (_wording(self.found.number)[0] if self.found else "")


def _wording(number: Number) -> tuple[str, int]:
    """A number as a row of its own, and where its print starts."""
    start, end, dimensions = number.context
    about = " | ".join(filter(None, [number.concept, dimensions, f"{start} to {end}" if start else str(end)]))
    return f"{about} | {number.printed} {number.unit}", len(about) + len(" | ")


def locate(draft: Draft, xbrl: Xbrl, tagged: list[Tagged]) -> list[Tag]:
    """Find each number on the draft's pages. One that no page prints becomes a row of its own."""
    places = {place.element: place for place in tagged}
    tags = []
    for serial, element in enumerate(xbrl.numbers, 1):
        tags.append(tag := Tag(str(serial), {}))
        try:
            if not (number := xbrl.read(element)):
                continue
        except ValueError as error:
            tag.wording, tag.fault = as_tagged(element), str(error)
            continue
        if place := places.get(element):
            page = draft.passages[place.page_no - 1]
            # White space inside the tag can precede the print.
            position = page.text.find(number.printed, place.position, place.position + len(number.printed) + 1)
            if position >= 0:
                tag.found = Printed(number, page, position)
                continue
        text, position = _wording(number)
        tag.found = Printed(number, Passage(f"r{serial}", None, text), position)
    return tags


def add_figures(draft: Draft, tags: list[Tag], rows_in: int) -> None:
    if not rows_in:
        return
    subject, published = draft.subject(), draft.published
    numbers = {tag.key: tag.found for tag in tags if tag.found}
    assets = _asset_rows(numbers)
    sole_product = _sole_product(list(numbers.values()))

    def read(tag: Tag) -> None:
        if not tag.found:
            raise ValueError(tag.fault) if tag.fault else Skip
        number, passage, position = tag.found
        if number.illegible and not tag.corrected:
            raise ValueError(number.illegible)
        start, end, dimensions = number.context
        item, preference = item_of_concept(number.concept)
        if tag.key in assets:
            item, preference = item_of_asset_row(assets[tag.key], number.concept), 0 if item else 1
        elif dimensions and not (
            (item == "shares_outstanding" and dimensions.startswith(_SHARE_CLASS_AXES) and ";" not in dimensions)
            or (item == "revenue" and dimensions == sole_product)
        ):
            item = None
        draft.cite(
            Figure,
            "value",
            position,
            number.printed,
            page=passage if passage.part[0] == "p" else None,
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
            on_balance_sheet=tag.key in assets,
            source="filing",
            form=draft.metadata.form,
            accession=draft.metadata.accession,
            valid_from=published,
        )

    draft.read(Figure, tags, read, rows_in=rows_in, number="value", fields=["value"])


def _asset_rows(numbers: dict[str, Printed]) -> dict[str, str]:
    """The row label of each asset on the balance sheet: the first rows of one page to list cash, then total assets."""
    balances = (
        (key, found, label, item_of_concept(found.number.concept)[0])
        for key, found in numbers.items()
        if not found.number.context.start and not found.number.context.dimensions and (label := found.row_label)
    )
    for _, on_page in groupby(balances, key=lambda balance: balance[1].passage.part):
        assets: dict[str, str] = {}
        has_cash = False
        for is_total, rows in groupby(on_page, key=lambda balance: balance[3] == "total_assets"):
            for key, found, label, _ in rows:
                assets[key] = label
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
