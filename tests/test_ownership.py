from datetime import date

import pytest
from fixtures import cover_13f, file, form_13f, holding, ingest, parse, quarterly_report, sql, table_13f

from assay.model.errors import Unreadable


@pytest.mark.parametrize(
    ("row", "security"),
    [
        ({"title": "COM"}, "common"),
        ({"title": "CL A COM"}, "common"),
        ({"title": "SPONSORED ADS"}, "common"),
        ({"issuer": "BRIGHT NOTES BIO"}, "common"),
        ({"put_call": "Call"}, "option"),
        ({"put_call": "Put"}, "option"),
        ({"title": "*W EXP 01/01/2030"}, "other"),
        ({"title": "Pre-funded warrants"}, "other"),
        ({"title": "SH", "issuer": "ACME BIO - WARRANT"}, "other"),
        ({"title": "PFD CONV SER A"}, "other"),
        ({"title": "UNIT 01/01/2030"}, "other"),
        ({"title": "NOTE 2.500% 3/1", "kind": "PRN"}, "other"),
        ({"title": "CONV", "kind": "PRN"}, "other"),
    ],
)
def test_only_shares_are_common(row, security):
    assert [held.security for held in parse(form_13f(1, holding("ACME", **row))).holdings] == [security]


@pytest.mark.parametrize(
    ("filed", "rows", "value", "dollars"),
    [
        ("2023-01-02", 1, 20, 20_000),
        ("2023-01-03", 1, 20, 20),
        pytest.param("2023-02-14", 5, 20, 20_000, id="still in thousands"),
        pytest.param("2022-11-14", 5, 20_000, 20_000, id="already in dollars"),
    ],
)
def test_values_were_thousands_until_2023(filed, rows, value, dollars):
    report = parse(form_13f(1, *[holding("ACME", 1000, value)] * rows, period="2022-09-30", filed=filed))
    assert {(held.value, held.market_value) for held in report.holdings} == {(1000, dollars)}


def test_a_holding_is_cited_to_its_row():
    report = parse(form_13f(1, holding("ONE", 5), holding("TWO", 7)))
    assert report.holdings[1].locator == "doc#r2"
    assert report.passages[1].text[report.holdings[1].position :] == "7 SH"


def test_a_bare_table_needs_to_be_told_whose_it_is():
    with pytest.raises(Unreadable, match="Give --cik"):
        parse(table_13f(holding("ACME")))
    [report] = parse(table_13f(holding("ACME")), cik="1", period="2025-09-30", published="2025-11-14").holdings_reports
    assert (report.manager_cik, report.valid_from) == ("0000000001", date(2025, 11, 14))


@pytest.fixture(scope="module")
def store(new_home):
    home = new_home()
    home.settings.write_text(f"specialists = {list(range(1, 20))}")
    june = {"period": "2025-06-30", "filed": "2025-08-14"}
    later = {"filed": "2025-11-20"}
    bare = {"period": "2025-09-30", "published": "2025-11-14"}
    one, two = holding("ONE"), holding("TWO")
    filings = [
        *(form_13f(1, one, **june), form_13f(1, two)),
        *(form_13f(2, one), form_13f(2, two, amendment="RESTATEMENT", **later)),
        *(form_13f(3, one), form_13f(3, two, amendment="NEW HOLDINGS", **later)),
        *(form_13f(4, one), form_13f(4, two, amendment="RESTATEMENT", period="2025-06-30", **later)),
        form_13f(5, one, one, holding("ONE", put_call="Call"), holding("TWO", shares=0)),
        *(form_13f(8, one), form_13f(9, one), form_13f(10, one, **june), form_13f(10)),
        form_13f(11, one, accession="0000000011-25-000002"),
        form_13f(11, two, amendment="NEW HOLDINGS", accession="0000000011-25-000001"),
        form_13f(12, one),
        form_13f(99, one),
    ]
    ingest(
        home,
        *(file(quarterly_report(ticker, day="2025-06-30"), published="2025-08-01") for ticker in ("ONE", "TWO")),
        *map(file, filings),
        file(table_13f(holding("ONE", 6)), "six/table.xml"),
        file(cover_13f(6, "2025-09-30", "2025-11-14"), "six/cover.xml"),
        file(table_13f(holding("TWO", 8)), "eight/table.xml"),
        file(cover_13f(8, "2025-09-30", "2025-11-20", "RESTATEMENT"), "eight/cover.xml"),
        file(table_13f(one), cik="9", accession="0000000009-25-001114", **bare),
        file(table_13f(two), cik="12", form="13F-HR/A", **bare | {"published": "2025-11-20"}),
    )
    return home


