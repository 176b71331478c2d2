"""Reports to Items. Each fictional report here holds one trap."""

from collections import defaultdict

import pyarrow.parquet as pq
import pytest
from fixtures import cik_of, file, html, ingest, parse, parse_all, sql, submission, table

import assay
from assay.model.errors import AssayError

PROSE = "We develop medicines for rare diseases."
SIGNED = ["SIGNATURES", "Pursuant to the Act, the registrant has duly caused this report to be signed."]
STATEMENTS = ["Consolidated Balance Sheets", *["Cash was held in banks and in money market funds."] * 5]


def report(*pages):
    """A page is a list of its paragraphs."""
    return html(*("".join(line if line[0] == "<" else f"<p>{line}</p>" for line in page) for page in pages))


def numbered(*pages):
    return [[*page, str(number)] for number, page in enumerate(pages, 1)]


def lines_of(document):
    found = defaultdict(list)
    for span in document.item_spans:
        found[span.item] += document.passages[span.page_no - 1].text[span.position :][: span.length].split("\n")
    return dict(found)


def items(*pages, form="10-K"):
    return lines_of(parse(report(*pages), form=form))


def pages_of(*pages, form="10-K"):
    found = defaultdict(list)
    for span in parse(report(*pages), form=form).item_spans:
        found[span.item].append(span.page_no)
    return dict(found)


BUSINESS = ["Item 1. Business", PROSE]
RISKS = ["Item 1A. Risk Factors", "Our trials may fail."]
PROPERTIES = ["Item 2. Properties", "We lease a laboratory."]
DISCUSSION = ["Item 7. Management’s Discussion and Analysis", "Costs rose."]
REFERRAL = ["Item 8. Financial Statements and Supplementary Data", "See the index."]
EXHIBITS = ["Item 15. Exhibits", "The charter is filed herewith."]
BODY = {"1": BUSINESS, "1A": RISKS, "2": PROPERTIES}


def test_an_item_runs_from_its_heading_to_the_next_heading_part_or_signatures():
    found = items(
        ["Annual report", "PART I", *BUSINESS], ["We have one product.", *RISKS, "PART II", *DISCUSSION, *SIGNED]
    )
    assert found == {"1": [*BUSINESS, "We have one product."], "1A": RISKS, "7": DISCUSSION}


@pytest.mark.parametrize(
    "contents",
    [
        [table(["Item 1.", "Business", "2"], ["Item 1A.", "Risk Factors", "2"], ["Item 2.", "Properties", "2"])],
        ["Item 1. Business.......2", "Item 1A. Risk Factors.......2", "Item 2. Properties.......2"],
        ["Item 1.", "Business", "2", "Item 1A.", "Risk Factors", "3", "Item 2.", "Properties", "4"],
        ["Item 1. Business", "Item 1A. Risk Factors", "Item 2. Properties"],
    ],
)
def test_contents_are_no_headings(contents):
    body = BUSINESS + RISKS + PROPERTIES
    assert items(contents, body) == items(contents + body) == items(body + SIGNED, contents) == BODY


@pytest.mark.parametrize(
    "heading",
    [
        "I TEM 1A. RIS K FACTORS",
        "It em 1 A Risk Factors",
        "ITEM 1A—RISK FACTORS",
        "Item 1(a): Risk factors",
        "Item1A.Risk Factors",
        "Part I, Item 1A. Risk Factors",
        "Item 1A. Risk Factors. Read these with care before you invest.",
        "Item 1A. What could go wrong",
        "<p>Item 1A.</p><p>Risk Factors</p>",
        table(["Item 1A.", "Risk Factors"]),
        table(["Item 1A.", "Risk Factors"], ["Trials", "Funding"]),
    ],
)
def test_a_heading_is_found_however_it_is_set(heading):
    found = items([*BUSINESS, heading, "Our trials may fail.", *PROPERTIES])
    assert (found["1"], found["1A"][-1], found["2"]) == (BUSINESS, "Our trials may fail.", PROPERTIES)


def test_a_split_word_lends_no_letter_to_the_number():
    assert list(items(["ITEM 1. B USINESS", PROSE, "ITEM 1 0. DIRECTORS", "We have five."])) == ["1", "10"]


