"""From what reports state to facts and quarters. One store holds a fictional company for each case."""

import pytest
from fixtures import (
    ASSETS,
    CASH,
    NET_INCOME,
    OCF,
    REVENUE,
    SECURITIES,
    SHARES,
    InlineXbrl,
    M,
    companyfacts,
    fact,
    facts_table,
    file,
    ingest,
    quarterly_report,
    sql,
    table,
)

import assay
from assay.model.measures import item_of_asset_row

Q1, Q2, Q3, Q4 = "2024-03-31", "2024-06-30", "2024-09-30", "2024-12-31"
FILED = {Q1: "2024-05-05", Q2: "2024-08-05", Q3: "2024-11-05", Q4: "2025-02-25"}
DAY, ON = "2025-09-30", "2025-11-05"
SALES = "us-gaap:RevenueFromContractWithCustomerExcludingAssessedTax"
WITH_RESTRICTED = "us-gaap:CashCashEquivalentsRestrictedCashAndRestrictedCashEquivalents"
COMBINED = "us-gaap:CashCashEquivalentsAndShortTermInvestments"
RESEARCH = "us-gaap:ResearchAndDevelopmentExpense"
LONG_TERM = "us-gaap:MarketableSecuritiesNoncurrent"


def to_date(end, value, filed=None, concept=REVENUE, **more):
    return fact(concept, f"{end[:4]}-01-01/{end}", value, filed or FILED[end], **more)


def balance(concept, value):
    return fact(concept, DAY, value, ON)


def held(day, filed, cash, securities):
    return fact(CASH, day, cash, filed), fact(SECURITIES, day, securities, filed)


def report(ticker, **contents):
    return file(quarterly_report(ticker, **contents), published=ON)


def combined_row():
    xbrl = InlineXbrl("ONEROW")
    rows = [("Cash and short-term investments", COMBINED, 150), ("Investments", LONG_TERM, 10), ("Total", ASSETS, 160)]
    sheet = table(*((label, xbrl.millions(concept, value, DAY)) for label, concept, value in rows))
    return file(xbrl.document(sheet, table(("Cash at the end", xbrl.millions(CASH, 40, DAY)))), published=ON)


def share_classes():
    xbrl = InlineXbrl("CLASSES")
    counts = [
        xbrl.tag(SHARES, "3000000", "2025-10-31", "shares", {"us-gaap:StatementClassOfStockAxis": member})
        for member in ("x:ClassA", "x:ClassB", "x:ClassA")
    ]
    return file(xbrl.document(f"<p>{' and '.join(counts)}</p>"), published=ON)


def doubly_tagged():
    xbrl = InlineXbrl("NESTED")
    securities = xbrl.tag("us-gaap:ShortTermInvestments", xbrl.tag(SECURITIES, "5000000"))
    rows = ("Cash", xbrl.tag(CASH, "1000000")), ("Investments", securities), ("Total", xbrl.tag(ASSETS, "6000000"))
    return file(xbrl.document(table(*rows)), published=ON)


