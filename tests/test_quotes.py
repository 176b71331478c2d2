import json
from datetime import date

import pytest
from fixtures import parse

from assay.model.errors import Unreadable

DAY = date(2025, 3, 4)


def quotes(data, **metadata):
    return [
        (q.subject.removeprefix("ticker:"), q.valid_from, q.measure, q.value) for q in parse(data, **metadata).quotes
    ]


LAYOUTS = {
    "stooq": "Date,Open,High,Low,Close,Volume\n2025-03-04,10,11,9,10.5,1200\n",
    "stooq bulk": "<TICKER>,<PER>,<DATE>,<TIME>,<OPEN>,<CLOSE>\nACME.US,D,20250304,000000,10,10.5\n",
    "nasdaq": "Date,Close/Last,Volume,Open,High,Low\n03/04/2025,$10.50,1200,$10,$11,$9\n",
    "polygon": "date,volume,vw,open,close,t\n2025-03-04 05:00:00,1200.0,10.2,10,10.5,1741064400000\n",
    "tiingo": "date,adjClose,close,divCash,splitFactor\n2025-03-04,105,10.5,0.0,1.0\n",
    "tiingo json": '[{"date": "2025-03-04T00:00:00.000Z", "adjClose": 105, "close": 10.5}]',
    "yahoo export": ',Symbol,Date,Adj_Close,Close,Volume\n0,ACME,2025-03-04,9.9,10.5,"1,200"\n',
    "unadjusted beside close": "ticker,date,close,closeadj,closeunadj\nACME,2025-03-04,105,99,10.5\n",
    "yfinance": "Price,Adj Close,Close\nTicker,ACME,ACME\nDate,,\n2025-03-04,9.9,10.5\n",
    "yfinance by ticker": "My prices\nTicker,ACME,ACME\nPrice,Open,Close\nDate,,\n2025-03-04,10,10.5\n",
    "older yfinance": ",Adj Close,Close\n,ACME,ACME\nDate,,\n2025-03-04,9.9,10.5\n",
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_each_layout_gives_the_unadjusted_close(layout):
    assert quotes(LAYOUTS[layout], ticker="ACME") == [("ACME", DAY, "close", 10.5)]


def test_each_ticker_of_a_wide_table_has_its_own_row():
    dataset = parse("Price,Close,Close\nTicker,ACME,BOLT\nDate,,\n2025-03-04,1.5,2.5\n2025-03-05,,3.5\n")
    assert [(q.subject, q.value, q.locator) for q in dataset.quotes] == [
        ("ticker:ACME", 1.5, "doc#r4"),
        ("ticker:BOLT", 2.5, "doc#r4/BOLT"),
        ("ticker:BOLT", 3.5, "doc#r5/BOLT"),
    ]
    assert dataset.notes == ["has rows with no value, which are skipped: 1, from line 5"]


def test_yahoos_chart_is_dated_in_new_york_and_its_split_adjustment_undone():
    evening, next_day = 1741136400, 1741185000
    chart = {
        "meta": {"symbol": "ACME", "currency": "USD", "exchangeTimezoneName": "America/New_York"},
        "timestamp": [evening, next_day],
        "events": {"splits": {str(next_day): {"date": next_day, "numerator": 1, "denominator": 4}}},
        "indicators": {"quote": [{"close": [10, 11]}]},
    }
    assert quotes(json.dumps({"chart": {"result": [chart]}})) == [
        ("ACME", DAY, "close", 2.5),
        ("ACME", date(2025, 3, 5), "close", 11),
        ("ACME", date(2025, 3, 5), "split", 0.25),
    ]


@pytest.mark.parametrize("wrap", [lambda rows: rows, lambda rows: {"data": {"rows": rows}}])
def test_a_screener_gives_the_caps_of_common_shares_on_its_publication_date(wrap):
    rows = [
        {"symbol": "ACME", "name": "Acme Inc. Common Stock", "lastsale": "$10.50", "marketCap": "310000000.00"},
        {"symbol": "ACMEW", "name": "Acme Inc. Warrant", "lastsale": "$0.10", "marketCap": "2950000.00"},
        {"symbol": "BOLT", "name": "Bolt plc American Depositary Shares", "lastsale": "$2.00", "marketCap": "0.00"},
    ]
    assert quotes(json.dumps(wrap(rows)), published=DAY) == [
        ("ACME", DAY, "close", 10.5),
        ("ACME", DAY, "market_cap", 310e6),
        ("BOLT", DAY, "close", 2),
    ]


@pytest.mark.parametrize(("written", "unit"), [("$", "USD"), ("eur", "EUR")])
def test_a_price_keeps_its_currency(written, unit):
    assert parse(f"ticker,date,close,currency\nACME,2025-03-04,1,{written}\n").quotes[0].unit == unit


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ("Get your apikey:\n\n1. Open the page\n2. Enter the captcha\n", "Stooq's request for an API key"),
        ("Exceeded the daily hits limit", "Stooq's notice of its daily limit"),
        ("No data", "Stooq's answer that it has no data"),
        ("Error: You have run over your hourly request allocation.", "Tiingo's notice"),
        ('{"detail": "Error: Ticker \'ACME\' not found"}', "does not know the ticker"),
        ("[]", "an empty list"),
        ("Too Many Requests\r\n", "too many requests"),
        ('{"chart":{"result":null,"error":{"code":"Not Found"}}}', "Yahoo's error reply"),
    ],
)
def test_a_services_refusal_is_rejected_with_its_cause(body, cause):
    with pytest.raises(Unreadable, match=f"holds no prices.*{cause}"):
        parse(body, ticker="ACME")


@pytest.mark.parametrize(
    ("table", "message"),
    [
        (LAYOUTS["stooq"], "no ticker column. Give --ticker"),
        ("ticker,date,Adj Close\nACME,2025-03-04,1\n", "its only close is adjusted"),
        ("ticker,date,close\nACME,2025-03-04,-1\n", "line 2: close -1 is negative"),
        ("ticker,date,close\nACME,2031-03-04,1\n", "line 2: its date 2031-03-04 is in the future"),
        ("ticker,date,close\nACME,2025-03-04,1\nACME,2025-03-04,2\n", "line 2: close is 1, but line 3 gives 2"),
        ("Ticker,Market Cap\nACME,310.5\n", "line 2: a market cap of 310.5 looks like millions"),
    ],
)
def test_prices_that_would_mislead_are_refused(table, message):
    with pytest.raises(Unreadable, match=message):
        parse(table)
