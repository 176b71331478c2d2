from datetime import date

import pytest
from fixtures import (
    ASSETS,
    BREAK,
    CASH,
    IMPORTED_ON,
    NET_INCOME,
    REVENUE,
    SECURITIES,
    InlineXbrl,
    cik_of,
    html,
    parse,
    parse_all,
    quarterly_report,
    submission,
    table,
)

from assay.model.errors import Unreadable


def texts(markup):
    return [page.text for page in parse(markup).passages]


def one_number(printed, **attributes):
    xbrl = InlineXbrl()
    return parse(xbrl.document(f"<p>It was {xbrl.tag(CASH, printed, **attributes)} in all.</p>"))


@pytest.mark.parametrize(
    "body",
    [
        f"<p>One</p>{BREAK}<p>Two</p>",
        f"<p>One</p>{BREAK}{BREAK}<p>Two</p>{BREAK}",
        '<p>One</p><p style="PAGE-BREAK-BEFORE: always">Two</p>',
        '<div style="break-after: page">One</div><div>Two</div>',
        "<p>One</p><!-- PAGEBREAK --><p>Two</p>",
        "<p>One</p><!-- Field: Page; Sequence: 1 --><p>Two</p>",
        "<p>One</p><hr><p>Two</p>",
        '<table><tr><td>One</td></tr><tr style="page-break-before:always"><td>Two</td></tr></table>',
        f"<p>One</p></body></html><html><body>{BREAK}<p>Two</p>",
    ],
)
def test_each_style_of_break_ends_one_page(body):
    assert texts(html(body)) == ["One", "Two"]


@pytest.mark.parametrize(
    "between", ['<hr width="30%">', '<div style="page-break-after:avoid"></div>', "<!-- a remark -->"]
)
def test_what_only_looks_like_a_break_ends_no_page(between):
    assert texts(html(f"<p>One</p>{between}<p>Two</p>")) == ["One\nTwo"]


def test_a_rule_is_no_break_where_styles_mark_the_pages():
    assert texts(html("<p>One</p><hr><p>Two</p>", "<p>Three</p>")) == ["One\nTwo", "Three"]


def test_a_page_with_only_an_image_is_counted():
    assert texts(html("<p>One</p>", '<img src="chart.png">', "<p>Three</p>")) == ["One", "", "Three"]


def test_words_are_joined_as_printed_and_hidden_text_is_left_out():
    body = '<p><span>Bio</span><span>tech</span>&nbsp;&amp; co\x1b</p><p style="display: none">x</p><script>y</script>'
    assert texts(html(body)) == ["Biotech & co"]


def test_windows_1252_is_read():
    assert texts(html("<p>The company’s “lead” drug</p>").encode("cp1252")) == ["The company’s “lead” drug"]


def test_thousands_of_unclosed_font_tags_lose_no_text_silently():
    assert texts(html("<font>a " * 1500 + "<p>The end</p>"))[0].endswith("The end")


@pytest.mark.parametrize(
    ("footers", "printed"),
    [
        (["", "2", "3"], [None, "2", "3"]),
        (["i", "ii", "1"], ["i", "ii", "1"]),
        (["88", "F-1", "F - 2"], ["88", "F-1", "F-2"]),
        (["- 7 -", "Page 8", "Page 9 of 90"], ["7", "8", "9"]),
        (["2025 Annual Report 17", "18 | Form 10-K", "2025 Annual Report 19"], ["17", "18", "19"]),
        (["See Note 4", "See Note 9", "See Note 2"], [None, None, None]),
    ],
)
def test_printed_page_numbers(footers, printed):
    pages = parse(html(*(f"<p>Some prose.</p><p>{footer}</p>" for footer in footers))).passages
    assert [page.printed_page for page in pages] == printed
    assert [page.part for page in pages] == ["p1", "p2", "p3"]


def test_a_page_number_may_be_in_the_header():
    pages = parse(html(*(f"<p>{n}</p>" + "<p>Some prose.</p>" * 5 for n in (11, 12, 13)))).passages
    assert [page.printed_page for page in pages] == ["11", "12", "13"]


