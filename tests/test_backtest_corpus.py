"""The financing score on real companies."""

import pytest
from fixtures import sql

import assay


def test_it_beats_burn_over_cap_out_of_time_and_claims_nothing_of_acquisitions(corpus_home):
    with assay.open(corpus_home.root, "2026-08-31") as reader:
        rows = {(row["outcome"], row["model"]): row for row in reader.backtest()}
    served = rows["diluted", "served"]
    assert (served["rows"] > 1000, served["auc_over_burn_to_cap_low"] > 0) == (True, True)
    assert served["calibration_error"] < 0.05
    assert {row["auc"] for (outcome, _), row in rows.items() if outcome == "acquired"} == {None}


@pytest.mark.parametrize(("ticker", "day", "rise"), [("ABEO", "2021-06-30", 0.45), ("PRAX", "2023-06-30", 1.07)])
def test_a_reverse_split_hides_no_dilution(corpus_home, ticker, day, rise):
    query = f"FROM gold.outcomes WHERE ticker = '{ticker}' AND outcome = 'diluted' AND observed_on = '{day}'"
    assert [row["share_rise"] for row in sql(corpus_home, query)] == [pytest.approx(rise, abs=0.01)]


@pytest.mark.parametrize(("ticker", "day"), [("AAPL", "2013-12-31"), ("LGND", "2019-06-30"), ("PRLD", "2021-03-31")])
def test_a_split_a_count_in_thousands_and_a_class_counted_twice_are_no_dilution(corpus_home, ticker, day):
    query = f"FROM gold.outcomes WHERE ticker = '{ticker}' AND outcome = 'diluted' AND observed_on = '{day}'"
    assert [bool(row["happened"]) for row in sql(corpus_home, query)] == [False]


def test_real_bids_matured_notes_and_mergers_that_a_filer_survived_are_no_exits(corpus_home):
    assert sql(corpus_home, "FROM gold.outcomes WHERE outcome = 'acquired' AND reason LIKE '%market%'") == []
    assert sql(corpus_home, "FROM gold.outcomes WHERE outcome = 'acquired' AND happened") == []
