"""A 10-K, 10-Q or 20-F to its Items. It reads only pages and headings, so every format takes this one route."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from operator import itemgetter

from assay.model.locator import Passage
from assay.model.parsed import Heading, ItemSpan
from assay.parsers.draft import Draft
from assay.parsers.items import contents
from assay.parsers.items.annexes import annex_marks, signature_marks
from assay.parsers.items.forms import Item, form_named
from assay.parsers.items.headings import heading_marks, mentions
from assay.parsers.items.report import Report, Span, spans


def add_items(draft: Draft) -> None:
    """Record where each Item lies, once a draft has its form, pages and headings."""
    pages = [passage for passage in draft.passages if passage.part[0] == "p"]
    place = itemgetter(*map(list(Heading.model_fields).index, ("page_no", "position")))
    headings = [place(row) for row in draft.rows[Heading.table.name]]
    for item, page, start, length in split(draft.metadata.form or "", pages, headings):
        draft.add(ItemSpan, item=item.number, title=item.title, page_no=page + 1, position=start, length=length)


def split(
    form_name: str, pages: Sequence[Passage], headings: list[tuple[int, int]]
) -> Iterator[tuple[Item, int, int, int]]:
    """Each Item's part of each page: the page's index, and the part's position and length."""
    if not (form := form_named(form_name)):
        return
    report = Report(pages)
    lines = [] if form_name.upper().startswith("EX") else mentions(report, form)
    listed, unlisted = contents.set_apart(report, lines)
    marks = heading_marks(report, form, unlisted)
    located, indexed = contents.locate(report, form, listed, marks)
    if marks := marks + located:
        marks += signature_marks(report, min(marks).start)
    if all(span.item.number != form.statements for span in indexed):
        marks += annex_marks(report, form, marks, headings)
    for item, start, end in _merged(spans(marks, len(report.text)) + indexed):
        for piece in report.pieces(start, end):
            yield item, *piece


def _merged(found: list[Span]) -> list[Span]:
    """Join the spans of each Item where they meet, under the title of its first."""
    merged: defaultdict[str, list[Span]] = defaultdict(list)
    for item, start, end in sorted(found, key=lambda span: span.start):
        own = merged[item.number]
        if own and start <= own[-1].end:
            own[-1] = own[-1]._replace(end=max(end, own[-1].end))
        elif start < end:
            own.append(Span(own[0].item if own else item, start, end))
    return [span for own in merged.values() for span in own]