def test_a_table_joins_signs_to_their_numbers_under_their_headers():
    markup = (
        '<table><tr><td></td><td colspan="3">2025</td><td></td><td colspan="3">2024</td></tr>'
        "<tr><td>Net loss</td><td>$</td><td>(1,234</td><td>)</td><td></td><td>$</td><td>56</td><td></td></tr>"
        "<tr><td>Margin</td><td></td><td></td><td></td><td></td><td></td><td>7</td><td>%</td></tr></table>"
    )
    assert texts(html(markup)) == ["|  | 2025 | 2024 |\n| Net loss | $(1,234) | $56 |\n| Margin |  | 7% |"]


def test_a_cell_that_spans_rows_keeps_later_cells_in_their_column():
    markup = '<table><tr><td rowspan="2">Trials</td><td>Phase 1</td></tr><tr><td>Phase 2</td></tr></table>'
    assert texts(html(markup)) == ["| Trials | Phase 1 |\n|  | Phase 2 |"]


def test_bullets_laid_out_as_a_table_read_as_prose():
    assert texts(html(table(("•", "We may fail."), ("•", "We need money.")))) == ["• We may fail.\n• We need money."]


def test_headings_keep_their_page_and_position():
    filing = parse(
        html(
            "<h2>Overview</h2><p>Only <b>partly</b> bold.</p>",
            '<p>Prose.</p><p>Item 1A. Risk Factors</p><p><span style="font-weight:700">We may fail</span></p>',
        )
    )
    assert [(h.page_no, h.position, h.text) for h in filing.headings] == [
        (1, 0, "Overview"),
        (2, 7, "Item 1A. Risk Factors"),
        (2, 29, "We may fail"),
    ]


@pytest.mark.parametrize(
    ("printed", "attributes", "value"),
    [
        ("1234.5", {}, 1234.5),
        ("1,234.5", {"format": "ixt:num-dot-decimal"}, 1234.5),
        ("1,234.5", {"format": "ixt:numdotdecimal"}, 1234.5),
        ("1 234.5", {"format": "ixt:num-dot-decimal"}, 1234.5),
        ("1.234,5", {"format": "ixt:num-comma-decimal"}, 1234.5),
        ("1.234,5", {"format": "ixt:numcommadecimal"}, 1234.5),
        ("—", {"format": "ixt:fixed-zero"}, 0),
        ("–", {"format": "ixt:zerodash", "sign": "-"}, 0),
        ("no", {"format": "ixt-sec:numwordsen"}, 0),
        ("Two hundred and twenty-one thousand", {"format": "ixt-sec:numwordsen"}, 221_000),
        ("three", {"format": "ixt-sec:numwordsen", "scale": 6}, 3_000_000),
        ("10,369.1", {"format": "ixt:num-dot-decimal", "scale": 6}, 10_369_100_000),
        ("21", {"scale": -2}, 0.21),
        ("5", {"scale": 3, "sign": "-"}, -5000),
        ("1234", {"decimals": -3}, 1234),
        ("<span> 1</span><b>2</b>", {}, 12),
    ],
)
def test_xbrl_transforms_scale_and_sign(printed, attributes, value):
    filing = one_number(printed, **attributes)
    [figure], [page] = filing.figures, filing.passages
    assert (figure.value, figure.locator) == (value, "doc#p1")
    assert page.text[figure.position :] == f"{figure.printed} in all."


def test_printed_parentheses_do_not_negate():
    xbrl = InlineXbrl()
    assert [f.value for f in parse(xbrl.document(f"<p>({xbrl.tag(CASH, '5')})</p>")).figures] == [5]


def test_a_nil_fact_is_missing_not_zero():
    assert one_number("", xsi_nil="true").figures == []


def test_an_unknown_transform_is_refused_by_name():
    with pytest.raises(Unreadable, match="unknown XBRL transform 'ixt:num-roman'"):
        one_number("12", format="ixt:num-roman")


def test_a_tagged_word_that_is_no_number_is_refused():
    with pytest.raises(Unreadable, match="'lots' is not a number"):
        one_number("lots")


def test_a_fact_with_an_undefined_context_is_quarantined():
    [row] = parse(quarterly_report("ACME").replace('contextRef="c2"', 'contextRef="gone"')).quarantined
    assert "does not define" in row.reason
    assert "contextref=gone" in row.text


def test_a_hidden_fact_is_cited_to_a_row_and_is_only_background():
    xbrl = InlineXbrl()
    xbrl.hidden.append(xbrl.tag(CASH, "77"))
    filing = parse(xbrl.document("<p>Cover</p>"))
    [figure], [page, row] = filing.figures, filing.passages
    assert (figure.value, figure.locator, figure.claim_class) == (77, "doc#r1", "background")
    assert (page.text, row.text[figure.position :]) == ("Cover", "77 USD")


