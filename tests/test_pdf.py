"""A PDF's pages read as they print, and a page that cannot be read says so."""

import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from datetime import date

import pytest
from fixtures import file, ingest, parse, sql
from pdf_fixtures import lines, pdf, scan, table, text

from assay.model.errors import Unreadable
from assay.parsers import limits, registry
from assay.parsers.pdf import ocr
from assay.research.status import status
from assay.store.snapshot import Snapshot

needs_ocr = pytest.mark.skipif(not ocr.MODELS, reason="OCR is not installed")

RESULT = "The confirmed response rate was 43.5% in 212 patients."
ASSETS = [
    ("", "2023", "2022"),
    ("Cash and cash equivalents", "$ 1,200", "$ 900"),
    ("Marketable securities", "300", "450"),
    ("Assets held for sale", "", "50"),
    ("Total current assets", "1,500", "1,400"),
    ("Total assets", "$ 1,500", "$ 1,400"),
]


def texts(*pages):
    return [page.text for page in parse(pdf(*pages)).passages]


def conditions(document):
    return {row.page_no: row.condition for row in document.page_conditions}


def cover(form="10-K", period="fiscal year ended December 31, 2023"):
    heading = lines(f"FORM {form}", f"For the {period}", "Acme Fictional Bio, Inc.", "(Exact name of registrant)")
    return heading + table(("Title of class", "Trading Symbol", "Exchange"), ("Common stock", "ACME", "Nasdaq"))


def sheet(rows=ASSETS, scale="(in thousands)", **order):
    return lines("Consolidated Balance Sheets", scale) + table(*rows, **order)


@pytest.mark.parametrize("by_column", [False, True])
def test_a_row_keeps_its_label_and_columns_however_it_is_drawn(by_column):
    rows = [("Net loss", "$ (1,200 )", "$ 900"), ("Impairment", "", "50"), ("Margin", "12 %", "9 %")]
    assert texts(table(*rows, by_column=by_column)) == [
        "| Net loss | $(1,200) | $900 |\n| Impairment |  | 50 |\n| Margin | 12% | 9% |"
    ]


@pytest.mark.parametrize("turn", ["0 1 -1 0 700 0", "0 -1 1 0 -100 792"])
def test_a_table_set_sideways_reads_the_same(turn):
    rows = table(("Net sales", "10", "9"), ("Net loss", "(4)", "(5)"))
    assert sorted(texts(f"{turn} cm {rows}")[0].split("\n")) == sorted(texts(rows)[0].split("\n"))


def test_a_paragraph_is_one_line_and_only_a_real_hyphen_stays():
    wrapped = ["Patients in the study had treat-", "ment for a year, and long-", "term data follow. The term is short."]
    assert texts(lines(*wrapped, pitch=12)) == [
        "Patients in the study had treatment for a year, and long-term data follow. The term is short."
    ]


def test_ligatures_and_split_words_are_mended():
    split = "BT /R 10 Tf 72 600 Td [(Cash Flow ) 278 (s)] TJ ET"
    assert texts(text(72, 72, "Net bene\x01t", "L") + split) == ["Net benefit\nCash Flows"]


@pytest.mark.parametrize("across", [False, True])
def test_two_columns_are_not_interleaved(across):
    left = ["The trial enrolled adults whose", "disease had progressed after two", "earlier lines of treatment."]
    right = ["Nausea was the most common", "adverse event, and it was mild in", "nearly all of the patients."]
    drawn = [(x, 72 + 12 * n, line) for x, column in [(72, left), (320, right)] for n, line in enumerate(column)]
    page = "".join(text(*line) for line in (sorted(drawn, key=lambda line: line[1]) if across else drawn))
    assert texts(page) == [f"{' '.join(left)}\n{' '.join(right)}"]


def test_a_blank_page_keeps_its_place_and_is_a_gap():
    document = parse(pdf(lines(RESULT, "7"), "", lines(RESULT, "9")))
    assert [page[:2] for page in document.passages] == [("p1", "7"), ("p2", None), ("p3", "9")]
    assert "has no readable text on page 2 (blank)" in document.notes


