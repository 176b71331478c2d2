import pytest
from fixtures import REVENUE, M, companyfacts, fact, ingest_all, sql

import assay

INVENTORY, NONCURRENT = "us-gaap:InventoryNet", "us-gaap:InventoryNoncurrent"
RECEIVABLES = "us-gaap:AccountsReceivableNetCurrent"
QUARTERS = {
    "2024Q1": ("2024-01-01/2024-03-31", "2024-05-01"),
    "2024Q2": ("2024-04-01/2024-06-30", "2024-08-01"),
    "2025Q1": ("2025-01-01/2025-03-31", "2025-05-01"),
    "2025Q2": ("2025-04-01/2025-06-30", "2025-08-01"),
    "2023": ("2023-01-01/2023-12-31", "2024-02-20"),
    "2024": ("2024-01-01/2024-12-31", "2025-02-20"),
}


def report(name, revenue, inventory=None, receivables=None, noncurrent=None):
    period, filed = QUARTERS[name]
    balances = {INVENTORY: inventory, RECEIVABLES: receivables, NONCURRENT: noncurrent}
    stated = [fact(concept, period[-10:], value, filed) for concept, value in balances.items() if value is not None]
    return [fact(REVENUE, period, revenue, filed), *stated]


@pytest.fixture(scope="module")
def store(new_home):
    piling = [("2024Q1", 91, 30, 60), ("2024Q2", 91, 30, 60), ("2025Q1", 90, 45, 61), ("2025Q2", 100, 60, 66)]
    recast = fact(REVENUE, QUARTERS["2024Q2"][0], 50, "2025-08-01")
    companies = {
        "PILE": [row for quarter in piling for row in report(*quarter)],
        "YEAR": report("2023", 365, receivables=50) + report("2024", 366, receivables=80),
        "SPIN": [*report("2024Q2", 91, 30), *report("2025Q2", 52, 17), recast],
        "LNCH": report("2024Q2", 2, receivables=0.2) + report("2025Q2", 80, receivables=50),
        "NONE": report("2024Q2", 0, 20) + report("2025Q2", 0, 40),
        "SLOW": report("2024Q2", 91, 40, noncurrent=10) + report("2025Q2", 91, 40, noncurrent=60),
    }
    ingest_all(home := new_home(), *(companyfacts(ticker, *rows) for ticker, rows in companies.items()))
    return home


def found(store, ticker, as_of=None):
    with assay.open(store.root, as_of) as reader:
        return reader.findings(ticker, "working_capital")


def latest(store, ticker, measure):
    query = f"FROM gold.working_capital WHERE ticker = '{ticker}' AND measure = '{measure}' ORDER BY period_end"
    return sql(store, query)[-1]


def test_a_balance_is_given_in_days_and_against_the_year_before(store):
    row = latest(store, "PILE", "inventory")
    assert (row["value"], row["revenue"], row["basis"]) == (60 * M, 100 * M, "quarter")
    assert (row["days_outstanding"], row["year_ago_days"]) == pytest.approx((54.6, 30))
    assert row["divergence"] == pytest.approx(1 - 9 / 91)


def test_inventory_that_outgrows_sales_is_found_and_receivables_that_keep_step_are_not(store):
    now, before = found(store, "PILE")
    assert now["summary"] == (
        "Inventory rose 100% in the year to 2025-06-30 while the quarter's revenue rose 10%: "
        "55 days of revenue, from 30, and ahead of sales for 2 quarters running."
    )
    assert (before["kind"], before["value"]) == ("inventory_outgrows_sales", 45)
    assert len(now["locators"]) == 4
    with assay.open(store.root) as reader:
        assert reader.verify_quote(now["quote"], now["locator"])


def test_it_is_not_found_before_it_was_filed(store):
    assert [row["kind"] for row in found(store, "PILE", "2025-04-30")] == ["not_covered"]
    assert [row["value"] for row in found(store, "PILE", "2025-07-31")] == [45]


def test_annual_reports_alone_are_compared_by_the_year(store):
    [row] = found(store, "YEAR")
    assert (row["before_value"], row["value"], latest(store, "YEAR", "receivables")["basis"]) == (50, 80, "year")


def test_an_old_balance_is_not_set_against_revenue_that_was_recast_since(store):
    assert latest(store, "SPIN", "inventory")["year_ago_days"] == pytest.approx(30)


@pytest.mark.parametrize(("ticker", "kind"), [("SPIN", "not_found"), ("LNCH", "not_found"), ("NONE", "not_covered")])
def test_a_spin_off_a_launch_and_no_sales_are_no_finding(store, ticker, kind):
    assert [row["kind"] for row in found(store, ticker)] == [kind]


def test_days_without_revenue_are_unknown(store):
    assert latest(store, "NONE", "inventory")["days_outstanding"] is None


def test_inventory_that_turns_noncurrent_is_found(store):
    row = found(store, "SLOW")[0]
    assert (row["kind"], row["before_value"], row["value"]) == ("noncurrent_inventory", 0.2, 0.6)
