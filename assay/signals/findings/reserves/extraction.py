"""Every gross-to-net number of each report."""

import re
from collections.abc import Iterator
from typing import Any

import pandas as pd

from assay.model.locator import Locator
from assay.model.numbers import read_number
from assay.model.reserves import SALES, Reserve
from assay.signals.findings import as_frame
from assay.signals.findings.reserves import listings, rollforwards, sales, sentences
from assay.signals.findings.reserves.report import Reading, Report
from assay.signals.prose import paragraphs, with_pages
from assay.signals.timelines import rows_of

# A number goes to the first that reads it, so those that check their arithmetic come first.
_READERS = (rollforwards.downward, rollforwards.across, listings.reconciliation, listings.listing)
_WORTH_READING = re.compile(
    r"rebate|charge.?back|gross.to.net|gtn|discounts|returns|variable consid|gross (?:product )?(?:sales|rev)"
    r"|(?:sales|revenues?)(?:.related)? (?:allow|reserv|accru|provis|deduc|adjust|incent|discount)"
    r"|product (?:sales|return)"
)


def extract(documents: pd.DataFrame, pages: pd.DataFrame, figures: pd.DataFrame) -> pd.DataFrame:
    is_money = figures.unit.astype(str).str.fullmatch("[A-Z]{3}") & (figures.notation == "dot")
    tags: dict[str, dict[tuple[int, int], Any]] = {}
    for tag in rows_of(figures[is_money]):
        locator = Locator.parse(tag.locator)
        if locator.page_no:
            tags.setdefault(locator.doc_id, {})[locator.page_no, tag.position] = tag
    reports = (Report(document, held, tags.get(document.doc_id, {})) for document, held in with_pages(documents, pages))
    return as_frame(Reserve, (reserve for report in reports for reserve in _reserves(report)))


def _reserves(report: Report) -> Iterator[Reserve]:
    document = report.document
    seen: dict[tuple[Any, ...], list[Reading]] = {}
    for reading in _readings(report):
        value = reading.sign * read_number(reading.printed, scale=reading.scale)
        earlier = seen.setdefault((reading.nature, reading.period, value), [])
        yield Reserve(
            figure_id=f"{document.doc_id}:reserve-{reading.page_no}-{reading.position}",
            locator=f"{document.doc_id}#p{reading.page_no}",
            notation="dot",
            value=value,
            period_start=reading.period.start,
            period_end=reading.period.end,
            tagged=(reading.page_no, reading.position) in report.tags,
            repeated=any(_repeats(reading, other) for other in earlier),
            **{name: getattr(document, name) for name in ("doc_id", "company_key", "claim_class", "valid_from")},
            **{name: stated for name, stated in vars(reading).items() if name in Reserve.model_fields},
        )
        earlier.append(reading)


def _readings(report: Report) -> list[Reading]:
    found: dict[tuple[int, int], Reading] = {}
    for reading in _deductions(report):
        # A later date is a forecast, or a misreading.
        if reading.period.end <= report.calendar.end:
            found.setdefault((reading.page_no, reading.position), reading)
    if found:
        segments = {reading.segment for reading in found.values() if reading.segment}
        held = {(r.nature, r.segment, r.period) for r in found.values() if r.nature in SALES}
        for reading in list(sales.tagged_sales(report, segments)) or sales.printed_sales(report):
            if (key := (reading.nature, reading.segment, reading.period)) not in held:
                held.add(key)
                found.setdefault((reading.page_no, reading.position), reading)
    return [found[place] for place in sorted(found)]


def _deductions(report: Report) -> Iterator[Reading]:
    tagged = {page_no for (page_no, _), tag in report.tags.items() if listings.tagged_name(tag.concept, tag.dimensions)}
    pages = {n: page for n, page in report.pages.items() if n in tagged or _WORTH_READING.search(page.text.lower())}
    for page_no in sorted(pages):
        for grid in report.grids(page_no):
            for reader in _READERS:
                yield from reader(report, grid)
    for paragraph in paragraphs(report.document.doc_id, pages):
        if not paragraph.is_row and "$" in paragraph.text:
            for sentence in paragraph.sentences():
                yield from sentences.stated(report, sentence)


def _repeats(reading: Reading, other: Reading) -> bool:
    """Equal numbers of one nature and period. Small ones, and those of one table, may be equal by chance."""
    if (reading.account.casefold(), reading.segment) == (other.account.casefold(), other.segment):
        return True
    is_elsewhere = (reading.page_no, reading.layout) != (other.page_no, other.layout)
    return is_elsewhere and len(reading.printed) >= 3
