"""Tables that were pasted, damaged or edited by hand are read rightly, or refused with the cause."""

import json

import pytest
from fixtures import parse

from assay.model.errors import Unreadable
from assay.parsers.catalog import read_catalog
from assay.parsers.content import Content
from assay.parsers.sheet.spelling import notations

PRICES = "ticker,date,name,close\nACME,2025-03-04,Acme,10.5\nACME,2025-03-14,Acme,125\n"
META = {"currency": "USD", "symbol": "ACME", "exchangeTimezoneName": "America/New_York"}


def chart(**changes):
    result = {"meta": META, "timestamp": [1741185000], "indicators": {"quote": [{"close": [11]}]}}
    return json.dumps({"chart": {"result": [result | changes]}})


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (PRICES.replace("125", "1\x005"), "line 3 has a NUL byte"),
        (PRICES + "\n" * 9000 + "ACME,2025-03-17,Acme,1\x005\n", "line 9004 has a NUL byte"),
        (PRICES.encode("utf-16-le"), "UTF-16 with no byte-order mark"),
        (b"\x89PNG\r\n\x1a\n\x00\x00\x00\rIHDR", "unknown format"),
        ("<html><body><noscript>This site requires JavaScript to verify your browser.</noscript>", "browser check"),
        (chart(meta={"symbol": "ACME"}), "meta.exchangeTimezoneName: Field required"),
        (chart(meta=META | {"currency": None}), "meta.currency"),
        (chart(meta=META | {"exchangeTimezoneName": "New York"}), "invalid timezone"),
        (chart(timestamp=[1741185000, 1741271400]), "2 timestamps and 1 closes"),
        (chart(timestamp=[None]), "timestamp.0: Input should be a valid datetime"),
        (chart(events={"splits": {"1": {"date": 1, "numerator": 1, "denominator": 0}}}), "splits.1.denominator"),
    ],
    ids=lambda value: value[:20] if isinstance(value, str) else "bytes",
)
def test_damage_is_named(data, cause):
    with pytest.raises(Unreadable, match=cause):
        parse(data)


def test_a_colour_code_leaves_nothing_in_a_name():
    assert [row.name for row in parse(PRICES.replace("Acme", "\x1b[1;32mAcme\x1b[0m")).identities] == ["Acme"]


def test_a_code_fence_is_no_row_of_a_catalog():
    assert [path for path, _ in read_catalog(Content(b"```csv\npath,ticker\na.htm,ACME\n```\n"))] == ["a.htm"]


def test_text_in_a_workbook_can_prove_a_decimal_comma_but_its_numbers_keep_their_point():
    assert notations({"close": {"0,875": 2}, "cap": {"1.234": 2}}, None) == {"close": "comma", "cap": "dot"}
    with pytest.raises(Unreadable, match="line 3 has a decimal point"):
        notations({"close": {"10,25": 2, "1.234": 3}}, None)
