"""Segments in real filings."""

from fixtures import sql

FOUND = """SELECT *, (SELECT title FROM gold.documents WHERE doc_id = split_part(before_locator, '#', 1)) AS was_in
           FROM gold.findings"""


def test_jnj_lost_consumer_health_and_only_renamed_pharmaceutical(corpus_home):
    found = sql(corpus_home, f"{FOUND} WHERE detector = 'segments' AND ticker = 'JNJ'")
    [left] = (row for row in found if row["kind"] == "segment_left")
    assert (left["summary"].split(" left")[0], left["value"]) == ("Consumer Health", 4011e6)
    assert (left["was_in"], str(left["published_at"])) == ("Johnson & Johnson 10-Q Q2 2023", "2024-02-16")
    assert [(row["kind"], row["after"]) for row in found if "Pharmaceutical" in row["summary"]] == [
        ("segment_renamed", "Innovative Medicine")
    ]
    assert [row["value"] for row in found if row["kind"] == "segment_recast"] == [395e6]


def test_a_certification_only_amendment_restates_nothing(corpus_home):
    amendment = "SELECT doc_id FROM gold.documents WHERE ticker = 'PHAT' AND form = '10-Q/A'"
    assert len(sql(corpus_home, amendment)) == 1
    assert sql(corpus_home, f"{FOUND} WHERE detector IN ('segments', 'restatements') AND doc_id IN ({amendment})") == []


def test_products_have_their_printed_names(corpus_home):
    products = "SELECT label, label_printed FROM gold.segments WHERE level = 'product'"
    found = sql(corpus_home, f"{products} AND ticker IN ('JNJ', 'MRK', 'PFE', 'BMY', 'VRTX')")
    assert {"DARZALEX", "SPRAVATO", "Keytruda", "Ibrance", "Opdivo"} <= {row["label"] for row in found}
    assert all(row["label_printed"] for row in found)
