"""A file's bytes, with the views of them that parsers share. Each view is made at most once."""

import json
import re
from functools import cached_property
from typing import Any

from bs4 import UnicodeDammit
from lxml import etree

from assay.model.errors import Unreadable
from assay.model.locator import SYNTHETIC_MARK

HEAD_CHARACTERS = 8192
ZIP_MAGIC = b"PK\x03\x04"

# They mean nothing in a document, and could drive the terminal that shows it. A colour code goes whole.
# The form feed stays, as it breaks pages.
_CONTROLS = re.compile(r"[\x00-\x08\x0b\x0e-\x1f\x7f-\x9f](?:(?<=\x1b)\[[\d;]*m)?")
_FIRST_TAG = re.compile(r"\s*(?:<\?.*?\?>\s*|<!--.*?-->\s*|<!DOCTYPE[^>]*>\s*)*+<(?:[\w.-]+:)?([\w.-]+)", re.S | re.I)


class Content:
    def __init__(self, data: bytes) -> None:
        self.data = data

    @cached_property
    def text(self) -> str:
        text = UnicodeDammit(self.data, user_encodings=["utf-8", "cp1252"]).unicode_markup or ""
        return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text

    @cached_property
    def head(self) -> str:
        return "" if self.is_pdf or self.data.startswith((ZIP_MAGIC, b"PAR1")) else self.text[:HEAD_CHARACTERS].lstrip()

    @property
    def is_pdf(self) -> bool:
        return self.data[:1024].lstrip(b"\xef\xbb\xbf\0 \t\r\n").startswith(b"%PDF-")

    @cached_property
    def first_tag(self) -> str:
        """The name of the markup's first element, in lower case and without its prefix."""
        refuse_entities(self.head)
        match = _FIRST_TAG.match(self.head)
        return match[1].lower() if match else ""

    @cached_property
    def json(self) -> Any:
        """The JSON value, or None for other content."""
        if not re.match(r'\{\s*("|}|$)|\[\s*([\[{\]]|$)', self.head):
            return None
        try:
            return json.loads(self.text)
        except (ValueError, RecursionError) as error:
            raise Unreadable(f"truncated or malformed JSON: {error}") from None

    @property
    def synthetic(self) -> bool:
        return SYNTHETIC_MARK.encode() in self.data[:HEAD_CHARACTERS]

    @property
    def results(self) -> list[Any]:
        """openFDA's records: those of an answer or a list, or one alone."""
        found = self.json["results"] if self.has_keys("results") else self.json
        return found if isinstance(found, list) else [found]

    def has_keys(self, *keys: str) -> bool:
        return isinstance(self.json, dict) and all(key in self.json for key in keys)


def printable(text: str) -> str:
    return text if text.isprintable() else _CONTROLS.sub("", text)


def one_line(text: str) -> str:
    return " ".join(printable(text).split())


def refuse_entities(markup: str) -> None:
    if "<!ENTITY" in markup:
        raise Unreadable("it declares XML entities, which no supported format uses and Assay never expands")


def parse_xml(markup: str) -> etree._Element:
    refuse_entities(markup)
    parser = etree.XMLParser(encoding="utf-8", resolve_entities=False, no_network=True, remove_comments=True)
    try:
        return etree.fromstring(markup.strip().encode(), parser)
    except etree.XMLSyntaxError as error:
        raise Unreadable(f"truncated or malformed XML: {error.msg}") from None


def child_text(element: etree._Element, name: str) -> str:
    """The text of the first descendant of that name, in any namespace."""
    return one_line(element.findtext(f".//{{*}}{name}") or "")
