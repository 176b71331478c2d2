"""However a table was saved, it reads as the clean one does, or is refused with the line, the value and the fix."""

import io
import json
from datetime import date, datetime

import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from fixtures import parse

from assay.model.errors import Unreadable
from assay.parsers import limits

CLEAN = "ticker,date,close\nACME,2025-03-04,1234.5\nACME,2025-03-14,9.25\n"
CLOSES = [("ticker:ACME", date(2025, 3, 4), 1234.5), ("ticker:ACME", date(2025, 3, 14), 9.25)]
HEADER = ["ticker", "date", "close"]
CELLS = [["ACME", datetime(2025, 3, 4), 1234.5], ["ACME", datetime(2025, 3, 14), 9.25]]


def workbook(*sheets):
    book = openpyxl.Workbook(write_only=True)
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
    book.save(saved := io.BytesIO())
    return saved.getvalue()


def parquet():
    pq.write_table(pa.table(list(zip(*CELLS, strict=True)), names=HEADER), saved := io.BytesIO())
    return saved.getvalue()


def test_a_decimal_comma_in_a_workbooks_text_is_no_thousands_mark():
    assert [quote.value for quote in parse(workbook([HEADER, ["ACME", "2025-03-04", "0,875"]])).quotes] == [0.875]


def dated(first, second):
    return CLEAN.replace("2025-03-04", first).replace("2025-03-14", second)


def closes(data):
    dataset = parse(data)
    texts = {f"doc#{passage.part}": passage.text for passage in dataset.passages}
    assert all(texts[quote.locator][quote.position :].startswith(quote.printed) for quote in dataset.quotes)
    return [(quote.subject, quote.valid_from, quote.value) for quote in dataset.quotes]


SAME = {
    "clean": CLEAN,
    "tabs": CLEAN.replace(",", "\t"),
    "padded pipes": CLEAN.replace(",", " | "),
    "windows": CLEAN.replace("\n", "\r\n").encode("utf-8-sig"),
    "utf-16": CLEAN.encode("utf-16"),
    "european": "sep=;\nTicker;Date;Close\nacme;04.03.2025;1.234,50\nacme;14.03.2025;9,25\n",
    "american": 'Symbol,Trade Date,Close (USD)\nACME,3/4/25,"$1,234.50"\nACME,3/14/25,$9.25',
    "month names": dated("4-Mar-25", '"March 14, 2025"'),
    "compact dates": dated("20250304", "20250314"),
    "spaced dates": dated("04 03 2025", "14 03 2025"),
    "weekdays": dated("Tue 04/03/2025", "Fri 14/03/2025"),
    "times": dated("2025-03-04T00:00:00.000Z", "2025-03-14 16:00:00-04:00"),
    "title and gaps": "Prices, by day\n\n" + CLEAN.replace("\n", "\n,,\n"),
    "comment, total and footnote": CLEAN + "# checked, twice, in, March\nTotal,2,1243.75\n(b) From a broker",
    "joined end to end": CLEAN + CLEAN,
    "row numbers": "#,ticker,date,close\n#1,ACME,2025-03-04,1234.5\n#2,ACME,2025-03-14,9.25\n",
    "xlsx": workbook([["Notes"]], [["Prices"], [], HEADER, *CELLS]),
    "worksheets": workbook([HEADER, CELLS[0]], [HEADER, CELLS[1]]),
    "parquet": parquet(),
    "json": json.dumps([dict(zip(HEADER, row, strict=True)) for row in CELLS], default=str),
}


@pytest.mark.parametrize("form", SAME)
def test_each_way_of_saving_a_table_gives_the_same_values(form):
    assert closes(SAME[form]) == CLOSES


