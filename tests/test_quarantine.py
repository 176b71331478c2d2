"""A bad row goes to quarantine, the rest proceed, and every row is accounted for."""

import json
from datetime import date
from typing import get_args

import pytest
from fixtures import (
    CASH,
    OCF,
    InlineXbrl,
    companyfacts,
    fact,
    file,
    form_13f,
    holding,
    ingest,
    parse,
    parse_all,
    quarterly_report,
    sql,
    writer,
)
from label_fixtures import WARNINGS, openfda, openfda_record

from assay.model.errors import Unreadable
from assay.model.parsed import Sieved
from assay.model.time import now
from assay.parsers.sheet import Row
from assay.store.accounting import unaccounted

PRICES = "ticker,date,close\nACME,2025-12-01,10\nBOLT,2025-12-01,20\n"
FACTS = "ticker,measure,end,value,filed\nACME,cash,2025-06-30,9000000,2025-08-05\n"
DATASET = companyfacts(
    "ACME", fact(CASH, "2025-09-30", 100, "2025-11-05"), fact(OCF, "2025-01-01/2025-06-30", -40, "2025-08-05")
).read()
LISTED = {"accessionNumber": ["a", "b"], "form": ["8-K", "8-K"], "reportDate": ["", ""], "items": ["", ""]}
LABEL = openfda_record("a", 1, "2024-05-06", "Zorvex", {WARNINGS: "Take care."})


def submissions(*days):
    return json.dumps({"cik": "42", "filings": {"recent": LISTED | {"filingDate": days}}})


# The file, the table, the rule, and words of the bad row.
ONE_BAD_ROW = [
    (PRICES + "ACME,2025-12-02,ten\n", "quotes", "malformed", "close: ten"),
    (PRICES + "ACME,2026-01-07,11\n", "quotes", "future", "2026-01-07"),
    (FACTS + "ACME,cash,2025-13-45,1,2025-11-05\n", "figures", "malformed", "2025-13-45"),
    (FACTS + "ACME,cash,2025-12-31,1,2025-11-05\n", "figures", "future", "2025-12-31"),
    (FACTS + "ACME,cash,2025-09-30,1,2031-11-05\n", "figures", "future", "2031-11-05"),
    (DATASET.replace(b"100000000", b"NaN"), "figures", "malformed", "NaN"),
    (DATASET.replace(b"100000000", b'"100"'), "figures", "malformed", '"100"'),
    (DATASET.replace(b"2025-01-01", b"2025-12-01"), "figures", "malformed", "2025-12-01"),
    (DATASET.replace(b"2025-09-30", b"2052-09-30"), "figures", "future", "2052-09-30"),
    (quarterly_report("ACME").replace(">51,000<", ">lots<"), "figures", "malformed", "lots"),
    (quarterly_report("ACME").replace("num-dot-decimal", "num-roman", 1), "figures", "malformed", "100,000"),
    (form_13f(1, holding("ACME"), holding("BOLT", shares="many")), "holdings", "malformed", "many"),
    (form_13f(1, holding("ACME"), holding("BOLT", put_call="Swap")), "holdings", "malformed", "Swap"),
    (submissions("2025-11-05", "soon"), "filing_index", "malformed", "soon"),
    (submissions("2025-11-05", "2026-01-10"), "filing_index", "future", "2026-01-10"),
    ("cusip,ticker\n000000101,ACME\nnot one,BOLT\n", "identities", "malformed", "not one"),
    (openfda(LABEL, LABEL | {"version": "two"}), "label_documents", "malformed", '"two"'),
]


@pytest.mark.parametrize(("data", "table", "rule", "words"), ONE_BAD_ROW, ids=range(len(ONE_BAD_ROW)))
def test_a_bad_row_is_quarantined_and_the_rest_proceed(data, table, rule, words):
    documents = parse_all(data)
    [row] = [row for document in documents for row in document.quarantined]
    assert (row.table_name, row.rule) == (table, rule)
    texts = {f"{d.document.doc_id}#{passage.part}": passage.text for d in documents for passage in d.passages}
    assert words in row.text == texts[row.locator]
    counts = [count for document in documents for count in document.row_counts]
    kept = sum(count.kept for count in counts)
    assert 0 < kept == sum(len(getattr(d, table)) for d in documents) == sum(count.rows_in for count in counts) - 1


