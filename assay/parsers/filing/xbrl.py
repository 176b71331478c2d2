"""XBRL numbers, inline or in a separate instance, with their periods, units and dimensions."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import date
from functools import lru_cache
from typing import NamedTuple

from dateutil import parser as dates
from lxml import etree

from assay.model.identifiers import as_ticker
from assay.model.metadata import Metadata
from assay.model.numbers import Notation
from assay.parsers.content import one_line

# Each registry of transforms spells these its own way, with or without hyphens.
_TRANSFORMS: dict[str, Notation] = {
    **dict.fromkeys(["", "numdotdecimal", "numdotdecimalin", "numdotdecimalapos", "numcommadot", "numspacedot"], "dot"),
    **dict.fromkeys(["numcommadecimal", "numcommadecimalapos", "numdotcomma", "numspacecomma", "numcomma"], "comma"),
    **dict.fromkeys(["fixedzero", "zerodash", "numdash"], "zero"),
    "numwordsen": "words",
}


class Context(NamedTuple):
    start: date | None
    end: date
    dimensions: str


class Number(NamedTuple):
    concept: str
    context: Context
    unit: str
    printed: str
    notation: Notation
    scale: int
    sign: int
    decimals: int | None
    illegible: str | None = None
    """Why its print cannot be read, though it is known what it is a number of."""


@lru_cache(maxsize=1024)
def _local(name: str) -> str:
    """A name without its prefix or namespace, in the lower case that the HTML parser gives it."""
    return name.rpartition("}")[2].rpartition(":")[2].lower()


def _attributes(element: etree._Element) -> dict[str, str]:
    return {_local(name): value.strip() for name, value in element.items()}


def _text(element: etree._Element) -> str:
    text = "".join(element.itertext()) if len(element) else element.text or ""
    return one_line(text.replace("\u200b", ""))


@dataclass
class Xbrl:
    contexts: dict[str, Context]
    units: dict[str, str]
    numbers: list[etree._Element]
    cover: dict[str, str]
    """The first value of each `dei` text fact."""

    @classmethod
    def inline(cls, root: etree._Element) -> "Xbrl":
        prefix = next((name[6:] for name, uri in root.items() if uri.endswith("/inlineXBRL")), "ix")
        resources, numbers, words = kinds = [f"{prefix}:{kind}" for kind in ("resources", "nonfraction", "nonnumeric")]
        found: dict[str, list[etree._Element]] = {kind: [] for kind in kinds}
        for element in root.iter(*kinds):
            found[element.tag].append(element)
        xbrl = cls._resources([child for holder in found[resources] for child in holder])
        xbrl.numbers = found[numbers]
        for element in found[words]:
            if (name := element.get("name", "")).startswith("dei:"):
                xbrl._add_cover(name, element)
        return xbrl

    @classmethod
    def instance(cls, root: etree._Element) -> "Xbrl":
        xbrl = cls._resources(list(root))
        for element in root.iterchildren(etree.Element):
            if element.get("unitRef"):
                xbrl.numbers.append(element)
            elif element.prefix == "dei":
                xbrl._add_cover(_concept(element), element)
        return xbrl

    @classmethod
    def _resources(cls, elements: list[etree._Element]) -> "Xbrl":
        xbrl = cls({}, {}, [], {})
        for element in elements:
            kind = _local(element.tag) if isinstance(element.tag, str) else ""
            if kind == "context" and (context := _context(element)):
                xbrl.contexts[element.get("id")] = context
            elif kind == "unit":
                measures = (part for name, part in _descendants(element) if name == "measure")
                xbrl.units[element.get("id")] = "/".join(_text(measure).rpartition(":")[2] for measure in measures)
        return xbrl

    def _add_cover(self, concept: str, element: etree._Element) -> None:
        name, text = concept.removeprefix("dei:"), _text(element)
        context = self.contexts.get(_attributes(element).get("contextref", ""))
        # The context dates the report exactly; the print may be in any spelling, or split over two tags.
        self.cover.setdefault(name, str(context.end) if name == "DocumentPeriodEndDate" and context else text)

    def read(self, element: etree._Element) -> Number | None:
        """The number that an element tags. A nil fact is missing, not zero, and gives None."""
        attributes = _attributes(element)
        if attributes.get("nil") in ("true", "1"):
            return None
        concept = attributes.get("name") or _concept(element)
        context, unit = (
            self.contexts.get(attributes.get("contextref", "")),
            self.units.get(attributes.get("unitref", "")),
        )
        if not context or not unit:
            raise ValueError("it refers to an XBRL context or unit that the file does not define")
        notation = _TRANSFORMS.get(_local(attributes.get("format", "")).replace("-", ""))
        decimals = attributes.get("decimals", "INF")
        return Number(
            concept=concept,
            context=context,
            unit=unit,
            printed=_text(element),
            notation=notation or "dot",
            scale=int(attributes.get("scale") or 0),
            sign=-1 if attributes.get("sign") == "-" else 1,
            decimals=None if decimals.upper() == "INF" else int(decimals),
            illegible=None if notation else f"it uses the unknown XBRL transform {attributes['format']!r}",
        )

    @property
    def metadata(self) -> Metadata:
        ticker = period = None
        # Companies with no listing write "None" or "N/A" here, or nothing that is a ticker at all.
        with suppress(ValueError):
            ticker = as_ticker(
                re.sub(r"^(?:none|n/?a|not applicable)$|[\"“”]", "", self.cover.get("TradingSymbol", ""), flags=re.I)
            )
        with suppress(ValueError, OverflowError):
            period = dates.parse(self.cover.get("DocumentPeriodEndDate", "")).date().isoformat()
        return Metadata(
            cik=self.cover.get("EntityCentralIndexKey"),
            ticker=ticker,
            company=self.cover.get("EntityRegistrantName"),
            form=self.cover.get("DocumentType"),
            period=period,
        )

    @property
    def fiscal_period(self) -> str | None:
        year, period = self.cover.get("DocumentFiscalYearFocus"), self.cover.get("DocumentFiscalPeriodFocus")
        return (f"FY{year}" if period == "FY" else f"{period} {year}") if year and period else None


def as_tagged(element: etree._Element) -> str:
    """A number that cannot be read, in the file's own words."""
    attributes = _attributes(element)
    concept = attributes.pop("name", None) or _concept(element)
    return one_line(" | ".join([concept, *(f"{name}={value}" for name, value in attributes.items()), _text(element)]))


def _concept(element: etree._Element) -> str:
    return f"{element.prefix}:{element.tag.rpartition('}')[2]}"


def _descendants(element: etree._Element) -> Iterator[tuple[str, etree._Element]]:
    return ((_local(part.tag), part) for part in element.iter(etree.Element))


def _context(element: etree._Element) -> Context | None:
    days, members = {}, []
    for name, part in _descendants(element):
        if name in ("startdate", "enddate", "instant"):
            try:
                days[name] = date.fromisoformat((part.text or "").strip()[:10])
            except ValueError:
                return None
        elif name in ("explicitmember", "typedmember"):
            members.append(f"{part.get('dimension')}={_text(part)}")
    end = days.get("instant") or days.get("enddate")
    return Context(days.get("startdate"), end, ";".join(sorted(members))) if end else None
