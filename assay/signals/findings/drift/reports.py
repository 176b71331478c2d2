"""Which sections of which reports can be compared."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, timedelta
from functools import cached_property
from itertools import groupby
from operator import attrgetter
from typing import Any, NamedTuple

import pandas as pd

from assay.model.drift import Extent
from assay.model.locator import Passage
from assay.signals.timelines import rows_of

RISKS, DISCUSSION = "risk factors", "MD&A"

# The first pattern that fits a form gives its Items.
_ITEMS = {
    r"10-?Q": {RISKS: "II.1A", DISCUSSION: "I.2"},
    r"10-?KSB": {RISKS: "1A", DISCUSSION: "6"},
    r"10-?K": {RISKS: "1A", DISCUSSION: "7"},
    r"": {RISKS: "3.D", DISCUSSION: "5"},
}
_RISK_HEADING = re.compile(r"(?im)^\W*(?:(?:Item )?(?:3\W*)?D\W+)?Risk Factors\W*$")
_UPDATES = re.compile(
    r"(?i)\b(?:no|not been any) (?:other )?(?:material|significant) (?:changes?|updates?)|not (?:materially )?changed"
    r"|\bsupplement(?:s|ed|ing|al)?\b|in addition to the (?:\w+ )?risk|in conjunction with the risk"
    r"|(?:except|other than) (?:as|for) |following (?:additional|new|updated) risk"
)
_OPENING = 1500
_INCORPORATES = re.compile(
    r"(?i)by\s+reference|incorporated\s+(?:herein|in)|\bpages?\s+\d|exhibit|information\s+(?:required|called)"
)
# In characters. Below the first, a section may only say where to look.
_SHORTEST_STATEMENT = 1000
_SHORTEST_REPEAT = 20_000
# A quarterly report repeats the risk factors at this share of their length, or at the lower if it speaks of no updates.
_SURELY_FULL, _LIKELY_FULL = 0.85, 0.6
_LATEST_FILING = timedelta(days=90)


class Span(NamedTuple):
    source_id: str
    page_no: int
    start: int
    stop: int


@dataclass(eq=False)
class Report:
    """A periodic report, with any exhibit that holds its MD&A."""

    row: Any
    """One of its rows of `stg_comparisons`."""
    sources: dict[str, list[Any]]
    """The rows of `stg_compared_pages` of each of its documents, in order."""

    @property
    def written_on(self) -> date:
        """A report with no date of its own counts as published when it was imported, which may be years later."""
        day: date = min(self.row.valid_from, self.row.period_end + _LATEST_FILING).date()
        return day

    @cached_property
    def items(self) -> dict[str, str]:
        return next(items for form, items in _ITEMS.items() if re.match(form, self.row.form))

    @cached_property
    def pages(self) -> dict[str, dict[int, Passage]]:
        return {
            source_id: {page.page_no: Passage(f"p{page.page_no}", page.printed_page, page.text) for page in pages}
            for source_id, pages in self.sources.items()
        }

    @cached_property
    def spans(self) -> dict[str, list[Span]]:
        by_item: dict[str, list[Span]] = {}
        for source_id, pages in self.sources.items():
            for page in pages:
                for item, start, length in json.loads(page.spans):
                    by_item.setdefault(item, []).append(Span(source_id, page.page_no, start, start + length))
        by_item["3.D"] = self._from_risk_heading(by_item.get("3", []))
        return {section: by_item.get(item, []) for section, item in self.items.items()}

    def text(self, section: str) -> str:
        return "\n".join(map(self._text, self.spans[section]))

    def _text(self, span: Span) -> str:
        return self.pages[span.source_id][span.page_no].text[span.start : span.stop]

    def _from_risk_heading(self, spans: list[Span]) -> list[Span]:
        for index, span in enumerate(spans):
            if heading := _RISK_HEADING.search(self._text(span)):
                return [span._replace(start=span.start + heading.start()), *spans[index + 1 :]]
        return spans


class Comparison(NamedTuple):
    section: str
    new: Report
    old: Report
    earlier: list[Report]
    """`old`, and any other report whose words are no news."""
    extent: Extent
    has_base: bool
    """Whether `old` gives the section in full."""

    @property
    def both_full(self) -> bool:
        return self.has_base and self.extent == "full"

    @property
    def shows_removals(self) -> bool:
        """A quarter's MD&A leaves out much of the year's, and withdraws nothing by that."""
        return self.both_full and (self.section == RISKS or self.new.row.annual == self.old.row.annual)

    @property
    def columns(self) -> dict[str, Any]:
        new = self.new.row
        return {
            "company_key": new.company_key,
            "doc_id": new.report_id,
            "old_doc_id": self.old.row.report_id,
            "section": self.section,
            "item": self.new.items[self.section],
            "valid_from": new.valid_from,
            "claim_class": min(report.row.claim_class for report in (self.new, *self.earlier)),
        }


def comparisons(members: pd.DataFrame, pages: pd.DataFrame) -> Iterator[Comparison]:
    """From `stg_comparisons` and `stg_compared_pages`, company by company and oldest first."""
    in_order = rows_of(pages.sort_values(["source_id", "page_no"]))
    pages_of = {source_id: list(own) for source_id, own in groupby(in_order, attrgetter("source_id"))}
    rows = rows_of(members.sort_values(["company_key", "period_end", "source_id"]))
    for _, of_company in groupby(rows, attrgetter("company_key")):
        reports: dict[str, Report] = {}
        compared: dict[str, dict[str, Report]] = {}
        for row in of_company:
            report = reports.setdefault(row.report_id, Report(row, {}))
            report.sources[row.source_id] = pages_of.get(row.source_id, [])
            compared.setdefault(row.doc_id, {})[row.report_id] = report
        for doc_id in filter(compared.__contains__, reports):
            new, *earlier = reversed(compared[doc_id].values())
            yield from filter(None, (_comparison(section, new, earlier) for section in (RISKS, DISCUSSION)))


def _comparison(section: str, new: Report, earlier: list[Report]) -> Comparison | None:
    """With the latest full statement. Where none is held, updates are compared with those of the report before."""
    annual = next((report for report in earlier if report.row.annual), None)
    extent = _extent(section, new, annual)
    old = next((report for report in earlier if _extent(section, report, annual) == "full"), None)
    if not new.spans[section] or not (old or (extent != "full" and earlier[0].spans[section])):
        return None
    return Comparison(section, new, old or earlier[0], earlier, extent, bool(old))


def _extent(section: str, report: Report, annual: Report | None) -> Extent:
    text = report.text(section)
    if section == DISCUSSION or report.row.annual:
        is_stated = len(text) >= _SHORTEST_STATEMENT or (_says_more(text) and not _INCORPORATES.search(text))
        return "full" if is_stated else "reference"
    updates = _UPDATES.search(" ".join(text[:_OPENING].split()))
    if annual and len(whole := annual.text(section)) >= _SHORTEST_STATEMENT:
        is_full = len(text) >= len(whole) * (_SURELY_FULL if updates else _LIKELY_FULL)
    elif annual and _extent(section, annual, None) == "full":
        is_full = _says_more(text) and not updates and len(text) >= len(whole) * _LIKELY_FULL
    else:
        is_full = len(text) >= _SHORTEST_REPEAT and not updates
    return "full" if is_full else "updates" if _says_more(text) else "reference"


_POINTER = re.compile(
    r"(?i)\b10-[KQ]\b|\b(?:annual|quarterly) report|\brisk factors?\b|\bItem 1A|smaller reporting"
    r"|not (?:required|applicable)|\badditional risks|\b(?:these|those|such|following) (?:risks|factors)"
    r"|\brisks (?:\w+ ){0,2}(?:described|discussed)|high degree of risk|all or part of your investment"
)
_SHORTEST_UPDATE = 8


def only_points(sentence: str) -> bool:
    """Whether a sentence of a quarterly report only introduces risk factors, or says where they are."""
    return bool(_POINTER.search(sentence))


def _says_more(text: str) -> bool:
    sentences = re.split(r"(?<=[a-z]{2}\.) ", " ".join(text.split()))
    return any(len(sentence.split()) >= _SHORTEST_UPDATE and not only_points(sentence) for sentence in sentences)