@pytest.fixture(scope="module")
def store(new_home):
    year = [to_date(Q1, 10), to_date(Q2, 30), to_date(Q3, 60), to_date(Q4, 100, form="10-K")]
    cash = balance(CASH, 100)
    datasets = {
        "PLAIN": year,
        "WEEKS": [
            fact(REVENUE, "2023-01-02/2023-10-01", 60, "2023-11-01"),
            fact(REVENUE, "2023-01-01/2024-01-07", 100, "2024-02-20"),
        ],
        "JUNE": [
            fact(REVENUE, "2023-07-01/2024-03-31", 60, FILED[Q1]),
            fact(REVENUE, "2023-07-01/2024-06-30", 100, FILED[Q2]),
        ],
        "SWITCH": [to_date(Q1, 10, concept=SALES), to_date(Q2, 30)],
        "BOTH": [to_date(Q1, 7, concept=SALES), to_date(Q1, 10)],
        "GAP": [to_date(Q1, 10), to_date(Q3, 60)],
        "ANNUAL": [to_date(Q4, 100)],
        "STATED": [*year[:2], fact(REVENUE, f"2024-04-01/{Q2}", 21, FILED[Q2])],
        "EURO": [to_date(Q1, 10, unit="EUR"), to_date(Q2, 30)],
        "RECAST": [*year, to_date(Q4, 70, "2026-02-25", form="10-K")],
        "SPINOFF": [
            *(to_date("2023-12-31", 90, "2024-02-25"), to_date(Q3, 60)),
            *(to_date("2023-12-31", 50, FILED[Q4]), to_date(Q4, 55), to_date(Q3, 40, "2025-11-05")),
        ],
        "ROLLING": [*year[:2], to_date(Q1, 8, "2025-05-05"), to_date(Q2, 24, "2025-08-05")],
        "AMENDED": [*year[:2], to_date(Q1, 8, "2024-12-01"), to_date(Q2, 24, "2024-12-01")],
        "ROUNDED": [*year[2:], to_date(Q4, 100.5, "2026-02-25")],
        "REPEAT": [to_date(Q1, 10), to_date(Q1, 10, "2025-05-05")],
        "REVERT": [to_date(Q1, 10), to_date(Q1, 12, "2024-08-05"), to_date(Q1, 10, "2025-05-05")],
        "PROXY": [
            to_date(Q4, -224, concept=NET_INCOME, form="10-K"),
            to_date(Q4, 224, "2025-04-20", NET_INCOME, form="DEF 14A"),
        ],
        "SUM": [cash, balance(SECURITIES, 50), balance(LONG_TERM, 25)],
        "ALTERNATIVES": [cash, balance(SECURITIES, 50), balance("us-gaap:ShortTermInvestments", 50)],
        "COMBINED": [cash, balance(COMBINED, 150)],
        "ITEMISED": [cash, balance(COMBINED, 150), balance(SECURITIES, 50)],
        "RESTRICTED": [cash, balance(WITH_RESTRICTED, 103)],
        "SOLD": [cash, fact(SECURITIES, Q4, 284, FILED[Q4])],
        "NOTED": [cash, balance("us-gaap:AvailableForSaleSecuritiesDebtSecurities", 70)],
        "FRANCS": [cash, fact(SECURITIES, DAY, 50, ON, unit="CHF")],
        "RANKED": [balance(CASH, 98)],
        "CONFIRMED": [cash],
        "CLOSING": [cash, fact(CASH, "2025-10-20", 400, ON), fact(OCF, f"2025-01-01/{DAY}", -9, ON)],
    }
    tables = {
        "PARTIAL": [cash, fact(SECURITIES, Q4, 284, FILED[Q4])],
        "COMPLETE": [cash, balance(SECURITIES, 0)],
        "RANKED": [balance(CASH, 97)],
        "CONFIRMED": [cash],
    }
    ingest(
        home := new_home(),
        *(companyfacts(ticker, *facts) for ticker, facts in datasets.items()),
        *(facts_table(ticker, *facts) for ticker, facts in tables.items()),
        report("RANKED"),
        report("BARE", assets=[]),
        report("FACE", notes=[(LONG_TERM, 30, DAY), (SECURITIES, 51, DAY)]),
        report("EXTENSION", assets=[("Short-term investments", "x:Bills", 40), ("Restricted investments", "x:R", 9)]),
        report("EQUAL", assets=[("Marketable securities", SECURITIES, 25), ("Long-term investments", LONG_TERM, 25)]),
        doubly_tagged(),
        combined_row(),
        report("DOUBT", assets=[("Other financial assets", "x:Other", 300)]),
        report("UNLISTED", assets=[], notes=[("us-gaap:AvailableForSaleSecuritiesDebtSecurities", 300, DAY)]),
        facts_table("SHORT", *held(Q4, FILED[Q4], 100, 50), *held(DAY, ON, 100, 50)),
        companyfacts("SHORT", *held(Q4, FILED[Q4], 100, 50), fact(LONG_TERM, Q4, 70, FILED[Q4])),
        companyfacts(
            "OLDCASH",
            *held(Q4, FILED[Q4], 100, 50),
            *held(DAY, ON, 90, 40),
            *(fact(concept, Q4, 100, ON) for concept in (CASH, ASSETS)),
        ),
        companyfacts("SHRINKS", to_date(Q1, 30, concept=RESEARCH), to_date(Q2, 20, concept=RESEARCH)),
        share_classes(),
    )
    return home