@pytest.mark.parametrize(
    ("labels", "printed"), [("0 <</S /r>> 1 <</S /D /P (F-)>>", ["i", "F-1"]), ("0 <</S /D>>", [None, "7"])]
)
def test_page_labels_count_unless_they_only_count_pages(labels, printed):
    document = parse(pdf(lines(RESULT), lines(RESULT, "7"), catalog=f"/PageLabels <</Nums [{labels}]>>"))
    assert [page.printed_page for page in document.passages] == printed


def test_a_report_says_what_it_is():
    signed = lines("The registrant has duly caused this report to be signed.", "Date: February 20, 2024")
    report = parse(pdf(cover(), text(72, 40, "Our Pipeline", "B") + signed))
    said = report.document
    assert (said.kind, said.subject, said.form, said.fiscal_period) == ("filing", "ticker:ACME", "10-K", "FY2023")
    assert (said.valid_from, report.identities[0].name) == (date(2024, 2, 20), "Acme Fictional Bio, Inc.")
    assert [heading.text for heading in report.headings if heading.page_no == 2] == ["Our Pipeline"]


@pytest.mark.parametrize(
    ("ended", "body", "year", "period"),
    [
        ("June 30, 2023", RESULT, "2023", "Q2 2023"),
        ("December 31, 2022", "Sales rose in the six months ended December 31, 2022.", None, "Q2 2023"),
        ("September 30, 2022", "See our report for the year ended June 30, 2022.", None, "Q1 2023"),
        ("October 28, 2023", "Sales rose in the 39 weeks ended October 28, 2023.", "2023", "Q3 2023"),
    ],
)
def test_a_quarter_is_the_filers_own(ended, body, year, period):
    report = parse(pdf(cover("10-Q", f"quarterly period ended {ended}"), lines(body)), period=year)
    assert report.document.fiscal_period == period
    assert f"{report.document.period_end:%B %d, %Y}" == ended


def test_an_earnings_release_gives_its_quarter_and_day():
    lead = "Boston, August 3, 2023 - Acme Bio (Nasdaq: ACME) today reported financial results."
    said = parse(pdf(lines("Acme Reports Second-Quarter 2023 Results", lead)), company="Acme", period="2023").document
    assert (said.kind, said.subject, said.fiscal_period) == ("document", "ticker:ACME", "Q2 2023")
    assert said.valid_from == date(2023, 8, 3)


def test_slides_that_mention_a_report_are_no_filing():
    slide = text(72, 40, "Acme Investor Day", size=30) + lines(RESULT, "Form 10-K for the fiscal year lists risks.")
    said = parse(pdf(slide), ticker="ACME").document
    assert (said.kind, said.form, said.own_title) == ("document", None, "Acme Investor Day")


@pytest.mark.parametrize("by_column", [False, True])
def test_a_balance_sheet_gives_its_current_column(by_column):
    figures = parse(pdf(cover(), sheet(by_column=by_column))).figures
    assert {figure.item: figure.value for figure in figures if figure.item} == {
        "cash": 1_200_000,
        "listed_securities": 300_000,
        "total_assets": 1_500_000,
    }


@pytest.mark.parametrize(
    "pages",
    [
        [sheet(scale="(000s omitted)")],
        [sheet(scale="(shares in thousands)")],
        [sheet([*ASSETS[:2], *ASSETS[3:]]), sheet()],
        [sheet([*ASSETS[:5], ("Long-term investments 70 60",), ASSETS[5]])],
        [scan(sheet())],
    ],
    ids=["unknown scale", "scale of shares", "a subsidiary's after one that does not foot", "broken row", "scanned"],
)
def test_a_doubtful_balance_sheet_gives_nothing(pages):
    assert parse(pdf(cover(), *pages)).figures == []


@needs_ocr
def test_a_scan_is_read_and_marked():
    page = lines(RESULT) + table(*ASSETS[1:3])
    document = parse(pdf(scan(page), scan(page, over=text(500, 770, "Received")), scan(""), lines(RESULT)))
    assert [passage.text for passage in document.passages[:1]] == texts(page)
    assert RESULT in document.passages[1].text
    assert conditions(document) == {1: "ocr", 2: "ocr", 3: "illegible"}


