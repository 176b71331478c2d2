"""Real studies and filings."""

import csv
import hashlib

import pytest
from fixtures import sql

pytestmark = pytest.mark.slow


def test_the_key_of_trial_changes_is_reproduced(corpus_home, shared):
    def page_of(path):
        return hashlib.sha256((shared / "corpus" / path).read_bytes()).hexdigest()[:16] + "#p1"

    key = csv.DictReader((shared / "keys" / "trials.tsv").read_text().splitlines(), delimiter="\t")
    expected = {
        (r["nct_id"], r["field"], r["old"], r["new"], page_of(r["old_path"]), page_of(r["new_path"])) for r in key
    }
    found = sql(corpus_home, "SELECT nct_id, field, old, new, before_locator, locator FROM gold.trial_changes")
    assert {tuple(row.values()) for row in found} == expected


def test_a_goal_date_that_a_report_repeats_is_one_catalyst(corpus_home):
    query = """FROM gold.fact_catalyst JOIN gold.dim_company USING (company_key)
               WHERE ticker = 'RYTM' AND event_type = 'pdufa' AND expected_date >= getvariable('as_of')"""
    [goal] = sql(corpus_home, query, "2025-11-04")
    assert goal["date_words"] in goal["quote"]
    assert goal["source_url"].startswith("https://www.sec.gov/")


def test_every_catalysts_key_has_its_row(corpus_home):
    for name in ("company", "trial", "program", "mechanism"):
        joined = f"FROM gold.fact_catalyst LEFT JOIN gold.dim_{name} AS dim USING ({name}_key)"
        [counts] = sql(
            corpus_home, f"SELECT count(fact_catalyst.{name}_key) AS used, count(dim.{name}_key) AS found {joined}"
        )
        assert counts["used"] == counts["found"] > 0
