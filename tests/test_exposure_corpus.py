"""Exposure on the real books, spending and filings."""

from datetime import date

import pytest

import assay

pytestmark = pytest.mark.slow


@pytest.mark.parametrize(
    ("company", "brand", "loe_date", "price_year"),
    [("BMY", "Eliquis", date(2027, 5, 21), 2026), ("JNJ", "Stelara", date(2023, 10, 31), 2026)],
)
def test_a_brand_has_its_loss_its_selection_and_its_revenue(corpus_home, company, brand, loe_date, price_year):
    with assay.open(corpus_home.root) as reader:
        [row] = reader.exposure(company, brand)
    assert (row["loe_date"], row["price_year"]) == (loe_date, price_year)
    assert 0.1 < row["revenue_share"] < 0.3


def test_an_earlier_day_has_the_earlier_edition_and_no_selection(corpus_home):
    with assay.open(corpus_home.root, "2023-03-01") as reader:
        [row] = reader.exposure(drug="Eliquis")
    assert (row["loe_date"], row["selected_on"]) == (date(2026, 11, 21), None)


def test_selected_products_have_their_revenue_at_risk(corpus_home):
    with assay.open(corpus_home.root) as reader:
        found = reader.changes("2023-01-01", ["JNJ", "BMY"], kinds=["revenue_at_risk"])
    assert {row["drug"] for row in found} >= {"Stelara", "Xarelto", "Erleada", "Eliquis", "Pomalyst", "Orencia"}
