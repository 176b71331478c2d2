"""One version of a label as it is compared: its sections, and the text of any choice of them."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple, Self

from assay.model.locator import Locator
from assay.model.loinc import HIGHLIGHTS


class Section(NamedTuple):
    page_no: int
    position: int
    depth: int
    loinc: str
    top_loinc: str
    heading: str | None
    clinical: bool
    text: str


@dataclass(frozen=True)
class Label:
    doc_id: str
    read_from: str
    names: list[str]
    """Its brand and generic name."""
    sections: list[Section]
    """At every depth, in the order of the pages."""

    @classmethod
    def of(cls, version: Mapping[str, Any], sections: Iterable[Mapping[str, Any]], pages: Mapping[int, str]) -> Self:
        def section(row: Mapping[str, Any]) -> Section:
            text = pages[row["page_no"]][row["position"] : row["position"] + row["length"]]
            return Section._make([*(row[name] for name in Section._fields[:-1]), text])

        names = list(filter(None, [version["brand"], version["generic"]]))
        return cls(version["doc_id"], version["read_from"], names, sorted(map(section, sections), key=lambda s: s[:3]))

    @property
    def top_level(self) -> list[Section]:
        return [section for section in self.sections if not section.depth]

    def pages_coded(self, loinc: str) -> "Part":
        return Part(self, [section for section in self.top_level if section.loinc == loinc])

    def part(self, wanted: Callable[[Section], bool]) -> "Part":
        """The outermost sections that are wanted, at whatever depth."""
        chosen: list[Section] = []
        for section in filter(wanted, self.sections):
            if not chosen or not _lies_in(section, chosen[-1]):
                chosen.append(section)
        return Part(self, chosen)


@dataclass(frozen=True)
class Part:
    """Sections read as one text, because a label may give one code to several."""

    label: Label
    sections: list[Section]

    @cached_property
    def text(self) -> str:
        return "\n".join(section.text for section in self.sections)

    @property
    def clinical(self) -> bool:
        return any(section.clinical for section in self.sections)

    def within(self, *top_loincs: str) -> bool:
        return all(section.top_loinc in top_loincs for section in self.sections)

    def in_highlights(self, position: int) -> bool:
        return self.text.rfind(HIGHLIGHTS[0], 0, position + 1) > self.text.rfind(HIGHLIGHTS[1], 0, position)

    def outline(self) -> Iterator[tuple[int, Section]]:
        """Each section and subsection, with where it starts in the text."""
        start = 0
        for outer in self.sections:
            inside = (section for section in self.label.sections if _lies_in(section, outer))
            yield from ((start + section.position - outer.position, section) for section in inside)
            start += len(outer.text) + 1

    def sections_at(self, position: int) -> list[Section]:
        """Those that hold a position in the text, outermost first."""
        return [section for start, section in self.outline() if start <= position <= start + len(section.text)]

    def locator(self, position: int = 0) -> str | None:
        found = self.sections_at(position)
        return str(Locator(self.label.doc_id, f"p{found[0].page_no}")) if found else None


def _lies_in(inner: Section, outer: Section) -> bool:
    return inner.page_no == outer.page_no and 0 <= inner.position - outer.position < len(outer.text)
