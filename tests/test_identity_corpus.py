"""The maps of names on real studies and the FDA's books. The expected companies are model-labelled."""

import pytest
from fixtures import sql

pytestmark = pytest.mark.slow

LEADS = {
    "AZN": "AstraZeneca",
    "BMY": "Bristol-Myers|Celgene",
    "GSK": "GlaxoSmithKline|ViiV",
    "JNJ": "Janssen",
    "MRK": "Merck Sharp",
    "MRNA": "Moderna",
    "NVS": "Novartis",
    "PFE": "Pfizer",
    "SNY": "Sanofi",
    "ITOS": "iTeos",
    "MGNX": "MacroGenics",
    None: "EMD Serono|Domain Therapeutics|United (Bio)?Pharma|Hanmi|Heinz|University|Hospital",
}


@pytest.mark.parametrize(("ticker", "pattern"), LEADS.items())
def test_lead_sponsors_resolve_to_their_company_and_namesakes_to_none(corpus_home, ticker, pattern):
    query = f"""SELECT DISTINCT ticker FROM silver.studies JOIN gold.organisations ON name = sponsor
                WHERE regexp_matches(sponsor, '{pattern}')"""
    assert sql(corpus_home, query) == [{"ticker": ticker}]


def test_nearly_every_brand_in_the_books_has_a_drug(corpus_home):
    query = """SELECT avg((brand IN (SELECT name FROM gold.drug_names))::int) AS share
               FROM (SELECT DISTINCT brand FROM silver.fda_products WHERE brand IS NOT NULL)"""
    assert sql(corpus_home, query)[0]["share"] > 0.98
