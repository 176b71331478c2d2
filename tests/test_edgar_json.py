import json
from datetime import date

import pytest
from fixtures import CASH, OCF, cik_of, companyfacts, fact, parse

from assay.model.errors import Unreadable

FACTS = companyfacts(
    "ACME",
    fact(CASH, "2025-09-30", 100, "2025-11-05"),
    fact(OCF, "2025-01-01/2025-06-30", -40, "2025-08-05"),
    fact("us-gaap:Goodwill", "2025-09-30", 7, "2025-11-05"),
).read()

RECENT = {
    "accessionNumber": ["0000000042-25-000002", "0000000042-25-000001"],
    "filingDate": ["2025-11-05", "2025-08-01"],
    "reportDate": ["2025-09-30", ""],
    "form": ["10-Q", "8-K"],
    "items": ["", "2.02,9.01"],
}


def test_each_row_of_companyfacts_is_valid_from_its_own_filing():
    dataset = parse(FACTS)
    assert [(f.item, f.period_start, f.period_end, f.value, f.valid_from) for f in dataset.figures] == [
        ("cash", None, date(2025, 9, 30), 100e6, date(2025, 11, 5)),
        ("operating_cash_flow", date(2025, 1, 1), date(2025, 6, 30), -40e6, date(2025, 8, 5)),
    ]
    assert (dataset.document.valid_from, dataset.document.subject) == (date(2025, 8, 5), f"cik:{cik_of('ACME')}")


def test_a_figure_from_companyfacts_is_cited_to_its_row():
    dataset = parse(FACTS)
    figure, row = dataset.figures[1], dataset.passages[1]
    assert (figure.locator, figure.claim_class) == (f"doc#r{OCF}/USD/1", "background")
    assert row.text[figure.position :].startswith("-40000000,")


def test_a_null_value_is_left_out():
    assert [f.item for f in parse(FACTS.replace(b"100000000", b"null")).figures] == ["operating_cash_flow"]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (FACTS[:-20], "truncated or malformed JSON"),
        (FACTS.replace(b'"filed"', b'"field"'), r"filed is missing \(2 of 2 rows are bad\)"),
        ('{"cik": 42, "facts": []}', "wrong type"),
        (json.dumps({"cik": "42", "filings": {"recent": RECENT | {"form": ["10-Q"]}}}), "differ in length"),
        ('{"hello": 1}', "unknown format"),
    ],
    ids=lambda value: value if len(value) < 30 else "",
)
def test_malformed_json_is_refused_with_its_cause(data, cause):
    with pytest.raises(Unreadable, match=cause):
        parse(data)


def test_submissions_give_a_profile_and_an_index_of_filings():
    body = {"cik": "42", "name": "Acme", "sic": "2836", "tickers": ["ACME", "ACMEW"], "filings": {"recent": RECENT}}
    dataset = parse(json.dumps(body | {"formerNames": [{"name": "Oldco"}]}))
    assert [(f.form, f.period_end, f.items, f.valid_from) for f in dataset.filing_index] == [
        ("10-Q", date(2025, 9, 30), None, date(2025, 11, 5)),
        ("8-K", None, "2.02,9.01", date(2025, 8, 1)),
    ]
    assert [(who.ticker, who.name, who.sic, who.secondary) for who in dataset.identities] == [
        ("ACME", "Acme", "2836", False),
        ("ACMEW", None, None, True),
        (None, "Oldco", None, True),
    ]


def test_an_overflow_page_of_submissions_needs_to_be_told_whose_it_is():
    with pytest.raises(Unreadable, match="whose it is"):
        parse(json.dumps(RECENT))
    assert {filing.subject for filing in parse(json.dumps(RECENT), cik="42").filing_index} == {"cik:0000000042"}


@pytest.mark.parametrize(
    "body",
    [
        {str(n): {"cik_str": 42, "ticker": ticker, "title": "Acme"} for n, ticker in enumerate(["ACME", "ACME.W"])},
        {
            "fields": ["cik", "name", "ticker", "exchange"],
            "data": [[42, "Acme", "ACME", "Nasdaq"], [42, "Acme", "ACME-W", None]],
        },
    ],
)
def test_both_ticker_files_list_the_common_stock_first(body):
    assert [(who.cik, who.ticker, who.secondary) for who in parse(json.dumps(body)).identities] == [
        ("0000000042", "ACME", False),
        ("0000000042", "ACME-W", True),
    ]