@pytest.mark.parametrize(
    ("heading", "numbers"),
    [
        ("Items 1 and 2. Business and Properties", ["1", "2"]),
        ("ITEMS 1. AND 2. BUSINESS AND PROPERTIES", ["1", "2"]),
        ("Items 10, 11 and 12", ["10", "11", "12"]),
        ("Items 10 through 13.", ["10", "11", "12", "13"]),
    ],
)
def test_combined_items_share_their_text(heading, numbers):
    assert items([heading, PROSE]) == {number: [heading, PROSE] for number in numbers}


@pytest.mark.parametrize(
    "reference",
    [
        ["Item 1A of this report lists the risks."],
        ["Item 1A, Risk Factors, lists the risks."],
        ["Item 1A. Risk Factors describes several dangers that we face."],
        ["The dangers are described in", "Item 1A. Risk Factors.", "Please read them."],
        ["Item 7. Management’s Discussion and Analysis.", "It explains our costs."],
    ],
)
def test_a_cross_reference_is_no_heading(reference):
    found = items(BUSINESS + reference + RISKS + PROPERTIES + DISCUSSION)
    assert found == {**BODY, "1": BUSINESS + reference, "7": DISCUSSION}


def test_a_running_header_neither_starts_nor_restarts_an_item():
    found = items(
        BUSINESS, [BUSINESS[0], "We hire."], ["Item 1A. Risk Factors", "We grow.", *RISKS], [RISKS[0], "We may lose."]
    )
    assert (found["1"][:2], found["1"][-1]) == (BUSINESS, "We grow.")
    assert found["1A"] == [*RISKS, RISKS[0], "We may lose."]


def test_an_item_does_not_touch_a_page_by_its_running_header_alone():
    top = "Table of Contents"
    assert pages_of([top, *BUSINESS], [top, *RISKS], [top, "None", *PROPERTIES]) == {"1": [1], "1A": [2, 3], "2": [3]}


def test_items_out_of_the_forms_order_are_still_found():
    assert items(BUSINESS + PROPERTIES + DISCUSSION + RISKS) == {**BODY, "7": DISCUSSION}


def test_a_quarterly_reports_items_carry_their_part():
    headings = {
        "I.1": "Item 1. Condensed Financial Statements",
        "I.2": "Item 2. Management's Discussion and Analysis",
        "II.1": "Item 1. Legal Proceedings",
        "II.1A": "Item 1A. Risk Factors",
        "II.2": "Item 2. Share Repurchases",
    }
    found = items(*([heading, PROSE] for heading in headings.values()), form="10-Q")
    assert found == {number: [heading, PROSE] for number, heading in headings.items()}


def test_an_amendment_has_only_the_items_that_it_restates():
    assert list(items(["Item 1. Legal Proceedings", "None.", "Item 6. Exhibits", "None."], form="10-Q/A")) == [
        "II.1",
        "II.6",
    ]


def test_a_title_is_the_one_that_the_number_had_at_the_time():
    spans = parse(
        report([*BUSINESS, "Item 14. Exhibits and Financial Statement Schedules", "None."]), form="10-K405"
    ).item_spans
    assert [span.title.split(",")[0] for span in spans] == ["Business", "Exhibits"]


def test_other_forms_have_no_items():
    assert items(BUSINESS, form="8-K") == {}


def test_contents_place_an_item_that_has_no_heading():
    contents = [
        "Item 1. Business 2",
        "Item 1A. Risk Factors 3",
        "Item 1B. Unresolved Staff Comments 4",
        "Item 2. Properties 4",
    ]
    found = items(*numbered(contents, BUSINESS, ["We hire.", "1A. Risk Factors", "Our trials may fail."], PROPERTIES))
    assert list(found) == ["1", "1A", "2"]
    assert (found["1"][-1], found["1A"][0]) == ("We hire.", "1A. Risk Factors")


def test_a_cross_reference_index_gives_printed_pages():
    index = table(
        ["Item 1.", "Business", "1-2, 4"],
        ["Item 1A.", "Risk Factors", "2-3"],
        ["Item 1B.", "Unresolved Staff Comments", "Not applicable"],
        ["Item 2.", "Properties", "1"],
    )
    pages = [
        ["Cover"],
        *numbered([PROSE], ["We hire.", "RISK FACTORS. Trials fail."], ["So do we."], ["We sell."], [index]),
    ]
    assert pages_of(*pages) == {"1": [2, 3, 5], "2": [2], "1A": [3, 4]}
    assert items(*pages)["1A"] == ["RISK FACTORS. Trials fail.", "2", "So do we.", "3"]