def quarters(store, ticker, as_of="2026-06-30", measure="revenue"):
    rows = sql(store, f"FROM gold.financials WHERE ticker = '{ticker}' AND measure = '{measure}'", as_of)
    assert len(rows) == len({row["period_end"] for row in rows})
    return {str(row["period_end"]): row["value"] / M for row in rows}


def versions(store, ticker, measure, as_of="2026-06-30"):
    with assay.open(store.root, as_of) as reader:
        rows = reader.facts(ticker, measure)
    return [(row["value"] / M, str(row["valid_from"]), row["valid_to"] and str(row["valid_to"])) for row in rows]


@pytest.mark.parametrize(
    ("ticker", "expected"),
    [
        pytest.param("PLAIN", {Q1: 10, Q2: 20, Q3: 30, Q4: 40}, id="years to date are differenced"),
        pytest.param("WEEKS", {"2024-01-07": 40}, id="a 53-week year"),
        pytest.param("JUNE", {Q2: 40}, id="a year that ends in June"),
        pytest.param("SWITCH", {Q1: 10, Q2: 20}, id="a switch of tags"),
        pytest.param("BOTH", {Q1: 10}, id="a total outranks its component"),
        pytest.param("GAP", {Q1: 10}, id="a missing operand gives no quarter"),
        pytest.param("ANNUAL", {}, id="a year alone gives no quarter"),
        pytest.param("STATED", {Q1: 10, Q2: 21}, id="a stated quarter outranks a difference"),
        pytest.param("EURO", {}, id="currencies are never mixed"),
    ],
)
def test_quarters_come_from_dates(store, ticker, expected):
    assert quarters(store, ticker) == expected


def test_a_quarter_is_known_from_the_day_of_its_last_operand(store):
    assert Q4 not in quarters(store, "PLAIN", "2025-02-24")
    assert quarters(store, "PLAIN", "2025-02-25")[Q4] == 40


@pytest.mark.parametrize(
    ("ticker", "as_of", "end", "expected"),
    [
        pytest.param("RECAST", "2026-02-24", Q4, 40, id="before the year is recast"),
        pytest.param("RECAST", "2026-02-25", Q4, None, id="a recast year less the old nine months"),
        pytest.param("SPINOFF", "2025-02-25", Q4, None, id="a new year on a new basis less the old nine months"),
        pytest.param("SPINOFF", "2025-11-05", Q4, 15, id="the nine months catch up"),
        pytest.param("ROLLING", "2025-05-05", Q2, None, id="the old half less a recast quarter"),
        pytest.param("ROLLING", "2025-08-05", Q2, 16, id="the half catches up"),
        pytest.param("AMENDED", "2024-12-01", Q2, 16, id="both are restated at once"),
        pytest.param("ROUNDED", "2026-02-25", Q4, 40.5, id="a small revision is no recast"),
    ],
)
def test_nothing_is_subtracted_across_a_recast(store, ticker, as_of, end, expected):
    assert quarters(store, ticker, as_of).get(end) == expected


def test_each_change_of_value_is_a_version_and_a_repeat_is_none(store):
    assert versions(store, "REPEAT", "revenue") == [(10, "2024-05-05", None)]
    assert versions(store, "REVERT", "revenue") == [
        (10, "2024-05-05", "2024-08-05"),
        (12, "2024-08-05", "2025-05-05"),
        (10, "2025-05-05", None),
    ]


def test_a_restatement_does_not_show_before_it_is_filed(store):
    assert versions(store, "REVERT", "revenue", "2024-08-04") == [(10, "2024-05-05", None)]


def test_a_proxy_never_displaces_a_10k(store):
    assert versions(store, "PROXY", "net_income") == [(-224, "2025-02-25", None)]


