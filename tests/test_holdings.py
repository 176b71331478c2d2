"""Holdings, as people and brokers save them."""

import io
from datetime import date

import openpyxl
import pytest
from fixtures import parse

from assay.model.errors import Unreadable
from assay.parsers import registry
from assay.parsers.content import Content

BROKER = """"Positions for account Individual ...123"

Symbol,Description,Quantity,Last Price,Current Value,Percent Of Account
SPAXX**,HELD IN MONEY MARKET,,,$10.00,1.00%
AAA,AAA BIO,"1,200",$5.00,"$6,000.00",60.00%
 -AAA260116C10,AAA CALL,2,$1.00,$200.00,2.00%
BBB,SOLD,0,$1.00,$0.00,0.00%
Account Total,--,--,--,"$6,210.00",100%

"This is not advice, and it is no statement of your account."
"""


@pytest.mark.parametrize(
    ("text", "held"),
    [
        ("ticker\nAAA\nbbb", [("AAA", None, None), ("BBB", None, None)]),
        ("Ticker,Shares\nAAA,\nBBB,(50)\n", [("AAA", None, None), ("BBB", -50, None)]),
        ("Symbol;Weight\nAAA;12,5%\n", [("AAA", None, 0.125)]),
        ("ticker,weight\nAAA,0.25\n", [("AAA", None, 0.25)]),
        ("ticker,weight\nAAA,75\nBBB,0.5\n", [("AAA", None, 0.75), ("BBB", None, 0.005)]),
        ("Ticker,Name\nNASDAQ:AAA,A\nBRK.B,B\nCCC US Equity,C\n", [(t, None, None) for t in ("AAA", "BRK-B", "CCC")]),
        ("As of,Symbol,Quantity\n2025-01-31,AAA,1\n2025-02-28,AAA,2\n", [("AAA", 2, None)]),
        (BROKER, [("AAA", 1200, 0.6)]),
    ],
)
def test_holdings_are_read(text, held):
    assert [(row.ticker, row.shares, row.weight) for row in parse(text).own_holdings] == held


@pytest.mark.parametrize(
    "text", ["date,ticker,close,quantity\n2025-01-31,AAA,9,1\n", "ticker,cusip,shares\nAAA,123456789,5\n"]
)
def test_a_table_of_prices_or_cusips_stays_one_and_says_how_to_make_it_holdings(text):
    read = parse(text)
    assert (read.own_holdings, any("If it is your holdings" in note for note in read.notes)) == ([], True)


def test_a_workbook_is_read():
    book, saved = openpyxl.Workbook(), io.BytesIO()
    for row in (["My book"], [], ["Ticker", "Weight (%)"], ["AAA", 0.05]):
        book.active.append(row)
    book.save(saved)
    assert [(row.ticker, row.weight) for row in parse(saved.getvalue()).own_holdings] == [("AAA", 0.05)]


def test_only_an_as_of_column_dates_a_list():
    assert parse("ticker,shares,as of\nAAA,1,2025-02-28\n").document.valid_from == date(2025, 2, 28)
    bought = parse("ticker,shares,date\nAAA,1,2025-02-28\n")
    assert (bought.document.date_basis, bought.notes) == ("imported", [])


@pytest.mark.parametrize(
    ("text", "parser"),
    [
        ("date,ticker,close\n2025-01-02,AAA,5\n", "quotes"),
        ("date,ticker,close,shares\n2025-01-02,AAA,5,1000000\n", "quotes"),
        ("ticker,market cap\nAAA,5000000\n", "quotes"),
        ("ticker,cusip\nAAA,123456789\n", "securities"),
    ],
)
def test_other_tables_stay_what_they_are(text, parser):
    assert registry.recognise(Content(text.encode())).name == parser


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("path,ticker\na.htm,AAA\n", "this is a catalog"),
        ("ticker,close\nAAA,5\n", "also needs the column"),
        ("symbol,action,quantity\nAAA,Sell,5\n", "unknown format"),
        ("ticker,shares\n", "no row with a value"),
        ("ticker,shares\nAAA,lots\n", "'lots' is not a number"),
        ("ticker,shares\nAcme Therapeutics,5\n", "is not a ticker"),
    ],
)
def test_what_is_no_list_of_holdings_is_refused(text, cause):
    with pytest.raises(Unreadable, match=cause):
        parse(text)
