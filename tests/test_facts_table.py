from datetime import date

import pytest
from fixtures import parse

from assay.model.errors import Unreadable

HEADER = "ticker,cik,measure,start,end,value,filed,form,accession\n"
CASH = "ACME,42,cash,,2025-09-30,151000000,2025-11-05,10-Q,0000000042-25-000002\n"
BURN = "ACME,42,operating_cash_flow,2025-07-01,2025-09-30,-23500000,2025-11-05,10-Q,0000000042-25-000002\n"
SHARES = CASH.replace("cash", "shares_outstanding")
END, FILED = date(2025, 9, 30), date(2025, 11, 5)

TYPED = """Acme's figures
Symbol;CIK;Metric;Period Start;Period End;Amount;Filing Date;Form Type;Accn;Currency
acme;0000000042;Cash and cash equivalents;;30.09.2025;151.000.000;05.11.2025;10-q;000000004225000002;$
acme;42;OCF;01.07.2025;30.09.2025;(23.500.000,00);05.11.2025;10-q;000000004225000002;usd
"""


@pytest.mark.parametrize("table", [HEADER + CASH + BURN, TYPED], ids=["clean", "typed"])
def test_each_row_is_a_figure_valid_from_its_filing(table):
    dataset = parse(table)
    assert [(f.item, f.period_start, f.period_end, f.value) for f in dataset.figures] == [
        ("cash", None, END, 151e6),
        ("operating_cash_flow", date(2025, 7, 1), END, -23.5e6),
    ]
    assert {(f.subject, f.unit, f.form, f.accession, f.valid_from, f.claim_class) for f in dataset.figures} == {
        ("cik:0000000042", "USD", "10-Q", "0000000042-25-000002", FILED, "background")
    }
    assert [(known.cik, known.ticker) for known in dataset.identities] == [("0000000042", "ACME")]
    assert dataset.notes == []


def test_flags_stand_in_for_the_company_and_filing_date():
    [figure] = parse("measure,end,value\ncash,2025-09-30,5000000\n", ticker="ACME", published=FILED).figures
    assert (figure.subject, figure.valid_from) == ("ticker:ACME", FILED)


def test_share_classes_are_kept_but_a_repeated_row_is_not_another_class():
    figures = parse(HEADER + SHARES + SHARES + SHARES.replace("151000000", "7000")).figures
    assert [(figure.value, figure.unit) for figure in figures] == [(151e6, "shares"), (7000, "shares")]


@pytest.mark.parametrize(
    ("rows", "note"),
    [
        (CASH + BURN.replace("-23500000", "n/a"), "no value, which are skipped: 1, from line 3"),
        (CASH.replace("cash", "goodwill"), "feed no metric: goodwill"),
        (CASH.replace("151000000", "151000"), "small values (median 151,000)"),
    ],
)
def test_what_may_be_a_mistake_is_noted(rows, note):
    [noted] = parse(HEADER + rows).notes
    assert note in noted


@pytest.mark.parametrize(
    ("table", "message"),
    [
        (HEADER + BURN.replace("2025-07-01", ""), "line 2: operating_cash_flow needs a start date"),
        (HEADER + BURN.replace("2025-07-01", "2025-10-01"), "line 2: the period starts on 2025-10-01, after its end"),
        (HEADER + CASH.replace("2025-11-05", "2025-08-05"), "line 2: the period ends on 2025-09-30, after it was"),
        (HEADER + CASH.replace("2025-11-05", ""), "line 2: filed is empty"),
        (HEADER + CASH + CASH.replace("cash", "Cash").replace("151", "9"), "line 2: value is 151000000, but line 3"),
        (HEADER.replace("value", "Value (in millions)") + CASH, "line 1 says 'in millions'"),
        ("ticker,measure,end,value,scale\nACME,cash,2025-09-30,151,6\n", "line 2: its scale is '6'"),
        ("ticker,measure,end,value,unit\nACME,cash,2025-09-30,151,USDm\n", "line 2: 'USDm' is not a currency"),
    ],
)
def test_a_table_with_no_row_that_can_be_trusted_is_refused(table, message):
    with pytest.raises(Unreadable, match=message):
        parse(table)
