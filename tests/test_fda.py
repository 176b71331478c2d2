"""The files of the FDA and CMS."""

import json
from datetime import date

import pytest
from fda_files import PURPLE, licence, lines, part_b, part_d, patent, patents, product, products, purple
from fixtures import parse

from assay.model.errors import Unreadable


@pytest.mark.parametrize("separator", "~\t|")
def test_a_product_is_read_as_a_spreadsheet_saves_it(separator):
    [row] = parse(products(product(4321)).replace("~", separator).lower()).fda_products
    assert (row.application_no, row.application_type, row.approved_on) == ("004321", "NDA", date(2020, 3, 5))
    assert row.applicant == "acme fictional bio inc"


def test_an_approval_from_before_the_records_is_their_eve():
    [row] = parse(products(product(approved="Approved Prior to Jan 1, 1982"))).fda_products
    assert row.approved_on == date(1981, 12, 31)


def test_a_patent_is_kept_once_and_a_bad_row_is_quarantined():
    read = parse(patents(patent(1, 2030, "SP"), patent(1, 2030, "SP"), patent("1*PED", 2030), patent(2, "soon")))
    assert [(row.code, row.kind) for row in read.fda_protections] == [("1", "substance"), ("1", "pediatric")]
    assert [(count.kept, count.duplicates, count.quarantined) for count in read.row_counts] == [(2, 1, 1)]


def test_the_purple_book_is_read_from_its_last_header_and_dated_by_its_banner():
    read = parse(purple(licence(), changes=[f"U{licence(761900 + n)}" for n in range(60)]))
    assert [row.application_no for row in read.fda_products] == ["761001"]
    assert read.document.valid_from == date(2025, 3, 31)


@pytest.mark.parametrize(
    ("number", "printed", "year"),
    [
        (761001, "13-Mar-24", 2024),
        (103001, "13-Mar-24", 1924),
        (101001, "13-Feb-36", 1936),
        (1, '"June 28, 2024"', 2024),
    ],
)
def test_a_year_of_two_digits_gets_its_century(number, printed, year):
    assert parse(purple(licence(number, approved=printed))).fda_products[0].approved_on.year == year


def test_only_original_approvals_are_kept():
    rows = ["ORIG\tAP\t2020-03-05 00:00:00", "SUPPL\tAP\t2021-01-01 00:00:00", "ORIG\tTA\t2019-01-01 00:00:00"]
    read = parse(lines("ApplNo\tSubmissionType\tSubmissionStatus\tSubmissionStatusDate", *(f"7\t{r}" for r in rows)))
    assert [row.approved_on for row in read.fda_products] == [date(2020, 3, 5)]
    assert read.row_counts[0].skipped == 2


def test_a_quote_that_opens_a_note_swallows_no_row():
    header = "ApplNo\tSubmissionType\tSubmissionStatus\tSubmissionStatusDate\tSubmissionsPublicNotes"
    read = parse(lines(header, *(f'{n}\tORIG\tAP\t2020-03-05\t"See letter' for n in range(1, 5))))
    assert len(read.fda_products) == 4


@pytest.mark.parametrize(
    "header",
    [
        "ApplNo\tProductNo\tMarketingStatusID\tTECode",
        "ApplicationDocsID\tApplicationDocsTypeID\tApplNo\tSubmissionType",
        "ApplNo\tSubmissionType\tSubmissionNo\tSubmissionPropertyTypeCode",
    ],
)
def test_the_other_files_of_drugs_at_fda_are_skipped_with_a_note(header):
    assert "is skipped" in parse(lines(header, "1\t1\t1\t1")).notes[0]


def test_openfda_gives_the_original_approval():
    record = {
        "application_number": "NDA200001",
        "products": [{"brand_name": "ZORVEXA", "active_ingredients": [{"name": "ZORVATINIB", "strength": "5MG"}]}],
        "submissions": [
            {"submission_type": kind, "submission_status": status, "submission_status_date": day}
            for kind, status, day in [
                ("SUPPL", "AP", "20210101"),
                ("ORIG", "TA", "20190101"),
                ("ORIG", "AP", "20200305"),
            ]
        ],
    }
    [row] = parse(json.dumps({"meta": {"last_updated": "2025-08-11"}, "results": [record]})).fda_products
    assert (row.brand, row.approved_on, row.valid_from) == ("ZORVEXA", date(2020, 3, 5), date(2025, 8, 11))


@pytest.mark.parametrize("as_json", [False, True])
def test_part_d_keeps_the_total_and_no_blank(as_json):
    rows = ["Zorvexa*,Zorvatinib,Acme,,70", "Zorvexa*,Zorvatinib,Overall,,100.5"]
    [row] = parse(part_d(*rows, as_json=as_json)).medicare_spending
    assert (row.part, row.year, row.value, row.shared, row.whole) == ("D", 2023, 100.5, True, not as_json)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (lines("Purple Book Report - March 2025", PURPLE, f"N{licence()}"), "not the full list"),
        (lines("Brnd_Name,Gnrc_Name,Mftr_Name", "A,b,Overall"), "Tot_Spndng_2023"),
        (lines("Brnd_Name,Gnrc_Name,Tot_Spndng_2023", "A,b,5"), "Mftr_Name"),
        (lines("Brnd_Name,Gnrc_Name,Mftr_Name,Tot_Spndng_2023,Avg_Spnd_Per_Clm_2023", "A,b,Overall,5,1"), "Medicaid"),
        (part_b(), "no row with a value"),
        (patents(patent(1, 2030)).replace("Patent_Expire_Date_Text", "Until"), "needs the column Patent_Expire"),
    ],
)
def test_a_file_that_cannot_be_read_says_why(text, cause):
    with pytest.raises(Unreadable, match=cause):
        parse(text)
