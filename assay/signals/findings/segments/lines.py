"""A report's dimensional XBRL as named lines: one for each segment or product, region and period."""

import re
from collections.abc import Iterator
from typing import Any

import pandas as pd

from assay.model.segments import Level, SegmentLine
from assay.signals.findings import as_frame
from assay.signals.findings.segments.names import Name, Naming, Path, Tag, spelled
from assay.signals.prose import Pages, with_pages
from assay.signals.timelines import rows_by

# A figure with any other axis is a part of a line (one customer, one contract) or another version of it.
_AXES = {
    "group": re.compile(r"Subsegment|ReportingUnit|BusinessUnit|Franchise|Therapeutic"),
    "segment": re.compile(r"^(?:StatementBusiness)?SegmentsAxis"),
    "product": re.compile(r"Products?(?:Or|And)Service"),
    "region": re.compile(r"Geograph"),
    "consolidation": re.compile(r"ConsolidationItems"),
}


def segment_lines(figures: pd.DataFrame, pages: pd.DataFrame) -> pd.DataFrame:
    documents = with_pages(figures[["doc_id"]].drop_duplicates(), pages)
    figures_of = rows_by(figures, "doc_id")
    found = (_lines(figures_of[report.doc_id], held) for report, held in documents)
    return as_frame(SegmentLine, (line for lines in found for line in lines))


def _tag(figure: Any) -> Tag | None:
    members: dict[str, str] = {}
    for dimension in filter(None, figure.dimensions.split(";")):
        axis, _, member = (part.rpartition(":")[2] for part in dimension.partition("="))
        role = next((role for role, pattern in _AXES.items() if pattern.search(axis)), None)
        if not role or role in members:
            return None
        members[role] = member.removesuffix("Member")
    path = Path(*(members.get(level, "") for level in Path._fields))
    if "consolidation" in members and not (members["consolidation"] == "OperatingSegments" and path.leaf):
        return None
    if figure.measure == "profit" and (not path.segment or path.leaf != path.segment):
        return None
    return Tag(path, members.get("region", ""), figure) if path.leaf or not members else None


def _preference(tag: Tag) -> tuple[Any, ...]:
    figure = tag.figure
    return figure.preference, _before_eliminations(figure), _rounding(figure), figure.page_no, figure.position


def _before_eliminations(figure: Any) -> bool:
    return "ConsolidationItems" in figure.dimensions


def _rounding(figure: Any) -> float:
    power = figure.scale if figure.decimals is None else -figure.decimals
    return float(10 ** min(max(power, 0), 12))


def _level(path: Path, name: Name) -> Level:
    if path.product and not name.subtotal:
        return "product"
    return "group" if path.product or path.group else "segment" if path.segment else "company"


def _lines(figures: list[Any], pages: Pages) -> Iterator[SegmentLine]:
    tags = sorted(filter(None, map(_tag, figures)), key=_preference)
    naming = Naming()
    naming.read(pages, tags)
    names = {Path(): Name("Total", printed=False)}
    for path in {path for tag in tags for path in (tag.path, Path(tag.path.segment)) if path.leaf}:
        names[path] = naming.name(path)
    stated = set()
    for path, region, figure in tags:
        cell = path, region, figure.measure, figure.unit, figure.period_start, figure.period_end
        # A number in a sentence is as often a change, or a part, as the line itself.
        if cell in stated or figure.figure_id not in naming.quotes:
            continue
        stated.add(cell)
        yield SegmentLine(
            **{name: getattr(figure, name) for name in SegmentLine.model_fields if name in figure._fields},
            level=_level(path, names[path]),
            label=names[path].label,
            label_printed=names[path].printed,
            segment=names[Path(path.segment)].label if path.segment else None,
            members="/".join(path),
            region=spelled(region) or None,
            basis=figure.concept + " before eliminations" * _before_eliminations(figure),
            rounding=_rounding(figure),
            locator=f"{figure.doc_id}#p{figure.page_no}",
            quote=naming.quotes[figure.figure_id],
            terms=f"+{figure.figure_id}",
        )
