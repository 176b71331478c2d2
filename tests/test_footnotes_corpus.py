"""The notes of real reports. The expected values are model-labelled."""

import pandas as pd
import pytest
from fixtures import sql


def frame(home, query, **when):
    return pd.DataFrame(sql(home, query, **when))


@pytest.mark.parametrize("ticker", ["JNJ", "MRNA", "RYTM", "PHAT", "VRTX", "BMY"])
def test_every_annual_and_quarterly_report_has_its_notes(corpus_home, ticker):
    own = f"WHERE ticker = '{ticker}' AND form IN ('10-K', '10-Q') AND year(period_end) > 2020"
    counts = frame(corpus_home, f"SELECT period_end, count(DISTINCT number) AS n FROM gold.notes {own} GROUP BY 1")
    assert set(counts.period_end) == set(frame(corpus_home, f"FROM gold.documents {own}").period_end)
    assert counts.n.min() >= 8


def test_the_release_of_the_talc_reserve_is_one_finding(corpus_home):
    found = frame(corpus_home, "FROM gold.findings WHERE ticker = 'JNJ' AND kind = 'amount_moved' AND value = 4e9")
    assert list(found.before_value) == [11.6e9]


def test_guidance_that_outruns_the_burn_has_a_gap(corpus_home):
    gaps = frame(corpus_home, "FROM gold.runway_guidance WHERE ticker = 'PHAT' AND basis = 'date'").gap_months
    assert gaps.min() > 12


def test_recitals_denials_and_old_doubts_raise_none(corpus_home):
    doubted = {row["ticker"] for row in sql(corpus_home, "FROM gold.going_concern WHERE stance = 'raised'")}
    assert not doubted & {"JNJ", "PHAT", "KNSA", "ABIO"}