def test_nested_tags_give_two_facts_at_one_place():
    xbrl = InlineXbrl()
    filing = parse(xbrl.document(f"<p>Of {xbrl.tag(CASH, xbrl.tag(SECURITIES, '9'))}</p>"))
    assert [(f.concept, f.value, f.position) for f in filing.figures] == [(CASH, 9, 3), (SECURITIES, 9, 3)]


def test_dimensions_are_kept_and_a_part_never_stands_for_the_whole():
    [figure] = one_number("5", dimensions={"srt:RegionAxis": "x:Europe", "a:SegmentAxis": "x:Drugs"}).figures
    assert (figure.dimensions, figure.item) == ("a:SegmentAxis=x:Drugs;srt:RegionAxis=x:Europe", None)


@pytest.mark.parametrize(("products", "items"), [(["x:One"], ["revenue"]), (["x:One", "x:Two"], [None, None])])
def test_only_a_sole_product_stands_for_revenue(products, items):
    xbrl, period = InlineXbrl(), "2025-07-01/2025-09-30"
    rows = [("Sales", xbrl.tag(REVENUE, "5", period, dimensions={"srt:ProductOrServiceAxis": p})) for p in products]
    filing = parse(xbrl.document(table(*rows, ("Net loss", xbrl.tag(NET_INCOME, "9", period)))))
    assert [figure.item for figure in filing.figures if figure.concept == REVENUE] == items


def test_every_number_is_tied_to_its_page_and_the_cover_names_the_filer():
    filing = parse(quarterly_report("ACME"), published="2025-11-05")
    assert [(f.item, f.value, f.locator, f.claim_class) for f in filing.figures] == [
        ("cash", 100e6, "doc#p2", "verified"),
        ("listed_securities", 51e6, "doc#p2", "verified"),
        ("total_assets", 151e6, "doc#p2", "verified"),
        ("operating_cash_flow", -23.5e6, "doc#p3", "verified"),
    ]
    assert [(who.cik, who.ticker) for who in filing.identities] == [(cik_of("ACME"), "ACME")]
    assert (filing.document.form, filing.document.period_end) == ("10-Q", date(2025, 9, 30))


def test_a_report_is_not_booked_to_another_company():
    with pytest.raises(Unreadable, match="but the import gives CIK 0000000042"):
        parse(quarterly_report("ACME"), cik="42")


SIGNED = "<p>The registrant has duly caused this report to be signed.</p><p>Date: November 4, 2025</p>"


@pytest.mark.parametrize(
    ("body", "metadata", "day", "basis"),
    [
        (SIGNED, {"published": "2025-11-05"}, date(2025, 11, 5), "stated"),
        (SIGNED, {}, date(2025, 11, 4), "signature"),
        ("<p>Undated</p>", {}, IMPORTED_ON, "imported"),
    ],
)
def test_a_document_says_how_it_is_dated(body, metadata, day, basis):
    filing = parse(html(body), **metadata)
    assert (filing.document.valid_from, filing.document.date_basis) == (day, basis)
    assert bool(filing.notes) == (basis != "stated")


def test_a_submission_gives_a_document_for_each_exhibit_in_prose():
    parts = [
        ("8-K", html("<p>Item 2.02 Results</p>")),
        ("GRAPHIC", "begin 644 logo.jpg\nM_]C_X"),
        ("EX-99.1", html("<p>Press release</p>", "<p>Tables</p>")),
        ("EX-101.SCH", "<XBRL><schema/></XBRL>"),
    ]
    documents = [d.document for d in parse_all(submission("8-K", 42, "2025-11-04", "2025-11-05", *parts))]
    assert [(d.doc_id, d.kind, d.form, d.page_count) for d in documents] == [
        ("doc", "filing", "8-K", 1),
        ("doc-3", "exhibit", "EX-99.1", 2),
    ]
    assert {(d.subject, d.valid_from, d.accession) for d in documents} == {
        ("cik:0000000042", date(2025, 11, 5), "0000000042-25-001105")
    }


