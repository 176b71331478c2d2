"""Programs and crowding on the real corpus."""

import pytest
from fixtures import sql

import assay
from assay.research.crowding import crowding

pytestmark = pytest.mark.slow


def test_crowding_names_the_makers_of_pd_1_inhibitors(corpus_home):
    with assay.open(corpus_home.root) as reader:
        crowds = {row["mechanism"]: row["tickers"] for row in crowding(reader._snapshot)}
    assert {"MRK", "BMY", "REGN", "GSK", "INCY"} <= set(crowds["PD-1 inhibitor"])


@pytest.mark.parametrize(("drug", "owners"), [("pembrolizumab", ["MRK"]), ("nivolumab", ["BMY"]), ("AR101", [])])
def test_a_partner_in_a_combination_is_only_its_owners_program(corpus_home, drug, owners):
    rows = sql(corpus_home, f"SELECT ticker FROM gold.dim_program WHERE drug = '{drug}'")
    assert [row["ticker"] for row in rows] == owners
