"""What an analyst is told of a company's reserves, and when."""

import pandas as pd
import pytest
from fixtures import InlineXbrl, file, ingest_all, sql, table
from test_reserves import RECONCILIATION, accrued, extracted

import assay
from assay.model.derived import Fact
from assay.signals.findings import as_frame
from assay.signals.findings.reserves import DETECTOR

NO_FACTS = as_frame(Fact, [])
REVENUE = "us-gaap:Revenues"


def findings(*texts, end="2024-12-31", **report):
    stated = extracted(*texts, end=end, **report)
    stated = stated.astype(dict.fromkeys(["period_start", "period_end", "valid_from"], "datetime64[us]"))
    reports = pd.DataFrame([{"doc_id": "d", "report_id": "d", "period_end": pd.Timestamp(end)}])
    return DETECTOR(stated, reports, NO_FACTS, NO_FACTS)


def income(now, before):
    return f"Statements of Operations\n| (in millions) | 2024 | 2023 |\n| Product sales, net | ${now} | ${before} |"


@pytest.mark.parametrize(
    ("balances", "sales", "kinds"),
    [
        pytest.param("15 | 10", (105, 100), ["reserve_outgrows_sales"], id="outgrows"),
        pytest.param("15 | 10", (150, 100), [], id="keeps pace"),
        pytest.param("8 | 10", (120, 100), ["reserve_lags_sales"], id="lags"),
        pytest.param("15 | 10", (400, 100), [], id="trails a launch"),
        pytest.param("15 | 10", (90000, 90000), [], id="too small to matter"),
    ],
)
def test_a_balance_is_set_against_sales(balances, sales, kinds):
    assert list(findings(accrued("Accrued rebates").replace("15 | 10", balances), income(*sales)).kind) == kinds


def test_without_sales_a_finding_says_so():
    [summary] = findings(accrued("Accrued rebates")).summary
    assert summary.endswith(
        "rose 50% in the year to 2024-12-31, from $10.0M to $15.0M; the store lacks sales for one of the two periods."
    )


def test_a_provision_rate_is_derived_and_told_once():
    text = RECONCILIATION.replace("| Net", "| Total | (35) | (20) | 75% | (64) | (38) | 68% |\n| Net")
    [found] = findings(text, text, end="2024-06-30", annual=False).itertuples()
    assert (found.kind, found.before_value, found.value, found.claim_class) == (
        "provision_rate",
        38 / 150,
        64 / 190,
        "derived",
    )


def test_a_release_is_a_share_of_sales():
    [found] = findings("In 2024 we released $6 million of our returns reserve.", income(100, 90)).itertuples()
    assert (found.kind, found.value) == ("reserve_release", 6e6)
    assert found.summary.endswith("6.0% of product sales.")


def test_no_reserves_give_no_findings():
    assert findings("Nothing is sold yet.").empty


def test_tagged_reserves_reach_gold_and_the_findings_on_the_day_of_their_report(new_home):
    xbrl = InlineXbrl("ACME", "10-K", "2024-12-31")
    sales = [xbrl.millions(REVENUE, value, f"{y}-01-01/{y}-12-31") for value, y in [(366, 2024), (365, 2023)]]
    owed = [xbrl.millions("acme:AccruedRebatesCurrent", value, f"{y}-12-31") for value, y in [(40, 2024), (20, 2023)]]
    report = xbrl.document(
        "<h1>FORM 10-K</h1>",
        table(("", "2024", "2023"), ("Revenue", *sales)),
        table(("", "2024", "2023"), ("Owed to payers", *owed)),
    )
    ingest_all(home := new_home(), file(report, published="2025-02-20"))
    query = "SELECT ticker, label, value, tagged, days_of_sales FROM gold.reserves WHERE period_end = '2024-12-31'"
    assert [tuple(row.values()) for row in sql(home, query)] == [
        ("ACME", "Accrued rebates current, Owed to payers", 40e6, True, pytest.approx(40))
    ]
    assert sql(home, query, as_of="2025-02-19") == []
    with assay.open(home.root) as reader:
        [found] = [row for row in reader.changes("2025-01-01") if row["detector"] == "reserves"]
    assert (found["kind"], found["before_value"], found["value"]) == ("reserve_outgrows_sales", 20e6, 40e6)