def test_a_submission_dates_its_inline_xbrl():
    report = "10-Q", f"<XBRL>\n{quarterly_report('ACME')}\n</XBRL>"
    filing = parse(submission("10-Q", cik_of("ACME"), "2025-09-30", "2025-11-05", report))
    assert {figure.valid_from for figure in filing.figures} == {date(2025, 11, 5)}
    assert "2834" in {who.sic for who in filing.identities}


def test_a_separate_xbrl_instance_gives_background_figures():
    instance = (
        '<xbrl xmlns:us-gaap="urn:gaap"><context id="c"><period><instant>2012-09-30</instant></period></context>'
        '<unit id="u"><measure>iso4217:USD</measure></unit>'
        '<us-gaap:Cash contextRef="c" unitRef="u">1500</us-gaap:Cash></xbrl>'
    )
    parts = ("10-Q", html("<p>Report</p>")), ("EX-101.INS", f"<XBRL>\n{instance}\n</XBRL>")
    [figure] = parse(submission("10-Q", 42, "2012-09-30", "2012-11-05", *parts)).figures
    assert (figure.item, figure.value, figure.claim_class) == ("cash", 1500, "background")


def test_a_plain_text_filing_has_pages_and_headings():
    body = "ITEM 1. BUSINESS\nWe make drugs.\n    1\n<PAGE> 2\nWe lose money.\n    2"
    filing = parse(submission("10-K", 42, "1998-12-31", "1999-03-01", ("10-K", body)))
    assert [page.printed_page for page in filing.passages] == ["1", "2"]
    assert [heading.text for heading in filing.headings] == ["ITEM 1. BUSINESS"]


def untagged(title="(in thousands)", subtotal="150", headers=("December 31, 2016", "December 31, 2017")):
    sheet = table(
        ("", *headers),
        ("Cash and cash equivalents", "$1", "$100"),
        ("Marketable securities", "2", "40"),
        ("Prepaid expenses", "3", "10"),
        ("Total current assets", "6", subtotal),
        ("Total assets", "9", "170"),
    )
    markup = html(f"<p>Consolidated Balance Sheets</p><p>{title}</p>{sheet}")
    return {f.item: f.value for f in parse(markup, ticker="ACME", form="10-K", period="2017-12-31").figures if f.item}


def test_an_untagged_balance_sheet_is_read_from_the_column_of_its_period():
    assert untagged() == {"cash": 100_000, "listed_securities": 40_000, "total_assets": 170_000}


@pytest.mark.parametrize(
    "doubt",
    [
        {"subtotal": "190"},
        {"title": "(in thousands of Canadian dollars)"},
        {"headers": ("December 31, 2015", "December 31, 2016")},
    ],
)
def test_an_untagged_balance_sheet_in_doubt_gives_nothing(doubt):
    assert untagged(**doubt) == {}


def test_the_balance_sheet_ends_at_its_own_total_in_a_report_with_no_page_breaks():
    xbrl = InlineXbrl()

    def rows(*listed):
        return table(*((label, xbrl.tag(concept, printed)) for label, concept, printed in listed))

    sheet = rows(("Cash", CASH, "10"), ("Marketable securities", SECURITIES, "5"), ("Total assets", ASSETS, "15"))
    note = rows(("Treasury bills", "x:Bills", "3"), ("Total assets", ASSETS, "15"))
    filing = parse(xbrl.document(f"{sheet}<p>Notes</p>{note}"))
    assert [figure.value for figure in filing.figures if figure.on_balance_sheet] == [10, 5, 15]


@pytest.mark.parametrize(
    "whole",
    [
        quarterly_report("ACME"),
        submission("10-Q", cik_of("ACME"), "2025-09-30", "2025-11-05", ("10-Q", quarterly_report("ACME"))),
    ],
    ids=["html", "submission"],
)
@pytest.mark.parametrize("kept", [0.2, 0.6, 0.99])
def test_a_truncated_filing_is_refused(whole, kept):
    with pytest.raises(Unreadable, match="truncated"):
        parse(whole[: int(len(whole) * kept)])


def test_the_page_with_which_edgar_refuses_a_request_is_no_filing():
    with pytest.raises(Unreadable, match="refusal page"):
        parse("<html><head><title>SEC.gov | Request Rate Threshold Exceeded</title></head><body>Wait</body></html>")


def test_a_ticker_that_the_report_contradicts_is_noted():
    filing = parse(quarterly_report("ACME"), ticker="OTHER", published="2025-11-05")
    assert filing.notes == ["prints the ticker ACME, but the import gives it OTHER"]