@pytest.mark.parametrize(
    ("form", "headings", "number"),
    [
        ("10-K", REFERRAL + EXHIBITS, "8"),
        ("10KSB", ["Item 7. Financial Statements", "See F-1.", "Item 13. Exhibits", "None."], "7"),
        ("20-F", ["Item 18. Financial Statements", "See F-1.", "Item 19. Exhibits", "None."], "18"),
    ],
)
def test_statements_after_the_signatures_belong_to_their_item(form, headings, number):
    found = pages_of(headings, SIGNED, STATEMENTS, [PROSE], ["Exhibit 21", "Our subsidiaries."], form=form)
    assert found.pop(number) == [1, 3, 4]
    assert list(found.values()) == [[1]]


def test_statements_under_another_items_heading_belong_to_item_8():
    titles = ["Consolidated Statements of Income", "Consolidated Balance Sheets", "Notes to Financial Statements"]
    assert pages_of(DISCUSSION, *([title, PROSE] for title in titles), REFERRAL) == {"7": [1], "8": [2, 3, 4, 5]}


def test_a_schedule_does_not_join_statements_that_are_printed_in_place():
    schedule = ["Report of Independent Accountants", "We audited the schedule."]
    assert pages_of(REFERRAL + STATEMENTS, EXHIBITS, SIGNED, schedule) == {"8": [1], "15": [2]}


def test_an_annual_report_in_an_exhibit_has_the_items_that_it_supplies():
    review = ["Management’s Discussion and Analysis", "Sales rose."]
    documents = [
        ("10-K", report(DISCUSSION + REFERRAL)),
        ("EX-13", report(["To our owners"], review, STATEMENTS)),
        ("EX-99", report(STATEMENTS)),
    ]
    found = map(lines_of, parse_all(submission("10-K", cik_of("ALFA"), "2024-12-31", "2025-03-01", *documents)))
    assert list(found) == [{"7": DISCUSSION, "8": REFERRAL}, {"7": review, "8": STATEMENTS}, {}]


def test_plain_text_is_split_like_html():
    text = (
        "   PART I\nITEM 1.  BUSINESS\n  We bottle water.\n<PAGE>\n  And sell it.\n  ITEM 2.  PROPERTIES\n  One plant."
    )
    document = parse(submission("10-K", cik_of("ALFA"), "1996-12-31", "1997-03-01", ("10-K", text)))
    assert lines_of(document) == {
        "1": ["ITEM 1.  BUSINESS", "  We bottle water.", "  And sell it."],
        "2": ["  ITEM 2.  PROPERTIES", "  One plant."],
    }


@pytest.fixture(scope="module")
def stored(new_home):
    pages = report(BUSINESS + RISKS, ["Rivals may win.", *DISCUSSION])
    ingest(home := new_home(), file(pages, ticker="ALFA", form="10-K", period="2024-12-31", published="2025-03-01"))
    return home


def test_a_section_is_one_row_with_its_text_and_pages(stored):
    [row] = sql(stored, "FROM gold.sections WHERE item = '1A'")
    assert row["text"] == "\n".join([*RISKS, "Rivals may win."])
    assert (row["ticker"], row["title"], row["first_page"], row["last_page"]) == ("ALFA", "Risk Factors", 1, 2)
    assert row["locator"] == f"{row['doc_id']}#p1"


@pytest.mark.parametrize("view", ["sections", "section_spans", "section_pages"])
def test_no_item_is_shown_before_its_report_is_published(stored, view):
    assert [bool(sql(stored, f"FROM gold.{view}", day)) for day in ("2025-02-28", "2025-03-01")] == [False, True]


def test_counting_sections_and_listing_their_pages_read_no_text(stored, new_home):
    home = new_home(stored)
    with assay.open(home.root) as reader:
        [path] = home.texts.glob(f"{reader.sql('FROM gold.documents')[0]['text_id']}.*")
        # The last column is the text. With it spoiled, a query that read it would fail.
        text, data = pq.read_metadata(path).row_group(0).column(3), bytearray(path.read_bytes())
        data[text.dictionary_page_offset : text.data_page_offset] = bytes(
            text.data_page_offset - text.dictionary_page_offset
        )
        path.write_bytes(data)
        with pytest.raises(AssayError):
            reader.sql("SELECT text FROM gold.sections")
        assert reader.sql("SELECT count(*) AS n FROM gold.sections") == [{"n": 3}]
        rows = reader.sql("SELECT item, page_no FROM gold.section_pages WHERE title ILIKE '%discussion and analysis%'")
        assert rows == [{"item": "7", "page_no": 2}]
