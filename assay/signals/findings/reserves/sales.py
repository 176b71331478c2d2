"""A report's own sales, which are on the same basis as its reserves even after a recast."""

import re
from collections.abc import Collection, Iterator

from assay.model.locator import line_at
from assay.model.measures import item_of_concept
from assay.model.reserves import Nature
from assay.signals.findings.reserves.listings import column_periods
from assay.signals.findings.reserves.report import Reading, Report, period_of
from assay.signals.findings.reserves.vocabulary import words_of

_PRODUCTS = re.compile(r"srt:ProductOrServiceAxis=[\w-]+:(?:Net)?Products?(?:Sales|Revenues?)?(?:Net)?Member")
_SEGMENT = re.compile(r"(?:\S+OperatingSegmentsMember;)?us-gaap:StatementBusinessSegmentsAxis=([\w:-]+)")
_STATEMENT = re.compile(r"(?im)^.{0,30}statements? of (?:consolidated )?(?:operations|income|earnings)\b.{0,110}$")
_ROWS: dict[Nature, re.Pattern[str]] = {
    "product_sales": re.compile(r"(?i)(?:net )?product (?:sales|revenues?)(?:, net)?"),
    "revenue": re.compile(r"(?i)(?:total )?(?:net )?(?:revenues?|sales)(?: to customers|, net)?"),
}


def tagged_sales(report: Report, segments: Collection[str]) -> Iterator[Reading]:
    by_name = {segment.casefold().replace(" ", ""): segment for segment in segments}
    ranked = sorted(
        (item_of_concept(tag.concept), place) for place, tag in report.tags.items() if _is_revenue(tag.concept)
    )
    for _, (page_no, position) in ranked:
        tag = report.tags[page_no, position]
        member = _SEGMENT.fullmatch(tag.dimensions)
        segment = (
            by_name.get(words_of(member[1]).casefold().replace(" ", "").removesuffix("segment")) if member else None
        )
        is_products = bool(_PRODUCTS.fullmatch(tag.dimensions))
        line = line_at(report.pages[page_no].text, position)[1]
        # Prose rounds.
        if tag.period_start and tag.value > 0 and line[0] == "|" and (segment or is_products or not tag.dimensions):
            name = f"{segment} sales" if segment else "Product sales" if is_products else "Revenue"
            yield Reading(
                page_no=page_no,
                position=position,
                printed=tag.printed,
                sign=1,
                scale=tag.scale,
                unit=tag.unit,
                period=period_of(tag),
                nature="product_sales" if is_products else "revenue",
                account=name,
                label=name,
                component="total",
                segment=segment,
                layout="listing",
                quote=line,
            )


def printed_sales(report: Report) -> list[Reading]:
    """The top lines of the first income statement."""
    for page_no, page in sorted(report.pages.items()):
        if _STATEMENT.search(page.text[:600]):
            found = [
                reading
                for grid in report.grids(page_no)[:1]
                for row in grid.rows[:8]
                for nature, label in _ROWS.items()
                if label.fullmatch(row.label)
                for figure, period in zip(row.figures, column_periods(report, grid, row, flows=True), strict=True)
                for reading in report.read(grid, row, figure, period, nature, row.label, "listing", component="total")
            ]
            if found:
                return found
    return []


def _is_revenue(concept: str) -> bool:
    return item_of_concept(concept)[0] == "revenue"
