"""What the two forms of a label share: from its sections to pages and records."""

import re
from collections.abc import Iterable, Sequence
from datetime import date, datetime
from typing import Any, NamedTuple

from assay.model import loinc
from assay.model.errors import Unreadable
from assay.model.identifiers import name_alias, short_name
from assay.model.locator import Passage
from assay.model.parsed import LabelDocument, LabelSection
from assay.parsers.draft import Draft

VERSION = "1"

_PARENT = re.compile(r".*\b(?:div\b\.?|division|subsidiary|unit)(?: of)? (?=\w)", re.I)
_TRADE = re.compile(
    r"[\s,]+\(?(?:pharma\w*|laboratories|labs|consumer|health(?:care)?|products|operations|manufacturing"
    r"|international|(?:north )?americas?|u\.?s\.?a?\.?)\)?$",
    re.I,
)
# An unclassified section is an address block or a legend such as "Rx only", unless it holds this much prose.
_PROSE_WORDS = 20
_BIBLIOGRAPHY = re.compile(r"[\d. ]*references\b", re.I)
_IMPRINT = re.compile(
    r"\b(?:(?:manufactur|distribut|market|packag|repack)\w* (?:by|for|information)|trademarks?|rights reserved)\b", re.I
)


class Section(NamedTuple):
    loinc: str
    title: str
    text: str
    """All of it, with its title and its subsections."""
    subsections: Sequence["Section"] = ()


def add_label(
    draft: Draft, sections: Iterable[Section], *, set_id: str, version: object, effective: object, **described: Any
) -> None:
    if not re.fullmatch(r"[\w.-]+", set_id := set_id.strip().lower()):
        raise Unreadable("the label has no set id")
    if not re.fullmatch(r"\s*[0-9]{1,15}\s*", str(version)):
        raise Unreadable(f"the label's version is {version!r}, not a number")
    draft.effective_on = effective_date(effective)
    if draft.published > draft.source.imported_on:
        draft.notes.append(f"takes effect on {draft.published}, and is not shown before then. Give --published")
    draft.add(
        LabelDocument,
        set_id=set_id,
        version=int(str(version)),
        effective_on=draft.effective_on,
        valid_from=draft.published,
        labeler_aliases=" ".join(_aliases(described["labeler"] or "")),
        **described,
    )
    for page_no, section in enumerate((section for section in sections if section.text), 1):
        named = section.loinc != loinc.UNCLASSIFIED and section.loinc in loinc.KINDS
        name = loinc.kind_of(section.loinc).name if named or not section.title else section.title[:80]
        draft.passages.append(Passage(f"p{page_no}", name, section.text))
        page = {"set_id": set_id, "page_no": page_no, "top_loinc": section.loinc, "clinical": _is_clinical(section)}
        _add_section(draft, section, 0, 0, **page)
    # Only a catalog makes a company of a labeler: most are repackagers and private firms.
    draft.identify()


def effective_date(stated: object) -> date | None:
    """HL7 writes a moment as YYYYMMDD, with the time of day after it if there is one."""
    try:
        return datetime.strptime(str(stated).strip().replace("-", "")[:8], "%Y%m%d").date() if stated else None
    except ValueError:
        raise Unreadable(f"the label's effective time is {stated!r}, not a date") from None


def _add_section(draft: Draft, section: Section, position: int, depth: int, **page: Any) -> None:
    draft.add(
        LabelSection,
        loinc=section.loinc,
        heading=section.title or None,
        depth=depth,
        position=position,
        length=len(section.text),
        **page,
    )
    offset = 0
    for subsection in section.subsections:
        if subsection.text and (start := section.text.find(subsection.text, offset)) >= 0:
            _add_section(draft, subsection, position + start, depth + 1, **page)
            offset = start + len(subsection.text)


def _is_clinical(section: Section) -> bool:
    if section.loinc != loinc.UNCLASSIFIED:
        return loinc.kind_of(section.loinc).weight > 0
    prose = len(re.findall(r"\b[a-z]{3,}\b", section.text))
    return not _BIBLIOGRAPHY.match(section.text) and prose >= _PROSE_WORDS * (5 if _IMPRINT.search(section.text) else 1)


def _aliases(labeler: str) -> list[str]:
    """The names under which the registry may know a labeler, surest first: "X Div of Acme USA" can be Acme."""
    names = [labeler, short_name(_PARENT.sub("", labeler))]
    while (shorter := _TRADE.sub("", names[-1])) != names[-1]:
        names.append(short_name(shorter))
    return list(dict.fromkeys(name_alias(name) for name in names if name))
