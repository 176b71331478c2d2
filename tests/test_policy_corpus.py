"""Policy in real filings and calls."""

from fixtures import sql


def test_the_only_exposures_are_the_companies_own(corpus_home):
    found = sql(corpus_home, "SELECT ticker, topic, value FROM gold.policy_passages WHERE value NOT NULL ORDER BY 1")
    assert [tuple(row.values()) for row in found] == [("JNJ", "tariffs", 500e6), ("MRK", "tariffs", 100e6)]


def test_a_selected_product_is_told_once(corpus_home):
    selected = "FROM gold.policy_passages WHERE ticker = 'JNJ' AND statement = 'selected' AND names LIKE '%XARELTO%'"
    assert [row["novelty"] for row in sql(corpus_home, f"{selected} ORDER BY published_at")] == ["unknown", "repeated"]


def test_no_analyst_is_quoted(corpus_home):
    spoken = sql(corpus_home, "SELECT quote FROM gold.policy_passages WHERE speaker NOT NULL")
    assert spoken
    assert [row["quote"] for row in spoken if "question" in row["quote"] and "MFN" in row["quote"]] == []
