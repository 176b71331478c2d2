"""What verifies is what is marked, and a page is set without losing a word."""

import pytest

from assay.evidence import claims, quotes
from assay.evidence.marks import Marker, Marks
from assay.model.locator import Passage
from assay.web.typesetting import Typesetter

PAGE = "The ﬁrst trial’s re\u00adsult -- a “non-inferior” one -- was met.\n| Net loss | $(1,234) | 56 |\nIt was met."


@pytest.fixture
def marked(monkeypatch):
    def marked(quote, *texts, page_no=1, kind="filing"):
        pages = {n: Passage(f"p{n}", str(n), text) for n, text in enumerate(texts or [PAGE], 1)}
        monkeypatch.setattr(claims, "around", lambda *_: pages)
        marks = Marker(None, {"doc_id": "d", "kind": kind}, pages[page_no]).marks(quote, None)
        return [pages[page_no].text[place] for place in marks.words]

    return marked


@pytest.mark.parametrize(
    ("quote", "expected"),
    [
        ("first trial's result", ["ﬁrst trial’s re\u00adsult"]),
        ('result — a "non-inferior" one', ["re\u00adsult -- a “non-inferior” one"]),
        ("Net loss $(1,234) 56", ["Net loss | $(1,234) | 56"]),
        ("The first … was met.", ["The ﬁrst", "was met."]),
        ("The first [...] one", ["The ﬁrst", "one"]),
        ("…rst trial's result - a “non-inf…", ["trial’s re\u00adsult -- a"]),
        ("inferior” one", []),
        ("Net loss $(1,23", []),
        ("The first … was missed.", []),
        ("…", []),
    ],
)
def test_a_quote_is_marked_in_the_pages_own_characters(marked, quote, expected):
    assert marked(quote) == expected


def test_a_short_piece_is_marked_where_it_is_nearest_to_the_longest(marked):
    text = "We may fail. Other words come here. We may, in the coming year, run out of cash."
    assert marked("We may …, in the coming year, run out", text) == ["We may, in the coming year, run out"]


def test_a_quote_over_a_break_is_marked_on_both_pages_and_leaves_out_the_folio(marked):
    pages = "The drug was new. The drug was\n1", "well tolerated by all, and well tolerated.\n2"
    assert marked("The drug was well tolerated", *pages) == ["The drug was"]
    assert marked("The drug was well tolerated", *pages, page_no=2) == ["well tolerated"]
    assert marked("The drug was well tolerated", *pages, kind="call") == []
    passages = {n: Passage(f"p{n}", str(n), text) for n, text in enumerate(pages, 1)}
    assert quotes.crossing("The drug was well tolerated", passages, 1) == ([1, 2], (5, 6, 7))


def said(runs):
    return "".join(run.text + run.number + run.rest for run in runs)


def cells(rows):
    return [[(said(cell.runs), cell.style, cell.span) for cell in row] for row in rows]


def test_a_table_has_spanning_headings_and_columns_of_numbers():
    text = "Cash\n|  | Year ended |  |\n|  | 2025 | 2024 |\n| Operating: |  |  |\n| Net loss | $(49) | — |\n• A note"
    heading, table, bullet = Typesetter(text, Marks()).page({0})
    assert (heading.kind, bullet.kind) == ("heading", "bullet")
    assert cells(table.head)[0] == [("", "text", 1), ("Year ended", "spanning", 2)]
    assert cells(table.rows) == [
        [("Operating:", "title", 3)],
        [("Net loss", "text", 1), ("$(49)", "numeric closed", 1), ("—", "numeric", 1)],
    ]


def test_a_mark_over_several_cells_is_cited_once():
    start = PAGE.index("Net loss")
    _, table, _ = Typesetter(PAGE, Marks([slice(start, start + 24)])).page(())
    runs = [run for cell in table.rows[0] for run in cell.runs]
    assert [(run.text, run.marked, run.cited) for run in runs] == [
        ("Net loss", True, True),
        ("$(1,234)", True, False),
        ("56", True, False),
    ]


def test_typewritten_columns_keep_their_spaces_and_typewritten_prose_is_unwrapped():
    columns = "Cash ......   1,847.4\nInvestments     665.7\nTotal         2,513.1"
    assert [(block.kind, said(block.runs)) for block in Typesetter(columns, Marks()).page(())] == [("typed", columns)]
    prose = "The firm formed a unit to\nenhance its vaccine business in\nEurope.\n    It was sold in the year\nafter."
    assert [len(said(block.runs).split()) for block in Typesetter(prose, Marks()).page(())] == [12, 7]


@pytest.mark.parametrize(
    ("text", "fields"),
    [
        ("Appl_No: 0113 | 4 | url: /a:b", [("Appl No", "0113"), ("", "4"), ("url", "/a:b")]),
        ('tag USD {"end": "2010", "val": [1, 2]}', [("", "tag USD"), ("end", "2010"), ("value", "[1, 2]")]),
        ('name: {"a": broken}', [("name", '{"a": broken}')]),
        ('name: A | note: {"a": 1}', [("name", "A"), ("note", '{"a": 1}')]),
    ],
)
def test_a_row_is_set_as_fields(text, fields):
    [block] = Typesetter(text, Marks()).row()
    assert [(name[0], value[0]) for name, value in cells(block.rows)] == fields