def test_a_scanners_own_text_is_marked_too():
    document = parse(pdf(scan(lines(RESULT), over="3 Tr " + lines(*[RESULT] * 3))))
    assert conditions(document) == {1: "ocr"}


def test_without_ocr_a_scan_and_a_garbled_font_are_gaps(monkeypatch):
    monkeypatch.setattr(ocr, "MODELS", None)
    document = parse(pdf(scan(lines(RESULT)), lines("7KH\x03WULDO\x03PHW\x03LWV\x03JRDO\x11")))
    assert conditions(document) == {1: "scanned", 2: "garbled"}
    assert [page.text for page in document.passages] == ["", ""]


@needs_ocr
def test_installing_ocr_changes_the_version_so_that_scans_are_read_again():
    code = "import sys; sys.modules['tesserocr'] = None; from assay.parsers import pdf; print(pdf.PARSER.version)"
    without = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.strip()
    assert without != registry.PARSERS["pdf"].version


LOCK = f"/Encrypt <</Filter /Standard /V 1 /R 2 /P -4 /O <{'11' * 32}> /U <{'22' * 32}>>> /ID [<00> <00>]"


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (pdf(lines(RESULT))[:-200], "truncated PDF"),
        (b"%PDF-1.7\nnothing\n%%EOF", "damaged PDF"),
        (pdf(lines(RESULT), trailer=LOCK), "encrypted PDF"),
        (pdf("", "", ""), "too large: 3 pages"),
        (pdf(lines(RESULT, RESULT)), "too large: a page has"),
    ],
    ids=["truncated", "damaged", "encrypted", "many pages", "a huge page"],
)
def test_a_bad_pdf_is_refused_with_its_cause(data, cause, monkeypatch):
    monkeypatch.setattr(limits, "PAGES", 2)
    monkeypatch.setattr(limits, "PAGE_CHARACTERS", 100)
    with pytest.raises(Unreadable, match=cause):
        parse(data)


def test_threads_can_parse_at_once():
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(lambda n: texts(lines(f"Cohort {n}")), range(40))) == [[f"Cohort {n}"] for n in range(40)]


def test_the_store_shows_titles_marks_and_gaps(home):
    poster = pdf(text(72, 40, "Zedumab in Asthma", size=30) + lines(RESULT), "3 Tr " + lines(RESULT), "", "")
    ingest(home, file(poster), file(pdf(cover())))
    titles = [row["title"] for row in sql(home, "SELECT title FROM gold.documents ORDER BY title")]
    assert titles == ["Acme Fictional Bio 10-K FY2023", "Zedumab in Asthma"]
    marked = sql(home, "SELECT page_no, ocr, gap FROM gold.pages WHERE ocr OR gap NOT NULL ORDER BY page_no")
    assert [tuple(row.values()) for row in marked] == [(2, True, None), (3, False, "blank"), (4, False, "blank")]
    assert "no readable text on pages 3-4 (blank)" in [row["gap"] for row in status(home, Snapshot(home))["gaps"]]


def test_a_real_label_reads_down_its_columns(shared):
    label = parse((shared / "corpus/labels/pdf/ozempic/ozempic_2026-05.pdf").read_bytes())
    assert (label.document.kind, label.document.own_title) == ("document", "OZEMPIC label")
    assert "to improve glycemic control in adults with type 2 diabetes mellitus" in label.passages[0].text


def test_a_real_quarterly_report_has_its_fiscal_quarter_and_rows(shared):
    data = (shared / "corpus/financebench/pdfs/AMCOR_2023Q2_10Q.pdf").read_bytes()
    report = parse(data, company="Amcor", form="10-Q", period="2023")
    assert (report.document.subject, report.document.fiscal_period) == ("ticker:AMCR", "Q2 2023")
    assert "| Total current assets | 981 | 1,337 |" in report.passages[44].text
