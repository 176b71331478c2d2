"""Each service's paths, paging and ways of saying no."""

import json
from datetime import date, datetime

import pytest
from fixtures import html, parse
from label_fixtures import INDICATIONS, spl

from assay.model.time import NEW_YORK
from assay.sources.dailymed import DailyMed
from assay.sources.http import QueryFailed, Refused
from assay.sources.openfda import OpenFda
from assay.sources.prices import Tiingo, Yahoo, last_closed_day

ONE = "0000000001"
MONDAY, TUESDAY, WEDNESDAY = (date(2025, 3, day) for day in (3, 4, 5))


def label(set_id, version=1, brand="Acmera", **more):
    return spl(set_id, version, f"202{version}-01-05", brand, {INDICATIONS: f"Version {version}."}, **more)


def test_overflow_pages_are_fetched_back_to_the_day_wanted_and_only_once(connect, loopback):
    loopback.recent = 2
    loopback.add_company(1, "ACME", "Acme")
    for year in range(2018, 2026):
        loopback.add_filing(1, "10-K", f"{year}-03-01", html("<p>A year.</p>"), period=f"{year - 1}-12-31")
    for _ in range(2):
        listing = connect().submissions(ONE, date(2021, 1, 1))
        assert [filing.filed.year for filing in listing.filings] == [2025, 2024, 2023, 2022, 2021]
    assert [request.path[-8:] for request in loopback.asked("-submissions-")] == ["001.json", "002.json"]


def test_a_missing_overflow_page_is_a_failure_and_not_a_shorter_list(connect, loopback):
    loopback.recent = 1
    loopback.add_company(1, "ACME", "Acme")
    for year in (2024, 2025):
        loopback.add_filing(1, "10-K", f"{year}-03-01", html("<p>A year.</p>"))
    loopback.refuse("-submissions-", 404)
    with pytest.raises(QueryFailed, match="does not serve it"):
        connect().submissions(ONE, date.min)


def test_a_real_list_of_filings_is_read_with_its_overflow_page(connect, loopback, shared, monkeypatch):
    folder, cik = shared / "corpus" / "sec", "0000749647"
    pages = {path.name: path.read_bytes() for path in (folder / "submissions").glob(f"CIK{cik}*")}
    monkeypatch.setattr(loopback, "_submission_pages", lambda _: pages)
    recent, older = (json.loads(pages[name]) for name in (f"CIK{cik}.json", f"CIK{cik}-submissions-001.json"))
    listed = {*recent["filings"]["recent"]["accessionNumber"], *older["accessionNumber"]}
    assert {filing.accession for filing in connect().submissions(cik, date.min).filings} == listed


@pytest.mark.parametrize("size", [0, 100, 130])
def test_an_industry_is_paged_to_its_end(connect, loopback, size):
    for cik in range(1, size + 1):
        loopback.add_company(cik, None, f"Company {cik}", sic=2836)
    assert len(connect().ciks_in_industry("2836")) == size


@pytest.mark.parametrize(
    ("body", "complaint"),
    [
        ("<html><body><p>Cut sh", "no closing </html>"),
        ("<DOCUMENT>\n<TYPE>10-K\n<TEXT><html><p>Whole</p></html>", "no closing </document>"),
        ("<html><title>SEC.gov | File Unavailable</title></html>", "File Unavailable"),
        ("", "it is empty"),
    ],
)
def test_a_document_is_judged_by_its_body(connect, loopback, body, complaint):
    loopback.add_company(1, "ACME", "Acme")
    loopback.add_filing(1, "10-K", MONDAY, body)
    [filing] = connect().submissions(ONE, date.min).filings
    with pytest.raises(QueryFailed, match=complaint):
        connect().document(filing, filing.primary_document)


def test_a_filing_may_speak_of_a_refusal(connect, loopback):
    loopback.add_company(1, "ACME", "Acme")
    loopback.add_filing(1, "8-K", MONDAY, body := html("<p>We saw Request Rate Threshold Exceeded.</p>"))
    [filing] = connect().submissions(ONE, date.min).filings
    assert connect().document(filing, filing.primary_document).body == body.encode()


