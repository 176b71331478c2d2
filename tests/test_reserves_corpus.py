"""Gross-to-net on real reports, against model-labelled keys."""

import csv
import hashlib

from fixtures import sql


def test_at_least_90_percent_of_reserves_are_found_with_their_value_and_page(shared, corpus_home):
    query = "SELECT sha256, stated.period_end::text, value, printed_page FROM gold.reserves AS stated "
    query += "JOIN gold.documents USING (doc_id) JOIN gold.pages ON stated.locator = pages.doc_id || '#p' || page_no"
    found = {tuple(row.values()) for row in sql(corpus_home, query)}
    expected = list(csv.DictReader((shared / "keys" / "reserves.tsv").read_text().splitlines(), delimiter="\t"))
    missed = []
    for row in expected:
        sha256 = hashlib.sha256((shared / "corpus" / "sec" / row["path"]).read_bytes()).hexdigest()
        if (sha256, row["period_end"], float(row["value"]), row["printed_page"]) not in found:
            missed.append(row)
    assert len(missed) <= 0.1 * len(expected), missed


def test_the_known_needles_are_findings(corpus_home):
    query = "SELECT ticker, kind, value FROM gold.findings WHERE detector = 'reserves' AND materiality > 0.55"
    assert {tuple(row.values()) for row in sql(corpus_home, query)} >= {
        ("RYTM", "reserve_outgrows_sales", 31_974_000),
        ("MRNA", "reserve_release", 216_000_000),
        ("JNJ", "provision_outgrows_sales", 845_000_000),
    }
