"""openFDA's label records: one, a list, or a page of results.

openFDA flattens each SPL section to one string. It lists a coded subsection again under a key of its own, and gives
each table's markup apart. Here the nesting and the tables are put back.
"""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from typing import Any

from assay.model import loinc
from assay.model.errors import Unreadable
from assay.model.parsed import LabelDocument
from assay.parsers.content import Content, one_line, parse_xml
from assay.parsers.contract import Contract, Shape
from assay.parsers.draft import Draft, Parser, Source
from assay.parsers.label import narrative
from assay.parsers.label.document import VERSION, Section, add_label
from assay.parsers.sieve import RawRow

Json = dict[str, Any]

_CODES = {kind.field: code for code, kind in loinc.KINDS.items()}
_PRODUCT_DATA = "spl_product_data_elements"
_BRAND_WORDS = 6


class _Label(Shape):
    # Any further list is read as a section.
    unread = None
    set_id: str
    version: str | int
    effective_time: str
    openfda: Json | None = None


def _recognises(content: Content) -> bool:
    """Any one field may be lost, which is for the contract to report."""
    return any(
        record.keys() & {"set_id", "effective_time"} and len(record.keys() & {*_Label.model_fields, *_CODES}) > 1
        for record in content.results[:2]
        if isinstance(record, dict)
    )


def _parse(source: Source) -> Iterator[Draft]:
    records = source.content.results
    for number, record in enumerate(records, 1):
        draft = Draft(source, "label", part=number if records[1:] else 0)
        row = _Record(str(number), record)
        draft.read(LabelDocument, [row], partial(_read_row, draft), rows_in=1, shape=_Label)
        if draft.faults:
            # What is left of a quarantined record is its row.
            draft.kind, draft.passages, draft.notes = "openfda", draft.passages[-1:], []
        yield draft


class _Record(RawRow):
    @property
    def place(self) -> str:
        return f"record {self.key}"

    def worded(self) -> str:
        return json.dumps(self.values)


def _read_row(draft: Draft, row: RawRow) -> None:
    try:
        _read(draft, row.values)
    except Unreadable as error:
        raise ValueError(error) from None


def _read(draft: Draft, record: Json) -> None:
    listed = record.get("openfda") or {}

    def first(field: str) -> str | None:
        return next(iter(_strings(listed, field)), None)

    original = listed.get("is_original_packager") in ([True], True)
    add_label(
        draft,
        _sections(record),
        set_id=record.get("set_id") or "",
        version=record.get("version"),
        effective=record.get("effective_time"),
        read_from="openfda",
        brand=first("brand_name") or _leading_name(" ".join(_strings(record, _PRODUCT_DATA))),
        generic=first("generic_name"),
        labeler=first("manufacturer_name"),
        application=first("application_number"),
        role="holder" if original else "repackager" if listed.get("manufacturer_name") else "unknown",
    )


def _strings(record: Json, field: str) -> list[str]:
    values = record.get(field) or []
    values = [values] if isinstance(values, str) else values
    if not isinstance(values, list) or not all(isinstance(value, str) for value in values):
        raise Unreadable(f"its {field} is not text")
    return list(filter(None, map(one_line, values)))


def _leading_name(product_data: str) -> str | None:
    """The product data run brand, generic name and ingredients together. The first word to repeat ends the brand."""
    words: dict[str, str] = {}
    for word in product_data.split()[:_BRAND_WORDS]:
        if word.casefold() in words:
            break
        words[word.casefold()] = word
    return " ".join(words.values()).rstrip(",") or None


def _sections(record: Json) -> list[Section]:
    others = [
        field
        for field, value in sorted(record.items())
        if isinstance(value, list) and field not in (*_CODES, _PRODUCT_DATA) and not field.endswith("_table")
    ]
    flat = [
        Section(_CODES.get(field, loinc.UNCLASSIFIED), "", text)
        for field in [*_CODES, *others]
        for text in _with_tables(_strings(record, field), _strings(record, f"{field}_table"))
    ]
    # A carton repeats whole sections, which are not its subsections.
    parents = [section for section in flat if section.loinc != loinc.PACKAGE_PANEL]
    return [
        _nested(section, flat)
        for section in flat
        if section not in parents or not any(_holds(parent, section) for parent in parents)
    ]


def _holds(parent: Section, child: Section) -> bool:
    return len(child.text) < len(parent.text) and child.text in parent.text


def _nested(parent: Section, flat: list[Section]) -> Section:
    """The section with its subsections, each of which starts a line."""
    inside = [child for child in flat if parent.loinc != loinc.PACKAGE_PANEL and _holds(parent, child)]
    children = [child for child in inside if not any(_holds(other, child) for other in inside)]
    children.sort(key=lambda child: parent.text.find(child.text))
    text, subsections = parent.text, [_nested(child, inside) for child in children]
    for child, nested in zip(children, subsections, strict=True):
        text = text.replace(child.text, f"\n{nested.text}\n", 1)
    return parent._replace(text=_tidy(text), subsections=subsections)


def _with_tables(texts: list[str], tables: list[str]) -> list[str]:
    """Put each table's rows in the place of its flattened words."""
    done = [0] * len(texts)
    for markup in tables:
        # Where the markup is broken the words are still there, in the flat text.
        with suppress(Unreadable):
            table = parse_xml(markup)
            rows = "\n".join(["", *narrative.table(table), ""])
            letters = "".join(one_line("".join(table.itertext())).split())
            for n, text in enumerate(texts):
                if span := _span(text, letters, done[n]):
                    texts[n], done[n] = text[: span[0]] + rows + text[span[1] :], span[0] + len(rows)
                    break
    return list(map(_tidy, texts))


def _span(text: str, letters: str, start: int) -> tuple[int, int] | None:
    """Where those characters stand in the text, however it spaces them."""
    places = [place for place in range(start, len(text)) if not text[place].isspace()]
    found = "".join(text[place] for place in places).find(letters)
    return (places[found], places[found + len(letters) - 1] + 1) if letters and found >= 0 else None


def _tidy(text: str) -> str:
    return re.sub(r"\s*\n\s*", "\n", text).strip()


PARSER = Parser(
    "openfda", VERSION, _recognises, _parse, Contract("openFDA", lambda content: [(_Label, content.results)])
)