@pytest.mark.parametrize(
    ("manager", "as_of", "held"),
    [
        pytest.param(1, "2025-08-13", {}, id="nothing before the first is filed"),
        pytest.param(1, "2025-11-13", {"ONE": 1000}, id="the old quarter until the next is public"),
        pytest.param(1, "2025-11-14", {"TWO": 1000}, id="the new quarter from its filing"),
        pytest.param(2, "2025-11-19", {"ONE": 1000}, id="the original until it is restated"),
        pytest.param(2, "2025-11-20", {"TWO": 1000}, id="a restatement replaces"),
        pytest.param(3, "2025-11-20", {"ONE": 1000, "TWO": 1000}, id="new holdings add"),
        pytest.param(4, "2025-11-20", {"ONE": 1000}, id="amending an older quarter changes nothing"),
        pytest.param(5, "2025-11-20", {"ONE": 2000}, id="rows add up, but not options or sold positions"),
        pytest.param(6, "2025-11-14", {"ONE": 6}, id="a cover lends its table a manager and date"),
        pytest.param(8, "2025-11-20", {"TWO": 8}, id="a cover lends its table the type of amendment"),
        pytest.param(9, "2025-11-20", {"ONE": 1000}, id="one filing in two files counts once"),
        pytest.param(10, "2025-11-20", {}, id="an empty report sells everything"),
        pytest.param(11, "2025-11-14", {"ONE": 1000, "TWO": 1000}, id="an amendment on the day of its original"),
        pytest.param(12, "2025-11-20", {"ONE": 1000, "TWO": 1000}, id="an amendment of no stated type adds"),
        pytest.param(99, "2025-11-20", {}, id="a manager off the roster"),
    ],
)
def test_a_portfolio_is_the_latest_public_report(store, manager, as_of, held):
    rows = sql(store, f"FROM gold.owners WHERE manager_cik::INT = {manager}", as_of)
    assert {row["ticker"]: row["shares"] for row in rows} == held


@pytest.mark.parametrize("as_of", ["2025-11-13", "2025-11-14", "2025-11-20"])
def test_the_count_of_specialists_agrees_with_the_list_of_owners(store, as_of):
    owners = [row["ticker"] for row in sql(store, "FROM gold.owners", as_of)]
    counts = {row["ticker"]: row["specialist_count"] for row in sql(store, "FROM gold.semper_maior_metrics", as_of)}
    assert counts == {ticker: owners.count(ticker) for ticker in ("ONE", "TWO")}


def test_two_funds_of_one_name_are_two_holders(home):
    def report(manager, period, filed, ticker):
        return file(
            form_13f(manager, holding(ticker), period=period, filed=filed).replace(f"Fund {manager}", "Twin LP")
        )

    june = [
        report(cik, "2025-06-30", "2025-08-14", held)
        for cik, held in ((1263508, "ACME"), (1346824, "ACME"), (1056807, "BOLT"))
    ]
    ingest(
        home,
        file(quarterly_report("ACME"), published="2025-11-05"),
        *june,
        report(1056807, "2025-09-30", "2025-11-14", "ACME"),
    )
    [moved] = sql(home, "SELECT summary FROM gold.findings WHERE kind = 'tier_change'")
    assert moved["summary"] == "From Core to Core+: Twin now holds it."