REFUSED = {
    r"line 2: the date 03/04/2025 is ambiguous.*YYYY-MM-DD": dated("03/04/2025", "03/05/2025"),
    r"line 2 has the day first \(13/03/2025\) and line 3": dated("13/03/2025", "03/14/2025"),
    r"line 2: the date 25-03-04 is ambiguous": dated("25-03-04", "25-03-14"),
    r"line 2: '45720' is a spreadsheet's day number": dated("45720", "45730"),
    r"line 2: the number 1\.234 is ambiguous.*1234 or 1\.2340": "ticker;date;close\nACME;2025-03-04;1.234\n",
    r"line 2 has a decimal point \(1234\.5\) and line 3": CLEAN.replace("9.25", '"9,25"'),
    r"line 2 opens a quote": 'ticker,date,close,note\nACME,2025-03-04,1,"up\nACME,2025-03-14,2,down\n',
    r"line 1: two columns are named 'close'": "ticker,date,close,Close\nACME,2025-03-04,1,2\n",
    r"line 1 says 'in thousands'": "Dollars in thousands\n" + CLEAN,
    r"line 4 says 'In millions'": CLEAN + "In millions\n",
    r"line 1 says '\$M'": "ticker,date,close,Market Cap ($M)\nACME,2025-03-04,1,310\n",
    r"truncated: line 3": CLEAN[:-10],
    r"no row with a value": "ticker,date,close\n",
    r"also needs the column date": "ticker,day,close\nACME,2025-03-04,1\n",
    r"line 2: close is 1, but line 2 of worksheet 2 gives 2": workbook(
        [HEADER, ["ACME", "2025-03-04", 1]], [HEADER, ["ACME", "2025-03-04", 2]]
    ),
}


@pytest.mark.parametrize("message", REFUSED)
def test_a_doubtful_table_is_refused_with_its_cause(message):
    with pytest.raises(Unreadable, match=message):
        parse(REFUSED[message])


QUARANTINED = {
    "'March 2025' is not a full date": dated("2025-03-04", "March 2025"),
    "close '#REF!' is not a number": CLEAN.replace("9.25", "#REF!"),
    "close '1.2B' is not a number. Write it in full": CLEAN.replace("9.25", "1.2B"),
    "it names no company": CLEAN.replace("ACME,2025-03-14", "#N/A,2025-03-14"),
    "it has more cells than the header": CLEAN.replace("9.25", "9,25"),
}


@pytest.mark.parametrize("reason", QUARANTINED)
def test_one_bad_row_is_quarantined_with_its_cause(reason):
    [row] = parse(QUARANTINED[reason]).quarantined
    assert (row.locator, row.rule, row.reason[: len(reason)]) == ("doc#r3", "malformed", reason)
    assert closes(QUARANTINED[reason]) == CLOSES[:1]


@pytest.mark.parametrize("row", ['ACME,2025-03-04,"0,125"', "ACME;2025-03-04;0.125"])
def test_no_thousands_mark_follows_a_lone_zero(row):
    assert closes(f"{row[4].join(HEADER)}\n{row}\n")[0][2] == 0.125


@pytest.mark.parametrize("text", ["1 234,5", "1'234.5", "1.2345E+03", "USD 1234.50"])
def test_other_spellings_of_a_number(text):
    assert closes(f"ticker;date;close\nACME;2025-03-04;{text}\n") == CLOSES[:1]


def test_columns_may_differ_in_their_decimal_mark():
    table = "ticker;date;close;market cap\nACME;2025-03-04;$10.50;310000000,00\n"
    assert [value for *_, value in closes(table)] == [10.5, 310e6]


def test_na_is_a_ticker_but_not_a_price():
    assert closes("ticker,date,close\nNA,2025-03-04,2\nNA,2025-03-05,NA\n") == [("ticker:NA", date(2025, 3, 4), 2)]


def test_a_row_is_cited_by_its_line_and_worksheet():
    assert [quote.locator for quote in parse("Prices\n\n" + CLEAN).quotes] == ["doc#r4", "doc#r5"]
    assert [quote.locator for quote in parse(SAME["worksheets"]).quotes] == ["doc#r2", "doc#r2.2"]


def test_a_wide_workbook_from_yfinance_has_merged_header_cells():
    rows = [["Price", "Close", None, "Volume"], ["Ticker", "ACME", "BOLT", "ACME", "BOLT"], ["Date"]]
    assert closes(workbook([*rows, [datetime(2025, 3, 4), 1.5, 2.5, 100]])) == [
        ("ticker:ACME", date(2025, 3, 4), 1.5),
        ("ticker:BOLT", date(2025, 3, 4), 2.5),
    ]


def test_a_table_past_the_limit_is_refused(monkeypatch):
    monkeypatch.setattr(limits, "TABLE_ROWS", 2)
    with pytest.raises(Unreadable, match="too large"):
        parse(CLEAN)