def test_a_bulk_zip_is_verified_and_then_kept(connect, loopback):
    loopback.set_companyfacts(1, facts := {"cik": 1, "facts": {"dei": {}}})
    loopback.refuse("companyfacts.zip", "truncated")
    for _ in range(2):
        with connect().bulk("xbrl/companyfacts.zip") as bulk:
            assert json.loads(connect().companyfacts(ONE, bulk).body) == facts
    assert [request.path[-4:] for request in loopback.requests] == [".zip", ".zip"]


def test_dailymed_pages_its_search_and_history(connect, loopback):
    loopback.page_size = 2
    for number in range(1, 6):
        loopback.add_label(label(f"set-{number}"))
        loopback.add_label(label("set-1", number))
    dailymed = connect(DailyMed)
    found = list(dailymed.search(drug_name="acmera"))
    assert [(one.product, one.ingredients) for one in found] == [("ACMERA", "ACMERAMAB")] * 5
    assert dailymed.history("set-1") == {version: date(2020 + version, 1, 5) for version in range(1, 6)}
    assert (list(dailymed.search(drug_name="other")), dailymed.history("set-9")) == ([], {})


def test_an_older_label_is_taken_from_its_zip_and_checked(connect, loopback):
    for version in (1, 2):
        loopback.add_label(label("set-1", version))
    dailymed = connect(DailyMed)
    assert dailymed.version("set-1", 1).file.body == label("set-1", 1)
    with pytest.raises(QueryFailed, match="not a zip"):
        dailymed.version("set-1", 3)
    loopback.labels["set-1"][1].xml = label("set-1", 2)
    with pytest.raises(QueryFailed, match="it holds version 2"):
        dailymed.version("set-1", 1)


def test_openfda_follows_its_links(connect, loopback):
    for number in range(5):
        loopback.add_label(label(f"set-{number}"))
    records = connect(OpenFda).labels('openfda.brand_name:"acmera" AND version:1', page_size=2)
    assert [record["set_id"] for record in records] == [f"set-{number}" for number in range(5)]
    assert ["+AND+" in request.target for request in loopback.requests] == [True] * 3


def test_only_openfdas_own_404_is_empty(connect, loopback):
    openfda = connect(OpenFda)
    assert openfda.holders_set_ids("acmera") == set()
    loopback.refuse("openfda", 404)
    with pytest.raises(QueryFailed, match="status 404"):
        openfda.holders_set_ids("acmera")


@pytest.mark.parametrize("provider", [Yahoo, Tiingo])
def test_closes_are_as_traded_though_a_split_follows_the_last_day(connect, loopback, provider):
    loopback.add_prices("ACME", {MONDAY: 2, TUESDAY: 2.5, WEDNESDAY: 11}, splits={WEDNESDAY: 0.25})
    first, again = (connect(provider).closes("ACME", MONDAY, TUESDAY) for _ in range(2))
    quotes = parse(first.file.body, ticker="ACME").quotes
    assert [(quote.valid_from, quote.value) for quote in quotes] == [(MONDAY, 2), (TUESDAY, 2.5)]
    assert (first.last_day, first.file.body) == (TUESDAY, again.file.body)


@pytest.mark.parametrize("provider", [Yahoo, Tiingo])
def test_no_prices_are_an_answer_and_a_refusal_with_200_is_not(connect, loopback, provider):
    loopback.add_prices("ACME", {MONDAY: 2})
    client = connect(provider)
    assert client.closes("ACME", TUESDAY, WEDNESDAY) is None
    assert client.closes("GONE", MONDAY, WEDNESDAY) is None
    loopback.refuse(provider.name, 200)
    with pytest.raises(Refused):
        client.closes("ACME", MONDAY, WEDNESDAY)


@pytest.mark.parametrize(("day", "hour", "closed"), [(4, 15, 3), (4, 19, 4), (8, 19, 7), (9, 19, 7), (10, 9, 7)])
def test_a_day_is_closed_on_a_weekday_evening_in_new_york(day, hour, closed):
    assert last_closed_day(datetime(2025, 3, day, hour, tzinfo=NEW_YORK)) == date(2025, 3, closed)
