"""Structured Product Labeling: the XML that labelers file with FDA, and that DailyMed serves."""

from collections.abc import Iterable, Iterator

from lxml import etree

from assay.model import loinc
from assay.parsers.content import Content, one_line, parse_xml
from assay.parsers.draft import Draft, Parser, Source
from assay.parsers.label import narrative
from assay.parsers.label.document import VERSION, Section, add_label, effective_date

NAMESPACE = "urn:hl7-org:v3"

_REPACK, _RELABEL = "C73606", "C73607"
_PICTURES = (b"\xff\xd8\xff", b"\x89PNG", b"GIF8")


def is_picture(content: Content) -> bool:
    """DailyMed packs a label's figures and cartons beside its XML."""
    return content.data.startswith(_PICTURES)


def _parse(source: Source) -> Iterator[Draft]:
    root = parse_xml(source.content.text)
    sections = [_section(element) for element in _find(root, "component/structuredBody/component/section")]
    kind, effective = _value(root, "code", "displayName"), _value(root, "effectiveTime", "value")
    if not any(section.text != section.title for section in sections):
        draft = Draft(source, "spl_listing")
        draft.effective_on = effective_date(effective)
        draft.notes.append(f"is set aside: this SPL document ({kind or 'of no stated kind'}) holds no label text")
        yield draft
        return
    # Before 2008 the product was a `manufacturedMedicine`.
    products = _find(root, ".//subject/manufacturedProduct/*[name]")
    draft = Draft(source, "label")
    add_label(
        draft,
        sections,
        set_id=_value(root, "setId", "root") or "",
        version=_value(root, "versionNumber", "value"),
        effective=effective,
        read_from="spl",
        brand=_name(name for product in products for name in _find(product, "name")),
        generic=_name(_find(root, ".//genericMedicine/name")),
        labeler=_name(_find(root, "author//representedOrganization/name")),
        application=_value(root, ".//subject/manufacturedProduct/subjectOf/approval/id", "extension"),
        role="repackager" if is_repackaged(root) else "holder",
    )
    yield draft


def is_repackaged(root: etree._Element) -> bool:
    """FDA's test is that the product names its source's NDC. Holders list repackers too, beside their factories."""
    operations = {code.get("code") for code in _find(root, "author//actDefinition/code")}
    sourced = _value(root, ".//definingMaterialKind/code", "code")
    return bool(sourced or (operations and operations <= {_REPACK, _RELABEL}))


def _section(element: etree._Element) -> Section:
    title = " ".join(map(narrative.line, _find(element, "title")))
    lines, subsections = [title], []
    # In the order of the XML, which is also that of openFDA's copy.
    for part in _find(element, "*"):
        if part.tag == f"{{{NAMESPACE}}}text":
            lines += narrative.lines(part)
        if highlights := [line for text in _find(part, "highlight/text") for line in narrative.lines(text)]:
            lines += [loinc.HIGHLIGHTS[0], *highlights, loinc.HIGHLIGHTS[1]]
        lines += (f"[Image: {alt}]" for alt in map(narrative.line, _find(part, "observationMedia/text")) if alt)
        for child in map(_section, _find(part, "section")):
            subsections.append(child)
            lines.append(child.text)
    code = _value(element, "code", "code") or loinc.UNCLASSIFIED
    text = "" if code == loinc.PRODUCT_DATA else "\n".join(filter(None, lines))
    return Section(code, title, text, subsections)


def _find(element: etree._Element, path: str) -> list[etree._Element]:
    return list(element.iterfind(path, {None: NAMESPACE}))


def _value(element: etree._Element, path: str, attribute: str) -> str | None:
    return next(filter(None, (one_line(found.get(attribute, "")) for found in _find(element, path))), None)


def _name(elements: Iterable[etree._Element]) -> str | None:
    return next(filter(None, (one_line(" ".join(element.itertext())) for element in elements)), None)


PARSER = Parser("spl", VERSION, lambda content: content.first_tag == "document" and NAMESPACE in content.head, _parse)
