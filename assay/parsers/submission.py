"""EDGAR's SGML: a full submission with its header and exhibits, or one <DOCUMENT> cut from it."""

import re
from collections.abc import Iterator
from datetime import date
from typing import NamedTuple

from lxml import etree

from assay.model.errors import Unreadable
from assay.model.metadata import Metadata
from assay.parsers import filing, form13f
from assay.parsers.content import Content, one_line, parse_xml
from assay.parsers.contract import Contract, Records
from assay.parsers.draft import Draft, Parser, Source

# The public archive spells a header field one way, and the dissemination feed (.nc) another.
_HEADER_FIELDS = {
    "accession": "ACCESSION NUMBER:|<ACCESSION-NUMBER>",
    "form": "CONFORMED SUBMISSION TYPE:|<TYPE>",
    "period": "CONFORMED PERIOD OF REPORT:|<PERIOD>",
    "published": "FILED AS OF DATE:|<FILING-DATE>",
    # A tender offer names its subject company before its filer, and the subject is whom it is about.
    "company": "COMPANY CONFORMED NAME:|<CONFORMED-NAME>",
    "cik": "CENTRAL INDEX KEY:|<CIK>",
}
_OPENING = re.compile(r"<(?:SEC-DOCUMENT|SEC-HEADER|IMS-DOCUMENT|SUBMISSION|DOCUMENT)>|-----BEGIN PRIVACY-ENHANCED")
_SIC = re.compile(r"(?:STANDARD INDUSTRIAL CLASSIFICATION:.*\[|<ASSIGNED-SIC>)(\d{4})")
# Images, spreadsheets, XBRL linkbases and the viewer pages that EDGAR generates from them.
_NOT_PROSE = re.compile(r"GRAPHIC|ZIP|EXCEL|JSON|XML|PDF|EX-10[01]\.[A-Z]{3}")
_ENCODED = re.compile(r"(?:<PDF>\s*)?begin \d{3} ")


class Part(NamedTuple):
    type: str
    body: str


def _recognises(content: Content) -> bool:
    return bool(_OPENING.match(content.head))


def _split(text: str) -> tuple[str, list[Part]]:
    header, *documents = text.split("<DOCUMENT>")
    for wrapper in ("SEC-DOCUMENT", "SUBMISSION"):
        if f"<{wrapper}>" in header and f"</{wrapper}>" not in text[-4096:]:
            raise Unreadable(f"truncated submission: it has no closing </{wrapper}>")
    parts = []
    for document in documents:
        labels, _, rest = document.partition("<TEXT>")
        body, closed, _ = rest.rpartition("</TEXT>")
        if not closed:
            raise Unreadable("truncated submission: a document has no closing </TEXT>")
        body = body.strip()
        for wrapper in ("XBRL", "XML"):
            body = body.removeprefix(f"<{wrapper}>").removesuffix(f"</{wrapper}>").strip()
        parts.append(Part(_field("<TYPE>", labels) or "", body))
    if not parts:
        raise Unreadable("the submission holds no document")
    return header, parts


def _field(labels: str, header: str) -> str | None:
    match = re.search(rf"(?:{labels})[ \t]*([^\n<]+)", header)
    return one_line(match[1]) or None if match else None


def _xml_of_13f(parts: list[Part]) -> list[etree._Element]:
    is_13f = parts[0].type.startswith("13F")
    return [parse_xml(part.body) for part in parts if is_13f and form13f.is_xml(part.body)]


def _records(content: Content) -> Records:
    return form13f.records(_xml_of_13f(_split(content.text)[1])) if "13F" in content.head else ()


def _parse(source: Source) -> Iterator[Draft]:
    header, parts = _split(source.content.text)
    fields = {name: _field(labels, header) for name, labels in _HEADER_FIELDS.items()}
    filed = fields.pop("published")
    stated = Metadata(**fields, published=date.fromisoformat(filed) if filed else None)
    main, *exhibits = parts
    stated = stated.over(Metadata(form=main.type))

    if xml := _xml_of_13f(parts):
        yield form13f.read_report(source, xml, stated)
        return
    if _ENCODED.match(main.body):
        raise Unreadable("the submission's main document is a PDF or an image, not HTML or text")
    instance = next((parse_xml(part.body) for part in exhibits if part.type == "EX-101.INS"), None)
    report = filing.read_document(source, main.body, stated, instance=instance)
    if sic := _SIC.search(header):
        report.identify(sic=sic[1])
    if main.type.startswith("13F-HR"):
        report.notes.append("is a 13F in plain text, as before 2013: its pages are stored, but not its holdings")
    yield report
    inherited = report.metadata.over(Metadata(published=report.stated_on))
    for number, exhibit in enumerate(exhibits, 2):
        if not _NOT_PROSE.fullmatch(exhibit.type) and not _ENCODED.match(exhibit.body):
            yield filing.read_document(source, exhibit.body, Metadata(form=exhibit.type).over(inherited), part=number)


PARSER = Parser(
    "submission", f"1.{filing.VERSION}.{form13f.VERSION}", _recognises, _parse, Contract(form13f.SOURCE, _records)
)
