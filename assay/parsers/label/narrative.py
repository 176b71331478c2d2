"""SPL's markup for prose, lists and tables, as lines of text."""

import re
from collections.abc import Iterator
from itertools import cycle

from lxml import etree

from assay.parsers.content import one_line
from assay.parsers.filing.tables import table_lines

_BLOCKS = frozenset({"paragraph", "list", "caption", "renderMultiMedia"})
# Set on the line, 10<sup>9</sup> would read 109.
_RAISED = str.maketrans("0123456789-−+", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁻⁺")
_FOOTNOTE_MARKS = [mark * times for times in (1, 2, 3) for mark in "*†‡§¶#"]

# The mark of each of a table's footnotes. Outside a table there are none: a footnote stays in place, in brackets.
Marks = dict[etree._Element, str]


def lines(element: etree._Element | None) -> list[str]:
    return [] if element is None else list(filter(None, map(one_line, _inner(element, {}).split("\n"))))


def line(element: etree._Element | None) -> str:
    return " ".join(lines(element))


def table(element: etree._Element) -> Iterator[str]:
    """Its caption, its rows as `| a | b |`, and its footnotes."""
    marks = dict(zip(element.iter("{*}footnote"), cycle(_FOOTNOTE_MARKS)))

    def flat(part: etree._Element) -> str:
        return one_line(_inner(part, marks))

    yield from map(flat, element.iterfind("{*}caption"))
    rows = [row.findall("{*}*") for row in element.findall("{*}tr") + element.findall("{*}*/{*}tr")]
    if all(len(row) == 1 for row in rows):
        # Boxed warnings and patient leaflets are prose in a frame.
        yield from (text for [cell] in rows for text in map(one_line, _inner(cell, marks).split("\n")) if text)
    else:
        cells = [[(flat(cell), False, cell.get("colspan"), cell.get("rowspan")) for cell in row] for row in rows]
        yield from (text for text, _ in table_lines(cells))
    yield from (f"{mark} {flat(footnote)}" for footnote, mark in marks.items())


def _inner(element: etree._Element, marks: Marks) -> str:
    def unbroken(text: str | None) -> str:
        return re.sub(r"\s+", " ", text or "")

    return unbroken(element.text) + "".join(_outer(child, marks) + unbroken(child.tail) for child in element)


def _outer(element: etree._Element, marks: Marks) -> str:
    match etree.QName(element).localname if isinstance(element.tag, str) else None:
        case None:
            return ""
        case "br":
            return "\n"
        case "table":
            return "\n".join(["", *table(element), ""])
        case "item":
            # An item's caption is its own bullet or number.
            own = element.find("{*}caption") is not None
            text = _inner(element, marks).strip()
            return "\n" + (re.sub(r"\s*\n\s*", " ", text, count=1) if own else text and f"• {text}") + "\n"
        case "sup":
            return _inner(element, marks).translate(_RAISED)
        case "footnote":
            return marks.get(element) or f" [{line(element)}] "
        case "footnoteRef":
            return next((mark for note, mark in marks.items() if note.get("ID") == element.get("IDREF")), "")
        case name:
            return f"\n{_inner(element, marks)}\n" if name in _BLOCKS else _inner(element, marks)