def test_a_quarantined_row_does_not_date_its_file_or_its_company():
    dataset = parse(FACTS + FACTS[31:] + "ACME,cash,2001-09-30,x,2001-11-05\nACME,cash,2025-09-30,1,2031-11-05\n")
    assert dataset.document.valid_from == dataset.identities[0].stated_on == date(2025, 8, 5)


def test_tomorrows_close_and_a_filing_dated_after_a_long_weekend_are_not_from_the_future():
    assert parse(PRICES + "ACME,2026-01-06,11\n").quarantined == []
    assert parse(submissions("2025-11-05", "2026-01-09")).quarantined == []


def test_a_filing_may_tag_a_future_date_on_what_is_no_measure():
    xbrl = InlineXbrl()
    tags = [xbrl.tag(concept, "5", "2030-06-30") for concept in ("us-gaap:LongTermDebt", CASH)]
    report = parse(xbrl.document(" ".join([*tags, xbrl.tag(CASH, "7")])), published=date(2025, 11, 5))
    assert [figure.concept for figure in report.figures] == ["us-gaap:LongTermDebt", CASH]
    assert [(row.locator, row.rule) for row in report.quarantined] == [("doc#r2", "future")]


def test_both_rows_of_a_contradiction_are_kept_out():
    dataset = parse(PRICES + "ACME,2025-12-01,11\n")
    assert [quote.subject for quote in dataset.quotes] == ["ticker:BOLT"]
    assert [(row.locator, row.rule, row.reason) for row in dataset.quarantined] == [
        ("doc#r2", "contradiction", "close is 10, but line 4 gives 11"),
        ("doc#r4", "contradiction", "close is 11, but line 2 gives 10"),
    ]


def test_a_file_in_which_most_rows_are_bad_is_rejected_whole():
    with pytest.raises(Unreadable, match=r"line 4: close 'x' is not a number.*\(3 of 5 rows are bad\)"):
        parse(PRICES + "CURE,2025-12-01,x\n" * 3)


MIXED = PRICES + "ACME,2025-12-01,10\nACME,2025-12-02,\nACME,2025-12-03,ten\nTotal,,30\n"


def test_each_row_has_one_outcome():
    [count] = parse(MIXED).row_counts
    assert (count.rows_in, count.kept, count.duplicates, count.quarantined, count.skipped) == (6, 2, 1, 1, 2)


def test_each_table_has_a_sibling_and_sound_counts_raise_nothing(home):
    ingest(home, file(MIXED), *(file(data) for data, _, rule, _ in ONE_BAD_ROW if rule == "malformed"))
    spoiled = {table for _, table, _, _ in ONE_BAD_ROW}
    for table in get_args(Sieved):
        rules = {row["rule"] for row in sql(home, f"SELECT rule, reason, locator FROM quarantine.{table}")}
        assert rules == ({"malformed"} if table in spoiled else set())
    with writer(home) as con:
        assert unaccounted(con, None) == []


@pytest.mark.parametrize(
    ("damage", "expected", "observed"),
    [
        ("DELETE FROM silver.quotes WHERE value = 20", "2 rows in silver.quotes", "1"),
        ("INSERT INTO silver.quotes FROM silver.quotes LIMIT 1", "2 rows in silver.quotes", "3"),
        ("DELETE FROM silver.quarantined", "1 rows in quarantine.quotes", "0"),
    ],
)
def test_silver_must_hold_what_was_counted(home, damage, expected, observed):
    ingest(home, file(MIXED, "prices.csv"), publish=False)
    with writer(home) as con:
        con.execute(damage)
        [failure] = unaccounted(con, None)
        assert unaccounted(con, now()) == []
    assert (failure.check, failure.expected, failure.observed) == ("rows_accounted", expected, observed)
    assert failure.subject.startswith("prices.csv")


def test_a_row_that_a_parser_drops_in_silence_breaks_the_equation(home, monkeypatch):
    cite = Row.cite
    monkeypatch.setattr(Row, "cite", lambda row, *given, **named: row.line == 3 or cite(row, *given, **named))
    ingest(home, file(PRICES), publish=False)
    with writer(home) as con:
        [failure] = unaccounted(con, None)
    assert (failure.expected, failure.observed) == ("2 rows kept, duplicate, quarantined or skipped", "1")