def test_share_classes_are_summed_once_each(store):
    assert versions(store, "CLASSES", "shares_outstanding") == [(6, ON, None)]


def test_a_filing_outranks_datasets_of_the_same_day(store):
    assert quarters(store, "RANKED", measure="cash") == {DAY: 100}


@pytest.mark.parametrize(
    ("ticker", "value", "lower_bound"),
    [
        pytest.param("SUM", 175, False, id="cash and both kinds of securities"),
        pytest.param("ALTERNATIVES", 150, False, id="alternative tags are not added"),
        pytest.param("COMBINED", 150, False, id="a combined total"),
        pytest.param("ITEMISED", 150, False, id="a combined total beside its parts"),
        pytest.param("RESTRICTED", 100, False, id="restricted cash is left out"),
        pytest.param("SOLD", 100, False, id="companyfacts confirm that older securities are gone"),
        pytest.param("FRANCS", 100, False, id="another currency is not added"),
        pytest.param("CLOSING", 100, False, id="a balance after the quarter is no balance sheet"),
        pytest.param("NOTED", 100, True, id="securities that only the notes show"),
        pytest.param("PARTIAL", 100, True, id="a table that loses the securities series"),
        pytest.param("COMPLETE", 100, False, id="a table that says zero"),
        pytest.param("CONFIRMED", 100, False, id="companyfacts settle what a table leaves open"),
        pytest.param("BARE", 100, False, id="a filing confirms that there are none"),
        pytest.param("FACE", 151, False, id="notes add nothing to the face"),
        pytest.param("EXTENSION", 140, False, id="the label tells what an extension is"),
        pytest.param("EQUAL", 150, False, id="two rows of the same amount both count"),
        pytest.param("DOUBT", 100, True, id="a large row that may be liquid"),
        pytest.param("UNLISTED", 100, True, id="the notes show securities that the face does not"),
        pytest.param("ONEROW", 160, False, id="a combined row on the face, and cash in a note"),
        pytest.param("SHORT", 150, True, id="a table that has been caught short"),
        pytest.param("NESTED", 6, False, id="one row with two tags counts once"),
    ],
)
def test_liquidity_comes_from_one_balance_sheet(store, ticker, value, lower_bound):
    [*_, row] = sql(store, f"FROM gold.financials WHERE ticker = '{ticker}' AND measure = 'liquidity' ORDER BY 5", ON)
    assert (str(row["period_end"]), row["value"] / M, row["lower_bound"]) == (DAY, value, lower_bound)


def test_an_old_date_without_its_securities_restates_nothing(store):
    assert quarters(store, "OLDCASH", measure="liquidity") == {Q4: 150, DAY: 130}


def test_an_expense_that_shrinks_within_its_year_gives_no_quarter(store):
    assert quarters(store, "SHRINKS", measure="research_and_development") == {Q1: 30}


@pytest.mark.parametrize(
    ("label", "concept", "item"),
    [
        ("Short-term bank deposits", "", "listed_securities"),
        ("U.S. government securities", "x:Notes", "listed_securities"),
        ("Investments - current", "", "listed_securities"),
        ("Trading assets", "", "listed_securities"),
        ("Unrestricted short-term investments", "", "listed_securities"),
        ("Marketable securities, including accrued interest", SECURITIES, "listed_securities"),
        ("Equity securities", "", "doubtful_securities"),
        ("Restricted investments", SECURITIES, None),
        ("Investments", "us-gaap:EquityMethodInvestments", None),
        ("Accrued interest on marketable securities", "", None),
        ("Security deposits", "", None),
    ],
)
def test_what_an_asset_row_is(label, concept, item):
    assert item_of_asset_row(label, concept) == item


def test_a_value_takes_the_weakest_class_of_its_inputs(store):
    rows = sql(store, "FROM gold.financials", ON)
    classes = {(row["ticker"], row["measure"]): row["claim_class"] for row in rows}
    assert classes["FACE", "cash"] == "verified"
    assert classes["FACE", "liquidity"] == "derived"
    assert classes["SUM", "liquidity"] == "background"
